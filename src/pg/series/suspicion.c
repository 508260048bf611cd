#include "pg/series/suspicion.h"

#define QUARTER_HOUR (15 * USECS_PER_MINUTE)

static bool is_year(int64 number)
{
    return number >= 1900 && number <= 2100;
}

static bool spells_part(int64 number, int base, int most)
{
    return is_year(number / base) && number % base >= 1 && number % base <= most;
}

static bool spells_quarter(int64 number)
{
    return spells_part(number, 10, 4);
}

static bool spells_month(int64 number)
{
    return spells_part(number, 100, 12);
}

static bool spells_week(int64 number)
{
    return spells_part(number, 100, 53);
}

static bool spells_day(int64 number)
{
    return spells_month(number / 100) && number % 100 >= 1 && number % 100 <= 31;
}

static bool spells_hour(int64 number)
{
    return spells_day(number / 100) && number % 100 <= 24;
}

static bool spells_epoch_seconds(int64 number)
{
    return number >= 100000000 && number < INT64CONST(5000000000) && number % 60 == 0;
}

static bool spells_epoch_milliseconds(int64 number)
{
    return number % 1000 == 0 && spells_epoch_seconds(number / 1000);
}

static const struct {
    bool (*matches)(int64 number);
    const char *meaning, *cure;
} spellings[] = {
    {spells_quarter, "years and quarters", "to_date(ts / 10 || '-' || ts % 10 * 3 - 2, 'YYYY-MM')"},
    {spells_month, "years and months", "to_date(ts::text, 'YYYYMM')"},
    {spells_week, "years and weeks", "to_date(ts::text, 'IYYYIW')"},
    {spells_day, "dates", "to_date(ts::text, 'YYYYMMDD')"},
    {spells_hour, "dates and hours", "to_timestamp(ts::text, 'YYYYMMDDHH24')"},
    {spells_epoch_seconds, "epoch seconds", "to_timestamp(ts)"},
    {spells_epoch_milliseconds, "epoch milliseconds", "to_timestamp(ts / 1000)"},
};

AfcStatus afc_suspect_spelling(const AfcSeriesValue *value)
{
    if (value->clock.type != INT8OID || !isnan(value->meta.step))
        return AFC_OK;
    for (int k = 0; k < AFC_COUNT(spellings); k++) {
        int matched = 0;
        while (matched < value->rows && spellings[k].matches(value->ts[matched]))
            matched++;
        if (matched == value->rows)
            return afc_hint(
                afc_fail(AFC_DATA, "times such as %s look like %s, not a count of steps",
                         afc_time_text(&value->clock, value->ts[0]), spellings[k].meaning),
                "Convert them with %s. If they are plain numbers, say so with "
                "align(s, step => ...).",
                spellings[k].cure);
    }
    return AFC_OK;
}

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
                               timeline->label_day == 31 && timeline->time_of_day > 0 &&
                               value->meta.time_zone_stated != true;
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

AfcStatus afc_suspect_ends(const AfcSeriesValue *value, const int64 *steps)
{
    int last = value->rows - 1;
    if (last < 2)
        return AFC_OK;
    /* Rows that are declared sparse may well begin or end with a long gap. */
    bool sparse = !isnan(value->meta.fill) || !isnan(value->meta.step);
    int64 harmless = sparse ? 3650 : 60;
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
