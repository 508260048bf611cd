#include "model/calendar_inputs.h"

/* Within one cycle the input would only stand for the date, and its effects would repeat. */
constexpr double FEWEST_CYCLES = 2;
/* Day 0 is a Saturday. */
constexpr int FIRST_WEEKDAY = 5;
/* The calendar repeats after 400 years. */
constexpr int DAYS_IN_400_YEARS = 146097;

const char *const afc_calendar_input_names[] = {"hour", "weekday", "month", nullptr};

AfcInts afc_calendar_cycles(const AfcData *data)
{
    AfcInts kinds = {.at = AFC_NEW(int, AFC_MAX_CYCLES)};
    if (!afc_has_calendar(data))
        return kinds;
    AfcCycles cycles = afc_cycles(data->step);
    for (int k = 0; k < cycles.count; k++)
        if (data->n >= FEWEST_CYCLES * cycles.at[k].period)
            AFC_APPEND(kinds, (int)cycles.at[k].kind);
    return kinds;
}

double afc_calendar_input(const AfcData *data, AfcCycleKind cycle, int t)
{
    if (!afc_has_calendar(data))
        return 0;
    double time = afc_slot_day(data, t), whole = floor(time);
    if (cycle == AFC_DAY_CYCLE) /* to the second, so that every day gives the same numbers */
        return round((time - whole) * 86400) / 3600;
    int days = (int)fmod(whole, DAYS_IN_400_YEARS), year, month, day;
    if (cycle == AFC_WEEK_CYCLE)
        return (double)afc_floor_mod(days + FIRST_WEEKDAY, 7);
    afc_date_of_day(days, &year, &month, &day);
    return month - 1 + (day - 1) / 31.0;
}
