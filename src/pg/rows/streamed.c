/* The aggregates whose state is a QR factorisation, and so doesn't grow with the rows. */
#include "pg/runtime/arrays.h"
#include "pg/rows/row.h"
#include "pg/stored/stored.h"

#include "model/learner.h"
#include "numeric/linalg/correlation.h"

static AfcQr *state_for(FunctionCallInfo fcinfo, int regressors)
{
    if (!PG_ARGISNULL(0)) {
        AfcQr *qr = (AfcQr *)PG_GETARG_POINTER(0);
        afc_check_same_width(afc_qr_regressors(qr), regressors);
        return qr;
    }
    MemoryContext caller = MemoryContextSwitchTo(afc_group_memory(fcinfo));
    AfcQr *qr = afc_qr_new(regressors, true);
    MemoryContextSwitchTo(caller);
    return qr;
}

static Datum add_row(FunctionCallInfo fcinfo, const AfcInputs *x, double y)
{
    AfcQr *qr = state_for(fcinfo, x->count);
    afc_qr_add_row(qr, x->at, y);
    PG_RETURN_POINTER(qr);
}

static Datum add_to_regression(FunctionCallInfo fcinfo, bool is_array)
{
    AfcInputs x;
    double y;
    return afc_read_row(fcinfo, 1, is_array, &y, &x) ? add_row(fcinfo, &x, y)
                                                     : afc_unchanged_state(fcinfo);
}

PG_FUNCTION_INFO_V1(afc_ols_add);
Datum afc_ols_add(PG_FUNCTION_ARGS)
{
    return add_to_regression(fcinfo, false);
}

PG_FUNCTION_INFO_V1(afc_ols_add_array);
Datum afc_ols_add_array(PG_FUNCTION_ARGS)
{
    return add_to_regression(fcinfo, true);
}

PG_FUNCTION_INFO_V1(afc_vif_add);
Datum afc_vif_add(PG_FUNCTION_ARGS)
{
    AfcInputs x;
    return afc_read_inputs(fcinfo, 1, true, &x) ? add_row(fcinfo, &x, 0)
                                                : afc_unchanged_state(fcinfo);
}

PG_FUNCTION_INFO_V1(afc_qr_combine);
Datum afc_qr_combine(PG_FUNCTION_ARGS)
{
    if (PG_ARGISNULL(1))
        return afc_unchanged_state(fcinfo);
    const AfcQr *more = (AfcQr *)PG_GETARG_POINTER(1);
    AfcQr *qr = state_for(fcinfo, afc_qr_regressors(more));
    afc_qr_merge(qr, more);
    PG_RETURN_POINTER(qr);
}

PG_FUNCTION_INFO_V1(afc_qr_serialize);
Datum afc_qr_serialize(PG_FUNCTION_ARGS)
{
    const AfcQr *qr = (AfcQr *)PG_GETARG_POINTER(0);
    return afc_state_bytes(qr, afc_qr_size(qr->width));
}

PG_FUNCTION_INFO_V1(afc_qr_deserialize);
Datum afc_qr_deserialize(PG_FUNCTION_ARGS)
{
    size_t size;
    AfcQr *qr = afc_state_of_bytes(PG_GETARG_DATUM(0), &size);
    afc_require_valid_state(afc_qr_is_valid(qr, size) && qr->intercept);
    PG_RETURN_POINTER(qr);
}

/* Solving changes a factorisation, and a window goes on adding to this one. */
static AfcQr *final_state(FunctionCallInfo fcinfo)
{
    return afc_qr_copy((AfcQr *)PG_GETARG_POINTER(0));
}

PG_FUNCTION_INFO_V1(afc_ols_finish);
Datum afc_ols_finish(PG_FUNCTION_ARGS)
{
    int kind;
    const AfcModel *fitted;
    afc_raise_if(afc_find_choice("model kind", afc_kind_names, "ols", &kind));
    afc_raise_if(afc_fit_factored(afc_model_new(afc_kinds[kind]), final_state(fcinfo), &fitted));
    return afc_model_datum(fitted);
}

PG_FUNCTION_INFO_V1(afc_vif_finish);
Datum afc_vif_finish(PG_FUNCTION_ARGS)
{
    AfcQr *qr = final_state(fcinfo);
    double *factors = AFC_NEW(double, afc_qr_regressors(qr));
    afc_raise_if(afc_variance_inflation(qr, factors));
    return afc_reals_datum(factors, afc_qr_regressors(qr), 0);
}
