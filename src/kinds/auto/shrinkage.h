/* Bayesian least squares on whitened columns: each effect is shrunk as far as it is uncertain. */
#ifndef AFC_AUTO_SHRINKAGE_H
#define AFC_AUTO_SHRINKAGE_H

#include "base/util.h"

/* Whitened columns, each of n values, and what is left of the whitened series. */
typedef struct AfcSystem {
    int n;
    double known; /* the count of values, each by its trust */
    double *x, *residual;
    double *weights, *errors; /* for each column: the estimate, and its standard error or NaN */
} AfcSystem;

static inline double *afc_column_of(const AfcSystem *system, int j)
{
    return system->x + (size_t)j * (size_t)system->n;
}

/*
 * The first `count` columns: regressors, then holidays. `first_prior`, unless 0, is the first one's
 * prior deviation. Returns the estimates' covariance. Both functions update the residual.
 */
const double *afc_solve_given(AfcSystem *system, int regressors, int count, double first_prior);

/* The calendar's columns, which begin at `first`. `by_length` allows the leap day. */
void afc_solve_calendar(AfcSystem *system, int first, bool by_length, bool wants_errors);

#endif
