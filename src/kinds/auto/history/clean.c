#include "kinds/auto/history/clean.h"

#include "model/recurring/recurring.h"
#include "numeric/stats/interpolate.h"
#include "numeric/stats/summary.h"

constexpr double LONG_CYCLE_NOISE = 0.12;
constexpr int BLOCKS_IN_YEAR = 13;

double afc_count_size(const AfcData *data, double unit, double tolerance)
{
    int known = 0, small = 0;
    for (int t = 0; t < data->n; t++) {
        double y = data->y[t] * unit;
        if (y < 0 || fabs(y - round(y)) > tolerance * y)
            return 0;
        known += y > 0;
        small += y > 0 && y < AFC_SMALL_COUNT;
    }
    return 2 * small > known ? 1 / unit : 0;
}

/* Step by step a slow recovery is ordinary, so long shocks are sought in means over four weeks. */
static bool *find_long_shocks(AfcEventInput input)
{
    bool *in_shock = AFC_NEW(bool, input.n);
    int width = input.year / BLOCKS_IN_YEAR, blocks = width > 1 ? input.n / width : 0;
    int first = input.n - blocks * width;
    double *means = AFC_NEW(double, blocks);
    for (int block = 0; block < blocks; block++)
        means[block] = afc_mean(input.z + first + (size_t)block * (size_t)width, width);
    if (afc_count_known(means, blocks) < 2 * BLOCKS_IN_YEAR)
        return in_shock;
    AfcExplanation events =
        afc_explain((AfcEventInput){means, blocks, BLOCKS_IN_YEAR, 1, 0, input.logarithmic, 0,
                                    3 * LEAST_NOISE, AFC_EACH_MONTH, 2 * SLUMP_GAP});
    for (int t = first; t < input.n; t++)
        in_shock[t] = events.trust[(t - first) / width] < 0.5;
    return in_shock;
}

static double *without(const double *values, const bool *left_out, int n)
{
    double *rest = AFC_NEW(double, n);
    for (int t = 0; t < n; t++)
        rest[t] = left_out[t] ? NAN : values[t];
    return rest;
}

AfcClean afc_clean(const AfcData *data, AfcSeasons seasons, double count, double least_noise)
{
    int n = data->n, year = seasons.yearly ? afc_steps_in_year(data->step) : 0;
    AfcClean clean = {n,
                      afc_frequency(data->step, seasons),
                      afc_choose_scale(data->y, n),
                      .known = afc_filled(NAN, (size_t)n),
                      .lift = AFC_NEW(double, n),
                      .recurring = AFC_NEW(double, n + data->horizon)};
    /* A cycle of many steps changes shape, and its trough is erratic. Neither is an event. */
    if (seasons.period > 12 && clean.scale.logarithmic) {
        least_noise = fmax(least_noise, LONG_CYCLE_NOISE);
        clean.scale.offset = afc_mean(data->y, n) / 2;
    }
    double *z = afc_scaled(clean.scale, data->y, n);
    if (count > 0)
        clean.sparseness = sqrt(1 - (double)afc_count_known(z, n) / n);
    int period = n >= 3 * seasons.long_period ? seasons.long_period : seasons.period;
    AfcEventInput input = {
        z,     n,           period,         seasons.period, year, clean.scale.logarithmic,
        count, least_noise, clean.frequency};
    const bool *in_long_shock = clean.in_long_shock = find_long_shocks(input);
    if (afc_has_recurring_days(data->step))
        clean.recurring = afc_recurring_days(without(z, in_long_shock, n), data);
    for (int t = 0; t < n; t++)
        z[t] -= clean.recurring[t];

    AfcExplanation *events = &clean.events;
    *events = afc_explain(input);
    if (afc_mean(events->trust, n) == 0)
        events->trust[afc_known_end(z, n) - 1] = AFC_NEGLIGIBLE;
    for (int t = n - 2; t >= 0; t--)
        clean.lift[t] = clean.lift[t + 1] + events->jump[t + 1];
    for (int t = 0; t < n; t++) {
        if (events->trust[t] > 0)
            clean.known[t] = afc_moved(clean.scale, data->y[t], clean.lift[t] - clean.recurring[t]);
        z[t] = events->course[t] + events->trust[t] * (z[t] - events->course[t]) + clean.lift[t];
    }
    clean.usual = without(clean.known, in_long_shock, n);
    clean.filled = z;
    if (afc_count_known(z, n) < n)
        clean.filled =
            afc_interpolate(z, n, year > 0 && n >= 2 * year ? year : seasons.long_period);
    for (int t = 0; t < n; t++)
        clean.filled[t] = afc_unscaled(clean.scale, clean.filled[t]);
    return clean;
}
