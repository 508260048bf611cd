/* The best split of a leaf, from its histogram. */
#ifndef AFC_SPLITS_H
#define AFC_SPLITS_H

#include "numeric/trees/boosting_kernel.h"

typedef struct AfcSplit {
    double gain; /* twice the fall in the loss, in the units of the packed derivatives; 0 if none */
    int input;
    AfcDerivatives left; /* the sum over the rows that go left */
    AfcMissingRule missing;
    int last_left;                 /* of a number: the last bin on the left */
    uint64_t right[AFC_BINS / 64]; /* of a category: a bit for each bin on the right */
} AfcSplit;

static inline bool afc_bin_goes_right(const AfcSplit *split, int bin)
{
    return split->right[bin / 64] >> bin % 64 & 1;
}

/* The leaf's `rows` rows sum to `total`, and each side needs the weight of `least_rows` of them. */
AfcSplit afc_best_split(const AfcBinned *binned, const AfcDerivatives *histogram,
                        AfcDerivatives total, int rows, int least_rows);

#endif
