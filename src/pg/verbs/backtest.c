/* backtest(): forecasts from earlier origins, beside what then happened. */
#include "numeric/stats/summary.h"
#include "pg/verbs/verb.h"

typedef struct Origins {
    int count, stride;
} Origins;

static AfcStatus emit_origin(AfcVerb *verb, int history, const char *shortfall)
{
    AfcSeries *series = &verb->series;
    AfcForecast forecast;
    AFC_TRY(afc_verb_forecast(verb, history, verb->horizon, AFC_WANT_FORECASTS, &forecast));
    afc_path_note(forecast.path, "%s", shortfall);
    const AfcData *past = &forecast.data;
    double scale = afc_naive_error(past->y, past->n, afc_main_period(past->step, 0));
    double deviate = afc_verb_deviate(verb, &forecast);
    NullableDatum title = afc_shared_text(forecast.path->title);
    NullableDatum note = afc_shared_text(forecast.path->note);
    for (int h = 0; h < verb->horizon; h++) {
        int t = afc_forecast_slot(series, past, history + h);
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

static AfcStatus emit_backtest(AfcVerb *verb, const void *argument)
{
    const Origins *wanted = argument;
    const AfcSeries *series = &verb->series;
    int first = afc_first_known(series->y, series->history);
    int latest = series->history - verb->horizon;
    if (latest <= first)
        return afc_hint(afc_fail(AFC_DATA,
                                 "a backtest over %d steps needs more than the %d of history",
                                 verb->horizon, series->history - first),
                        "Use a shorter horizon.");
    int origins = afc_min(wanted->count, (latest - first - 1) / wanted->stride + 1);
    AFC_TRY(afc_model_check_work(verb->model, origins, latest));
    const char *shortfall =
        origins == wanted->count
            ? ""
            : afc_format("the history has room for only %d of %d origins", origins, wanted->count);

    for (int back = origins - 1; back >= 0; back--) {
        int history = latest - back * wanted->stride;
        AfcScope *scope = afc_scope_open();
        AfcStatus status = emit_origin(verb, history, shortfall);
        afc_scope_close(scope);
        if (status && afc_is_data_failure(status))
            status = afc_within(status, "at origin %d of %d, %s", origins - back, origins,
                                afc_series_time_text(series, history - 1));
        AFC_TRY(status);
    }
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_backtest);
Datum afc_backtest(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    afc_require_horizon(&verb);
    Datum stride;
    Origins origins = {.count = afc_int_argument(fcinfo, "origins", 1, AFC_MAX_FITS),
                       .stride = afc_optional_argument(fcinfo, "stride", &stride)
                                     ? afc_int_argument(fcinfo, "stride", 1, AFC_MAX_LENGTH)
                                     : verb.horizon};
    afc_raise_if(afc_prepare_refit(&verb.model, origins.count));
    afc_check_result_rows((double)origins.count * verb.horizon);
    return afc_run_verb(&verb, emit_backtest, &origins);
}
