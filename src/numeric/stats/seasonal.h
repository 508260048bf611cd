/*
 * Classical decomposition: each season's mean distance from, or ratio to, a centred moving average.
 * Hyndman and Athanasopoulos, "Forecasting: Principles and Practice". Results lie in the current
 * scope.
 */
#ifndef AFC_SEASONAL_H
#define AFC_SEASONAL_H

/* (phase + 1) % period, without the division. */
static inline int afc_next_phase(int phase, int period)
{
    return phase + 1 < period ? phase + 1 : 0;
}

/*
 * The mean of the cycle around each of n >= period values without NaN; for an even period, the
 * 2 x period average. Over half a period at each end it goes on by its own mean slope.
 */
double *afc_centred_average(const double *y, int n, int period);

/* Element i is the mean of the known values[t] with t % period = i, or 0 if there is none. */
double *afc_seasonal_means(const double *values, int n, int period);

/*
 * A season that changes slowly: element t is the mean of values[t + k period] for |k| <= reach,
 * weighted by weights[|k|], over those that lie in the series. No NaN.
 */
double *afc_local_seasonal_means(const double *values, int n, int period, const double *weights,
                                 int reach);

/*
 * The pattern of n > period values without NaN: y[t] has element t % period. Its mean is 0, or 1
 * for ratios, which need positive values. Under three cycles, a line stands in for the average.
 * `remainder`, unless NULL, gets the variance that is left unexplained.
 */
double *afc_seasonal_pattern(const double *y, int n, int period, bool ratios, double *remainder);

#endif
