/*
 * Regressions among many columns, by the sweep operator on their correlations: Goodnight, "A
 * Tutorial on the SWEEP Operator". Sweeping a column in or out costs one pass over the matrix.
 */
#ifndef AFC_CORRELATION_H
#define AFC_CORRELATION_H

#include "numeric/linalg/qr.h"

/* A share of a column's variance below this is rounding error. */
constexpr double AFC_NO_VARIANCE = 1e-13;

/*
 * With some columns swept in, the diagonal holds minus the variance inflation factor of each of
 * those, and for any other the share of its variance that they leave. Where one of each kind meet
 * lies a standardised coefficient. A constant's row and column are 0.
 */
typedef struct AfcCorrelations {
    int size; /* the regressors, then y */
    double *cells;
    bool *swept;
} AfcCorrelations;

/* Of a factorisation with an intercept and at least one row. */
AfcStatus afc_correlations(AfcQr *qr, AfcCorrelations *correlations);

static inline double afc_correlation(const AfcCorrelations *correlations, int i, int j)
{
    return correlations->cells[(size_t)j * (size_t)correlations->size + (size_t)i];
}

/* Sweeps a column in, or out if it is in. Its diagonal must not be 0. */
void afc_sweep(AfcCorrelations *correlations, int column);

/* Each regressor's factor: infinite if the others explain it wholly, NaN for a constant. */
AfcStatus afc_variance_inflation(AfcQr *qr, double *factors);

#endif
