/* predict(): a fitted model applied to one row. */
#include "pg/rows/row.h"
#include "pg/stored/stored.h"

static Datum predict(FunctionCallInfo fcinfo, bool is_array)
{
    const AfcModel *model = afc_predictor_argument(fcinfo, 0);
    AfcInputs x;
    bool complete = afc_read_inputs(fcinfo, 1, is_array, &x);
    if (x.count != model->training.regressors)
        afc_raise(afc_hint(afc_fail(AFC_DATA, "x has length %d, but the model was fitted with %d",
                                    x.count, model->training.regressors),
                           "Give the same regressors in the same order."));
    if (!complete)
        PG_RETURN_NULL();
    double value = afc_predict_row(model, x.at);
    if (!isfinite(value))
        afc_raise(afc_hint(afc_fail(AFC_NUMERICAL, "the prediction is out of range"),
                           "Look for extreme values in x."));
    PG_RETURN_FLOAT8(value);
}

PG_FUNCTION_INFO_V1(afc_predict);
Datum afc_predict(PG_FUNCTION_ARGS)
{
    return predict(fcinfo, false);
}

PG_FUNCTION_INFO_V1(afc_predict_array);
Datum afc_predict_array(PG_FUNCTION_ARGS)
{
    return predict(fcinfo, true);
}
