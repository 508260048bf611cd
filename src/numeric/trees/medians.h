/* Weighted medians, which are the leaves' values under absolute loss. */
#ifndef AFC_MEDIANS_H
#define AFC_MEDIANS_H

typedef struct AfcWeighted {
    double value, weight;
} AfcWeighted;

/* The least value up to which lies half of the weight. Reorders the count >= 1 items. */
double afc_weighted_median(AfcWeighted *items, int count);

#endif
