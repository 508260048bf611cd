#include "numeric/stats/stationarity.h"

#include "base/util.h"
#include "numeric/linalg/dense.h"
#include "numeric/stats/seasonal.h"
#include "numeric/stats/summary.h"

/* Kwiatkowski, Phillips, Schmidt and Shin, "Testing the null hypothesis of stationarity". */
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
 * Wang, Smith and Hyndman, "Characteristic-based clustering for time series data". As in STL, the
 * season is a tricube-weighted mean over nearby cycles.
 */
double afc_seasonal_strength(const double *y, int n, int period)
{
    enum { REACH = 5 };
    int half = period / 2, count = n - 2 * half;
    double *trend = AFC_NEW(double, n), *rest = AFC_NEW(double, count);
    afc_centred_average(y, n, period, trend);
    for (int t = 0; t < count; t++)
        rest[t] = y[half + t] - trend[half + t];

    double weights[REACH + 1], mean = afc_mean(rest, count), total = 0, remainder = 0;
    for (int k = 0; k <= REACH; k++) {
        double fall = 1 - (double)(k * k * k) / ((REACH + 1) * (REACH + 1) * (REACH + 1));
        weights[k] = fall * fall * fall;
    }
    for (int t = 0; t < count; t++) {
        double sum = 0, weight = 0;
        for (int k = -REACH; k <= REACH; k++)
            if (t + k * period >= 0 && t + k * period < count) {
                sum += weights[k < 0 ? -k : k] * rest[t + k * period];
                weight += weights[k < 0 ? -k : k];
            }
        total += afc_square(rest[t] - mean);
        remainder += afc_square(rest[t] - sum / weight);
    }
    bool is_flat = sqrt(total / count) <= 1e-10 * afc_root_mean_square(y, n);
    return is_flat ? 0 : fmax(0, 1 - remainder / total);
}
