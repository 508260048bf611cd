/* forecast_paths(): possible futures, path after path. */
#include "pg/verbs/verb.h"

#include "analysis/simulate.h"

typedef struct Request {
    int paths, seed;
} Request;

/* What every path shares at a step of the horizon. */
typedef struct Step {
    int slot;
    Datum time;
    NullableDatum note;
} Step;

static Step *lay_out_horizon(AfcVerb *verb, const AfcForecast *forecast)
{
    AfcSeries *series = &verb->series;
    NullableDatum note = afc_shared_text(forecast->path->note);
    Step *steps = AFC_NEW(Step, verb->horizon);
    for (int h = 0; h < verb->horizon; h++) {
        afc_check_interrupts();
        AfcRow row = {};
        int t = afc_forecast_slot(series, &forecast->data, series->history + h);
        afc_row_note(&row, forecast, t, note);
        steps[h] = (Step){.slot = t,
                          .time = afc_series_time_datum(series, series->history + h),
                          .note = {row.values[0], row.nulls[0]}};
    }
    return steps;
}

static AfcStatus emit_paths(AfcVerb *verb, const void *argument)
{
    const Request *request = argument;
    AfcForecast forecast;
    AFC_TRY(afc_verb_forecast(verb, verb->series.history, verb->horizon, AFC_WANT_FORECASTS,
                              &forecast));
    const Step *steps = lay_out_horizon(verb, &forecast);
    AfcSimulator simulator = afc_simulator_new(&forecast, request->seed);
    double *deviates = AFC_NEW(double, simulator.carry.steps);
    for (int path = 1; path <= request->paths; path++) {
        afc_simulate(&simulator, path, deviates);
        for (int h = 0; h < verb->horizon; h++) {
            afc_row_datum(&verb->row, Int32GetDatum(path));
            afc_row_datum(&verb->row, steps[h].time);
            afc_row_datum(&verb->row, Int32GetDatum(h + 1));
            afc_row_real(&verb->row, afc_simulated_value(&simulator, deviates, steps[h].slot));
            afc_row_shared(&verb->row, steps[h].note);
            afc_emit_row(verb->fcinfo, &verb->row);
        }
    }
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_forecast_paths);
Datum afc_forecast_paths(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    afc_require_horizon(&verb);
    Datum seed;
    Request request = {.paths = afc_int_argument(fcinfo, "paths", 1, AFC_MAX_RESULT_ROWS),
                       .seed =
                           afc_optional_argument(fcinfo, "seed", &seed) ? DatumGetInt32(seed) : 0};
    afc_check_result_rows((double)request.paths * verb.horizon);
    return afc_run_verb(&verb, emit_paths, &request);
}
