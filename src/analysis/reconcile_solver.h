/* The least squares problem behind reconcile(). */
#ifndef AFC_RECONCILE_SOLVER_H
#define AFC_RECONCILE_SOLVER_H

#include "analysis/reconcile.h"

/* Arrays hold the leaves and then the totals, in a unit that brings the largest value near 1. */
typedef struct AfcTargets {
    double *value;    /* NaN for a total that takes no part */
    double *variance; /* 0 for a row that should stay */
    bool *is_signed;  /* it may be negative; only the leaves' flags count */
} AfcTargets;

/*
 * Fills `solution` for all rows, with each total the sum of its leaves. Returns -1, or else the row
 * that is furthest from a solution.
 */
int afc_nearest_coherent(const AfcGrouping *grouping, AfcTargets targets, double *solution);

/* The sum over the totals that hold a leaf. `totals` begins at the first total. */
static inline double afc_sum_above(const AfcGrouping *grouping, int leaf, const double *totals)
{
    double sum = 0;
    for (int k = grouping->first[leaf]; k < grouping->first[leaf + 1]; k++)
        sum += totals[grouping->above[k]];
    return sum;
}

/* Adds to each of them. */
static inline void afc_add_above(const AfcGrouping *grouping, int leaf, double value,
                                 double *totals)
{
    for (int k = grouping->first[leaf]; k < grouping->first[leaf + 1]; k++)
        totals[grouping->above[k]] += value;
    if ((leaf & 0x3fff) == 0)
        afc_check_interrupts();
}

#endif
