#include "kinds/auto/course.h"

#include "kinds/auto/history/seasons.h"
#include "model/recurring/recurring.h"
#include "numeric/linalg/dense.h"
#include "numeric/stats/seasonal.h"
#include "numeric/stats/summary.h"
#include "time/feasts.h"

/* The yearly constants had the least error for European airports and states at origins in 2023. */
constexpr double CYCLE_DISCOUNT = 0.8;   /* of a cycle's course, for each cycle back */
constexpr double RISE_DISCOUNT = 0.75;   /* of a year's rises and falls, for each year back */
constexpr double WEEKDAY_DISCOUNT = 0.5; /* of its weekday pattern */
constexpr double WEEKDAY_SHARE = 0.7;    /* the filter's own season supplies the rest */
constexpr double FILLED_WEIGHT = 0.002;  /* of a stretch that was mostly filled in */
constexpr double SCHEDULE_REACH = 10;  /* days around a change of schedule that are aligned on it */
constexpr double LIKE_LEVEL = 0.35;    /* the gap in logarithms at which a year counts half */
constexpr double PASSING_GROWTH = 0.5; /* of a year's growth, which is not expected again */
constexpr int YEARS_BACK = 7;

double *afc_cycle_course(const double *z, int n, int horizon, int period)
{
    double *course = afc_filled(NAN, (size_t)n + (size_t)horizon), weight = 0;
    const double *trend = n >= period ? afc_centred_average(z, n, period) : nullptr;
    for (int t = 0; trend && t + period < n + horizon; t++) {
        if (t % period == 0)
            weight = CYCLE_DISCOUNT * weight + 1;
        double before = t < period ? 0 : course[t];
        course[t + period] = t < n ? before + (z[t] - trend[t] - before) / weight : before;
    }
    return course;
}

/* For each slot, the whole weeks back to the same time of the year, in steps. */
static void find_lags(const AfcData *data, int years, int *lags)
{
    int length = data->n + data->horizon;
    double step = afc_step_days(data->step), week = fmax(step, 7);
    int usual = (int)lround(round(years * AFC_DAYS_PER_YEAR / week) * week / step);
    for (int t = 0; t < length; t++)
        lags[t] = usual;
    if (!afc_has_recurring_days(data->step))
        return;
    int first_day = (int)floor(afc_slot_day(data, 0));
    for (int year = afc_year_of_day(first_day) + years;
         afc_schedule_change(year, false) - first_day < length * step + SCHEDULE_REACH; year++)
        for (int to_winter = 0; to_winter <= 1; to_winter++) {
            int change = afc_schedule_change(year, to_winter), reach = (int)(SCHEDULE_REACH / step);
            int slot = (change - first_day) / (int)step;
            for (int t = afc_max(slot - reach, 0); t < afc_min(slot + reach, length); t++)
                lags[t] = (change - afc_schedule_change(year - years, to_winter)) / (int)step;
        }
}

/*
 * Splits days into the mean of their week and their weekday's part, one schedule season at a time,
 * so that a change of schedule stays a step.
 */
static void split_by_weekday(const double *z, const AfcData *data, double *level, double *weekday)
{
    static const double weights[] = {4, 1, 1}; /* of a week itself, and the two on either side */
    int first_day = (int)floor(afc_slot_day(data, 0));
    for (int from = 0, season = 2 * afc_year_of_day(first_day); from < data->n; season++) {
        int end = afc_schedule_change(season / 2, season % 2) - first_day;
        if (end > data->n - 7)
            end = data->n;
        int days = end - from;
        if (days < 7)
            continue;
        const double *mean = afc_centred_average(z + from, days, 7);
        double *rest = afc_copy(z + from, (size_t)days);
        afc_axpy(-1, mean, rest, days);
        memcpy(level + from, mean, (size_t)days * sizeof *level);
        memcpy(weekday + from, afc_local_seasonal_means(rest, days, 7, weights, 2),
               (size_t)days * sizeof *weekday);
        from = end;
    }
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
    double *trust = afc_centred_average(seen, n, span);
    for (int t = 0; t < n; t++)
        trust[t] = trust[t] > 0.5 ? 1 : FILLED_WEIGHT;
    return trust;
}

/* The logarithm of the mean of the known values around each slot; NaN unless that is positive. */
static double *log_levels(const double *known, int n, int reach)
{
    double *levels = AFC_NEW(double, n), sum = 0, count = 0;
    for (int t = -reach; t < n; t++) {
        if (t + reach < n && !isnan(known[t + reach])) {
            sum += known[t + reach];
            count++;
        }
        if (t > reach && !isnan(known[t - reach - 1])) {
            sum -= known[t - reach - 1];
            count--;
        }
        if (t >= 0)
            levels[t] = count > 0 && sum > 0 ? log(sum / count) : NAN;
    }
    return levels;
}

/*
 * A year of collapse or recovery says little of the seasons. It shows by its level, which lies far
 * from the one that slot t can expect: last year's, grown as the series has lately grown.
 */
static double likeness(const double *levels, int n, int year, int t, int then)
{
    int now = afc_min(t, n - 1), year_before = t - year * afc_max((t - now + year - 1) / year, 1);
    if (now < year)
        return 1;
    double gap = levels[then] - (levels[year_before] + levels[now] - levels[now - year]);
    return isnan(gap) ? 1 : 1 / (1 + afc_square(afc_square(gap / LIKE_LEVEL)));
}

double *afc_year_course(const double *z, const double *known, const AfcData *data)
{
    int n = data->n, length = n + data->horizon, year = afc_steps_in_year(data->step);
    double *course = afc_filled(NAN, (size_t)length);
    bool is_daily = afc_step_class(data->step) == AFC_DAILY;
    if (year == 1 || n <= year + 1)
        return course;
    AfcScope *scope = afc_scope_open();
    double *level = afc_copy(z, (size_t)n), *weekday = AFC_NEW(double, n);
    if (is_daily)
        split_by_weekday(z, data, level, weekday);
    const double *trust = trust_in(known, n, is_daily ? 15 : afc_min(5, n));
    Average *rises = AFC_NEW(Average, length), *weekdays = AFC_NEW(Average, length);
    const double *levels = log_levels(known, n, year / 13);
    int *lags = AFC_NEW(int, length);
    for (int years = 1; years <= YEARS_BACK; years++) {
        find_lags(data, years, lags);
        double rise_weight = pow(RISE_DISCOUNT, years), day_weight = pow(WEEKDAY_DISCOUNT, years);
        for (int t = 0; t < length; t++) {
            int then = t - lags[t];
            if (then < 1 || then >= n)
                continue;
            /* Most of that year's growth is left out, since this year has its own. */
            int from = afc_max(0, afc_min(then - year / 2, n - 1 - year));
            double growth = (level[from + year] - level[from]) / year;
            double weight = trust[then] * likeness(levels, n, year, t, then);
            include(&rises[t], level[then] - level[then - 1] - PASSING_GROWTH * growth,
                    rise_weight * weight);
            include(&weekdays[t], weekday[then], day_weight * weight);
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
            course[t] = height + WEEKDAY_SHARE * weekdays[t].sum / weekdays[t].weight;
        } else if (t >= n) {
            course[t] = height;
        }
    }
    afc_scope_close(scope);
    return course;
}
