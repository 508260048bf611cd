#include "kinds/auto/guide.h"

#include "kinds/auto/history/seasons.h"
#include "numeric/stats/summary.h"

constexpr double CYCLE_DISCOUNT = 0.8;
constexpr double RISE_DISCOUNT = 0.7;    /* of a year's rises and falls, for each year back */
constexpr double WEEKDAY_DISCOUNT = 0.5; /* of its weekday pattern */
constexpr double WEEKDAY_SHARE = 0.7;    /* the filter's own season supplies the rest */
constexpr double OWN_WEEK_SHARE = 0.4; /* of a week's pattern, beside that of the weeks around it */
constexpr double FILLED_WEIGHT = 0.02;
constexpr int YEARS_BACK = 7;
constexpr double SCHEDULE_REACH =
    25.0; /* days around a change of schedule that are aligned on it */

/* The mean of the `period` values around each slot, continued at both ends by the usual slope. */
static double *moving_mean(const double *z, int n, int period)
{
    double *mean = AFC_NEW(double, n), sum = 0;
    int first = period / 2, last = first + n - period;
    for (int t = 0; t < n; t++) {
        sum += z[t] - (t >= period ? z[t - period] : 0);
        if (t >= period - 1)
            mean[first + t - period + 1] = sum / period;
    }
    double slope = (mean[last] - mean[first]) / afc_max(last - first, period / 4 + 1);
    for (int t = 0; t < n; t++) {
        int nearest = afc_max(first, afc_min(t, last));
        mean[t] = mean[nearest] + slope * (t - nearest);
    }
    return mean;
}

double *afc_cycle_guide(const double *z, int n, int horizon, int period)
{
    double *guide = afc_filled(NAN, (size_t)n + (size_t)horizon), weight = 0;
    const double *trend = n >= period ? moving_mean(z, n, period) : nullptr;
    for (int t = 0; trend && t + period < n + horizon; t++) {
        if (t % period == 0)
            weight = CYCLE_DISCOUNT * weight + 1;
        double before = t < period ? 0 : guide[t];
        guide[t + period] = t < n ? before + (z[t] - trend[t] - before) / weight : before;
    }
    return guide;
}

/* Airlines change their schedules, and Europe its clocks, on this day of March and October. */
static int last_sunday(int year, int month)
{
    int day = afc_day_of_date(year, month, 31);
    return day - (int)afc_floor_mod(day - 1, 7);
}

/* For each slot, the whole weeks back to the same time of the year, in steps. */
static void find_lags(const AfcData *data, int years, int *lags)
{
    int length = data->n + data->horizon;
    double step = afc_step_days(data->step), week = fmax(step, 7);
    int usual = (int)lround(round(years * AFC_DAYS_PER_YEAR / week) * week / step);
    for (int t = 0; t < length; t++)
        lags[t] = usual;
    if (step != 1 && step != 7)
        return;
    int first_day = (int)floor(afc_slot_day(data, 0));
    for (int year = afc_year_of_day(first_day) + years;
         last_sunday(year, 3) - first_day < length * step + SCHEDULE_REACH; year++)
        for (int month = 3; month <= 10; month += 7) {
            int change = last_sunday(year, month), reach = (int)(SCHEDULE_REACH / step);
            int slot = (change - first_day) / (int)step;
            for (int t = afc_max(slot - reach, 0); t < afc_min(slot + reach, length); t++)
                lags[t] = (change - last_sunday(year - years, month)) / (int)step;
        }
}

static double *weekday_pattern(const double *z, const double *level, int n)
{
    double *pattern = AFC_NEW(double, n);
    for (int t = 0; t < n; t++) {
        double sum = 0;
        int count = 0;
        for (int near = t - 14; near <= t + 14; near += 7)
            if (near >= 0 && near < n) {
                sum += z[near] - level[near];
                count++;
            }
        pattern[t] = OWN_WEEK_SHARE * (z[t] - level[t]) + (1 - OWN_WEEK_SHARE) * sum / count;
    }
    return pattern;
}

typedef struct Average {
    double sum, weight;
} Average;

static void include(Average *average, double value, double weight)
{
    average->sum += weight * value;
    average->weight += weight;
}

/* Most of the days around were observed. One filled day among them does no harm. */
static double *trust_in(const double *known, int n, int span)
{
    double *seen = AFC_NEW(double, n);
    for (int t = 0; t < n; t++)
        seen[t] = !isnan(known[t]);
    double *trust = moving_mean(seen, n, span);
    for (int t = 0; t < n; t++)
        trust[t] = trust[t] > 0.5 ? 1 : FILLED_WEIGHT;
    return trust;
}

double *afc_year_guide(const double *z, const double *known, const AfcData *data)
{
    int n = data->n, length = n + data->horizon, year = afc_steps_in_year(data->step);
    double *guide = afc_filled(NAN, (size_t)length);
    bool is_daily = afc_step_class(data->step) == AFC_DAILY;
    if (year == 1 || n <= year + 1)
        return guide;
    AfcScope *scope = afc_scope_open();
    const double *level = is_daily ? moving_mean(z, n, 7) : z;
    const double *weekday = is_daily ? weekday_pattern(z, level, n) : AFC_NEW(double, n);
    const double *trust = trust_in(known, n, is_daily ? 15 : afc_min(5, n));
    Average *rises = AFC_NEW(Average, length), *weekdays = AFC_NEW(Average, length);
    int *lags = AFC_NEW(int, length);
    for (int years = 1; years <= YEARS_BACK; years++) {
        find_lags(data, years, lags);
        double rise_weight = pow(RISE_DISCOUNT, years), day_weight = pow(WEEKDAY_DISCOUNT, years);
        for (int t = 0; t < length; t++) {
            int then = t - lags[t];
            if (then < 1 || then >= n)
                continue;
            /* That year's growth is left out, since this year has its own. */
            int from = afc_max(0, afc_min(then - year / 2, n - 1 - year));
            double growth = (level[from + year] - level[from]) / year;
            include(&rises[t], level[then] - level[then - 1] - growth, rise_weight * trust[then]);
            include(&weekdays[t], weekday[then], day_weight * trust[then]);
        }
    }
    find_lags(data, 1, lags);
    double height = 0;
    for (int t = 0; t < length; t++) {
        /* Far ahead, every year back is itself a forecast. */
        if (t >= n && rises[t].weight == 0 && t >= lags[t]) {
            rises[t] = rises[t - lags[t]];
            weekdays[t] = weekdays[t - lags[t]];
        }
        if (rises[t].weight > 0) {
            height += rises[t].sum / rises[t].weight;
            guide[t] = height + WEEKDAY_SHARE * weekdays[t].sum / weekdays[t].weight;
        } else if (t >= n) {
            guide[t] = height;
        }
    }
    afc_scope_close(scope);
    return guide;
}
