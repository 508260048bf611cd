#include "models/data.h"

#include <inttypes.h>

AfcData afc_slice(const AfcData *data, int from, int n, int horizon)
{
    AfcData slice = *data;
    slice.n = n;
    slice.horizon = horizon;
    slice.y += from;
    slice.start += from;
    if (data->regressors > 0)
        slice.x += from;
    return slice;
}

AfcData afc_without_regressors(const AfcData *data)
{
    AfcData plain = *data;
    plain.regressors = 0;
    plain.x = NULL;
    return plain;
}

int afc_missing_regressor(const AfcData *data, int t)
{
    for (int j = 0; j < data->regressors; j++)
        if (isnan(afc_regressor(data, j)[t]))
            return j;
    return -1;
}

double afc_slot_day(const AfcData *data, int t)
{
    /* In doubles, since t may lie far outside the series. */
    double units = (double)(data->start + t) * (double)data->step.size + (double)data->step.phase;
    if (data->step.unit != AFC_MONTHS)
        return units / (double)AFC_MICROSECONDS_PER_DAY;
    /* The Gregorian calendar repeats every 400 years: 4,800 months, or 146,097 days. */
    double cycles = floor(units / 4800);
    int month = (int)afc_clamp(units - cycles * 4800, 0, 4799);
    return cycles * 146097 + afc_day_of_date(2000 + month / 12, month % 12 + 1, 1);
}

double afc_step_days(AfcStep step)
{
    if (step.unit == AFC_MONTHS)
        return (double)step.size * AFC_DAYS_PER_YEAR / 12;
    return step.unit == AFC_MICROSECONDS ? (double)step.size / (double)AFC_MICROSECONDS_PER_DAY
                                         : NAN;
}

int afc_seasonal_periods(AfcStep step, double periods[AFC_MAX_SEASONS])
{
    int count = 0;
    if (step.unit == AFC_MONTHS && step.size < 12 && 12 % step.size == 0)
        periods[count++] = 12 / (double)step.size;
    if (step.unit != AFC_MICROSECONDS)
        return count;

    const int64_t day_and_week[] = {AFC_MICROSECONDS_PER_DAY, 7 * AFC_MICROSECONDS_PER_DAY};
    for (int i = 0; i < AFC_COUNT(day_and_week); i++) {
        double period = (double)day_and_week[i] / (double)step.size;
        if (day_and_week[i] % step.size == 0 && period >= 2 && period <= AFC_MAX_PERIOD)
            periods[count++] = period;
    }
    double year = AFC_DAYS_PER_YEAR / afc_step_days(step);
    if (step.size >= AFC_MICROSECONDS_PER_DAY && year >= 2)
        periods[count++] = year;
    return count;
}

int afc_main_period(AfcStep step, int chosen)
{
    double periods[AFC_MAX_SEASONS];
    if (chosen > 0)
        return chosen;
    return afc_seasonal_periods(step, periods) > 0 ? (int)lround(periods[0]) : 1;
}

const char *afc_label(const AfcData *data, int t)
{
    if (data->labeller)
        return data->labeller->label(data->labeller, data->start + t);
    return afc_format("row %" PRId64, data->start + t + 1);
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

double afc_naive_error(const double *y, int n, int period)
{
    double sum = 0;
    int pairs = 0;
    for (int t = period; t < n; t++) {
        double change = fabs(y[t] - y[t - period]);
        if (!isnan(change)) {
            sum += change;
            pairs++;
        }
    }
    if (pairs > 0)
        return sum / pairs;
    return period > 1 ? afc_naive_error(y, n, 1) : NAN;
}
