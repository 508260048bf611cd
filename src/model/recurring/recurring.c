#include "model/recurring/recurring.h"

#include "model/recurring/parts.h"

/* A year, and enough beyond it to compare the first days with their neighbours. */
constexpr int DAYS_FOR_A_YEAR = 394;

bool afc_has_recurring_days(AfcStep step)
{
    return afc_step_days(step) == 1 || afc_step_days(step) == 7;
}

double *afc_recurring_days(const double *z, const AfcData *data)
{
    assert(afc_has_recurring_days(data->step));
    int length = data->n + data->horizon;
    double *effect = AFC_NEW(double, length);
    if (afc_slot_day(data, 0) < AFC_FIRST_DAY || afc_slot_day(data, length) > AFC_LAST_DAY)
        return effect;
    AfcScope *scope = afc_scope_open();
    AfcDatedSeries series = {z, data->n, length, (int)floor(afc_slot_day(data, 0)),
                             (int)afc_step_days(data->step)};
    if (series.step == 1)
        afc_add_days_of_month(&series, effect);
    if (series.n * series.step <= DAYS_FOR_A_YEAR) {
        afc_add_first_christmas(&series, effect);
    } else if (series.step == 1) {
        afc_add_ramadan(&series, effect);
        afc_add_yearly_days(&series, effect);
    } else {
        afc_add_yearly_weeks(&series, effect);
    }
    afc_scope_close(scope);
    return effect;
}
