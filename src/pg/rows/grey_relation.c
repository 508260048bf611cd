/* The grey_relation() aggregate. */
#include "pg/runtime/arrays.h"
#include "pg/rows/collected.h"

#include "catalog/pg_type.h"

#include "analysis/grey_relation.h"

/* Only the order of the times matters. */
static double time_key(FunctionCallInfo fcinfo)
{
    switch (get_fn_expr_argtype(fcinfo->flinfo, 1)) {
    case INT2OID:
        return PG_GETARG_INT16(1);
    case INT4OID:
    case DATEOID:
        return PG_GETARG_INT32(1);
    case NUMERICOID:
        return DatumGetFloat8(DirectFunctionCall1(numeric_float8, PG_GETARG_DATUM(1)));
    default:
        return (double)PG_GETARG_INT64(1);
    }
}

PG_FUNCTION_INFO_V1(afc_grey_relation_add);
Datum afc_grey_relation_add(PG_FUNCTION_ARGS)
{
    AfcInputs x;
    double y;
    if (PG_ARGISNULL(1) || !afc_read_row(fcinfo, 2, true, &y, &x))
        return afc_unchanged_state(fcinfo);
    double time = time_key(fcinfo);
    if (isnan(time))
        afc_raise(afc_fail(AFC_DATA, "a time is NaN"));
    AfcCells *cells = afc_cells_state(fcinfo);
    if (cells->rows > 0)
        afc_check_same_width(afc_collected_numbers(cells) - 1, x.count);
    /* The time goes first, since the rows are sorted by that. */
    memmove(x.at + 1, x.at, (size_t)x.count++ * sizeof *x.at);
    x.at[0] = time;
    afc_collect_row(cells, &x, nullptr, y);
    PG_RETURN_POINTER(cells);
}

PG_FUNCTION_INFO_V1(afc_grey_relation_finish);
Datum afc_grey_relation_finish(PG_FUNCTION_ARGS)
{
    const AfcCells *cells = (AfcCells *)PG_GETARG_POINTER(0);
    AfcCollected collected = afc_collected(cells);
    afc_require_valid_state(collected.regressors > 0 && !collected.levels);
    AfcData rows = afc_collected_columns(&collected);
    const double *times = rows.x;
    rows.x += rows.x_stride;
    rows.regressors--;
    for (int t = 1; t < rows.n; t++)
        if (times[t] == times[t - 1])
            afc_raise(afc_hint(
                afc_fail(AFC_DATA, "two rows have the same time (rows %d and %d in time order)", t,
                         t + 1),
                "Sum them first, or check for a missing GROUP BY key."));
    double *grades = AFC_NEW(double, rows.regressors);
    afc_raise_if(afc_grey_relation(&rows, grades));
    return afc_reals_datum(grades, rows.regressors, 0);
}
