#include "kinds/auto/history/clean.h"

#include "kinds/auto/history/recurring.h"
#include "numeric/stats/interpolate.h"
#include "numeric/stats/summary.h"

constexpr double RECOVERY = 0.5; /* the share of what a recent shock took that is expected back */
constexpr double LEAST_UNREST = 0.3; /* of the level, as a standard deviation */
constexpr int FEWEST_CHANGES = 6;
constexpr double GROSS_SPIKE = 0.7; /* in logarithms */

static double *without_idle_slots(const AfcZeros *zeros, const AfcData *data)
{
    double *y = afc_copy(data->y, (size_t)data->n);
    for (int t = 0; t < data->n; t++)
        y[t] = afc_is_idle(zeros, t) || (zeros->paused && zeros->paused[t]) ? NAN : y[t];
    return afc_count_known(y, data->n) > 0 ? y : afc_copy(data->y, (size_t)data->n);
}

static void set_aside(const AfcEvents *events, double *y)
{
    for (int i = 0; i < events->count; i++)
        for (int t = events->at[i].first; t < events->at[i].end; t++)
            y[t] = NAN;
}

/* Brings z from its first level to its latest, and records how far each slot has moved in all. */
static void lift_to_latest_level(AfcClean *clean, double *z, int n)
{
    for (int i = 0; i < clean->events.count; i++) {
        const AfcEvent *event = &clean->events.at[i];
        if (event->kind == AFC_SPIKE || event->end == 0 || event->end == n)
            continue;
        clean->lift[event->end - 1] += event->lasting;
        clean->restarts[event->end] = true;
    }
    for (int t = n - 2; t >= 0; t--)
        clean->lift[t] += clean->lift[t + 1];
    for (int t = 0; t < n; t++)
        z[t] += clean->lift[0];
}

static double *without_gaps(const double *z, const AfcData *data, AfcSeasons seasons)
{
    if (afc_count_known(z, data->n) == data->n)
        return afc_copy(z, (size_t)data->n);
    int year = afc_steps_in_year(data->step);
    bool by_year = seasons.yearly && data->n >= 2 * year;
    return afc_interpolate(z, data->n, by_year ? year : seasons.long_period);
}

static void take_out_recurring_days(AfcClean *clean, double *z, const AfcData *data)
{
    double *observed = AFC_NEW(double, data->n);
    for (int t = 0; t < data->n; t++)
        observed[t] = isnan(clean->known[t]) ? NAN : z[t];
    clean->recurring = afc_recurring_days(observed, data);
    for (int t = 0; t < data->n; t++)
        z[t] -= clean->recurring[t];
}

static void find_events(AfcClean *clean, double *z, const AfcData *data, AfcSeasons seasons,
                        AfcCleaning depth)
{
    bool logarithmic = clean->scale.logarithmic;
    AfcData usable = *data;
    usable.y = clean->known;
    afc_find_breaks(z, &usable, seasons, logarithmic, &clean->events);
    set_aside(&clean->events, clean->known);
    lift_to_latest_level(clean, z, data->n);
    if (seasons.yearly && afc_step_class(data->step) == AFC_DAILY)
        take_out_recurring_days(clean, z, data);
    afc_find_spikes(z, &usable, seasons, logarithmic,
                    depth == AFC_CLEAN_GROSS && logarithmic ? GROSS_SPIKE : 0, &clean->events);
    set_aside(&clean->events, clean->known);
}

/*
 * Near zero, the logarithm of a straight line bends sharply, and would pass for a spike or a shock.
 * A series is such a line if its changes over a cycle stray little, beside the usual one.
 */
static bool is_straight(const double *y, int n, int cycle)
{
    int lag = n >= cycle + FEWEST_CHANGES ? cycle : 1;
    double *changes = AFC_NEW(double, n), least, greatest;
    for (int t = 0; t < n; t++)
        changes[t] = t >= lag ? y[t] - y[t - lag] : NAN;
    afc_range(changes, n, &least, &greatest);
    double usual = afc_mean(changes, n);
    return afc_count_known(changes, n) >= FEWEST_CHANGES &&
           fmax(greatest - usual, usual - least) < fabs(usual) / 2 / sqrt(lag);
}

AfcClean afc_clean(const AfcData *data, AfcSeasons seasons, AfcCleaning depth)
{
    int n = data->n;
    AfcClean clean = {.n = n,
                      .zeros = afc_read_zeros(data, seasons),
                      .lift = AFC_NEW(double, n),
                      .restarts = AFC_NEW(bool, n),
                      .recurring = AFC_NEW(double, n + data->horizon)};
    double least;
    afc_range(data->y, n, &least, &clean.greatest);
    clean.known = without_idle_slots(&clean.zeros, data);
    if (!clean.zeros.intermittent)
        clean.scale = afc_choose_scale(clean.known, n);
    double *z = afc_scaled(clean.scale, clean.known, n);
    if (!clean.zeros.intermittent && depth > AFC_CLEAN_ZEROS &&
        !is_straight(clean.known, n, seasons.long_period))
        find_events(&clean, z, data, seasons, depth);
    if (depth > AFC_CLEAN_ZEROS && afc_count_known(clean.known, n) == 0)
        return afc_clean(data, seasons, AFC_CLEAN_ZEROS);

    clean.filled = without_gaps(z, data, seasons);
    for (int t = 0; t < n; t++) {
        double value = isnan(clean.known[t]) ? afc_unscaled(clean.scale, clean.filled[t])
                                             : afc_moved(clean.scale, clean.known[t],
                                                         clean.lift[t] - clean.recurring[t]);
        clean.filled[t] = clean.scale.logarithmic ? fmax(value, 0) : value;
        if (!isnan(clean.known[t]))
            clean.known[t] = clean.filled[t];
    }
    return clean;
}

/* The last shift or shock, if it is too recent to be sure of. */
static const AfcEvent *doubtful_event(const AfcClean *clean)
{
    const AfcEvent *last = nullptr;
    for (int i = 0; i < clean->events.count && clean->events.at[i].kind != AFC_SPIKE; i++)
        last = &clean->events.at[i];
    return last && last->doubt > 0 ? last : nullptr;
}

AfcOutlook afc_outlook(const AfcClean *clean, int t, double value)
{
    const AfcEvent *event = t >= clean->n ? doubtful_event(clean) : nullptr;
    if (!event)
        return (AfcOutlook){value, 0};
    double undone = afc_moved(clean->scale, value, -event->lasting);
    double gap = event->doubt * (fmin(undone, fmax(value, clean->greatest)) - value);
    double reach = -expm1((clean->n - 1.0 - t) / event->window);
    double unrest = fabs(gap) / 2;
    if (event->kind == AFC_SHIFT)
        return (AfcOutlook){value, unrest * sqrt(reach)};
    if (clean->scale.logarithmic)
        unrest = fmax(unrest, LEAST_UNREST * event->doubt * (value + clean->scale.offset));
    return (AfcOutlook){value + RECOVERY * reach * gap, unrest * sqrt(reach)};
}
