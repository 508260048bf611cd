#include "analysis/impact.h"

AfcStatus afc_check_impact_start(int64_t first, int history, const char *since)
{
    if (first < 1 || first >= history)
        return afc_hint(afc_fail(AFC_DATA, "since must lie inside the history, not at %s", since),
                        "The series needs values both before it and from it on.");
    if (history - first > AFC_MAX_HORIZON)
        return afc_fail(AFC_DATA_LIMIT, "%d steps follow since, past the limit of %d",
                        history - (int)first, AFC_MAX_HORIZON);
    return AFC_OK;
}

AfcImpact afc_impact_new(const AfcForecast *forecast, int steps, double deviate)
{
    return (AfcImpact){
        .forecast = forecast, .deviate = deviate, .expected = afc_total_new(forecast, steps)};
}

AfcStatus afc_impact_add(AfcImpact *impact, int t, double actual, AfcImpactStep *step)
{
    double expected = afc_forecast_value(impact->forecast, t);
    if (!isnan(actual - expected)) {
        impact->actual += actual;
        afc_total_add(impact->expected, t, 1);
    }
    AfcBounds interval = afc_total_interval(impact->expected, impact->deviate);
    *step = (AfcImpactStep){
        .difference = actual - expected,
        .ratio = actual / expected,
        .cumulative = impact->actual - afc_total_value(impact->expected),
        .interval = {impact->actual - interval.upper, impact->actual - interval.lower},
        .is_left_out = !isnan(actual) != !isnan(expected),
    };
    AFC_TRY(afc_check_sum(step->interval.lower));
    return afc_check_sum(step->interval.upper);
}
