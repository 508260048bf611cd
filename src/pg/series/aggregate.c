/* The series() aggregate. It only collects and sorts: bad data travels on to the verb. */
#include "pg/runtime/arrays.h"
#include "pg/series/value.h"

#include "catalog/namespace.h"
#include "miscadmin.h"
#include "utils/float.h"
#include "utils/guc.h"
#include "utils/numeric.h"

#include "pg/runtime/cells.h"
#include "pg/series/order.h"
#include "pg/series/zones.h"

/* A row is these cells, then its x. */
enum { TIME, VALUE, SHAPE, HEAD };

/* SHAPE holds the length of x, and these. */
enum {
    WIDTH = 0xffff,
    NULL_TIME = 1 << 16,
    NOT_WHOLE = 1 << 17,
    NULL_Y = 1 << 18,
    NULL_X = 1 << 19
};

/* Stands for a NULL in x. The user's own NaNs are replaced by the plain one. */
#define NULL_CELL INT64CONST(0x7ff8000000000001)

static int64 whole_number(Datum number, int64 *shape)
{
    Datum limit = NumericGetDatum(int64_to_numeric(PG_INT64_MAX));
    if (DatumGetBool(
            DirectFunctionCall2(numeric_lt, DirectFunctionCall1(numeric_abs, number), limit)) &&
        DatumGetInt32(DirectFunctionCall1(numeric_min_scale, number)) == 0)
        return DatumGetInt64(DirectFunctionCall1(numeric_int8, number));
    *shape |= NOT_WHOLE;
    return 0;
}

static int64 whole_real(double number, int64 *shape)
{
    if (fabs(number) < 0x1p63 && number == floor(number))
        return (int64)number;
    *shape |= NOT_WHOLE;
    return 0;
}

static int64 time_argument(FunctionCallInfo fcinfo, int64 *shape)
{
    if (PG_ARGISNULL(1)) {
        *shape |= NULL_TIME;
        return PG_INT64_MIN;
    }
    if (!fcinfo->flinfo->fn_extra)
        fcinfo->flinfo->fn_extra = (void *)(uintptr_t)get_fn_expr_argtype(fcinfo->flinfo, 1);
    Oid type = (Oid)(uintptr_t)fcinfo->flinfo->fn_extra;
    switch (type) {
    case INT2OID:
        return PG_GETARG_INT16(1);
    case INT4OID:
        return PG_GETARG_INT32(1);
    case FLOAT8OID:
        return whole_real(PG_GETARG_FLOAT8(1), shape);
    case NUMERICOID:
        return whole_number(PG_GETARG_DATUM(1), shape);
    default:
        return afc_time_of_datum(type, PG_GETARG_DATUM(1));
    }
}

static Datum add_row(FunctionCallInfo fcinfo, AfcReals x, const bool *x_nulls, int64 shape)
{
    AfcCells *cells = afc_cells_state(fcinfo);
    if (cells->rows >= AFC_MAX_LENGTH || x.count > AFC_MAX_REGRESSORS)
        afc_raise_if(afc_check_series_size(cells->rows + 1, x.count, AFC_LIMIT));
    int64 time = time_argument(fcinfo, &shape);
    AfcCell *row = afc_cells_add_row(cells, HEAD + x.count, 1 + x.count);
    row[TIME].whole = time;
    row[VALUE].real = PG_ARGISNULL(2) ? NAN : PG_GETARG_FLOAT8(2);
    row[SHAPE].whole = shape | x.count | (PG_ARGISNULL(2) ? NULL_Y : 0);
    for (int j = 0; j < x.count; j++) {
        row[HEAD + j].real = isnan(x.at[j]) ? NAN : x.at[j];
        if (x_nulls && x_nulls[j])
            row[HEAD + j].whole = NULL_CELL;
    }
    PG_RETURN_POINTER(cells);
}

PG_FUNCTION_INFO_V1(afc_series_add);
Datum afc_series_add(PG_FUNCTION_ARGS)
{
    double x = PG_NARGS() > 3 ? PG_GETARG_FLOAT8(3) : 0;
    return add_row(fcinfo, (AfcReals){PG_NARGS() - 3, &x},
                   PG_NARGS() > 3 ? &fcinfo->args[3].isnull : nullptr, 0);
}

PG_FUNCTION_INFO_V1(afc_series_add_array);
Datum afc_series_add_array(PG_FUNCTION_ARGS)
{
    if (PG_ARGISNULL(3))
        return add_row(fcinfo, (AfcReals){}, nullptr, NULL_X);
    bool *nulls;
    AfcReals x = afc_array_reals(PG_GETARG_ARRAYTYPE_P(3), &nulls);
    return add_row(fcinfo, x, nulls, 0);
}

/* Each row's time and first cell, in order of time. Finds the widest x. */
static const AfcTimedRow *sorted_rows(const AfcCells *cells, int *widest)
{
    AfcTimedRow *rows = AFC_NEW(AfcTimedRow, cells->rows);
    int64 next = 0;
    for (int i = 0; i < cells->rows; i++) {
        int width = next + HEAD <= cells->count ? (int)(cells->at[next + SHAPE].whole & WIDTH) : 0;
        afc_require_valid_state(next + HEAD + width <= cells->count);
        rows[i] = (AfcTimedRow){cells->at[next + TIME].whole, next};
        *widest = afc_max(*widest, width);
        next += HEAD + width;
    }
    return afc_sort_by_time(rows, (int)cells->rows);
}

static AfcStatus find_fault(const AfcCell *row, const AfcClock *clock, int *usual_width)
{
    int64 shape = row[SHAPE].whole;
    int width = (int)(shape & WIDTH);
    if (shape & NOT_WHOLE)
        return afc_hint(
            afc_fail(AFC_DATA, "a time is not a whole number in the range of bigint"),
            "Number the periods 1, 2, 3 and so on, or use dates. For a year with a fraction, use "
            "make_date(floor(ts)::int, round(12 * (ts - floor(ts)))::int + 1, 1).");
    if (shape & NULL_X)
        return AFC_OK;
    if (*usual_width < 0)
        *usual_width = width;
    if (width == *usual_width)
        return AFC_OK;
    return afc_hint(afc_fail(AFC_DATA, "x has length %d at %s, but length %d before", width,
                             afc_time_text(clock, row[TIME].whole), *usual_width),
                    "Give every row the same regressors, with NULL for one that is missing.");
}

static void copy_row(const AfcCell *row, int i, AfcSeriesValue *value)
{
    int64 shape = row[SHAPE].whole;
    value->ts[i] = row[TIME].whole;
    value->y[i] = row[VALUE].real;
    value->ts_nulls[i] = shape & (NULL_TIME | NOT_WHOLE);
    value->y_nulls[i] = shape & NULL_Y;
    for (int j = 0, cell = i * value->regressors; j < value->regressors; j++, cell++) {
        value->x_nulls[cell] = j >= (shape & WIDTH) || row[HEAD + j].whole == NULL_CELL;
        value->x[cell] = value->x_nulls[cell] ? NAN : row[HEAD + j].real;
    }
}

/* postgres_fdw opens each session with these settings, whatever the user's own session has. */
static bool is_foreign_session(void)
{
    const char *zone = pg_get_timezone_name(session_timezone);
    if (strcmp(zone, "UTC") != 0 && strcmp(zone, "GMT") != 0)
        return false;
    return strcmp(application_name, "postgres_fdw") == 0 ||
           (strcmp(namespace_search_path, "pg_catalog") == 0 && extra_float_digits == 3 &&
            IntervalStyle == INTSTYLE_POSTGRES);
}

/*
 * Behind postgres_fdw, the zone is the one that a direct connection would start with. If that is
 * UTC, it may be no more than the server's default, with the real zone set by each client.
 */
static void record_zone(AfcSeriesValue *value)
{
    value->clock.zone = session_timezone;
    if (is_foreign_session()) {
        /* As a name, a bare offset would have POSIX's opposite sign. */
        const char *name = GetConfigOptionResetString("timezone");
        pg_tz *zone = isalpha((unsigned char)name[0]) ? afc_find_zone(name) : nullptr;
        long offset;
        if (!zone || (pg_get_timezone_offset(zone, &offset) && offset == 0))
            value->meta.time_zone_unknown = true;
        else
            value->clock.zone = zone;
    }
    value->meta.time_zone = pg_get_timezone_name(value->clock.zone);
}

PG_FUNCTION_INFO_V1(afc_series_finish);
Datum afc_series_finish(PG_FUNCTION_ARGS)
{
    const AfcCells *cells = (AfcCells *)PG_GETARG_POINTER(0);
    TupleDesc type = afc_site(fcinfo)->result;
    AfcSeriesValue value = {.row_type = type->tdtypeid, .clock.type = afc_series_time_type(type)};
    afc_record_reset(&afc_meta_record, &value.meta);
    if (value.clock.type == TIMESTAMPTZOID)
        record_zone(&value);

    AfcScope *scope = afc_scope_open();
    const AfcTimedRow *order = sorted_rows(cells, &value.regressors);
    afc_raise_if(afc_check_series_size(cells->rows, value.regressors, AFC_LIMIT));
    value.rows = (int)cells->rows;
    value.ts = AFC_NEW(int64, value.rows);
    value.y = AFC_NEW(double, value.rows);
    value.x = AFC_NEW(double, value.rows *value.regressors);
    value.ts_nulls = AFC_NEW(bool, value.rows);
    value.y_nulls = AFC_NEW(bool, value.rows);
    value.x_nulls = AFC_NEW(bool, value.rows *value.regressors);
    int usual_width = -1;
    for (int i = 0; i < value.rows; i++) {
        CHECK_FOR_INTERRUPTS();
        __builtin_prefetch(cells->at + order[afc_min(i + AFC_ROWS_AHEAD, value.rows - 1)].row);
        const AfcCell *row = cells->at + order[i].row;
        copy_row(row, i, &value);
        AfcStatus fault = value.meta.fault ? AFC_OK : find_fault(row, &value.clock, &usual_width);
        if (fault)
            afc_meta_add_fault(&value.meta, fault);
    }
    if (value.regressors == 0 && (cells->at[SHAPE].whole & NULL_X))
        value.meta.note = "x is NULL in every row, so there are no regressors";
    afc_scope_leave(scope);
    Datum series = afc_series_datum(&value);
    afc_scope_close(scope);
    return series;
}
