/* The choices that SARIMA makes from the data. An order that is to be chosen is AFC_UNSET. */
#ifndef AFC_SARIMA_CHOOSE_H
#define AFC_SARIMA_CHOOSE_H

#include "kinds/sarima/regression.h"
#include "numeric/stats/criteria.h"

/* The order with 0 for whatever is still to be chosen. */
static inline AfcOrder afc_least_order(AfcOrder o)
{
    return (AfcOrder){afc_max(o.p, 0), afc_max(o.d, 0), afc_max(o.q, 0), afc_max(o.P, 0),
                      afc_max(o.D, 0), afc_max(o.Q, 0), o.period};
}

/* How many harmonics of the period the series y supports. */
int afc_choose_harmonics(const AfcData *data, const double *y, double period);

/* Fills in d and D. */
AfcStatus afc_choose_differences(const AfcSarimaHistory *history, AfcOrder *order);

/*
 * Chooses the rest of the order, and one of the `count` regressions, of which the first is the
 * simplest. Returns its index, and the fit from which to climb.
 */
int afc_choose_order(const AfcSarimaHistory *history, const AfcSarimaRegression *regressions,
                     int count, AfcOrder wanted, AfcCriterion criterion, AfcArmaFit *start);

#endif
