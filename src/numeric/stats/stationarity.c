#include "numeric/stats/stationarity.h"

#include "base/util.h"
#include "numeric/linalg/dense.h"
#include "numeric/stats/seasonal.h"
#include "numeric/stats/summary.h"

/*
 * Kwiatkowski, Phillips, Schmidt and Shin, "Testing the null hypothesis of stationarity": the sum
 * of the squared partial sums of y - mean, over n^2 times Newey and West's long-run variance.
 */
double afc_kpss_statistic(const double *y, int n, int lags)
{
    double mean = afc_mean(y, n), sum = 0, squares = 0, *centred = AFC_NEW(double, n);
    int known = 0;
    for (int t = 0; t < n; t++) {
        if (isnan(y[t]))
            continue;
        centred[t] = y[t] - mean;
        sum += centred[t];
        squares += sum * sum;
        known++;
    }
    double long_run = afc_dot(centred, centred, n);
    for (int lag = 1; lag <= lags && lag < n; lag++) {
        afc_check_interrupts();
        long_run += 2 * (1 - lag / (lags + 1.0)) * afc_dot(centred, centred + lag, n - lag);
    }
    return squares / (known * long_run);
}

/*
 * Wang, Smith and Hyndman, "Characteristic-based clustering for time series data". The strength is
 * 1 - var(remainder) / var(season + remainder). As in STL, the season is a tricube-weighted mean
 * over nearby cycles.
 */
double afc_seasonal_strength(const double *y, int n, int period)
{
    constexpr int REACH = 5;           /* cycles on each side: the window of 11 of R's mstl */
    constexpr double ROUNDING = 1e-10; /* of y's size */
    assert(n >= 2 * period);
    int half = period / 2, count = n - 2 * half;
    const double *trend = afc_centred_average(y, n, period);
    double *detrended = AFC_NEW(double, count);
    for (int t = 0; t < count; t++)
        detrended[t] = y[half + t] - trend[half + t];

    double weights[REACH + 1];
    for (int k = 0; k <= REACH; k++) {
        double distance = k / (REACH + 1.0), fall = 1 - distance * distance * distance;
        weights[k] = fall * fall * fall;
    }
    const double *season = afc_local_seasonal_means(detrended, count, period, weights, REACH);
    double mean = afc_mean(detrended, count), total = 0, remainder = 0;
    for (int t = 0; t < count; t++) {
        total += afc_square(detrended[t] - mean);
        remainder += afc_square(detrended[t] - season[t]);
    }
    bool is_flat = sqrt(total / count) <= ROUNDING * afc_root_mean_square(y, n);
    return is_flat ? 0 : fmax(0, 1 - remainder / total);
}
