/*
 * The error h steps ahead is spread[h] * sum(psi[j] * shock[h - j]) / |psi[0..h]|, with independent
 * unit shocks. So a sum of errors loads on each shock, and its variance is the sum of the squared
 * loadings: Box and Jenkins, "Time Series Analysis: Forecasting and Control".
 */
#include "analysis/total.h"

#include "numeric/stats/summary.h"

AfcTotal afc_total_new(const AfcForecast *forecast)
{
    const AfcPath *path = forecast->path;
    const AfcData *data = &forecast->data;
    int origin = afc_known_end(data->y, data->n), end = data->n + data->horizon;
    AfcTotal total = {.forecast = forecast,
                      .origin = origin,
                      .lags = afc_min(end - origin, AFC_MAX_MEMORY),
                      .unit = DBL_MIN,
                      .loading = AFC_NEW(double, end - origin)};
    for (int t = origin; t < end; t++)
        total.unit = fmax(total.unit, path->spread[t]);
    total.norm = AFC_NEW(double, total.lags);
    for (int j = 0; j < total.lags; j++)
        total.norm[j] = (j > 0 ? total.norm[j - 1] : 0) + afc_square(path->memory[j]);
    return total;
}

void afc_total_reset(AfcTotal *total)
{
    memset(total->loading + total->old, 0, (size_t)(total->reached - total->old) * sizeof(double));
    total->old_sum = total->old_squares = total->value = total->weight = 0;
}

void afc_total_add(AfcTotal *total, int t, double weight)
{
    const AfcPath *path = total->forecast->path;
    total->value += weight * afc_forecast_value(total->forecast, t);
    total->weight += weight;

    int h = t - total->origin, last = total->lags - 1;
    total->reached = afc_max(total->reached, h + 1);
    for (; total->old < h - last; total->old++) {
        total->old_sum += total->loading[total->old];
        total->old_squares += afc_square(total->loading[total->old]);
    }
    double norm = total->norm[afc_min(h, last)] + total->old * afc_square(path->memory[last]);
    double size = weight * path->spread[t] / total->unit / sqrt(norm);
    if (!isfinite(size))
        return;
    for (int shock = total->old; shock <= h; shock++)
        total->loading[shock] += size * path->memory[h - shock];
    double to_old = size * path->memory[last];
    total->old_squares += to_old * (2 * total->old_sum + to_old * total->old);
    total->old_sum += to_old * total->old;
}

double afc_total_at(const AfcTotal *total, double deviate)
{
    if (total->weight == 0)
        return 0;
    double variance = fmax(total->old_squares, 0);
    for (int shock = total->old; deviate != 0 && shock < total->reached; shock++)
        variance += afc_square(total->loading[shock]);
    double centre = total->value, spread = total->unit * sqrt(variance);
    AfcPath sum = {.value = &centre, .spread = &spread, .power = total->forecast->path->power};
    AfcBounds bounds = total->forecast->bounds;
    return afc_clamp(afc_path_quantile(&sum, 0, deviate),
                     fmin(centre, bounds.lower * total->weight),
                     fmax(centre, bounds.upper * total->weight));
}

AfcStatus afc_check_sum(double sum)
{
    if (isfinite(sum))
        return AFC_OK;
    return afc_hint(afc_fail(AFC_NUMERICAL, "a total is too large for double precision"),
                    "Use larger units or a shorter horizon.");
}
