/* revision(): why the forecast moved between two states of a series. */
#include "pg/verbs/steps.h"

/* The step of the earlier series that has the time of this step of the later. */
static int earlier_step(AfcSeries *earlier, const AfcSeries *later, int step)
{
    return (int)afc_step_holding(&earlier->timeline, afc_series_time(later, step));
}

/* Forecasts the earlier state to the end of the later's horizon, or as far as its regressors go. */
static AfcStatus forecast_earlier(AfcVerb *earlier, const AfcVerb *later, const AfcData *later_data,
                                  AfcForecast *forecast)
{
    AfcSeries *series = &earlier->series;
    AfcData data;
    AFC_TRY(afc_series_data(series, series->history, 0, &data));
    AFC_TRY(afc_check_revision(&data, later_data));
    int last = earlier_step(series, &later->series, later->series.history + later->horizon - 1);
    int horizon = afc_max(last + 1 - series->history, 0);
    if (data.regressors > 0) {
        AFC_TRY(afc_series_data(series, series->history, horizon, &data));
        if (afc_steps_with_regressors(&data) < data.horizon)
            horizon = afc_min(horizon, afc_steps_with_regressors(&data));
    }
    earlier->horizon = horizon;
    AfcStatus status =
        afc_verb_forecast(earlier, series->history, horizon, AFC_WANT_COMPONENTS, forecast);
    return status ? afc_within(status, "the earlier series") : AFC_OK;
}

static AfcStatus emit_revision(AfcVerb *verb, const void *later_series)
{
    /* The verb came with the earlier series. From here on a failure's row has the later's time. */
    AfcVerb earlier = *verb;
    verb->series = (AfcSeries){.value = afc_read_series(*(const Datum *)later_series)};
    AfcSeries *series = &verb->series;
    AfcForecast before, after;
    AfcStatus status = afc_lay_out_series(series);
    if (!status)
        status =
            afc_verb_forecast(verb, series->history, verb->horizon, AFC_WANT_COMPONENTS, &after);
    if (status)
        return afc_within(status, "the later series");
    AFC_TRY(forecast_earlier(&earlier, verb, &after.data, &before));
    if (before.path->note[0] && strcmp(before.path->note, after.path->note) != 0)
        afc_path_note(after.path, "before: %s", before.path->note);
    NullableDatum note = afc_shared_text(after.path->note);

    bool has_run_out = false;
    for (int step = series->history; step < series->history + verb->horizon; step++) {
        int t = afc_forecast_slot(series, &after.data, step);
        int then = earlier_step(&earlier.series, series, step);
        AfcComponents was = {NAN, NAN, NAN, NAN, NAN, NAN}, is = afc_components_at(&after, t);
        if (earlier.horizon > 0 && then < earlier.series.history + earlier.horizon) {
            was =
                afc_components_at(&before, afc_forecast_slot(&earlier.series, &before.data, then));
        } else if (!has_run_out) {
            has_run_out = true;
            afc_path_note(after.path, "the earlier series has no regressors this far");
            note = afc_shared_text(after.path->note);
        }
        AfcComponents change = afc_components_change(was, is);
        afc_row_time(verb, step);
        afc_row_real(&verb->row, was.value);
        afc_row_real(&verb->row, is.value);
        afc_row_real(&verb->row, change.value);
        afc_row_parts(&verb->row, change);
        afc_row_note(&verb->row, &after, t, note);
        afc_emit_row(verb->fcinfo, &verb->row);
    }
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_revision);
Datum afc_revision(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    afc_require_horizon(&verb);
    Datum later;
    if (afc_optional_argument(fcinfo, "later", &later))
        return afc_run_verb(&verb, emit_revision, &later);
    afc_begin_rows(fcinfo);
    return (Datum)0;
}
