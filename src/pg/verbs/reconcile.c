/* The window function reconcile(): solves a partition at its first row, then hands out the rows. */
#include "pg/runtime/grouping.h"
#include "pg/runtime/result.h"

#include "miscadmin.h"
#include "utils/fmgroids.h"
#include "windowapi.h"

enum { FORECAST, LOWER, UPPER, KEYS };

constexpr int MOST_ROWS = 2000000;

typedef struct Partition {
    bool solved;
    AfcEstimate rows[];
} Partition;

static Datum argument_at(WindowObject window, int argument, int position, bool *is_null)
{
    return WinGetFuncArgInPartition(window, argument, position, WINDOW_SEEK_HEAD, false, is_null,
                                    nullptr);
}

static const char *keys_text(WindowObject window, int position)
{
    bool is_null;
    Datum keys = argument_at(window, KEYS, position, &is_null);
    if (is_null)
        return "NULL";
    return afc_whole_characters(afc_format("%.200s", OidOutputFunctionCall(F_ARRAY_OUT, keys)));
}

/* Raises the failure, with the keys of the row that it is about. */
[[noreturn]] static void raise_at(WindowObject window, int position, AfcStatus failure)
{
    afc_raise(afc_within(failure, "in the row with the keys %s", keys_text(window, position)));
}

static double real_at(WindowObject window, int argument, int position)
{
    static const char *const names[] = {"forecast", "lower", "upper"};
    bool is_null;
    Datum value = argument_at(window, argument, position, &is_null);
    if (is_null)
        return NAN;
    if (!isfinite(DatumGetFloat8(value)))
        raise_at(window, position,
                 afc_hint(afc_fail(AFC_DATA, "%s is NaN or infinite", names[argument]),
                          "Use NULL for a row that has no forecast."));
    return DatumGetFloat8(value);
}

static AfcEstimate estimate_at(WindowObject window, int position)
{
    AfcEstimate row = {real_at(window, FORECAST, position), NAN, NAN};
    if (isnan(row.forecast))
        return row;
    row.lower = real_at(window, LOWER, position);
    row.upper = real_at(window, UPPER, position);
    if (row.lower > row.forecast || row.forecast > row.upper)
        raise_at(window, position,
                 afc_hint(afc_fail(AFC_DATA, "the forecast %g is outside its interval, %g to %g",
                                   row.forecast, row.lower, row.upper),
                          "The arguments are forecast, lower, upper and keys, in that order."));
    return row;
}

/* Returns whether any row has a forecast. */
static bool check_bounds(WindowObject window, const AfcEstimate *rows, int count)
{
    int without_bound = -1;
    bool any_forecast = false, any_bound = false;
    for (int i = 0; i < count; i++) {
        if (isnan(rows[i].forecast))
            continue;
        any_forecast = true;
        any_bound |= !isnan(rows[i].lower) || !isnan(rows[i].upper);
        if (without_bound < 0 && (isnan(rows[i].lower) || isnan(rows[i].upper)))
            without_bound = i;
    }
    if (any_bound && without_bound >= 0)
        raise_at(window, without_bound,
                 afc_hint(afc_fail(AFC_DATA, "the forecast has a NULL lower or upper"),
                          "Give every row an interval, or none."));
    return any_forecast;
}

/*
 * In one pass, since the partition may lie on disk. Returns the number of keyed rows: one with
 * neither a forecast nor keys, as from an outer join, is left out.
 */
static int read_rows(WindowObject window, AfcEstimate *rows, int count, AfcKeyedRow *keyed,
                     int *width)
{
    int found = 0;
    for (int i = 0; i < count; i++) {
        CHECK_FOR_INTERRUPTS();
        rows[i] = estimate_at(window, i);
        bool is_null;
        Datum keys = argument_at(window, KEYS, i, &is_null);
        if (!is_null)
            keyed[found++] = afc_keyed_row(DatumGetArrayTypeP(keys), i, width);
        else if (!isnan(rows[i].forecast))
            afc_raise(
                afc_hint(afc_fail(AFC_ARGUMENT, "keys is NULL in the row with the forecast %g",
                                  rows[i].forecast),
                         "The grand total's keys are an array of NULLs."));
    }
    return found;
}

static void reconcile_partition(WindowObject window, AfcEstimate *rows, int count)
{
    AfcKeyedRow *keyed = AFC_NEW(AfcKeyedRow, count);
    int width = -1, found = read_rows(window, rows, count, keyed, &width);
    if (!check_bounds(window, rows, count))
        return;
    AfcGrouping grouping = afc_find_grouping(keyed, found, width);
    AfcEstimate *placed = AFC_NEW(AfcEstimate, found);
    int *positions = AFC_NEW(int, found);
    for (int i = 0; i < found; i++) {
        placed[keyed[i].place] = rows[keyed[i].position];
        positions[keyed[i].place] = keyed[i].position;
    }
    int culprit;
    AfcStatus status = afc_reconcile(&grouping, placed, &culprit);
    if (status)
        raise_at(window, positions[culprit], status);
    for (int i = 0; i < found; i++) {
        if (isinf(placed[i].forecast) || isinf(placed[i].lower) || isinf(placed[i].upper))
            ereport(ERROR, errcode(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE),
                    errmsg("the reconciled forecast of the row with the keys %s is out of range "
                           "for type double precision",
                           keys_text(window, positions[i])));
        rows[positions[i]] = placed[i];
    }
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
        WinGetPartitionLocalMemory(window, sizeof(Partition) + count * sizeof(AfcEstimate));
    if (!partition->solved) {
        AfcScope *scope = afc_scope_open();
        reconcile_partition(window, partition->rows, (int)count);
        afc_scope_close(scope);
        partition->solved = true;
    }

    AfcEstimate result = partition->rows[WinGetCurrentPosition(window)];
    AfcRow row = {};
    afc_row_real(&row, result.forecast);
    afc_row_real(&row, result.lower);
    afc_row_real(&row, result.upper);
    return afc_row_result(fcinfo, &row);
}
