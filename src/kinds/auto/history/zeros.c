#include "kinds/auto/history/zeros.h"

#include "kinds/auto/history/scale.h"
#include "numeric/stats/summary.h"

constexpr double INTERMITTENT_SHARE = 0.3;
constexpr double STRAY_SHARE = 0.1;
constexpr double CHANCE_SHARE = 0.05;
constexpr int PAUSES_IN_YEAR = 12;
constexpr double OPENING_CHANCE = 0.02;
constexpr double CLOSING_CHANCE = 0.002;

static bool is_traffic(double value)
{
    return value != 0 && !isnan(value);
}

static int longest_zero_run(const double *y, int from, int end)
{
    int longest = 0;
    for (int t = from, run = 0; t < end; t++) {
        run = is_traffic(y[t]) ? 0 : run + (y[t] == 0);
        longest = afc_max(longest, run);
    }
    return longest;
}

/* Whether a run of zeros is longer than any in [from, end), and too long for their share there. */
static bool is_beyond_chance(int run, const double *y, int from, int end, double chance)
{
    double zeros = 0.5, known = 1;
    for (int t = from; t < end; t++) {
        zeros += y[t] == 0;
        known += !isnan(y[t]);
    }
    /* Few values leave the share itself in doubt. */
    double likelihood = 1;
    for (int i = 0; i < run && likelihood >= chance; i++)
        likelihood *= (zeros + i) / (known + i);
    return run > longest_zero_run(y, from, end) && likelihood < chance;
}

int afc_zeros_before_opening(const AfcData *data)
{
    int first = 0, end = data->n;
    while (first < end && !is_traffic(data->y[first]))
        first++;
    if (first == 0 || first == end)
        return 0;
    double least, greatest;
    afc_range(data->y, data->n, &least, &greatest);
    while (!is_traffic(data->y[end - 1]))
        end--;
    int run = longest_zero_run(data->y, 0, first);
    return least == 0 && is_beyond_chance(run, data->y, first, end, OPENING_CHANCE) ? first : 0;
}

static int find_closing(const AfcData *data, AfcSeasons seasons)
{
    int end = data->n;
    while (end > 0 && !is_traffic(data->y[end - 1]))
        end--;
    int run = longest_zero_run(data->y, end, data->n);
    int least = afc_step_class(data->step) < AFC_WEEKLY ? afc_max(seasons.period, 2) : 2;
    bool is_closed =
        end > 0 && run >= least && is_beyond_chance(run, data->y, 0, end, CLOSING_CHANCE);
    return is_closed ? end : data->n;
}

/* The seasons that were zero in each of the last few cycles. */
static bool *find_off_season(const AfcData *data, int period, int cycles)
{
    bool *off = AFC_NEW(bool, period), any = false;
    for (int last = afc_max(data->n - period, 0); period > 1 && last < data->n; last++) {
        int zeros = 0, t = last;
        for (; t >= 0 && zeros < cycles && !is_traffic(data->y[t]); t -= period)
            zeros += data->y[t] == 0;
        any |= off[last % period] = zeros == cycles || (zeros > 0 && t < 0 && data->n > period);
    }
    return any ? off : nullptr;
}

static double share_of_zeros(const AfcData *data, const bool *off_season, int period)
{
    int zeros = 0, known = 0;
    for (int t = afc_max(0, data->n - afc_max(60, 6 * period)); t < data->n; t++) {
        if (isnan(data->y[t]) || (off_season && off_season[t % period]))
            continue;
        known++;
        zeros += data->y[t] == 0;
    }
    return known > 0 ? (double)zeros / known : 1;
}

/* Zeros scattered through the series, rather than the one or two runs of a suspension. */
static bool zeros_are_scattered(const AfcData *data)
{
    return afc_count_zero_runs(data->y, data->n) > 2 || data->n < 24;
}

static bool *mark_zero_runs(const double *y, int n, int shortest)
{
    bool *marked = AFC_NEW(bool, n);
    for (int t = 0, first = 0, zeros = 0; t <= n; t++) {
        if (t < n && !is_traffic(y[t])) {
            zeros += y[t] == 0;
            continue;
        }
        for (; zeros >= shortest && first < t; first++)
            marked[first] = true;
        first = t + 1;
        zeros = 0;
    }
    return marked;
}

/* At a step of days or weeks: the latest year's long pauses, if the year before had them too. */
static bool find_yearly_pause(const AfcData *data, AfcZeros *zeros)
{
    int year = (int)lround(AFC_DAYS_PER_YEAR / afc_step_days(data->step)), n = data->n;
    int shortest = afc_max(year / PAUSES_IN_YEAR, 3), repeated = 0, compared = 0;
    bool *paused = mark_zero_runs(data->y, n, shortest), *off = AFC_NEW(bool, year);
    for (int t = afc_max(n - year, 0); t < n; t++) {
        /* A pause that has only just begun isn't long yet. */
        off[t % year] =
            paused[t] || (t >= year && n - t < shortest && paused[t - year] && data->y[t] == 0);
        compared += paused[t] && t >= year;
        repeated += paused[t] && t >= year && paused[t - year];
    }
    if (repeated < shortest / 2 + 1 || repeated < 0.7 * compared)
        return false;
    *zeros = (AfcZeros){zeros->closed_from, off, year, .paused = paused};
    return true;
}

AfcZeros afc_read_zeros(const AfcData *data, AfcSeasons seasons)
{
    AfcZeros zeros = {.closed_from = INT_MAX, .period = seasons.long_period};
    double least, greatest;
    afc_range(data->y, data->n, &least, &greatest);
    if (least != 0 || greatest == 0)
        return zeros;
    if (seasons.yearly && afc_steps_in_year(data->step) > 1 && find_yearly_pause(data, &zeros))
        return zeros;
    AfcData open = afc_slice(data, 0, find_closing(data, seasons), 0);
    if (open.n < data->n)
        zeros.closed_from = open.n;
    zeros.off_season = find_off_season(&open, seasons.long_period, 3);
    /* Where zeros also fall by chance, three in a row prove little. */
    if (share_of_zeros(&open, zeros.off_season, seasons.long_period) > CHANCE_SHARE)
        zeros.off_season = find_off_season(&open, seasons.long_period, 8);
    double share = share_of_zeros(&open, zeros.off_season, seasons.long_period);
    if (share > STRAY_SHARE && zeros_are_scattered(&open)) {
        zeros.off_season = nullptr;
        zeros.intermittent = share > INTERMITTENT_SHARE;
    }
    return zeros;
}
