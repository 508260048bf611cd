#include "time/step.h"

#include <inttypes.h>

double afc_step_days(AfcStep step)
{
    if (step.unit == AFC_MONTHS)
        return (double)step.size * AFC_DAYS_PER_YEAR / 12;
    if (step.unit == AFC_MICROSECONDS)
        return (double)step.size / (double)AFC_MICROSECONDS_PER_DAY;
    return NAN;
}

AfcStepClass afc_step_class(AfcStep step)
{
    double days = afc_step_days(step);
    if (isnan(days))
        return AFC_UNDATED;
    if (days < 1)
        return AFC_SUBDAILY;
    if (days == 1)
        return AFC_DAILY;
    if (days < 7)
        return AFC_FEW_DAYS;
    if (days < 28)
        return AFC_WEEKLY;
    if (days < 100)
        return AFC_MONTHLY;
    return days < 300 ? AFC_HALF_YEAR : AFC_YEARLY;
}

double afc_position_day(AfcStep step, int64_t position)
{
    /* In doubles, since the position may lie far outside the series. */
    double units = (double)position * (double)step.size + (double)step.phase;
    if (step.unit != AFC_MONTHS)
        return units / (double)AFC_MICROSECONDS_PER_DAY;
    /* The Gregorian calendar repeats every 400 years: 4,800 months, or 146,097 days. */
    double eras = floor(units / 4800);
    int month = (int)afc_clamp(units - eras * 4800, 0, 4799);
    return eras * 146'097 + afc_day_of_date(2000 + month / 12, month % 12 + 1, 1);
}

const char *afc_step_name(AfcStep step)
{
    static const struct {
        AfcStepUnit unit;
        int64_t size;
        const char *name;
    } names[] = {
        {AFC_MONTHS, 12, "year"},
        {AFC_MONTHS, 1, "month"},
        {AFC_MICROSECONDS, AFC_MICROSECONDS_PER_DAY, "day"},
        {AFC_MICROSECONDS, INT64_C(3600000000), "hour"},
        {AFC_MICROSECONDS, 60000000, "minute"},
        {AFC_MICROSECONDS, 1000000, "second"},
        {AFC_MICROSECONDS, 1, "microsecond"},
    };
    for (int i = 0; i < AFC_COUNT(names); i++)
        if (step.unit == names[i].unit && step.size % names[i].size == 0)
            return afc_format("%" PRId64 " %s%s", step.size / names[i].size, names[i].name,
                              step.size == names[i].size ? "" : "s");
    return afc_format("%" PRId64, step.size);
}

static void add_cycle(AfcCycles *cycles, AfcCycleKind kind, double period)
{
    assert(cycles->count < AFC_MAX_CYCLES);
    if (period >= 2 && period <= AFC_MAX_PERIOD)
        cycles->at[cycles->count++] = (AfcCycle){kind, period};
}

AfcCycles afc_cycles(AfcStep step)
{
    AfcCycles cycles = {};
    if (step.unit == AFC_MONTHS && 12 % step.size == 0)
        add_cycle(&cycles, AFC_YEAR_CYCLE, 12 / (double)step.size);
    if (step.unit != AFC_MICROSECONDS)
        return cycles;

    constexpr int64_t day = AFC_MICROSECONDS_PER_DAY;
    constexpr int64_t week = 7 * day;
    if (day % step.size == 0)
        add_cycle(&cycles, AFC_DAY_CYCLE, (double)day / (double)step.size);
    if (week % step.size == 0)
        add_cycle(&cycles, AFC_WEEK_CYCLE, (double)week / (double)step.size);
    if (step.size >= day)
        add_cycle(&cycles, AFC_YEAR_CYCLE, AFC_DAYS_PER_YEAR / afc_step_days(step));
    return cycles;
}

int afc_main_period(AfcStep step, int chosen)
{
    if (chosen > 0)
        return chosen;
    AfcCycles cycles = afc_cycles(step);
    return cycles.count > 0 ? (int)lround(cycles.at[0].period) : 1;
}
