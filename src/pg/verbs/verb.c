#include "pg/verbs/verb.h"

#include "pg/runtime/arrays.h"
#include "pg/verbs/model_text.h"
#include "pg/verbs/progress.h"
#include "pg/series/network.h"

#include "catalog/pg_type.h"
#include "utils/datum.h"
#include "utils/tuplestore.h"

#include "kinds/registry.h"

static double level_argument(FunctionCallInfo fcinfo)
{
    double level = DatumGetFloat8(afc_required_argument(fcinfo, "level"));
    if (level > 0 && level < 1)
        return level;
    AfcStatus failure = afc_fail(AFC_ARGUMENT, "level must lie between 0 and 1, not %g", level);
    double percent = level > 1 && level < 100 ? level : 95;
    afc_raise(afc_hint(failure, "For a %g%% interval, use level => %g.", percent, percent / 100));
}

static AfcBounds bounds_argument(FunctionCallInfo fcinfo)
{
    Datum given;
    if (!afc_optional_argument(fcinfo, "bounds", &given))
        return AFC_DEFAULT_BOUNDS;
    bool *nulls;
    AfcReals ends = afc_array_reals(DatumGetArrayTypeP(given), &nulls);
    AfcBounds bounds = AFC_DEFAULT_BOUNDS;
    if (ends.count == 2)
        bounds = (AfcBounds){nulls && nulls[0] ? -INFINITY : ends.at[0],
                             nulls && nulls[1] ? INFINITY : ends.at[1]};
    if (!(bounds.lower <= bounds.upper) || bounds.lower == INFINITY || bounds.upper == -INFINITY)
        afc_raise(afc_hint(afc_fail(AFC_ARGUMENT, "bounds must be a lower and an upper value"),
                           "Write '{0,100}', with NULL for an open end."));
    return bounds;
}

static bool has_argument(FunctionCallInfo fcinfo, const char *name)
{
    return afc_argument_index(fcinfo, name) >= 0;
}

AfcVerb afc_verb_arguments(FunctionCallInfo fcinfo)
{
    static const char *const policies[] = {"raise", "note", nullptr};
    AfcVerb verb = {.fcinfo = fcinfo, .bounds = bounds_argument(fcinfo)};
    if (has_argument(fcinfo, "horizon"))
        verb.horizon = afc_int_argument(fcinfo, "horizon", 0, AFC_MAX_HORIZON);
    if (has_argument(fcinfo, "level"))
        verb.level = level_argument(fcinfo);
    if (has_argument(fcinfo, "on_error"))
        verb.notes_errors = afc_choice_argument(fcinfo, "on_error", policies) == 1;
    int model = afc_argument_index(fcinfo, "model");
    verb.model_is_null = model >= 0 && PG_ARGISNULL(model);
    if (verb.model_is_null)
        verb.model = afc_default_model();
    else if (model >= 0 && afc_site(fcinfo)->types[model] == TEXTOID)
        verb.model = afc_model_of_text(fcinfo, model);
    else if (model >= 0)
        verb.model = afc_model_argument(fcinfo, model);
    return verb;
}

void afc_require_horizon(const AfcVerb *verb)
{
    afc_int_argument(verb->fcinfo, "horizon", 1, AFC_MAX_HORIZON);
}

static void add_last_time(const AfcSeriesValue *value, AfcRow *row)
{
    int last = -1;
    for (int i = 0; i < value->rows; i++)
        if (!(value->ts_nulls && value->ts_nulls[i]) &&
            (last < 0 || value->ts[i] > value->ts[last]))
            last = i;
    if (last < 0)
        afc_row_null(row);
    else
        afc_row_datum(row, afc_time_datum(value->clock.type, value->ts[last]));
}

static void emit_failure(AfcVerb *verb, AfcStatus failure)
{
    tuplestore_clear(((ReturnSetInfo *)verb->fcinfo->resultinfo)->setResult);
    TupleDesc type = afc_site(verb->fcinfo)->result;
    AfcRow row = {};
    for (int i = 0; i < type->natts; i++) {
        const char *column = NameStr(TupleDescAttr(type, i)->attname);
        if (strcmp(column, "ts") == 0)
            add_last_time(&verb->series.value, &row);
        else if (strcmp(column, "step") == 0)
            afc_row_datum(&row, Int32GetDatum(0));
        else
            afc_row_text(&row, strcmp(column, "note") == 0 ? afc_error()->message : nullptr);
    }
    afc_emit_row(verb->fcinfo, &row);
}

Datum afc_run_verb(AfcVerb *verb, AfcVerbBody body, const void *extra)
{
    FunctionCallInfo fcinfo = verb->fcinfo;
    bool returns_rows = fcinfo->flinfo->fn_retset;
    if (returns_rows)
        afc_begin_rows(fcinfo);
    if (!PG_ARGISNULL(0)) {
        AfcScope *scope = afc_scope_open();
        verb->series.value = afc_read_series(PG_GETARG_DATUM(0));
        AfcStatus status = afc_lay_out_series(&verb->series);
        if (!status)
            status = body(verb, extra);
        if (status && !(verb->notes_errors && afc_is_data_failure(status)))
            afc_raise(status);
        if (status && returns_rows)
            emit_failure(verb, status);
        afc_scope_leave(scope);
        afc_check_interrupts();
        verb->result = verb->result && !status ? datumCopy(verb->result, false, -1) : 0;
        afc_scope_close(scope);
        afc_count_series(fcinfo);
    }
    fcinfo->isnull = !returns_rows && !verb->result;
    return verb->result;
}

AfcStatus afc_verb_forecast(AfcVerb *verb, int history, int horizon, AfcWant want,
                            AfcForecast *forecast)
{
    AfcData data;
    AFC_TRY(afc_series_data(&verb->series, history, horizon, &data));
    bool is_past = history < verb->series.history;
    AFC_TRY(
        (is_past ? afc_replay : afc_forecast)(verb->model, &data, verb->bounds, want, forecast));
    afc_note_unused_pool(&data, forecast->path);
    if (data.curves && !afc_has_flag(forecast->fitted, AFC_READS_CURVES))
        afc_path_note(forecast->path, "the model was fitted without bookings, so it ignores them");
    if (verb->model_is_null)
        afc_path_note(forecast->path, "the model is NULL, so the default was used");
    if (verb->series.note[0])
        afc_path_note(forecast->path, "%s", verb->series.note);
    return AFC_OK;
}

void afc_row_time(AfcVerb *verb, int step)
{
    afc_row_datum(&verb->row, afc_series_time_datum(&verb->series, step));
}

NullableDatum afc_shared_text(const char *text)
{
    AfcRow row = {};
    afc_row_text(&row, text);
    return (NullableDatum){row.values[0], row.nulls[0]};
}

void afc_row_shared(AfcRow *row, NullableDatum text)
{
    if (text.isnull)
        afc_row_null(row);
    else
        afc_row_datum(row, text.value);
}

void afc_row_note(AfcRow *row, const AfcForecast *forecast, int t, NullableDatum note)
{
    const char *own = afc_slot_note(forecast, t);
    if (own)
        afc_row_text(row, note.isnull ? own : afc_format("%s; %s", own, forecast->path->note));
    else
        afc_row_shared(row, note);
}

void afc_row_interval(AfcRow *row, const AfcForecast *forecast, int t, double deviate)
{
    afc_row_real(row, afc_forecast_value(forecast, t));
    AfcBounds interval = afc_forecast_interval(forecast, t, deviate);
    afc_row_real(row, interval.lower);
    afc_row_real(row, interval.upper);
}

double afc_verb_deviate(const AfcVerb *verb, const AfcForecast *forecast)
{
    return -afc_deviate(forecast, (1 - verb->level) / 2);
}
