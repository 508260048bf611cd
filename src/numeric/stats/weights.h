/* Weights for combining forecasts, learned from a stream of rows in any order. */
#ifndef AFC_WEIGHTS_H
#define AFC_WEIGHTS_H

#include "numeric/stats/exact_sums.h"

#define AFC_MAX_MEMBERS (AFC_MAX_MODEL_NODES - 1)

typedef enum AfcWeighting : int {
    AFC_WEIGH_MIN_SSE,
    AFC_WEIGH_EQUAL,
    AFC_WEIGH_INVERSE_SSE,
    AFC_WEIGH_MAPE,
    AFC_WEIGH_MAPE_MIN_SSE,
    AFC_WEIGH_GRID,
    AFC_WEIGH_EUCLIDEAN,
    AFC_WEIGHTINGS,
} AfcWeighting;

#define AFC_WEIGHTING_NAMES                                                                        \
    "min_sse", "equal", "inverse_sse", "mape", "mape_min_sse", "grid", "euclidean"

/* Whether the method can weigh that many members. */
AfcStatus afc_weighting_check(AfcWeighting method, int members);

AfcSums *afc_weighting_new(AfcWeighting method, int members);

/* All values are finite. Fails if an error is too large to square. */
AfcStatus afc_weighting_add(AfcSums *sums, double actual, const double *forecasts);

/* Non-negative, with a sum of 1. False if there was no row that the method can learn from. */
bool afc_weighting_solve(const AfcSums *sums, double *weights);

/* Divides non-negative weights, not all 0, by their sum. */
void afc_normalise_weights(double *weights, int count);

#endif
