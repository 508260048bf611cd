/* The window function reconcile(): solves a partition at its first row, then hands out the rows. */
#include "pg/runtime/grouping.h"
#include "pg/runtime/result.h"

#include "miscadmin.h"
#include "windowapi.h"

enum { FORECAST, LOWER, UPPER, KEYS };

constexpr int MOST_ROWS = 2000000;

/* NaN is NULL. */
typedef struct Estimate {
    double forecast, lower, upper;
} Estimate;

typedef struct Partition {
    bool solved;
    Estimate rows[];
} Partition;

static Datum argument_at(WindowObject window, int argument, int position, bool *is_null)
{
    return WinGetFuncArgInPartition(window, argument, position, WINDOW_SEEK_HEAD, false, is_null,
                                    nullptr);
}

static double real_at(WindowObject window, int argument, int position)
{
    static const char *const names[] = {"forecast", "lower", "upper"};
    bool is_null;
    Datum value = argument_at(window, argument, position, &is_null);
    if (is_null)
        return NAN;
    if (!isfinite(DatumGetFloat8(value)))
        afc_raise(afc_hint(afc_fail(AFC_DATA, "%s is NaN or infinite", names[argument]),
                           "A row whose forecast is NULL is left out."));
    return DatumGetFloat8(value);
}

static Estimate interval_at(WindowObject window, int position)
{
    Estimate row = {real_at(window, FORECAST, position), NAN, NAN};
    if (isnan(row.forecast))
        return row;
    row.lower = real_at(window, LOWER, position);
    row.upper = real_at(window, UPPER, position);
    if (row.lower > row.forecast || row.forecast > row.upper)
        afc_raise(afc_hint(afc_fail(AFC_DATA, "the forecast %g is outside its interval, %g to %g",
                                    row.forecast, row.lower, row.upper),
                           "The arguments are forecast, lower, upper and keys, in that order."));
    return row;
}

static AfcKeyedRow keys_at(WindowObject window, int position, int *width)
{
    bool is_null;
    Datum keys = argument_at(window, KEYS, position, &is_null);
    if (is_null)
        afc_raise(afc_hint(afc_fail(AFC_ARGUMENT, "keys is NULL"),
                           "The grand total's keys are an array of NULLs."));
    return afc_keyed_row(DatumGetArrayTypeP(keys), position, width);
}

/* An interval that was cut off at 0 shows its uncertainty on the upper side. */
static double spread_of(Estimate row)
{
    double half_width = row.upper / 2 - row.lower / 2;
    return row.lower == 0 ? fmax(half_width, row.upper - row.forecast) : half_width;
}

/* Errors at different levels are strongly correlated, so agreement doesn't narrow an interval. */
static Estimate moved(Estimate row, double forecast)
{
    double lower = row.lower + (forecast - row.forecast);
    double upper = row.upper + (forecast - row.forecast);
    if (isinf(forecast) || isinf(upper))
        ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
                errmsg("a reconciled forecast is out of range for type double precision"));
    return (Estimate){forecast, afc_clamp(lower, 0, forecast),
                      afc_clamp(upper, forecast, INFINITY)};
}

static void reconcile_partition(WindowObject window, Estimate *rows, int count)
{
    AfcKeyedRow *keyed = AFC_NEW(AfcKeyedRow, count);
    int known = 0, bounds = 0, width = -1;
    for (int i = 0; i < count; i++) {
        CHECK_FOR_INTERRUPTS();
        rows[i] = interval_at(window, i);
        bounds += !isnan(rows[i].lower) + !isnan(rows[i].upper);
        if (!isnan(rows[i].forecast))
            keyed[known++] = keys_at(window, i, &width);
    }
    if (known == 0)
        return;
    if (bounds != 0 && bounds != 2 * known)
        afc_raise(afc_hint(afc_fail(AFC_DATA, "some forecasts have a NULL lower or upper"),
                           "Give every row an interval, or none."));

    AfcGrouping grouping = afc_find_grouping(keyed, known, width);
    double *forecast = AFC_NEW(double, known), *spread = AFC_NEW(double, known);
    for (int i = 0; i < known; i++) {
        forecast[keyed[i].place] = rows[keyed[i].position].forecast;
        spread[keyed[i].place] = spread_of(rows[keyed[i].position]);
    }
    afc_raise_if(afc_reconcile(&grouping, bounds ? spread : nullptr, forecast));
    for (int i = 0; i < known; i++)
        rows[keyed[i].position] = moved(rows[keyed[i].position], forecast[keyed[i].place]);
}

PG_FUNCTION_INFO_V1(afc_reconcile_window);
Datum afc_reconcile_window(PG_FUNCTION_ARGS)
{
    WindowObject window = PG_WINDOW_OBJECT();
    int64 count = WinGetPartitionRowCount(window);
    if (count > MOST_ROWS)
        afc_raise(
            afc_hint(afc_fail(AFC_DATA_LIMIT, "%lld rows to reconcile are past the limit of %d",
                              (long long)count, MOST_ROWS),
                     "Use OVER (PARTITION BY ts)."));
    Partition *partition =
        WinGetPartitionLocalMemory(window, sizeof(Partition) + count * sizeof(Estimate));
    if (!partition->solved) {
        AfcScope *scope = afc_scope_open();
        reconcile_partition(window, partition->rows, (int)count);
        afc_scope_close(scope);
        partition->solved = true;
    }

    Estimate result = partition->rows[WinGetCurrentPosition(window)];
    AfcRow row = {};
    afc_row_real(&row, result.forecast);
    afc_row_real(&row, result.lower);
    afc_row_real(&row, result.upper);
    return afc_row_result(fcinfo, &row);
}
