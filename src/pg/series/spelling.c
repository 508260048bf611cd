/* Whole numbers that spell dates. Read as counts of steps, they would have a gap at each new year.
 */
#include "pg/series/suspicion.h"

static bool is_year(int64 number)
{
    return number >= 1900 && number <= 2100;
}

static bool ends_in_part(int64 number, int base, int most)
{
    return number % base >= 1 && number % base <= most;
}

static bool spells_part(int64 number, int base, int most)
{
    return is_year(number / base) && ends_in_part(number, base, most);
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

static bool spells_day_of_year(int64 number)
{
    return spells_part(number, 1000, 366);
}

static bool spells_day(int64 number)
{
    return spells_month(number / 100) && ends_in_part(number, 100, 31);
}

static bool spells_hour(int64 number)
{
    return spells_day(number / 100) && number % 100 <= 24;
}

static bool spells_minute(int64 number)
{
    return spells_hour(number / 100) && number % 100 < 60;
}

static bool spells_second(int64 number)
{
    return spells_minute(number / 100) && number % 100 < 60;
}

static bool spells_month_first(int64 number)
{
    return is_year(number % 10000) && number / 10000 >= 1 && number / 10000 <= 12;
}

static bool spells_day_month_year(int64 number)
{
    return spells_month_first(number % 1'000'000) && number / 1'000'000 >= 1 &&
           number / 1'000'000 <= 31;
}

static bool spells_month_day_year(int64 number)
{
    return is_year(number % 10000) && ends_in_part(number / 10000, 100, 31) &&
           number / 1'000'000 >= 1 && number / 1'000'000 <= 12;
}

static bool spells_short_quarter(int64 number)
{
    return number < 1000 && ends_in_part(number, 10, 4);
}

static bool spells_short_month(int64 number)
{
    return number < 10000 && ends_in_part(number, 100, 12);
}

static bool spells_short_week(int64 number)
{
    return number < 10000 && ends_in_part(number, 100, 53);
}

static bool spells_short_day(int64 number)
{
    return spells_short_month(number / 100) && ends_in_part(number, 100, 31);
}

/* From 1973 to 2128, in whole minutes. */
static bool spells_epoch_seconds(int64 number)
{
    return number >= 100'000'000 && number < 5'000'000'000 && number % 60 == 0;
}

static bool spells_epoch_milliseconds(int64 number)
{
    return number % 1000 == 0 && spells_epoch_seconds(number / 1000);
}

static bool spells_epoch_microseconds(int64 number)
{
    return number % 1000 == 0 && spells_epoch_milliseconds(number / 1000);
}

/*
 * A year of two digits leaves numbers that may well be counts. So these spellings need a witness: a
 * gap from the end of one year or month to the start of the next, such as 89 from 2312 to 2401.
 */
typedef struct Spelling {
    bool (*matches)(int64 number);
    const char *meaning, *cure;
    int least_gap, most_gap; /* of the witness; 0 if none is needed */
} Spelling;

static const Spelling spellings[] = {
    {spells_quarter, "years and quarters", "to_date(ts / 10 || '-' || ts % 10 * 3 - 2, 'YYYY-MM')"},
    {spells_month, "years and months", "to_date(ts::text, 'YYYYMM')"},
    {spells_short_day, "dates", "to_date(lpad(ts::text, 6, '0'), 'YYMMDD')", 8800, 8900},
    {spells_week, "years and weeks", "to_date(ts::text, 'IYYYIW')"},
    {spells_day_of_year, "years and days", "to_date(ts::text, 'YYYYDDD')"},
    {spells_day, "dates", "to_date(ts::text, 'YYYYMMDD')"},
    {spells_hour, "dates and hours", "to_timestamp(ts::text, 'YYYYMMDDHH24')"},
    {spells_minute, "dates and times", "to_timestamp(ts::text, 'YYYYMMDDHH24MI')"},
    {spells_second, "dates and times", "to_timestamp(ts::text, 'YYYYMMDDHH24MISS')"},
    {spells_month_first, "months and years", "to_date(lpad(ts::text, 6, '0'), 'MMYYYY')", 9000,
     10000},
    {spells_day_month_year, "dates", "to_date(lpad(ts::text, 8, '0'), 'DDMMYYYY')", 9000,
     1'000'000},
    {spells_month_day_year, "dates", "to_date(lpad(ts::text, 8, '0'), 'MMDDYYYY')", 9000,
     1'000'000},
    {spells_short_quarter, "years and quarters",
     "to_date(lpad((ts / 10)::text, 2, '0') || '-' || ts % 10 * 3 - 2, 'YY-MM')", 7, 7},
    {spells_short_month, "years and months", "to_date(lpad(ts::text, 4, '0'), 'YYMM')", 89, 91},
    {spells_short_week, "years and weeks", "to_date(lpad(ts::text, 4, '0'), 'IYIW')", 48, 49},
    {spells_short_day, "dates", "to_date(lpad(ts::text, 6, '0'), 'YYMMDD')", 70, 100},
    {spells_epoch_seconds, "epoch seconds", "to_timestamp(ts)"},
    {spells_epoch_milliseconds, "epoch milliseconds", "to_timestamp(ts / 1000)"},
    {spells_epoch_microseconds, "epoch microseconds", "to_timestamp(ts / 1000000)"},
};

static bool is_spelt(const Spelling *spelling, const int64 *times, int rows)
{
    bool has_witness = spelling->most_gap == 0;
    for (int i = 0; i < rows; i++) {
        if (!spelling->matches(times[i]))
            return false;
        int64 gap = i > 0 ? times[i] - times[i - 1] : 0;
        has_witness |= gap >= spelling->least_gap && gap <= spelling->most_gap;
    }
    return has_witness;
}

/* Days since 1899-12-30, from 1954 to 2064, that lie a month apart. */
static bool are_spreadsheet_months(const int64 *times, int rows)
{
    bool is_uneven = false;
    for (int i = 1; i < rows; i++) {
        int64 gap = times[i] - times[i - 1];
        if (gap < 28 || gap > 31)
            return false;
        is_uneven |= gap != times[1] - times[0];
    }
    return is_uneven && times[0] >= 20000 && times[rows - 1] <= 60000;
}

static AfcStatus refuse(const AfcSeriesValue *value, const char *meaning, const char *cure)
{
    return afc_hint(afc_fail(AFC_DATA, "times such as %s look like %s, not a count of steps",
                             afc_time_text(&value->clock, value->ts[0]), meaning),
                    "Convert them with %s. If they are plain numbers, say so with "
                    "align(s, step => ...).",
                    cure);
}

AfcStatus afc_suspect_spelling(const AfcSeriesValue *value)
{
    if (value->clock.type != INT8OID || !isnan(value->meta.step))
        return AFC_OK;
    for (int k = 0; k < AFC_COUNT(spellings); k++)
        if (is_spelt(&spellings[k], value->ts, value->rows))
            return refuse(value, spellings[k].meaning, spellings[k].cure);
    if (are_spreadsheet_months(value->ts, value->rows))
        return refuse(value, "a spreadsheet's dates", "date '1899-12-30' + ts::int");
    return AFC_OK;
}
