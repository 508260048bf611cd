/*
 * Autocorrelations and tests on a series, as R computes them. NaN is a missing value. The series
 * must vary, and be scaled so that its squares neither overflow nor vanish.
 */
#ifndef AFC_DIAGNOSTICS_H
#define AFC_DIAGNOSTICS_H

#include "base/util.h"

typedef struct AfcTest {
    double statistic, p_value;
    int beyond_table; /* -1 or 1 when the true p-value is smaller or greater than the one given */
} AfcTest;

/* Lags 0 to `lags`, which is under n. NaN at a lag that has no pair of values. */
double *afc_autocorrelations(const double *y, int n, int lags);

/* NaN from the lag on at which gaps have left the autocorrelations inconsistent. */
double *afc_partial_autocorrelations(const double *correlations, int lags);

/* Needs more known values than lags, and more lags than fitted parameters. */
AfcTest afc_ljung_box(const double *y, int n, int lags, int fitted_parameters);

/* The regression has a constant, a trend and this many lagged differences. */
AfcStatus afc_dickey_fuller(const double *y, int n, int lags, AfcTest *test);

AfcTest afc_kpss(const double *y, int n, int lags);

/* Needs 3 known values. The p-value is an approximation made for up to this many. */
AfcTest afc_shapiro_wilk(const double *y, int n);

constexpr int AFC_SHAPIRO_WILK_FITTED_TO = 5000;

#endif
