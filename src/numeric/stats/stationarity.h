/* Whether a series needs differencing. NaN is a missing value. */
#ifndef AFC_STATIONARITY_H
#define AFC_STATIONARITY_H

/* The KPSS statistic of level stationarity, with a Bartlett window of this many lags. */
double afc_kpss_statistic(const double *y, int n, int lags);

constexpr double AFC_KPSS_AT_5_PERCENT = 0.463;

/* The season's share of the variance about the trend, from 0 to 1. Needs two cycles and no gap. */
double afc_seasonal_strength(const double *y, int n, int period);

constexpr double AFC_STRONG_SEASON = 0.64; /* above which R's nsdiffs takes a difference */

#endif
