/* timeline(): a row for each step of the history and of the forecast. */
#include "pg/verbs/verb.h"

/* Adds actual and fitted. The fit keeps to the bounds that the forecast has. */
static void add_past(AfcVerb *verb, const AfcForecast *forecast, int step, int t)
{
    AfcBounds bounds = afc_bounds_at(forecast, t);
    double fitted = afc_is_unobserved(forecast, t) ? NAN : forecast->path->value[t];
    afc_row_real(&verb->row, verb->series.y[step]);
    afc_row_real(&verb->row, afc_clamp(fitted, bounds.lower, bounds.upper));
}

static void add_nulls(AfcRow *row, int count)
{
    for (int i = 0; i < count; i++)
        afc_row_null(row);
}

static AfcStatus emit_timeline(AfcVerb *verb, const void *unused)
{
    AfcSeries *series = &verb->series;
    AfcRow *row = &verb->row;
    AfcForecast forecast;
    AFC_TRY(afc_verb_forecast(verb, series->history, verb->horizon, AFC_WANT_FITS, &forecast));
    double deviate = afc_verb_deviate(verb, &forecast);
    NullableDatum note = afc_shared_text(forecast.path->note);
    for (int step = 0; step < series->history + verb->horizon; step++) {
        int t = afc_series_slot(series, &forecast.data, step);
        afc_row_time(verb, step);
        if (step < series->history) {
            add_past(verb, &forecast, step, t);
            add_nulls(row, 3);
            afc_row_shared(row, note);
        } else {
            add_nulls(row, 2);
            afc_row_interval(row, &forecast, t, deviate);
            afc_row_note(row, &forecast, t, note);
        }
        afc_emit_row(verb->fcinfo, row);
    }
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_timeline_rows);
Datum afc_timeline_rows(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    return afc_run_verb(&verb, emit_timeline, nullptr);
}
