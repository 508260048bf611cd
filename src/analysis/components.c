#include "analysis/components.h"

AfcComponents afc_components_at(const AfcForecast *forecast, int t)
{
    const AfcPath *path = forecast->path;
    assert(path->want == AFC_WANT_COMPONENTS);
    bool is_fit = t < forecast->data.n && !afc_is_unobserved(forecast, t);
    double value = is_fit ? path->value[t] : afc_forecast_value(forecast, t);
    double trend = value - path->seasonal[t] - path->holiday[t] - path->regressors[t];
    if (!isfinite(trend))
        return (AfcComponents){isfinite(value) ? value : NAN, NAN, NAN, NAN, NAN, NAN};
    return (AfcComponents){.value = value,
                           .trend = trend,
                           .seasonal = path->seasonal[t],
                           .holiday = path->holiday[t],
                           .regressors = path->regressors[t],
                           .calendar = path->calendar[t]};
}

double afc_innovation(const AfcPath *path, int t, double y)
{
    assert(path->has_past_spread);
    if (isinf(path->spread[t]))
        return 0;
    double fitted = path->value[t];
    double error = path->power == 0 ? fitted * log(y / fitted) : y - fitted;
    double innovation = error / path->spread[t];
    return isfinite(innovation) ? innovation : NAN;
}

AfcComponents afc_components_change(AfcComponents earlier, AfcComponents later)
{
    return (AfcComponents){.value = later.value - earlier.value,
                           .trend = later.trend - earlier.trend,
                           .seasonal = later.seasonal - earlier.seasonal,
                           .holiday = later.holiday - earlier.holiday,
                           .regressors = later.regressors - earlier.regressors,
                           .calendar = later.calendar - earlier.calendar};
}

AfcStatus afc_check_revision(const AfcData *earlier, const AfcData *later)
{
    static const char hint[] = "Give two states of one series, and state their step with align().";
    if (earlier->step.unit != later->step.unit || earlier->step.size != later->step.size)
        return afc_hint(afc_fail(AFC_DATA, "the earlier series has a step of %s, and the later %s",
                                 afc_step_name(earlier->step), afc_step_name(later->step)),
                        hint);
    if (earlier->step.phase != later->step.phase)
        return afc_hint(afc_fail(AFC_DATA, "the steps of the two series do not line up: %s and %s",
                                 afc_label(earlier, 0), afc_label(later, 0)),
                        hint);
    int64_t grown = (later->start + later->n) - (earlier->start + earlier->n);
    if (grown < 0)
        return afc_hint(afc_fail(AFC_DATA, "the earlier series ends at %s, after the later at %s",
                                 afc_label(earlier, earlier->n - 1),
                                 afc_label(later, later->n - 1)),
                        "Give the earlier state first.");
    if (grown + later->horizon > AFC_MAX_HORIZON)
        return afc_fail(AFC_DATA_LIMIT,
                        "the earlier series would be forecast %.0f steps, past the limit of %d",
                        (double)grown + later->horizon, AFC_MAX_HORIZON);
    return AFC_OK;
}

int afc_steps_with_regressors(const AfcData *data)
{
    int steps = 0;
    while (steps < data->horizon && afc_missing_regressor(data, data->n + steps) < 0)
        steps++;
    return steps;
}
