/* Series from series: align(), difference() and extend_regressors(); and points(). */
#include "pg/runtime/arrays.h"
#include "pg/series/network.h"
#include "pg/series/zones.h"
#include "pg/verbs/verb.h"

#include "numeric/stats/summary.h"
#include "utils/timestamp.h"

static void state_step(AfcMeta *meta, Oid type, Datum step)
{
    meta->step_months = AFC_UNSET;
    if (type == INT8OID) {
        meta->step = (double)DatumGetInt64(step);
        return;
    }
    const Interval *interval = DatumGetIntervalP(step);
    double microseconds = interval->day * (double)USECS_PER_DAY + (double)interval->time;
    if (interval->month < 0 || microseconds < 0 || (interval->month == 0 && microseconds == 0))
        afc_raise(afc_fail(AFC_ARGUMENT, "the step must be positive"));
    meta->step = microseconds > 0 ? microseconds : NAN;
    if (interval->month > 0)
        meta->step_months = interval->month;
}

static void state_zone(AfcMeta *meta, const char *name)
{
    pg_tz *zone = afc_find_zone(name);
    if (!zone)
        afc_raise(afc_hint(afc_fail(AFC_ARGUMENT, "unknown time zone \"%.100s\"", name),
                           "Use a name from pg_timezone_names, such as 'Asia/Shanghai'."));
    meta->time_zone = pg_get_timezone_name(zone);
    meta->time_zone_stated = true;
}

PG_FUNCTION_INFO_V1(afc_align);
Datum afc_align(PG_FUNCTION_ARGS)
{
    if (PG_ARGISNULL(0))
        PG_RETURN_NULL();
    AfcSeriesValue value = afc_read_series(PG_GETARG_DATUM(0));
    AfcMeta *meta = &value.meta;
    Datum given;
    if (afc_optional_argument(fcinfo, "step", &given))
        state_step(meta, value.clock.type, given);
    if (afc_optional_argument(fcinfo, "through", &given))
        meta->through = (double)afc_time_of_datum(value.clock.type, given);
    if (afc_optional_argument(fcinfo, "fill", &given)) {
        meta->fill = DatumGetFloat8(given);
        if (!isfinite(meta->fill))
            afc_raise(afc_fail(AFC_ARGUMENT, "fill must be a finite number"));
    }
    if (afc_optional_argument(fcinfo, "time_zone", &given))
        state_zone(meta, TextDatumGetCString(given));
    afc_raise_if(afc_check_alignment(meta, value.clock.type));
    return afc_with_meta(PG_GETARG_DATUM(0), meta);
}

/* Building a series never raises on bad data: the fault travels on to the verb. */
static Datum reshape(AfcVerb *verb, AfcVerbBody body, const void *extra)
{
    FunctionCallInfo fcinfo = verb->fcinfo;
    if (PG_ARGISNULL(0))
        PG_RETURN_NULL();
    verb->series.value = afc_read_series(PG_GETARG_DATUM(0));
    AfcStatus status = afc_lay_out_series(&verb->series);
    if (!status)
        status = body(verb, extra);
    if (!status)
        return verb->result;
    if (!afc_is_data_failure(status) || status == AFC_DATA_LIMIT)
        afc_raise(status);
    afc_meta_add_fault(&verb->series.value.meta, status);
    return afc_with_meta(PG_GETARG_DATUM(0), &verb->series.value.meta);
}

static AfcStatus take_difference(AfcVerb *verb, const void *argument)
{
    AfcSeries *series = &verb->series;
    int lag = *(const int *)argument;
    if (lag >= series->history)
        return afc_fail(AFC_DATA, "a difference at lag %d needs more than the %d steps of history",
                        lag, series->history);
    for (int step = series->history - 1; step >= lag; step--)
        series->y[step] -= series->y[step - lag];
    series->value.meta.innovations = (AfcReals){};
    series->value.meta.curves = nullptr; /* they lead up to counts, not to changes */
    afc_forget_network(&series->value.meta);
    verb->result = afc_laid_out_datum(series, lag);
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_difference);
Datum afc_difference(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    int lag = afc_int_argument(fcinfo, "lag", 1, AFC_MAX_PERIOD);
    return reshape(&verb, take_difference, &lag);
}

/* Forecasts one regressor in place, from its last known value to `end`. */
static AfcStatus extend_column(const AfcVerb *verb, double *column, int end, bool *extended)
{
    int known = afc_known_end(column, verb->series.length);
    if (known >= end)
        return AFC_OK;
    if (end - known > AFC_MAX_HORIZON)
        return afc_fail(AFC_DATA, "it ends %d steps before the horizon does", end - known);

    AfcVerb alone = *verb;
    alone.series.y = column;
    alone.series.curves = nullptr;
    alone.series.value.regressors = 0;
    afc_forget_network(&alone.series.value.meta);
    AfcForecast forecast;
    AFC_TRY(afc_verb_forecast(&alone, known, end - known, AFC_WANT_FORECASTS, &forecast));
    for (int step = known; step < end; step++)
        column[step] =
            afc_forecast_value(&forecast, afc_forecast_slot(&alone.series, &forecast.data, step));
    *extended = true;
    return AFC_OK;
}

static double *lengthen(const double *columns, int count, int length, int longer)
{
    double *copy = afc_filled(NAN, (size_t)count * (size_t)longer);
    for (size_t j = 0; j < (size_t)count; j++)
        memcpy(copy + j * (size_t)longer, columns + j * (size_t)length,
               (size_t)length * sizeof(double));
    return copy;
}

static AfcStatus extend_regressors(AfcVerb *verb, const void *unused)
{
    AfcSeries *series = &verb->series;
    int regressors = series->value.regressors, end = series->history + verb->horizon;
    int length = afc_max(series->length, end);
    AFC_TRY(afc_check_series_size(length, regressors, AFC_DATA_LIMIT));
    AFC_TRY(afc_check_reach(&series->timeline, length));
    AFC_TRY(afc_prepare_refit(&verb->model, regressors));
    AFC_TRY(afc_model_check_work(verb->model, regressors, series->history));
    series->y = lengthen(series->y, 1, series->length, length);
    series->x = lengthen(series->x, regressors, series->length, length);
    series->length = length;

    bool extended = false;
    for (int j = 0; j < regressors; j++) {
        AfcScope *scope = afc_scope_open();
        AfcStatus status =
            extend_column(verb, series->x + (size_t)j * (size_t)length, end, &extended);
        afc_scope_close(scope);
        if (status)
            return afc_within(status, "could not forecast the regressor x[%d]", j + 1);
    }
    if (extended)
        series->value.meta.note =
            "future regressors are forecasts, whose errors the interval leaves out";
    verb->result = afc_laid_out_datum(series, 0);
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_extend_regressors);
Datum afc_extend_regressors(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    afc_require_horizon(&verb);
    return reshape(&verb, extend_regressors, nullptr);
}

static AfcStatus emit_points(AfcVerb *verb, const void *unused)
{
    const AfcSeries *series = &verb->series;
    int regressors = series->value.regressors;
    double *x = AFC_NEW(double, regressors);
    for (int step = 0; step < series->length; step++) {
        AfcScope *scope = regressors > 0 ? afc_scope_open() : nullptr;
        afc_row_time(verb, step);
        afc_row_real(&verb->row, series->y[step]);
        for (int j = 0; j < regressors; j++)
            x[j] = series->x[j * series->length + step];
        if (regressors > 0)
            afc_row_datum(&verb->row, afc_reals_datum(x, regressors, 0));
        else
            afc_row_null(&verb->row);
        afc_emit_row(verb->fcinfo, &verb->row);
        if (scope)
            afc_scope_close(scope);
    }
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_points);
Datum afc_points(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    return afc_run_verb(&verb, emit_points, nullptr);
}
