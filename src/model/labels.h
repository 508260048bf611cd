/* Labels: inputs that are text, such as a carrier or an airport. A model sees each as an index. */
#ifndef AFC_LABELS_H
#define AFC_LABELS_H

#include "model/model.h"

/* The index of a text that training never met. */
constexpr int AFC_NEW_LEVEL = -1;

/* The distinct texts of one label, found by their bytes. */
typedef struct AfcDictionary {
    int count, capacity;
    struct AfcDictionaryEntry {
        const char *text; /* not copied, and need not end with a zero */
        int length;
        uint32_t hash;
    } *entries;
    int *slots; /* twice the capacity of them: an entry's index + 1, or 0 */
} AfcDictionary;

/* The text's index, in order of arrival; a new one is added. It starts as {}. */
int afc_dictionary_add(AfcDictionary *dictionary, const char *text, int length);

/* The text's index, or AFC_NEW_LEVEL. Allocates nothing. */
int afc_dictionary_find(const AfcDictionary *dictionary, const char *text, int length);

/* How a label becomes numbers for a learner. */
typedef enum AfcCoding : int {
    AFC_AS_CATEGORY, /* its index, for a learner that takes one */
    AFC_AS_DUMMIES,  /* a column of 0 and 1 for each level */
    AFC_AS_EFFECT,   /* one column: what the level adds to y on average */
} AfcCoding;

typedef struct AfcLabel {
    int coding; /* an AfcCoding */
    AfcTexts levels;
    AfcReals values; /* by level: its effect, or else its share of the rows */
} AfcLabel;

/* A model that was trained with labels. Its regressors are the numbers, then the labels' indices.
 */
typedef struct AfcLabelled {
    AFC_LIST_OF(AfcLabel) labels;
    const AfcModel *learner;
} AfcLabelled;

/* nullptr unless the model was trained with labels. */
static inline const AfcLabelled *afc_labels_of(const AfcModel *fitted)
{
    return fitted->kind->labelled ? fitted->kind->labelled(fitted) : nullptr;
}

#endif
