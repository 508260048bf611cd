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

/* NaN is missing. Either every forecast has both bounds, or none has any. */
typedef struct AfcEstimate {
    double forecast, lower, upper;
} AfcEstimate;

/*
 * Replaces the forecasts by the nearest ones that add up, with each change measured against the
 * row's interval, and moves the intervals with them. docs/reconcile.md gives the rules for zeros,
 * negative figures and missing forecasts. On failure, `culprit` is the row to name.
 */
AfcStatus afc_reconcile(const AfcGrouping *grouping, AfcEstimate *rows, int *culprit);

#endif
