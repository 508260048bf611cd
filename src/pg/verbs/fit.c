/* The verbs that look at the history: fit(), residuals() and components(). */
#include "pg/series/network.h"
#include "pg/verbs/steps.h"

static AfcStatus fit(AfcVerb *verb, const void *unused)
{
    AfcData data;
    const AfcModel *fitted;
    AFC_TRY(afc_prepare_refit(&verb->model, 1));
    AFC_TRY(afc_series_data(&verb->series, verb->series.history, 0, &data));
    AFC_TRY(afc_fit(verb->model, &data, AFC_TO_KEEP, &fitted));
    verb->result = afc_model_datum(fitted);
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_fit_series);
Datum afc_fit_series(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    return afc_run_verb(&verb, fit, nullptr);
}

static double finite_or_missing(double value)
{
    return isfinite(value) ? value : NAN;
}

static AfcReals innovations_of(AfcSeries *series, const AfcPath *path)
{
    if (!path->has_past_spread)
        return (AfcReals){};
    AfcReals innovations = {series->history, AFC_NEW(double, series->history)};
    for (int step = 0; step < series->history; step++)
        innovations.at[step] =
            afc_innovation(path, afc_step_slot(&series->timeline, step), series->y[step]);
    return innovations;
}

static AfcStatus residuals(AfcVerb *verb, const void *unused)
{
    AfcSeries *series = &verb->series;
    AfcForecast forecast;
    AFC_TRY(afc_verb_forecast(verb, series->history, 0, AFC_WANT_FITS, &forecast));
    series->value.meta.innovations = innovations_of(series, forecast.path);
    series->value.meta.arma_terms =
        forecast.path->has_past_spread ? forecast.path->arma_terms : AFC_UNSET;
    for (int step = 0; step < series->history; step++)
        series->y[step] = finite_or_missing(
            series->y[step] - forecast.path->value[afc_step_slot(&series->timeline, step)]);
    series->length = series->history;
    /* All these describe y, and not its errors. */
    series->value.regressors = 0;
    series->value.meta.curves = nullptr;
    afc_forget_network(&series->value.meta);
    verb->result = afc_laid_out_datum(series, 0);
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_residuals);
Datum afc_residuals(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    return afc_run_verb(&verb, residuals, nullptr);
}

static AfcStatus emit_components(AfcVerb *verb, const void *unused)
{
    AfcSeries *series = &verb->series;
    AfcForecast forecast;
    AFC_TRY(
        afc_verb_forecast(verb, series->history, verb->horizon, AFC_WANT_COMPONENTS, &forecast));
    NullableDatum note = afc_shared_text(forecast.path->note);
    for (int step = 0; step < series->history + verb->horizon; step++) {
        bool past = step < series->history;
        int t = afc_series_slot(series, &forecast.data, step);
        double actual = past ? series->y[step] : NAN;
        AfcComponents parts = afc_components_at(&forecast, t);
        afc_row_time(verb, step);
        afc_row_real(&verb->row, actual);
        afc_row_real(&verb->row, parts.value);
        afc_row_parts(&verb->row, parts);
        afc_row_real(&verb->row, actual - parts.value);
        if (past)
            afc_row_shared(&verb->row, note);
        else
            afc_row_note(&verb->row, &forecast, t, note);
        afc_row_real(&verb->row, parts.calendar);
        afc_emit_row(verb->fcinfo, &verb->row);
    }
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_components);
Datum afc_components(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    return afc_run_verb(&verb, emit_components, nullptr);
}
