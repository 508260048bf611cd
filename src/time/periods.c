#include "time/periods.h"

constexpr int64_t DAY = AFC_MICROSECONDS_PER_DAY;

/* The shortest IATA season is a winter of 21 weeks. */
constexpr int64_t SHORTEST_SEASON = 147 * DAY;

static AfcStep period_step(AfcPeriods periods)
{
    static const AfcStep steps[] = {
        [AFC_PER_HOUR] = {AFC_MICROSECONDS, DAY / 24},
        [AFC_PER_DAY] = {AFC_MICROSECONDS, DAY},
        [AFC_PER_WEEK] = {AFC_MICROSECONDS, 7 * DAY, 2 * DAY}, /* 2000-01-03 was a Monday */
        [AFC_PER_MONTH] = {AFC_MONTHS, 1},
        [AFC_PER_QUARTER] = {AFC_MONTHS, 3},
        [AFC_PER_SEASON] = {AFC_MICROSECONDS, SHORTEST_SEASON},
        [AFC_PER_YEAR] = {AFC_MONTHS, 12},
    };
    AfcStep step = steps[periods.per];
    if (step.unit == AFC_MONTHS)
        step.phase = (periods.year_start - 1) % step.size;
    return step;
}

/* Day 1, 2000-01-02, was a Sunday. The month has 31 days. */
static int last_sunday(int year, int month)
{
    int last = afc_day_of_date(year, month, 31);
    return last - (int)afc_floor_mod(last - 1, 7);
}

/* IATA's summer begins on the last Sunday of March, and its winter on the last of October. */
static AfcSpan season_holding(int day)
{
    int year = afc_year_of_day(day), summer = last_sunday(year, 3), winter = last_sunday(year, 10);
    if (day < summer)
        return (AfcSpan){last_sunday(year - 1, 10), summer};
    if (day < winter)
        return (AfcSpan){summer, winter};
    return (AfcSpan){winter, last_sunday(year + 1, 3)};
}

AfcSpan afc_period_holding(AfcPeriods periods, double day)
{
    int whole_day = (int)floor(day + AFC_SLIVER);
    if (periods.per == AFC_PER_SEASON)
        return season_holding(whole_day);
    AfcStep step = period_step(periods);
    int64_t units = (int64_t)((day + AFC_SLIVER) * (double)DAY);
    if (step.unit == AFC_MONTHS) {
        int year, month, day_of_month;
        afc_date_of_day(whole_day, &year, &month, &day_of_month);
        units = (year - 2000) * 12 + month - 1;
    }
    return afc_position_span(step, afc_floor_div(units - step.phase, step.size));
}

AfcSpan afc_position_span(AfcStep step, int64_t position)
{
    AfcSpan span = {afc_position_day(step, position), afc_position_day(step, position + 1)};
    if (step.size % DAY == 0)
        span = (AfcSpan){floor(span.begin + AFC_SLIVER), floor(span.end + AFC_SLIVER)};
    return span;
}

AfcStatus afc_check_periods(AfcPeriods periods, AfcStep step)
{
    static const char *const names[] = {AFC_PER_NAMES};
    if (step.unit == AFC_NUMBERS)
        return afc_hint(
            afc_fail(AFC_ARGUMENT, "a series of numbers has no calendar %s", names[periods.per]),
            "Build it on dates, or use per => 'horizon'.");
    if (afc_step_days(step) > afc_step_days(period_step(periods)))
        return afc_hint(afc_fail(AFC_DATA, "a step of %s cannot be totalled per %s",
                                 afc_step_name(step), names[periods.per]),
                        "Use a period that is at least as long as the step.");
    return AFC_OK;
}
