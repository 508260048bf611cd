/* The train() aggregate: any model that works without time, fitted to plain rows. */
#include "pg/rows/collected.h"
#include "pg/stored/stored.h"

enum { Y_ARGUMENT = 1, MODEL_ARGUMENT = 3 };

/* The first row's model is checked at once, so that a wrong one doesn't cost a scan. */
static void keep_model(FunctionCallInfo fcinfo, AfcCells *cells)
{
    if (!cells->tag) {
        const AfcModel *model = afc_model_argument(fcinfo, MODEL_ARGUMENT);
        afc_raise_if(afc_require_rows(model));
        afc_raise_if(afc_prepare_refit(&model, 1));
    }
    afc_cells_set_tag(cells, PG_GETARG_DATUM(MODEL_ARGUMENT));
}

static Datum add_row(FunctionCallInfo fcinfo, bool is_array)
{
    AfcInputs x;
    double y;
    if (PG_ARGISNULL(MODEL_ARGUMENT) || !afc_read_row(fcinfo, Y_ARGUMENT, is_array, &y, &x))
        return afc_unchanged_state(fcinfo);
    AfcCells *cells = afc_cells_state(fcinfo);
    keep_model(fcinfo, cells);
    afc_collect_row(cells, x.count > 0 ? x.at[0] : y, &x, y);
    PG_RETURN_POINTER(cells);
}

PG_FUNCTION_INFO_V1(afc_train_add);
Datum afc_train_add(PG_FUNCTION_ARGS)
{
    return add_row(fcinfo, false);
}

PG_FUNCTION_INFO_V1(afc_train_add_array);
Datum afc_train_add_array(PG_FUNCTION_ARGS)
{
    return add_row(fcinfo, true);
}

PG_FUNCTION_INFO_V1(afc_train_finish);
Datum afc_train_finish(PG_FUNCTION_ARGS)
{
    const AfcCells *cells = (AfcCells *)PG_GETARG_POINTER(0);
    afc_require_valid_state(cells->tag != nullptr);
    AfcScope *scope = afc_scope_open();
    AfcData rows = afc_collected_rows(cells, nullptr);
    const AfcModel *fitted;
    afc_raise_if(afc_fit(afc_read_model(cells->tag), &rows, AFC_TO_KEEP, &fitted));
    afc_scope_leave(scope);
    Datum result = afc_model_datum(fitted);
    afc_scope_close(scope);
    return result;
}
