/* Growing one tree on the rows' derivatives, always by the split that gains most. */
#ifndef AFC_GROW_H
#define AFC_GROW_H

#include "numeric/trees/splits.h"

typedef struct AfcNode {
    AfcDerivatives total; /* over its rows in the sample */
    int rows;
    int parent, depth;
    int left; /* 0 for a leaf; the right child follows the left */
    int slot; /* of a leaf: its histogram, and what its rows have in `leaf_of` */
    AfcSplit split;
} AfcNode;

typedef struct AfcGrower {
    const AfcBinned *binned;
    int most_leaves;
    AfcSplitter splitter;
    AfcDerivatives *derivatives; /* the caller fills these for each row, */
    uint64_t *sample;            /* and sets a bit for each row that the tree is to learn from */

    AfcNode *nodes; /* the latest tree; a parent comes before its children */
    int node_count;
    uint8_t *leaf_of; /* for every row, in the sample or not */

    uint64_t *moved;
    AfcDerivatives *histograms;
    int *listed;
} AfcGrower;

AfcGrower afc_grower_new(const AfcBinned *binned, const AfcBoosting *settings);

/* `dispersion` is as in AfcSplitter. */
void afc_grow(AfcGrower *grower, double dispersion);

#endif
