#include "model/fallback.h"

#include "numeric/stats/interpolate.h"
#include "numeric/stats/seasonal.h"
#include "numeric/stats/summary.h"

constexpr int SPREAD_ORIGINS = 24; /* the latest ones; each costs a run */
constexpr int SPREAD_STEPS = 12;   /* ahead of each */

/*
 * Runs the fitted model from recent origins and fits variance(h) = first + growth * (h - 1) to its
 * errors. The steps tried don't depend on the horizon, so neither does an interval.
 */
static void estimate_spread(const AfcModel *fitted, const AfcData *data, AfcPath *path)
{
    double first = 0, later = 0, later_steps = 0;
    int origins = 0, later_count = 0;
    for (int n = data->n - 1; n >= afc_max(1, data->n - SPREAD_ORIGINS); n--) {
        AfcData past = afc_slice(data, 0, n, afc_min(SPREAD_STEPS, data->n - n));
        if (isnan(data->y[n - 1]) || isnan(data->y[n]))
            continue;
        afc_check_interrupts();
        AfcScope *scope = afc_scope_open();
        AfcPath *trial = afc_path_new(&past, AFC_WANT_FORECASTS);
        trial->is_trial = true;
        if (!fitted->kind->run(fitted, &past, trial) && isfinite(trial->value[n])) {
            first += afc_square(data->y[n] - trial->value[n]);
            origins++;
            for (int h = 1; h < past.horizon; h++) {
                double square = afc_square(data->y[n + h] - trial->value[n + h]);
                if (isfinite(square)) {
                    later += square;
                    later_steps += h;
                    later_count++;
                }
            }
        }
        afc_scope_close(scope);
    }
    /* With nothing to learn from, the last value's size is the only scale there is. */
    first = origins > 0 ? first / origins : afc_square(data->y[data->n - 1] / 4);
    double growth = later_count > 0 ? fmax(0, later - first * later_count) / later_steps : first;
    for (int h = 0; h < data->horizon; h++)
        path->spread[data->n + h] = sqrt(first + growth * h);
    path->power = 1;
    path->freedom = afc_max(origins, 2);
}

/* In a linear model variance(h) sums psi[j]^2 over j < h, so its steps give the weights. */
static void estimate_memory(const AfcData *data, AfcPath *path)
{
    double reached = 0;
    for (int h = 0; h < afc_memory_length(data); h++) {
        int t = data->n + h;
        double variance = afc_square(path->spread[t]);
        if (path->power < 1 && path->value[t] > 0)
            variance /= pow(path->value[t], 2 - 2 * path->power);
        path->memory[h] = variance > reached ? sqrt(variance - reached) : 0;
        reached = fmax(reached, variance);
    }
    if (!(path->memory[0] > 0))
        path->memory[0] = 1;
}

static void estimate_seasonal(const AfcData *data, AfcPath *path)
{
    int period = afc_main_period(data->step, 0), n = data->n;
    double *values = AFC_NEW(double, n);
    for (int t = 0; t < n; t++)
        values[t] = path->value[t] - path->holiday[t] - path->regressors[t];
    if (period < 2 || afc_count_known(values, n) < 2 * period)
        return;
    int first = afc_first_known(values, n);
    const double *whole = afc_interpolate(values, n, period);
    const double *pattern = afc_seasonal_pattern(whole + first, n - first, period, false, nullptr);
    for (int t = 0; t < n + data->horizon; t++)
        path->seasonal[t] = pattern[afc_floor_mod(t - first, period)];
}

static bool lacks_spread(const AfcData *data, const AfcPath *path)
{
    for (int t = data->n; t < data->n + data->horizon; t++)
        if (!isnan(path->value[t]))
            return isnan(path->spread[t]);
    return false;
}

void afc_complete_path(const AfcModel *fitted, const AfcData *data, AfcPath *path)
{
    if (!path->is_trial && lacks_spread(data, path))
        estimate_spread(fitted, data, path);
    if (data->horizon > 0 && path->memory[0] == 0)
        estimate_memory(data, path);
    if (path->want == AFC_WANT_COMPONENTS && !path->has_seasonal) {
        estimate_seasonal(data, path);
        path->has_seasonal = true;
    }
}
