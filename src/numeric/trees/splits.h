/* The best split of a leaf, from its histogram. */
#ifndef AFC_SPLITS_H
#define AFC_SPLITS_H

#include "numeric/stats/random.h"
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

typedef struct AfcSplitter {
    const AfcBinned *binned;
    const AfcBoosting *settings;
    AfcRandom random;
    int all_rows;      /* of the tree's root */
    double dispersion; /* sum of g^2 / sum of h, packed: what a split gains on average by chance */
} AfcSplitter;

/* The leaf's `rows` rows sum to `total`. */
AfcSplit afc_best_split(AfcSplitter *splitter, const AfcDerivatives *histogram,
                        AfcDerivatives total, int rows);

#endif
