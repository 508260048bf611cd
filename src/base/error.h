/* Errors are returned, never thrown. A status that is dropped doesn't compile. */
#ifndef AFC_ERROR_H
#define AFC_ERROR_H

#include <stddef.h>

/* It has no fixed type, since GCC would then ignore the attribute. */
typedef enum [[nodiscard]] AfcStatus {
    AFC_OK,
    AFC_ARGUMENT,   /* the call or the model is wrong whatever the data: always raised */
    AFC_LIMIT,      /* the call is past a stated limit whatever the data: always raised */
    AFC_DATA,       /* this series or these rows can't serve: on_error decides */
    AFC_DATA_LIMIT, /* this series is past a stated limit: on_error decides */
    AFC_NUMERICAL,  /* the arithmetic failed on this data: on_error decides */
} AfcStatus;

typedef struct AfcError {
    char message[512]; /* lower case, no full stop; quotes the bad value */
    char hint[512];    /* a full sentence, or empty */
} AfcError;

/* The words of the latest failure. They outlive every scope, and the next failure replaces them. */
const AfcError *afc_error(void);

#define AFC_PRINTF(format_at) [[gnu::format(printf, format_at, (format_at) + 1)]]

AFC_PRINTF(2) AfcStatus afc_write_message(AfcStatus failure, const char *format, ...);
AFC_PRINTF(2) AfcStatus afc_write_hint(AfcStatus failure, const char *format, ...);
AFC_PRINTF(2) AfcStatus afc_write_place(AfcStatus failure, const char *format, ...);

/* Lets the compiler and the analyser see that a failure is never AFC_OK. */
static inline AfcStatus afc_failed(AfcStatus failure)
{
    if (failure == AFC_OK)
        unreachable();
    return failure;
}

/* return afc_fail(AFC_DATA, "the series has %d rows", n); */
#define afc_fail(...) afc_failed(afc_write_message(__VA_ARGS__))

/* Adds the hint: return afc_hint(afc_fail(AFC_DATA, "..."), "Do this instead."); */
#define afc_hint(...) afc_failed(afc_write_hint(__VA_ARGS__))

/* Says where it happened: the message becomes "<place>: <message>". */
#define afc_within(...) afc_failed(afc_write_place(__VA_ARGS__))

/* Whether other data might succeed, so that on_error => 'note' may catch it. */
static inline bool afc_is_data_failure(AfcStatus failure)
{
    return failure != AFC_ARGUMENT && failure != AFC_LIMIT;
}

#define AFC_TRY(call)                                                                              \
    do {                                                                                           \
        AfcStatus tried_ = (call);                                                                 \
        if (tried_)                                                                                \
            return tried_;                                                                         \
    } while (false)

#endif
