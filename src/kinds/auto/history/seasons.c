#include "kinds/auto/history/seasons.h"

#include "numeric/stats/summary.h"

constexpr int LONGEST_FOUND_PERIOD = 400;
constexpr int FEWEST_SEARCHED = 12;
constexpr int FEWEST_CLIPPED = 36;
constexpr int SEARCHED_VALUES = 2000;

static const AfcField seasons_fields[] = {
    AFC_INT(AfcSeasons, period, 1, AFC_MAX_PERIOD),
    AFC_INT(AfcSeasons, long_period, 1, AFC_MAX_PERIOD),
    AFC_FLAG(AfcSeasons, yearly),
};

AFC_DEFINE_RECORD(afc_seasons_record, AfcSeasons, seasons_fields);

int afc_steps_in_year(AfcStep step)
{
    double days = afc_step_days(step);
    return days >= 1 && days <= 182 ? (int)lround(364 / days) : 1;
}

AfcFrequency afc_frequency(AfcStep step, AfcSeasons seasons)
{
    double days = afc_step_days(step);
    if (afc_step_class(step) < AFC_MONTHLY || seasons.period > 12)
        return AFC_MORE_OFTEN;
    if (days < 60 || seasons.period > 6)
        return AFC_EACH_MONTH;
    if (afc_step_class(step) < AFC_YEARLY || seasons.period > 1)
        return AFC_EACH_QUARTER;
    return AFC_EACH_YEAR;
}

/* The variance of the differences at a lag. */
static double mismatch(const double *values, int n, int lag)
{
    double sum = 0, squares = 0, count = 0;
    for (int t = lag; t < n; t++) {
        double difference = values[t] - values[t - lag];
        if (!isnan(difference)) {
            sum += difference;
            squares += difference * difference;
            count++;
        }
    }
    return count > 2 ? fmax(squares / count - afc_square(sum / count), 0) : NAN;
}

/*
 * The shortest lag at which the values match about as well as at any, provided that the mismatch
 * there is under `bar` times its mean over shorter lags: de Cheveigne and Kawahara, "YIN, a
 * fundamental frequency estimator for speech and music".
 */
static int find_repetition(const double *values, int n, double bar)
{
    int longest = afc_min(LONGEST_FOUND_PERIOD, 2 * n / 5);
    double *ratio = afc_filled(INFINITY, (size_t)longest + 1), total = 0, best = INFINITY;
    for (int lag = 1, count = 0; lag <= longest; lag++) {
        afc_check_interrupts();
        double at_lag = mismatch(values, n, lag);
        if (isnan(at_lag))
            continue;
        if (total > 1e-14)
            ratio[lag] = at_lag * count / total;
        best = fmin(best, ratio[lag]);
        total += at_lag;
        count++;
    }
    for (int lag = 2; lag <= longest && best < bar; lag++) {
        if (!(ratio[lag] < fmin(bar, 1.5 * best + 0.02)))
            continue;
        for (int near = lag + 1, end = afc_min(longest, lag + lag / 4); near <= end; near++)
            lag = ratio[near] < ratio[lag] - 1e-9 ? near : lag;
        return lag;
    }
    return 1;
}

/* A cycle's peaks come at least three times, so the two most extreme values at each end can go. */
static void clip_extremes(double *values, int n)
{
    double share = 2.0 / afc_max(afc_count_known(values, n) - 1, 4);
    double low = afc_quantile(values, n, share), high = afc_quantile(values, n, 1 - share);
    for (int t = 0; n >= FEWEST_CLIPPED && t < n; t++)
        values[t] = afc_clamp(values[t], low, high);
}

/* Without a calendar. Changes show a cycle through a wandering level, and values through noise. */
static int find_period(const AfcData *data)
{
    int n = afc_min(data->n, SEARCHED_VALUES);
    double *y = afc_copy(data->y + data->n - n, (size_t)n), *change = AFC_NEW(double, n);
    double least, greatest;
    afc_range(y, n, &least, &greatest);
    if (n < FEWEST_SEARCHED || !(greatest > least))
        return 1;
    for (int t = 0; t < n; t++) {
        y[t] /= fmax(greatest, -least);
        change[t] = t > 0 ? y[t] - y[t - 1] : NAN;
    }
    /* Noise passes neither bar at any of the lags tried. */
    double bar = afc_clamp(1 - 5.5 / sqrt(n), 0.1, 0.7);
    clip_extremes(y, n);
    clip_extremes(change, n);
    int period = find_repetition(y, n, fmin(bar, 0.2));
    return period > 1 ? period : find_repetition(change, n, bar);
}

AfcSeasons afc_choose_seasons(const AfcData *data, int chosen)
{
    AfcCycles cycles = afc_cycles(data->step);
    int period = chosen > 0 || afc_has_calendar(data) ? afc_main_period(data->step, chosen)
                                                      : find_period(data);
    AfcSeasons seasons = {period, period};
    bool is_natural = cycles.count > 0 && period == lround(cycles.at[0].period);
    if (is_natural && data->step.unit == AFC_MICROSECONDS) {
        int year = afc_steps_in_year(data->step);
        seasons.yearly = year > 1 && data->n > year + year / 12;
        if (year == 1 && cycles.count > 1 && data->n >= 2 * cycles.at[1].period)
            seasons.long_period = (int)cycles.at[1].period;
        /* A year is no whole number of weeks, so it is left to the yearly path. */
        if (seasons.yearly && cycles.count == 1)
            seasons.period = seasons.long_period = 1;
    }
    /* A short period is kept from the start, so that half a season is not taken for a trend. */
    if (data->n < seasons.period && seasons.period > 12)
        seasons.period = seasons.long_period = 1;
    return seasons;
}
