/*
 * Finding the step. The gcd of the gaps is taken on three grids (calendar months, the wall clock,
 * elapsed time), and the grid with the fewest steps wins. Off the month grid the gcd must be the
 * commonest gap, or one stray row would turn daily data into mostly missing hours.
 */
#include "pg/series/timeline.h"

#include "miscadmin.h"

#include "numeric/stats/summary.h"
#include "pg/series/order.h"
#include "pg/series/suspicion.h"

/* Month labels that wander by this many days, such as the middle day, still mean their months. */
constexpr int LABEL_SLACK = 3;

/* In the years 1 to 9999, and one more at each end for a time zone. */
constexpr int MOST_MONTHS = 9999 * 12 + 2;

/* Swapped days and months are looked for once this many steps are missing. */
constexpr int MANY_MISSING = 20;
constexpr int FEWEST_SWAPPED = 6;

typedef struct Candidate {
    bool fits;
    AfcTimeline timeline;
    const int64 *units; /* each row's place on the grid */
} Candidate;

int64 afc_common_gap(const int64 *units, int rows)
{
    int64 divisor = 0;
    for (int i = 1; i < rows; i++) {
        CHECK_FOR_INTERRUPTS();
        int64 gap = units[i] - units[i - 1];
        if (gap <= 0)
            return 0;
        while (gap != divisor && gap != 0) {
            int64 remainder = divisor % gap;
            divisor = gap;
            gap = remainder;
        }
    }
    return divisor;
}

/* The smallest, among equally common ones. */
static int64 commonest_gap(const int64 *units, int rows)
{
    AfcTimedRow *unsorted = AFC_NEW(AfcTimedRow, rows);
    for (int i = 1; i < rows; i++)
        unsorted[i - 1].time = units[i] - units[i - 1];
    const AfcTimedRow *gaps = afc_sort_by_time(unsorted, rows - 1);
    int64 commonest = 0;
    for (int i = 0, run = 0, longest = 0; i < rows - 1; i++) {
        run = i > 0 && gaps[i].time == gaps[i - 1].time ? run + 1 : 1;
        if (run > longest) {
            longest = run;
            commonest = gaps[i].time;
        }
    }
    return commonest;
}

/* `stated` is 0 when the step is to be inferred. */
static Candidate try_grid(const AfcSeriesValue *value, AfcGrid grid, const int64 *units,
                          int64 stated)
{
    int rows = value->rows;
    int64 divisor = afc_common_gap(units, rows);
    Candidate candidate = {.units = units,
                           .timeline = {.clock = value->clock,
                                        .grid = grid,
                                        .origin = units[0],
                                        .size = stated ? stated : divisor}};
    if (stated)
        candidate.fits = rows == 1 || (divisor > 0 && divisor % stated == 0);
    else if (divisor > 0)
        /* With few gaps, most rows are one step apart and there is no need to count. */
        candidate.fits = grid == AFC_GRID_MONTHS ||
                         (units[rows - 1] - units[0]) / divisor <= (rows - 1) * 3 / 2 ||
                         commonest_gap(units, rows) == divisor;
    return candidate;
}

static int day_or_last(AfcMonthDay date)
{
    return date.is_last ? AFC_LAST_OF_MONTH : date.day;
}

/* `wander` gets the range of the days that label the months: 0 if one rule gives them all. */
static Candidate try_months(const AfcSeriesValue *value, const int64 *wall, int stated, int *wander)
{
    int64 time_of_day = afc_floor_mod(wall[0], USECS_PER_DAY);
    int64 *months = AFC_NEW(int64, afc_min(value->rows, MOST_MONTHS));
    int earliest = AFC_LAST_OF_MONTH, latest = 1;
    AfcMonthDay date = {};
    for (int i = 0; i < value->rows; i++) {
        date = afc_month_day(wall[i]);
        if ((i > 0 && date.month <= months[i - 1]) ||
            afc_floor_mod(wall[i], USECS_PER_DAY) != time_of_day)
            return (Candidate){};
        months[i] = date.month;
        earliest = afc_min(earliest, day_or_last(date));
        latest = afc_max(latest, date.day);
    }
    *wander = afc_max(latest - earliest, 0);
    Candidate candidate = try_grid(value, AFC_GRID_MONTHS, months, stated);
    AfcMonthLabel *label = &candidate.timeline.label;
    label->day = *wander == 0 ? earliest : day_or_last(date);
    if (*wander > 0)
        afc_find_weekday_label(wall, value->rows, label);
    candidate.timeline.time_of_day = time_of_day;
    return candidate;
}

static int64 count_steps(const Candidate *candidate, int rows)
{
    return candidate->fits
               ? (candidate->units[rows - 1] - candidate->units[0]) / candidate->timeline.size
               : PG_INT64_MAX;
}

static Candidate try_clocks(const AfcSeriesValue *value, const int64 *wall, int64 stated)
{
    Candidate elapsed = try_grid(value, AFC_GRID_ELAPSED, value->ts, stated);
    if (!value->clock.zone)
        return elapsed;
    Candidate local = try_grid(value, AFC_GRID_WALL, wall, stated);
    int64 size = elapsed.timeline.size;
    if (!elapsed.fits || !local.fits)
        return elapsed.fits ? elapsed : local;
    if (size != local.timeline.size)
        return size > local.timeline.size ? elapsed : local;
    /* Hours go on through a change of the clocks; days follow it, unless they are UTC's own. */
    int64 cycle = Min(size, USECS_PER_DAY);
    bool round_in_utc = value->ts[0] % cycle == 0 && wall[0] % cycle != 0;
    return size <= USECS_PER_HOUR || round_in_utc ? elapsed : local;
}

static const int64 *wall_times(const AfcSeriesValue *value)
{
    if (!value->clock.zone)
        return value->ts;
    AfcClock clock = value->clock;
    int64 *wall = AFC_NEW(int64, value->rows);
    for (int i = 0; i < value->rows; i++)
        wall[i] = afc_wall_time(&clock, value->ts[i]);
    return wall;
}

static Candidate choose_grid(const AfcSeriesValue *value, const int64 *wall)
{
    const AfcMeta *meta = &value->meta;
    int wander = 0;
    if (!isnan(meta->step) || value->clock.type == INT8OID)
        return try_clocks(value, wall, isnan(meta->step) ? 0 : (int64)meta->step);
    if (meta->step_months != AFC_UNSET)
        return try_months(value, wall, meta->step_months, &wander);

    Candidate months = try_months(value, wall, 0, &wander);
    if (months.fits && wander == 0 && count_steps(&months, value->rows) == value->rows - 1)
        return months;
    Candidate clock = try_clocks(value, wall, 0);
    bool means_months = wander <= LABEL_SLACK || months.timeline.label.direction != 0;
    if (wander > 0)
        return means_months && !clock.fits ? months : clock;
    return count_steps(&months, value->rows) <= count_steps(&clock, value->rows) ? months : clock;
}

/* The first row that is off the step that most rows keep. */
static int first_stray(const AfcSeriesValue *value, const int64 *wall)
{
    const AfcMeta *meta = &value->meta;
    int rows = value->rows;
    int64 gap = isnan(meta->step) ? commonest_gap(wall, rows) : (int64)meta->step;
    bool monthly = value->clock.type != INT8OID && isnan(meta->step) &&
                   (meta->step_months != AFC_UNSET ||
                    (gap > 28 * USECS_PER_DAY && gap % (7 * USECS_PER_DAY) != 0));
    double *phases = AFC_NEW(double, rows);
    for (int i = 0; i < rows; i++) {
        CHECK_FOR_INTERRUPTS();
        AfcMonthDay date = monthly ? afc_month_day(wall[i]) : (AfcMonthDay){};
        int64 day = day_or_last(date);
        phases[i] = (double)(monthly ? day * USECS_PER_DAY + afc_floor_mod(wall[i], USECS_PER_DAY)
                                     : afc_floor_mod(wall[i] - wall[0], Max(gap, 1)));
    }
    double usual = afc_median(phases, rows);
    for (int i = 0; i < rows; i++)
        if (phases[i] != usual)
            return i;
    return 1;
}

static AfcStatus explain_irregular(const AfcSeriesValue *value, const int64 *wall)
{
    if (value->rows == 1)
        return afc_hint(afc_fail(AFC_DATA, "the step cannot be inferred from one row, at %s",
                                 afc_time_text(&value->clock, value->ts[0])),
                        "State it with align(s, step => ...).");
    AFC_TRY(afc_suspect_uneven_periods(value, wall));
    bool stated = !isnan(value->meta.step) || value->meta.step_months != AFC_UNSET;
    AfcStatus failure = afc_fail(AFC_DATA, "the times are not on %s step, first at %s",
                                 stated ? "the stated" : "a regular",
                                 afc_time_text(&value->clock, value->ts[first_stray(value, wall)]));
    return afc_hint(failure,
                    "Sum the rows by period, as in date_trunc('month', ts)::date, or state the "
                    "step of sparse rows with align(s, step => ...).%s",
                    value->clock.zone ? " If the periods are another zone's, use align(s, "
                                        "time_zone => ...)."
                                      : "");
}

static int64 count_missing(const Candidate *candidate, int rows)
{
    return count_steps(candidate, rows) - (rows - 1);
}

/* Read in the wrong DateStyle, the first twelve days of a month become one day of twelve months. */
static AfcStatus suspect_swapped_dates(const AfcSeriesValue *value, const int64 *wall,
                                       const Candidate *chosen)
{
    int rows = value->rows;
    int64 missing = count_missing(chosen, rows);
    bool stated = !isnan(value->meta.step) || value->meta.step_months != AFC_UNSET;
    if (value->clock.type == INT8OID || rows < FEWEST_SWAPPED || missing < MANY_MISSING ||
        (stated && chosen->fits))
        return AFC_OK;
    AfcTimedRow *unsorted = AFC_NEW(AfcTimedRow, rows);
    int example = -1;
    for (int i = 0; i < rows; i++) {
        CHECK_FOR_INTERRUPTS();
        int64 time_of_day = afc_floor_mod(wall[i], USECS_PER_DAY);
        /* Hours often have gaps, and would be sorted again for nothing. */
        if (chosen->fits && time_of_day != afc_floor_mod(wall[0], USECS_PER_DAY))
            return AFC_OK;
        AfcMonthDay date = afc_month_day(wall[i]);
        int of_year = (int)afc_floor_mod(date.month, 12) + 1;
        unsorted[i].time = wall[i];
        if (date.day <= 12 && date.day != of_year) {
            unsorted[i].time =
                afc_month_time(date.month - of_year + date.day, of_year) + time_of_day;
            example = i;
        }
    }
    if (example < 0)
        return AFC_OK;
    const AfcTimedRow *sorted = afc_sort_by_time(unsorted, rows);
    AfcSeriesValue swapped = {
        .clock.type = TIMESTAMPOID, .meta = value->meta, .rows = rows, .ts = AFC_NEW(int64, rows)};
    for (int i = 0; i < rows; i++)
        swapped.ts[i] = sorted[i].time;
    Candidate mended = choose_grid(&swapped, swapped.ts);
    if (count_missing(&mended, rows) > Min(missing, rows) / 10)
        return AFC_OK;
    return afc_hint(
        afc_fail(AFC_DATA, "times such as %s look like dates whose day and month were swapped",
                 afc_time_text(&value->clock, value->ts[example])),
        "Load them again with the DateStyle that they were written in, DMY or MDY, or with "
        "to_date(). If they are right, state their step with align(s, step => ...).");
}

AfcStatus afc_infer_timeline(const AfcSeriesValue *value, AfcTimeline *timeline, int64 *steps)
{
    const int64 *wall = wall_times(value);
    AFC_TRY(afc_suspect_spelling(value));
    AFC_TRY(afc_require_known_zone(value));
    Candidate chosen = choose_grid(value, wall);
    AFC_TRY(afc_suspect_zone(value, chosen.fits ? &chosen.timeline : nullptr));
    AFC_TRY(suspect_swapped_dates(value, wall, &chosen));
    if (!chosen.fits)
        return explain_irregular(value, wall);

    *timeline = chosen.timeline;
    afc_finish_timeline(timeline);
    steps[0] = 0;
    for (int i = 1; i < value->rows; i++) {
        int64 gap = chosen.units[i] - chosen.units[i - 1];
        steps[i] = steps[i - 1] + (gap == timeline->size ? 1 : gap / timeline->size);
    }
    return afc_suspect_ends(value, steps);
}
