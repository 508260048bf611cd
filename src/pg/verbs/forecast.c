/* forecast(), its forms with a model's options inline, and forecast_quantiles(). */
#include "pg/runtime/arrays.h"
#include "pg/verbs/verb.h"

static AfcStatus emit_forecast(AfcVerb *verb, const void *unused)
{
    int history = verb->series.history;
    AfcForecast forecast;
    AFC_TRY(afc_verb_forecast(verb, history, verb->horizon, AFC_WANT_FORECASTS, &forecast));
    double deviate = afc_verb_deviate(verb, &forecast);
    NullableDatum title = afc_shared_text(forecast.path->title);
    NullableDatum note = afc_shared_text(forecast.path->note);
    for (int h = 0; h < verb->horizon; h++) {
        int t = afc_forecast_slot(&verb->series, &forecast.data, history + h);
        afc_row_time(verb, history + h);
        afc_row_datum(&verb->row, Int32GetDatum(h + 1));
        afc_row_interval(&verb->row, &forecast, t, deviate);
        afc_row_shared(&verb->row, title);
        afc_row_note(&verb->row, &forecast, t, note);
        afc_emit_row(verb->fcinfo, &verb->row);
    }
    return AFC_OK;
}

/*
 * Also serves <kind>_forecast(s, horizon, <options>, level, bounds, on_error): with no argument
 * named model, the function's name gives the kind and its other arguments the options.
 */
PG_FUNCTION_INFO_V1(afc_forecast_rows);
Datum afc_forecast_rows(PG_FUNCTION_ARGS)
{
    static const char *const verb_arguments[] = {"s",      "horizon",  "level",
                                                 "bounds", "on_error", nullptr};
    AfcVerb verb = afc_verb_arguments(fcinfo);
    afc_require_horizon(&verb);
    if (!verb.model) {
        const char *function = afc_site(fcinfo)->function;
        const char *kind = pnstrdup(function, strcspn(function, "_"));
        verb.model = afc_model_of_arguments(fcinfo, kind, verb_arguments);
    }
    return afc_run_verb(&verb, emit_forecast, nullptr);
}

static AfcReals probabilities_argument(FunctionCallInfo fcinfo, int horizon)
{
    bool *nulls;
    AfcReals probabilities =
        afc_array_reals(DatumGetArrayTypeP(afc_required_argument(fcinfo, "probabilities")), &nulls);
    if (probabilities.count == 0)
        afc_raise(afc_fail(AFC_ARGUMENT, "probabilities must not be empty"));
    afc_check_result_rows((double)probabilities.count * horizon);
    for (int i = 0; i < probabilities.count; i++)
        if (!(probabilities.at[i] > 0 && probabilities.at[i] < 1))
            afc_raise(
                afc_hint(afc_fail(AFC_ARGUMENT, "a probability must lie between 0 and 1, not %g",
                                  probabilities.at[i]),
                         "For the 10th, 50th and 90th percentiles, use '{0.1,0.5,0.9}'."));
    return probabilities;
}

static AfcStatus emit_quantiles(AfcVerb *verb, const void *argument)
{
    const AfcReals *probabilities = argument;
    int history = verb->series.history;
    AfcForecast forecast;
    AFC_TRY(afc_verb_forecast(verb, history, verb->horizon, AFC_WANT_FORECASTS, &forecast));
    double *deviates = AFC_NEW(double, probabilities->count);
    for (int i = 0; i < probabilities->count; i++) {
        afc_check_interrupts();
        deviates[i] = afc_deviate(&forecast, probabilities->at[i]);
    }
    NullableDatum note = afc_shared_text(forecast.path->note);
    for (int h = 0; h < verb->horizon; h++) {
        int t = afc_forecast_slot(&verb->series, &forecast.data, history + h);
        AfcScope *scope = afc_scope_open();
        for (int i = 0; i < probabilities->count; i++) {
            afc_row_time(verb, history + h);
            afc_row_datum(&verb->row, Int32GetDatum(h + 1));
            afc_row_real(&verb->row, probabilities->at[i]);
            afc_row_real(&verb->row, afc_forecast_at(&forecast, t, deviates[i]));
            afc_row_note(&verb->row, &forecast, t, note);
            afc_emit_row(verb->fcinfo, &verb->row);
        }
        afc_scope_close(scope);
    }
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_forecast_quantiles);
Datum afc_forecast_quantiles(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    afc_require_horizon(&verb);
    AfcReals probabilities = probabilities_argument(fcinfo, verb.horizon);
    return afc_run_verb(&verb, emit_quantiles, &probabilities);
}
