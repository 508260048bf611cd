/* An array with its length. */
#ifndef AFC_LIST_H
#define AFC_LIST_H

#include <limits.h>

/* An absent int, flag, choice or date. An absent real is NaN; anything else absent is nullptr. */
constexpr int AFC_UNSET = INT_MIN;

/*
 * A list is absent when `at` is nullptr, which differs from being empty. The sanitizers check each
 * index against the count, so a list grows by AFC_APPEND.
 */
/* NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type */
#define AFC_LIST_OF(type)                                                                          \
    struct {                                                                                       \
        int count;                                                                                 \
        type *at __attribute__((counted_by(count)));                                               \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

/* Adds an element to a list that has room for it. */
#define AFC_APPEND(list, ...)                                                                      \
    do {                                                                                           \
        typeof(*(list).at) appended_ = (__VA_ARGS__);                                              \
        (list).count++;                                                                            \
        (list).at[(list).count - 1] = appended_;                                                   \
    } while (false)

typedef AFC_LIST_OF(int) AfcInts;
typedef AFC_LIST_OF(double) AfcReals;
typedef AFC_LIST_OF(const char *) AfcTexts;

/* Any of them, for code that learns the element's size from a table. */
typedef struct AfcList {
    int count;
    void *at;
} AfcList;

#endif
