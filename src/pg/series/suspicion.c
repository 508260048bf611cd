#include "pg/series/suspicion.h"

#include "miscadmin.h"
#include "port/pg_bitutils.h"

constexpr int64 QUARTER_HOUR = 15 * USECS_PER_MINUTE;

/* A gap of up to this many steps at either end is never taken for a mistyped time. */
constexpr int LONGEST_GAP = 60;
constexpr int LONGEST_SPARSE_GAP = 3650;
constexpr int LONGEST_PAUSE_MONTHS = 600; /* a route may resume after decades, but not a century */

/* Fewer rows than this fit a pattern of periods by chance. */
constexpr int FEWEST_PERIODS = 6;

/* Zones lie from 12 hours behind UTC to 14 ahead, in quarters of an hour. */
static bool starts_a_month_somewhere(int64 instant)
{
    int64 ahead = instant + 14 * USECS_PER_HOUR;
    int64 since_start = ahead - afc_month_time(afc_month_day(ahead).month, 1);
    return instant % QUARTER_HOUR == 0 && since_start <= 26 * USECS_PER_HOUR;
}

AfcStatus afc_suspect_zone(const AfcSeriesValue *value, const AfcTimeline *timeline)
{
    if (!value->clock.zone)
        return AFC_OK;
    /* Seen from further west, a month's start is late on the last day of the month before. */
    bool may_be_month_before = timeline && timeline->grid == AFC_GRID_MONTHS &&
                               timeline->label.day == AFC_LAST_OF_MONTH &&
                               timeline->time_of_day > 0 && value->meta.time_zone_stated != true;
    if (timeline ? !may_be_month_before : value->rows == 1)
        return AFC_OK;
    for (int i = 0; i < value->rows; i++)
        if (!starts_a_month_somewhere(value->ts[i]))
            return AFC_OK;
    return afc_hint(afc_fail(AFC_DATA,
                             "times such as %s look like month starts in a time zone other than %s",
                             afc_time_text(&value->clock, value->ts[0]),
                             pg_get_timezone_name(value->clock.zone)),
                    "Name the zone with align(s, time_zone => ...), or build the series on dates.");
}

AfcStatus afc_require_known_zone(const AfcSeriesValue *value)
{
    if (value->meta.time_zone_unknown != true || value->meta.time_zone_stated == true)
        return AFC_OK;
    /* Days that begin at midnight in UTC are UTC's own, whoever reads them. */
    int row = 0;
    while (row < value->rows && value->ts[row] % USECS_PER_DAY == 0)
        row++;
    if (row == value->rows)
        return AFC_OK;
    return afc_hint(
        afc_fail(AFC_DATA,
                 "the series' time zone is unknown, since postgres_fdw does not pass it on"),
        "Name it with align(s, time_zone => ...), even if it is UTC, or give this "
        "database one with ALTER DATABASE ... SET timezone.");
}

/* A retailer's or an airline's fiscal months: four or five weeks, and six at a long year's end. */
static bool are_whole_week_months(const int64 *wall, int rows)
{
    constexpr int64 week = 7 * USECS_PER_DAY;
    int usual = 0, long_months = 0;
    for (int i = 1; i < rows; i++) {
        int64 gap = wall[i] - wall[i - 1];
        if (gap % week != 0 || gap < 4 * week)
            return false;
        usual += gap <= 6 * week;
        long_months += gap == 5 * week;
    }
    return long_months > 0 && usual > rows * 3 / 4;
}

/* How many days of the month label all the rows, as with the 1st and the 15th. */
static int count_days_of_month(const int64 *wall, int rows)
{
    uint32 days = 0, days_before_last = 0;
    for (int i = 0; i < rows; i++) {
        CHECK_FOR_INTERRUPTS();
        AfcMonthDay date = afc_month_day(wall[i]);
        days |= 1U << date.day;
        days_before_last |= date.is_last ? 1U : 1U << date.day;
    }
    return afc_min(pg_popcount32(days), pg_popcount32(days_before_last));
}

/* If every gap but that into a new year is a week: 53 where the odd days stand alone, else 52. Or
 * 0. */
static int count_weeks_of_the_year(const int64 *wall, int rows)
{
    int weeks = 0, each_year = 0;
    for (int i = 1; i < rows; i++) {
        CHECK_FOR_INTERRUPTS();
        AfcMonthDay date = afc_month_day(wall[i]);
        int64 gap = wall[i] - wall[i - 1];
        if (gap == 7 * USECS_PER_DAY)
            weeks++;
        else if (date.month % 12 == 0 && date.day == 1)
            each_year = gap < 7 * USECS_PER_DAY ? 53 : 52;
        else
            return 0;
    }
    return weeks > rows / 2 ? each_year : 0;
}

AfcStatus afc_suspect_uneven_periods(const AfcSeriesValue *value, const int64 *wall)
{
    int rows = value->rows;
    if (value->clock.type == INT8OID || rows < FEWEST_PERIODS)
        return AFC_OK;
    int months = afc_month_day(wall[rows - 1]).month - afc_month_day(wall[0]).month + 1;
    int each_month = count_days_of_month(wall, rows),
        each_year = count_weeks_of_the_year(wall, rows);
    const char *periods = nullptr;
    if (are_whole_week_months(wall, rows)) {
        periods = "fiscal months of four and five weeks";
        each_year = 12;
    } else if (each_year > 0) {
        periods = "weeks that start anew each 1 January";
    } else if (each_month > 1 && months > 2 && each_month == lround((double)rows / months) &&
               each_month <= 4) {
        periods = afc_format("%d periods in each month", each_month);
        each_year = 12 * each_month;
    }
    if (!periods)
        return AFC_OK;
    return afc_hint(
        afc_fail(AFC_DATA, "times such as %s look like %s, which are not of one length",
                 afc_time_text(&value->clock, value->ts[0]), periods),
        "Number the periods 1, 2, 3 and so on, as with dense_rank() OVER (ORDER BY ts), and give "
        "the model their season, as in auto(period => %d).",
        each_year);
}

AfcStatus afc_suspect_ends(const AfcSeriesValue *value, const int64 *steps)
{
    int last = value->rows - 1;
    if (last < 2)
        return AFC_OK;
    /* Rows that are declared sparse may well begin or end with a long gap. */
    bool sparse = !isnan(value->meta.fill) || !isnan(value->meta.step);
    int64 harmless = sparse ? LONGEST_SPARSE_GAP : LONGEST_GAP;
    if (value->meta.step_months != AFC_UNSET)
        harmless = Max(harmless, LONGEST_PAUSE_MONTHS / value->meta.step_months);
    const struct {
        int row, neighbour;
        int64 gap;
    } ends[] = {{0, 1, steps[1]}, {last, last - 1, steps[last] - steps[last - 1]}};
    for (int i = 0; i < AFC_COUNT(ends); i++)
        if (ends[i].gap > harmless && ends[i].gap > 2 * (steps[last] - ends[i].gap))
            return afc_hint(
                afc_fail(AFC_DATA, "the time %s is far from the rest, which %s at %s",
                         afc_time_text(&value->clock, value->ts[ends[i].row]),
                         i == 0 ? "begin" : "end",
                         afc_time_text(&value->clock, value->ts[ends[i].neighbour])),
                "Look for a mistyped year, or leave the row out with FILTER (WHERE ...).");
    return AFC_OK;
}
