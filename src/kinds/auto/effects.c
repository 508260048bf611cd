#include "kinds/auto/effects.h"

#include "kinds/auto/calendar.h"
#include "numeric/linalg/dense.h"

constexpr double CLOSING_EFFECT = -0.5; /* a holiday this quiet accounts for a zero */

static const AfcField effects_fields[] = {
    AFC_RECORD(AfcEffects, scale, afc_scale_record),
    AFC_ANY_REAL(AfcEffects, regressors, AFC_LIST(0, AFC_MAX_REGRESSORS), AFC_HOLES),
    AFC_ANY_REAL(AfcEffects, centres, AFC_LIST(0, AFC_MAX_REGRESSORS)),
    AFC_ANY_REAL(AfcEffects, holidays, AFC_LIST(0, AFC_MAX_REGRESSORS)),
    AFC_ANY_REAL(AfcEffects, calendar, AFC_LIST(0, AFC_CALENDAR_COLUMNS)),
};

AFC_DEFINE_RECORD(afc_effects_record, AfcEffects, effects_fields);

AfcStatus afc_design(const AfcData *data, AfcHolidays holidays, AfcDesign *design)
{
    design->data = *data;
    design->calendar = afc_calendar_applies(data->step) ? afc_calendar_columns(data) : nullptr;
    return afc_holiday_columns(holidays, data, &design->holidays);
}

static double *weighted_sum(const double *x, int columns, AfcReals weights, int length)
{
    double *sum = AFC_NEW(double, length);
    for (int j = 0; j < afc_min(columns, weights.count); j++) {
        afc_check_interrupts();
        afc_axpy(weights.at[j], x + (size_t)j * (size_t)length, sum, length);
    }
    return sum;
}

AfcEffectSums afc_sum_effects(const AfcEffects *effects, const AfcDesign *design)
{
    int length = design->data.n + design->data.horizon;
    AfcEffectSums sums = {
        AFC_NEW(double, length),
        weighted_sum(design->holidays.x, design->holidays.count, effects->holidays, length),
        weighted_sum(design->calendar, design->calendar ? AFC_CALENDAR_COLUMNS : 0,
                     effects->calendar, length)};
    for (int j = 0; j < effects->regressors.count; j++) {
        const double *x = afc_regressor(&design->data, j);
        double weight = isnan(effects->regressors.at[j]) ? 0 : effects->regressors.at[j];
        afc_check_interrupts();
        for (int t = 0; t < length; t++)
            sums.regressors[t] += weight * (x[t] - effects->centres.at[j]);
    }
    return sums;
}

AfcData afc_without_effects(const AfcEffects *effects, const AfcDesign *design)
{
    AfcData plain = design->data;
    double *y = AFC_NEW(double, plain.n);
    AfcScope *scope = afc_scope_open();
    AfcEffectSums sums = afc_sum_effects(effects, design);
    for (int t = 0; t < plain.n; t++) {
        double effect = sums.regressors[t] + sums.holidays[t] + sums.calendar[t];
        y[t] = afc_moved(effects->scale, plain.y[t], -effect);
        /* Zeros are read later, so the calendar must not blur them. */
        if (plain.y[t] >= 0 && (plain.regressors == 0 || effects->scale.logarithmic)) {
            bool is_explained = sums.regressors[t] + sums.holidays[t] < CLOSING_EFFECT;
            y[t] = plain.y[t] > 0 || is_explained ? fmax(y[t], 0) : 0;
        }
    }
    afc_scope_close(scope);
    plain.y = y;
    return afc_without_regressors(&plain);
}
