/* backtest(): forecasts from earlier origins, beside what then happened. */
#include "pg/verbs/verb.h"

#include "analysis/backtest.h"

typedef struct Origins {
    int count, stride;
} Origins;

static AfcStatus emit_origin(void *context, const AfcBacktest *backtest, int history)
{
    AfcVerb *verb = context;
    AfcSeries *series = &verb->series;
    AfcForecast forecast;
    AFC_TRY(afc_verb_forecast(verb, history, backtest->horizon, AFC_WANT_FORECASTS, &forecast));
    afc_path_note(forecast.path, "%s", backtest->note);
    double scale = afc_backtest_scale(&forecast);
    double deviate = afc_verb_deviate(verb, &forecast);
    NullableDatum title = afc_shared_text(forecast.path->title);
    NullableDatum note = afc_shared_text(forecast.path->note);
    for (int h = 0; h < backtest->horizon; h++) {
        int t = afc_forecast_slot(series, &forecast.data, history + h);
        afc_row_time(verb, history - 1);
        afc_row_time(verb, history + h);
        afc_row_datum(&verb->row, Int32GetDatum(h + 1));
        afc_row_real(&verb->row, series->y[history + h]);
        afc_row_interval(&verb->row, &forecast, t, deviate);
        afc_row_real(&verb->row, scale);
        afc_row_shared(&verb->row, title);
        afc_row_note(&verb->row, &forecast, t, note);
        afc_emit_row(verb->fcinfo, &verb->row);
    }
    return AFC_OK;
}

static const char *label_origin(void *context, int history)
{
    const AfcVerb *verb = context;
    return afc_series_time_text(&verb->series, history - 1);
}

/* One row at step 0, like that of a series that fails. */
static void emit_skipped(void *context, int history)
{
    constexpr int empty_columns = 6; /* from actual to model */
    AfcVerb *verb = context;
    afc_row_time(verb, history - 1);
    afc_row_time(verb, history - 1);
    afc_row_datum(&verb->row, Int32GetDatum(0));
    for (int i = 0; i < empty_columns; i++)
        afc_row_null(&verb->row);
    afc_row_text(&verb->row, afc_error()->message);
    afc_emit_row(verb->fcinfo, &verb->row);
}

static AfcStatus emit_backtest(AfcVerb *verb, const void *argument)
{
    const Origins *wanted = argument;
    AfcBacktest backtest;
    AFC_TRY(afc_plan_backtest(verb->model, verb->series.y, verb->series.history, verb->horizon,
                              wanted->count, wanted->stride, &backtest));
    return afc_run_backtest(&backtest,
                            (AfcOriginVisitor){.score = emit_origin,
                                               .label = label_origin,
                                               .skip = verb->notes_errors ? emit_skipped : nullptr,
                                               .context = verb});
}

PG_FUNCTION_INFO_V1(afc_backtest);
Datum afc_backtest(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    afc_require_horizon(&verb);
    Origins origins = {.count = afc_int_argument(fcinfo, "origins", 1, AFC_MAX_FITS),
                       .stride = verb.horizon};
    Datum stride;
    if (afc_optional_argument(fcinfo, "stride", &stride))
        origins.stride = afc_int_argument(fcinfo, "stride", 1, AFC_MAX_LENGTH);
    afc_raise_if(afc_prepare_refit(&verb.model, origins.count));
    afc_check_result_rows((double)origins.count * verb.horizon);
    return afc_run_verb(&verb, emit_backtest, &origins);
}
