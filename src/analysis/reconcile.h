/* Makes forecasts of totals and of their parts agree. */
#ifndef AFC_RECONCILE_H
#define AFC_RECONCILE_H

#include "base/util.h"

/* Leaves are numbered from 0, and totals after them. Every total has a leaf. */
typedef struct AfcGrouping {
    int leaves, totals;
    const int *first; /* leaf i is in the totals above[first[i]] to above[first[i + 1] - 1] */
    const int *above; /* counted from the first total */
} AfcGrouping;

/*
 * Replaces the forecasts by the nearest ones that are non-negative and add up, with each change
 * measured in its spread. A leaf with no spread stays, and so does such a total where it can. With
 * NULL for the spreads, a variance is the number of leaves under the row.
 */
AfcStatus afc_reconcile(const AfcGrouping *grouping, const double *spread, double *forecast);

#endif
