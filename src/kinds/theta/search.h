/* The least-squares problem of the Theta models, for several smoothing rates at once. */
#ifndef AFC_THETA_SEARCH_H
#define AFC_THETA_SEARCH_H

#include "numeric/simd/vector.h"

/* The line is the one known before each step, with time counted from 1. */
typedef struct AfcThetaSeries {
    int n;
    const double *y, *intercept, *slope;
    const double *counts; /* 1 where the error counts, else 0 */
} AfcThetaSeries;

/*
 * Given alpha, the error is e - level * d - weight * z: e is that of simple smoothing from 0, d the
 * decay of the first level and z the line's term. These are their sums of products.
 */
typedef struct AfcThetaSums {
    double ee[AFC_MAX_LANES], ed[AFC_MAX_LANES], ez[AFC_MAX_LANES];
    double dd[AFC_MAX_LANES], dz[AFC_MAX_LANES], zz[AFC_MAX_LANES];
} AfcThetaSums;

/* A decay below this is taken as 0, before it becomes a slow subnormal number. */
constexpr double AFC_THETA_FORGOTTEN = 1e-100;

AFC_DECLARE_KERNEL(void, afc_theta_sums,
                   (const AfcThetaSeries *series, const double *alphas, AfcThetaSums *sums));

#endif
