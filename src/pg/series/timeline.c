#include "pg/series/timeline.h"

/* Timestamps end in the year 294276, and begin in 4713 BC. */
constexpr int LAST_YEAR = 290000;
constexpr int FIRST_YEAR = -4000;

int64 afc_step_time(const AfcTimeline *timeline, int step)
{
    int64 units = timeline->origin + step * timeline->size;
    if (timeline->grid == AFC_GRID_ELAPSED)
        return units;
    if (timeline->grid == AFC_GRID_MONTHS)
        units = afc_label_time(timeline->label, units) + timeline->time_of_day;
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
           (timeline->clock.type == INT8OID ? years > -LAST_YEAR : 2000 + years > FIRST_YEAR);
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

static AfcStepUnit unit_of(const AfcTimeline *timeline)
{
    if (timeline->grid == AFC_GRID_MONTHS)
        return AFC_MONTHS;
    return timeline->clock.type == INT8OID ? AFC_NUMBERS : AFC_MICROSECONDS;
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
    if (timeline->grid == AFC_GRID_MONTHS && timeline->label.day == AFC_LAST_OF_MONTH)
        first -= timeline->size - 1;
    timeline->step = (AfcStep){
        .unit = unit_of(timeline),
        .size = timeline->size,
        .phase = afc_floor_mod(first, timeline->size),
    };
    timeline->start = afc_floor_div(first, timeline->size);
}
