/*
 * Gradient boosting on histograms: Friedman, "Greedy Function Approximation: A Gradient Boosting
 * Machine", with trees grown best leaf first as in Ke et al., "LightGBM: A Highly Efficient
 * Gradient Boosting Decision Tree". The same rows in the same order give the same bits at any
 * vector width.
 */
#ifndef AFC_BOOSTING_H
#define AFC_BOOSTING_H

#include "numeric/trees/trees.h"

typedef struct AfcTreeExamples {
    int n, inputs;
    const double *x; /* input j starts at x + j * stride; NaN is missing */
    int stride;
    /* For each input, or nullptr. A value outside [0, AFC_MAX_CATEGORIES) counts as missing. */
    const bool *is_category;
    const double *y; /* finite, and in the loss's range */
} AfcTreeExamples;

typedef struct AfcBoosting {
    AfcTreeLoss loss;
    int trees;        /* at most */
    int leaves;       /* in a tree, at most */
    double rate;      /* the share of each tree's step that is taken */
    int leaf_rows;    /* the fewest in a leaf */
    int bins;         /* of a number, from 2 to 255 */
    double shrinkage; /* a node of this many rows goes halfway from its parent's value to its own */
    int held_out;     /* last rows that choose the number of trees, before they too are learned */
    int patience;     /* trees without a gain on those rows, after which training stops */
    uint64_t seed;
    int depth; /* of a tree, at most; 0 for no limit */
    /*
     * Unless 0, a split of all the rows tries only this many thresholds of each number, evenly
     * spaced from a random start, and a split of a k-th of the rows sqrt(k) times as many. The
     * trees then step at different places, and their sum is smoother: Geurts, Ernst and Wehenkel,
     * "Extremely randomized trees".
     */
    int thresholds;
    bool spreads_held_out; /* they are drawn evenly from all the rows, and not the last */
} AfcBoosting;

typedef struct AfcBoosted {
    AfcTrees trees;
    double *gains; /* for each input: how far its splits lowered the loss, in any unit */
    double
        held_out_loss; /* the mean, or NaN; for squared loss its root, and for Poisson deviance */
} AfcBoosted;

/* Needs a row that is not held out. The result, and the working memory, lie in the current scope.
 */
AfcBoosted afc_boost(const AfcTreeExamples *examples, const AfcBoosting *settings);

#endif
