#include "models/history/zeros.h"

#include "numeric/summary.h"

#define INTERMITTENT_SHARE 0.3
#define STRAY_SHARE 0.1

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

int afc_zeros_before_opening(const AfcData *data)
{
    int first = 0, end = data->n;
    while (first < end && !is_traffic(data->y[first]))
        first++;
    if (first == 0 || first == end)
        return 0;
    while (!is_traffic(data->y[end - 1]))
        end--;
    double least, greatest;
    afc_range(data->y, data->n, &least, &greatest);
    /* A lone sale among zeros is no opening. */
    bool has_run_since = end == data->n || end - first > 2;
    return least == 0 && has_run_since && first > 1.5 * longest_zero_run(data->y, first, end)
               ? first
               : 0;
}

static int find_closing(const AfcData *data, AfcSeasons seasons)
{
    int end = data->n;
    while (end > 0 && !is_traffic(data->y[end - 1]))
        end--;
    int run = longest_zero_run(data->y, end, data->n);
    int least = afc_step_days(data->step) < 7 ? afc_max(seasons.period, 2) : 2;
    int earlier = longest_zero_run(data->y, 0, end);
    /* Among many zeros a long run is chance; after one long pause, another is a pause too. */
    bool too_long =
        run > 2 * earlier + 1 || (run > earlier && run >= afc_max(seasons.long_period, 12));
    return end > 0 && run >= least && too_long ? end : data->n;
}

/* The seasons that were zero in each of the last few cycles. */
static bool *find_off_season(const AfcData *data, int period)
{
    bool *off = AFC_NEW(bool, period), any = false;
    for (int last = afc_max(data->n - period, 0); period > 1 && last < data->n; last++) {
        int zeros = 0, t = last;
        for (; t >= 0 && zeros < 3 && !is_traffic(data->y[t]); t -= period)
            zeros += data->y[t] == 0;
        any |= off[last % period] = zeros == 3 || (zeros > 0 && t < 0 && data->n > period);
    }
    return any ? off : NULL;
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
    int runs = 0;
    for (int t = 0; t < data->n; t++)
        runs += data->y[t] == 0 && (t == 0 || data->y[t - 1] != 0);
    return runs > 2 || data->n < 24;
}

AfcZeros afc_read_zeros(const AfcData *data, AfcSeasons seasons)
{
    AfcZeros zeros = {.closed_from = INT_MAX, .period = seasons.long_period};
    double least, greatest;
    afc_range(data->y, data->n, &least, &greatest);
    if (least != 0 || greatest == 0)
        return zeros;
    AfcData open = afc_slice(data, 0, find_closing(data, seasons), 0);
    if (open.n < data->n)
        zeros.closed_from = open.n;
    zeros.off_season = find_off_season(&open, seasons.long_period);
    double share = share_of_zeros(&open, zeros.off_season, seasons.long_period);
    if (share > STRAY_SHARE && zeros_are_scattered(&open)) {
        zeros.off_season = NULL;
        zeros.intermittent = share > INTERMITTENT_SHARE;
    }
    return zeros;
}
