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
    const double *y;       /* finite, and in the loss's range */
    const double *weights; /* above 0; nullptr if all are equal */
    const double *offsets; /* scores to start from, which the caller adds again; or nullptr */
} AfcTreeExamples;

typedef struct AfcBoosting {
    AfcTreeLoss loss;
    int trees;        /* at most */
    int leaves;       /* in a tree, at most */
    double rate;      /* the share of each tree's step that is taken */
    int leaf_rows;    /* the fewest in a leaf, judged by their weight */
    int bins;         /* of a number, from 2 to 255 */
    double shrinkage; /* a node of this many rows goes halfway from its parent's value to its own */
    bool halves;      /* each tree sees a random half of the rows */
    int held_out;     /* this many last rows only choose the number of trees; may be 0 */
    int patience;     /* trees without a gain on those rows, after which training stops */
    uint64_t seed;
    bool refits; /* once they have chosen, the held-out rows are learned from too */
    int depth;   /* of a tree, at most; 0 for no limit */
    /*
     * Unless 0, a split of all the rows tries only this many thresholds of each number, evenly
     * spaced from a random start, and a split of a k-th of the rows sqrt(k) times as many. The
     * trees then step at different places, and their sum is smoother: Geurts, Ernst and Wehenkel,
     * "Extremely randomized trees".
     */
    int thresholds;
    bool spreads_held_out; /* they are drawn evenly from all the rows, and not the last */
} AfcBoosting;

constexpr AfcBoosting AFC_USUAL_BOOSTING = {
    .trees = 100, .leaves = 31, .rate = 0.1, .leaf_rows = 20, .bins = 255, .patience = 20};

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
