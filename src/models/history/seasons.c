#include "models/history/seasons.h"

#include "numeric/summary.h"

#define LONGEST_FOUND_PERIOD 400
#define SEARCHED_VALUES 2000

static const AfcField seasons_fields[] = {
    AFC_INT(AfcSeasons, period, 1, AFC_MAX_PERIOD),
    AFC_INT(AfcSeasons, long_period, 1, AFC_MAX_PERIOD),
    AFC_FLAG(AfcSeasons, yearly),
};

const AfcRecord afc_seasons_record = AFC_RECORD_OF(AfcSeasons, seasons_fields);

int afc_steps_in_year(AfcStep step)
{
    double days = afc_step_days(step);
    return days >= 1 && days <= 182 ? (int)lround(364 / days) : 1;
}

/*
 * Without a calendar: the shortest lag at which the changes repeat about as well as at any. Changes
 * are free of trend, and the bar is one that noise doesn't reach at any of the lags tried.
 */
static int find_period(const AfcData *data)
{
    int n = afc_min(data->n, SEARCHED_VALUES) - 1, longest = afc_min(LONGEST_FOUND_PERIOD, n / 3);
    if (longest < 2)
        return 1;
    const double *y = data->y + data->n - 1 - n;
    double *change = AFC_NEW(double, n), *correlation = AFC_NEW(double, longest + 1);
    for (int t = 0; t < n; t++)
        change[t] = y[t + 1] - y[t];
    double mean = afc_mean(change, n), total = 0, best = 0;
    for (int t = 0; t < n; t++) {
        change[t] = isnan(change[t]) ? 0 : change[t] - mean;
        total += afc_square(change[t]);
    }
    if (!(total > 1e-18 * n * afc_square(afc_root_mean_square(y, n))))
        return 1;
    bool has_dipped = false;
    for (int lag = 1; lag <= longest; lag++) {
        double sum = 0;
        for (int t = lag; t < n; t++)
            sum += change[t] * change[t - lag];
        has_dipped |= sum < 0;
        correlation[lag] = has_dipped ? sum / total * n / (n - lag) : 0;
        best = fmax(best, correlation[lag]);
    }
    for (int lag = 2; lag <= longest && best > fmax(0.3, 4 / sqrt(n)); lag++)
        if (correlation[lag] > 0.8 * best &&
            (lag == longest || correlation[lag] >= correlation[lag + 1]))
            return lag;
    return 1;
}

AfcSeasons afc_choose_seasons(const AfcData *data, int chosen)
{
    double periods[AFC_MAX_SEASONS];
    int count = afc_seasonal_periods(data->step, periods);
    int period = chosen > 0 || afc_has_calendar(data) ? afc_main_period(data->step, chosen)
                                                      : find_period(data);
    AfcSeasons seasons = {period, period};
    bool is_natural = count > 0 && period == lround(periods[0]);
    if (is_natural && data->step.unit == AFC_MICROSECONDS) {
        int year = afc_steps_in_year(data->step);
        seasons.yearly = year > 1 && data->n > year + year / 12;
        if (year == 1 && count > 1 && data->n >= 2 * periods[1])
            seasons.long_period = (int)periods[1];
        /* A year is no whole number of weeks, so it is left to the yearly path. */
        if (seasons.yearly && count == 1)
            seasons.period = seasons.long_period = 1;
    }
    if (data->n < seasons.period)
        seasons.period = seasons.long_period = 1;
    return seasons;
}
