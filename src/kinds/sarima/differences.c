/*
 * D by the strength of the season and d by repeated KPSS tests, on what the regression leaves:
 * Hyndman and Khandakar, "Automatic time series forecasting: the forecast package for R".
 */
#include "kinds/sarima/choose.h"
#include "numeric/stats/diagnostics.h"
#include "numeric/stats/interpolate.h"
#include "numeric/stats/stationarity.h"
#include "numeric/stats/summary.h"

static bool needs_difference(const double *y, int n)
{
    int known = afc_count_known(y, n);
    double least, greatest;
    afc_range(y, n, &least, &greatest);
    /* The series has a mean square of 1, and was rounded to 1e-9. The lags are R's. */
    return known > 3 && greatest - least > 1e-7 &&
           afc_kpss_statistic(y, n, (int)(3 * sqrt(known) / 13)) > AFC_KPSS_AT_5_PERCENT;
}

/* Whether the order leaves enough observations to fit, in a state that is allowed. */
static bool is_affordable(AfcOrder order, int spare)
{
    order = afc_least_order(order);
    return afc_order_state_size(order) <= AFC_SARIMA_MAX_STATE &&
           spare - afc_order_lost(order) - afc_order_coefficients(order) > 2;
}

AfcStatus afc_choose_differences(const AfcSarimaHistory *history, AfcOrder *order)
{
    AfcSarimaRegression levels;
    AFC_TRY(afc_sarima_regress(history, (AfcOrder){.period = 1}, true, &levels));
    int n = history->n, period = order->period, spare = levels.scored - levels.sample.columns + 1;
    double *y = afc_copy(levels.sample.series, (size_t)n);
    for (int t = 0; t < n && history->missing; t++)
        y[t] = history->missing[t] ? NAN : y[t];

    if (order->D == AFC_UNSET) {
        AfcOrder seasonal = *order;
        seasonal.D = 1;
        order->D = 0;
        if (n >= 2 * period && is_affordable(seasonal, spare)) {
            const double *whole = history->missing ? afc_interpolate(y, n, period) : y;
            order->D = afc_seasonal_strength(whole, n, period) > AFC_STRONG_SEASON;
        }
    }
    if (order->d != AFC_UNSET)
        return AFC_OK;
    afc_order_difference((AfcOrder){.D = order->D, .period = period}, y, n);
    for (order->d = 0; order->d + order->D < 2; order->d++) {
        AfcOrder more = *order;
        more.d++;
        int first = order->D * period + order->d;
        if (!is_affordable(more, spare) || !needs_difference(y + first, n - first))
            break;
        /*
         * A second difference carries the last change on for ever. It is one too many if it would
         * raise the variance, as it does unless the changes' autocorrelation is over a half.
         */
        if (order->d == 1 && !(afc_autocorrelations(y + first, n - first, 1)[1] > 0.5))
            break;
        afc_order_difference((AfcOrder){.d = 1}, y + first, n - first);
    }
    return AFC_OK;
}
