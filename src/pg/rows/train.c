/* The train() aggregate: any model that works without time, fitted to plain rows. */
#include "pg/rows/collected.h"
#include "pg/stored/stored.h"

#include "model/learner.h"

enum { Y_ARGUMENT = 1, X_ARGUMENT, LABELS_ARGUMENT };

/* The first row's model is checked at once, so that a wrong one doesn't cost a scan. */
static void keep_model(FunctionCallInfo fcinfo, int index, AfcCells *cells)
{
    if (!cells->tag) {
        const AfcModel *model = afc_model_argument(fcinfo, index);
        afc_raise_if(afc_prepare_refit(&model, 1));
        afc_raise_if(afc_require_rows(model));
    }
    afc_cells_set_tag(cells, PG_GETARG_DATUM(index));
}

static Datum add_row(FunctionCallInfo fcinfo, bool is_array)
{
    int model_index = PG_NARGS() - 1;
    if (PG_ARGISNULL(model_index) || PG_ARGISNULL(Y_ARGUMENT))
        return afc_unchanged_state(fcinfo);
    AfcInputs x;
    AfcRowLabels labels;
    labels.count = 0;
    bool is_complete = afc_read_inputs(fcinfo, X_ARGUMENT, is_array, &x);
    if (model_index > LABELS_ARGUMENT)
        is_complete &= afc_read_labels(fcinfo, LABELS_ARGUMENT, x.count, &labels);
    if (!is_complete && (x.count < 0 || labels.count < 0 ||
                         !afc_takes_missing_x(afc_model_argument(fcinfo, model_index))))
        return afc_unchanged_state(fcinfo);
    afc_check_finite("y", PG_GETARG_FLOAT8(Y_ARGUMENT));
    AfcCells *cells = afc_cells_state(fcinfo);
    keep_model(fcinfo, model_index, cells);
    afc_collect_row(cells, &x, &labels, PG_GETARG_FLOAT8(Y_ARGUMENT));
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

static AfcStatus train(const AfcModel *model, const AfcCells *cells, const AfcModel **fitted)
{
    AfcCollected collected = afc_collected(cells);
    if (!collected.levels && afc_fits_factored(model))
        return afc_fit_factored(model, afc_collected_factors(&collected), fitted);
    AfcData rows = afc_collected_columns(&collected);
    return afc_fit(model, &rows, AFC_TO_KEEP, fitted);
}

PG_FUNCTION_INFO_V1(afc_train_finish);
Datum afc_train_finish(PG_FUNCTION_ARGS)
{
    const AfcCells *cells = (AfcCells *)PG_GETARG_POINTER(0);
    afc_require_valid_state(cells->tag != nullptr);
    AfcScope *scope = afc_scope_open();
    const AfcModel *fitted;
    afc_raise_if(train(afc_learner_of(afc_read_model(cells->tag)), cells, &fitted));
    afc_scope_leave(scope);
    Datum result = afc_model_datum(fitted);
    afc_scope_close(scope);
    return result;
}
