#include "pg/series/timeline.h"

#include "utils/datetime.h"

constexpr int LAST_YEAR = 290000;

static int days_in_month(int year, int month)
{
    return day_tab[isleap(year)][month - 1];
}

AfcMonthDay afc_month_day(int64 wall)
{
    int year, month, day;
    afc_date_of_day((int)afc_floor_div(wall, USECS_PER_DAY), &year, &month, &day);
    return (AfcMonthDay){(year - 2000) * 12 + month - 1, day, day == days_in_month(year, month)};
}

int64 afc_month_time(int64 month, int day)
{
    int year = 2000 + (int)afc_floor_div(month, 12), of_year = (int)afc_floor_mod(month, 12) + 1;
    return afc_day_of_date(year, of_year, afc_min(day, days_in_month(year, of_year))) *
           USECS_PER_DAY;
}

int64 afc_step_time(const AfcTimeline *timeline, int step)
{
    int64 units = timeline->origin + step * timeline->size;
    if (timeline->grid == AFC_GRID_ELAPSED)
        return units;
    if (timeline->grid == AFC_GRID_MONTHS)
        units = afc_month_time(units, timeline->label_day) + timeline->time_of_day;
    return afc_instant(&timeline->clock, units);
}

int afc_step_slot(AfcTimeline *timeline, int step)
{
    if (!timeline->follows_clock)
        return step;
    int64 wall = afc_wall_time(&timeline->clock, afc_step_time(timeline, step));
    /*
     * A series that begins just before the clocks go back must not reach before its first slot. A
     * skipped hour of microseconds is more than an int holds: it stops where the limit refuses it.
     */
    int64 slot = afc_floor_div(wall, timeline->size) - timeline->start;
    return (int)Min(Max(slot, 0), AFC_MAX_LENGTH + 2 * AFC_MAX_HORIZON);
}

int64 afc_step_holding(AfcTimeline *timeline, int64 time)
{
    if (timeline->grid != AFC_GRID_ELAPSED)
        time = afc_wall_time(&timeline->clock, time);
    if (timeline->grid == AFC_GRID_MONTHS)
        return afc_floor_div(afc_month_day(time).month - timeline->step.phase, timeline->size) -
               timeline->start;
    return afc_floor_div(time - timeline->origin, timeline->size);
}

static bool reaches(const AfcTimeline *timeline, double step)
{
    double units = (double)timeline->origin + step * (double)timeline->size;
    double years = timeline->grid == AFC_GRID_MONTHS
                       ? units / 12
                       : units / (AFC_DAYS_PER_YEAR * (double)USECS_PER_DAY);
    return 2000 + years < LAST_YEAR &&
           (timeline->clock.type == INT8OID ? years > -LAST_YEAR : 2000 + years > -4000);
}

AfcStatus afc_check_reach(const AfcTimeline *timeline, int steps)
{
    if (reaches(timeline, steps))
        return AFC_OK;
    return afc_hint(
        afc_fail(AFC_DATA, "the horizon runs past the last time that the type can hold"),
        "Use a shorter horizon.");
}

static const char *label_position(const AfcLabeller *labeller, int64_t position)
{
    const AfcTimeline *timeline = (const AfcTimeline *)labeller;
    /* A stored model may name a position far from this series. */
    double step = (double)position - (double)timeline->start;
    if (fabs(step) > INT_MAX || !reaches(timeline, step))
        return "a time out of range";
    int64 time =
        timeline->follows_clock
            ? afc_instant(&timeline->clock, position * timeline->size + timeline->step.phase)
            : afc_step_time(timeline, (int)step);
    return afc_time_text(&timeline->clock, time);
}

void afc_finish_timeline(AfcTimeline *timeline)
{
    timeline->labeller.label = label_position;
    timeline->follows_clock = timeline->clock.zone && timeline->grid == AFC_GRID_ELAPSED &&
                              USECS_PER_HOUR % timeline->size == 0;
    int64 first = timeline->origin;
    if (timeline->follows_clock)
        first = afc_wall_time(&timeline->clock, first);
    /* A quarter or year labelled by its last day began in an earlier month. */
    if (timeline->grid == AFC_GRID_MONTHS && timeline->label_day == 31)
        first -= timeline->size - 1;
    timeline->step = (AfcStep){
        .unit = timeline->grid == AFC_GRID_MONTHS ? AFC_MONTHS
                : timeline->clock.type == INT8OID ? AFC_NUMBERS
                                                  : AFC_MICROSECONDS,
        .size = timeline->size,
        .phase = afc_floor_mod(first, timeline->size),
    };
    timeline->start = afc_floor_div(first, timeline->size);
}
