/* forecast_total(): the total of each calendar period that the horizon completes. */
#include "pg/verbs/steps.h"

#include "analysis/period_totals.h"

typedef struct Request {
    AfcPeriods periods;
    bool is_horizon; /* one sum of all the forecasts instead */
} Request;

static void emit_total(AfcVerb *verb, int64 time, const AfcPeriodTotal *total)
{
    AfcScope *scope = afc_scope_open();
    afc_row_datum(&verb->row, afc_time_datum(verb->series.value.clock.type, time));
    afc_row_real(&verb->row, total->actual);
    afc_row_real(&verb->row, total->value);
    afc_row_real(&verb->row, total->interval.lower);
    afc_row_real(&verb->row, total->interval.upper);
    afc_row_text(&verb->row, total->note);
    afc_emit_row(verb->fcinfo, &verb->row);
    afc_scope_close(scope);
}

static void emit_period(void *context, const AfcPeriodTotal *total)
{
    AfcVerb *verb = context;
    const AfcTimeline *timeline = &verb->series.timeline;
    int64 wall = llround(total->span.begin * HOURS_PER_DAY) * USECS_PER_HOUR;
    bool is_wall = timeline->grid != AFC_GRID_ELAPSED || timeline->follows_clock;
    emit_total(verb, is_wall ? afc_instant(&timeline->clock, wall) : wall, total);
}

static AfcStatus emit_totals(AfcVerb *verb, const void *argument)
{
    const Request *request = argument;
    AfcSeries *series = &verb->series;
    if (!request->is_horizon)
        AFC_TRY(afc_check_periods(request->periods, series->timeline.step));
    AfcForecast forecast;
    AFC_TRY(afc_verb_forecast(verb, series->history, verb->horizon, AFC_WANT_FORECASTS, &forecast));
    AfcSteps steps = afc_verb_steps(verb, &forecast);
    double deviate = afc_verb_deviate(verb, &forecast);
    if (!request->is_horizon)
        return afc_period_totals(&forecast, steps, request->periods, deviate, emit_period, verb);
    AfcPeriodTotal total;
    AFC_TRY(afc_horizon_total(&forecast, steps, deviate, &total));
    emit_total(verb, afc_series_time(series, series->history), &total);
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_forecast_total);
Datum afc_forecast_total(PG_FUNCTION_ARGS)
{
    static const char *const names[] = {AFC_PER_NAMES, "horizon", nullptr};
    AfcVerb verb = afc_verb_arguments(fcinfo);
    afc_require_horizon(&verb);
    int per = afc_choice_argument(fcinfo, "per", names);
    Request request = {.periods = {per, .year_start = 1},
                       .is_horizon = per == AFC_CALENDAR_PERIODS};
    /* 0.1.0's function lacks the argument. */
    if (afc_argument_index(fcinfo, "year_start") >= 0)
        request.periods.year_start = DatumGetInt32(afc_required_argument(fcinfo, "year_start"));
    if (request.periods.year_start < 1 || request.periods.year_start > MONTHS_PER_YEAR)
        afc_raise(afc_hint(afc_fail(AFC_ARGUMENT, "year_start must be a month from 1 to 12, not %d",
                                    request.periods.year_start),
                           "For a year from April to March, use year_start => 4."));
    return afc_run_verb(&verb, emit_totals, &request);
}
