/* impact(): what happened since a time, against the forecast of the history before it. */
#include "pg/verbs/verb.h"

#include "analysis/impact.h"

static AfcStatus find_first_step(AfcSeries *series, Datum since, int *first)
{
    const AfcClock *clock = &series->value.clock;
    int64 time = afc_time_of_datum(clock->type, since);
    int64 step =
        afc_time_is_plausible(clock->type, time) ? afc_step_holding(&series->timeline, time) : -1;
    AFC_TRY(afc_check_impact_start(step, series->history, afc_time_text(clock, time)));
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
    double deviate = afc_verb_deviate(verb, &forecast);
    AfcImpact impact = afc_impact_new(&forecast, series->history - first, deviate);
    NullableDatum note = afc_shared_text(forecast.path->note);
    bool has_left_out = false;

    for (int step = first; step < series->history; step++) {
        int t = afc_forecast_slot(series, &forecast.data, step);
        AfcImpactStep compared;
        AFC_TRY(afc_impact_add(&impact, t, series->y[step], &compared));
        if (compared.is_left_out && !has_left_out) {
            has_left_out = true;
            afc_path_note(forecast.path,
                          "the cumulative columns leave out steps without a difference");
            note = afc_shared_text(forecast.path->note);
        }
        afc_row_time(verb, step);
        afc_row_real(&verb->row, series->y[step]);
        afc_row_interval(&verb->row, &forecast, t, deviate);
        afc_row_real(&verb->row, compared.difference);
        afc_row_real(&verb->row, compared.ratio);
        afc_row_real(&verb->row, compared.cumulative);
        afc_row_real(&verb->row, compared.interval.lower);
        afc_row_real(&verb->row, compared.interval.upper);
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
