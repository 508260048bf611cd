/* impact(): what happened since a time, against the forecast of the history before it. */
#include "pg/verbs/verb.h"

#include "analysis/total.h"

static AfcStatus find_first_step(AfcSeries *series, Datum since, int *first)
{
    const AfcClock *clock = &series->value.clock;
    int64 time = afc_time_of_datum(clock->type, since);
    int64 step =
        afc_time_is_plausible(clock->type, time) ? afc_step_holding(&series->timeline, time) : -1;
    if (step < 1 || step >= series->history)
        return afc_hint(afc_fail(AFC_DATA, "since must lie inside the history, not at %s",
                                 afc_time_text(clock, time)),
                        "The series needs values both before it and from it on.");
    if (series->history - step > AFC_MAX_HORIZON)
        return afc_fail(AFC_DATA_LIMIT, "%d steps follow since, past the limit of %d",
                        series->history - (int)step, AFC_MAX_HORIZON);
    *first = (int)step;
    return AFC_OK;
}

static AfcStatus emit_impact(AfcVerb *verb, const void *since)
{
    AfcSeries *series = &verb->series;
    int first = 0;
    AFC_TRY(find_first_step(series, *(const Datum *)since, &first));
    AfcForecast forecast;
    AFC_TRY(afc_verb_forecast(verb, first, series->history - first, AFC_WANT_FORECASTS, &forecast));
    double deviate = afc_verb_deviate(verb, &forecast), actual_sum = 0;
    AfcTotal expected_sum = afc_total_new(&forecast);
    NullableDatum note = afc_shared_text(forecast.path->note);
    bool left_out = false;

    for (int step = first; step < series->history; step++) {
        int t = afc_forecast_slot(series, &forecast.data, step);
        double actual = series->y[step], expected = afc_forecast_value(&forecast, t);
        if (!isnan(actual - expected)) {
            actual_sum += actual;
            afc_total_add(&expected_sum, t, 1);
        } else if (!left_out && !(isnan(actual) && isnan(expected))) {
            left_out = true;
            afc_path_note(forecast.path,
                          "the cumulative columns leave out steps without a difference");
            note = afc_shared_text(forecast.path->note);
        }
        afc_row_time(verb, step);
        afc_row_real(&verb->row, actual);
        afc_row_interval(&verb->row, &forecast, t, deviate);
        afc_row_real(&verb->row, actual - expected);
        afc_row_real(&verb->row, actual / expected);
        const double deviates[] = {0, deviate, -deviate};
        for (int i = 0; i < AFC_COUNT(deviates); i++) {
            double difference = actual_sum - afc_total_at(&expected_sum, deviates[i]);
            AFC_TRY(afc_check_sum(difference));
            afc_row_real(&verb->row, difference);
        }
        afc_row_note(&verb->row, &forecast, t, note);
        afc_emit_row(verb->fcinfo, &verb->row);
    }
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_impact);
Datum afc_impact(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    afc_raise_if(afc_prepare_refit(&verb.model, 1));
    Datum since = afc_required_argument(fcinfo, "since");
    return afc_run_verb(&verb, emit_impact, &since);
}
