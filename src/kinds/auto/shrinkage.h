/* Least squares on whitened columns, with each effect shrunk as far as it is in doubt. */
#ifndef AFC_AUTO_SHRINKAGE_H
#define AFC_AUTO_SHRINKAGE_H

#include "base/util.h"

/* Whitened columns, each of n values, and what is left of the whitened series. */
typedef struct AfcSystem {
    int n, known;
    double *x, *residual;
} AfcSystem;

static inline double *afc_column_of(const AfcSystem *system, int j)
{
    return system->x + (size_t)j * (size_t)system->n;
}

/* The first `count` columns: regressors, then holidays. Both functions update the residual. */
void afc_solve_given(AfcSystem *system, int regressors, int count, double *weights);

/* The calendar's columns, which begin at `first`. `by_length` allows the leap day. */
void afc_solve_calendar(AfcSystem *system, int first, bool by_length, double *weights);

#endif
