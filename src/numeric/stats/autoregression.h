/* z[t] = sum of weights[j] * z[t - lags[j]] + constant + error, by least squares. */
#ifndef AFC_AUTOREGRESSION_H
#define AFC_AUTOREGRESSION_H

#include "base/util.h"

/*
 * Fits on the slots where `known` isn't NaN and every lag lies in the data. z has no gaps, and the
 * lags ascend. `weights` gets one value for each lag, then the constant. Returns the errors'
 * standard deviation, or NaN if there are under `fewest` such slots or z is constant.
 */
double afc_autoregression_fit(const double *z, const double *known, int n, AfcInts lags, int fewest,
                              double *weights);

/* The sum of weights[j] * values[t - lags[j]], with 0 for values before the first. */
static inline double afc_weighted_past(AfcInts lags, const double *weights, const double *values,
                                       int t)
{
    double sum = 0;
    for (int j = 0; j < lags.count && lags.at[j] <= t; j++)
        sum += weights[j] * values[t - lags.at[j]];
    return sum;
}

/* The first `count` psi weights: how much of an error remains after each step. Always finite. */
double *afc_autoregression_psi(AfcInts lags, const double *weights, int count);

#endif
