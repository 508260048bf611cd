/* predict(): a fitted model applied to one row. */
#include "pg/rows/row.h"
#include "pg/stored/model_cache.h"

enum { X_ARGUMENT = 1, LABELS_ARGUMENT };

static void check_counts(const AfcPredictor *predictor, int numbers, int labels)
{
    if (labels != predictor->labels)
        afc_raise(
            afc_hint(afc_fail(AFC_DATA, "%d labels are given, but the model was trained with %d",
                              labels, predictor->labels),
                     "Give the same labels in the same order: predict(model, x, labels)."));
    int wanted = predictor->model->training.regressors - labels;
    if (numbers != wanted)
        afc_raise(afc_hint(afc_fail(AFC_DATA, "x has length %d, but the model was fitted with %d",
                                    numbers, wanted),
                           "Give the same regressors in the same order."));
}

/* Puts the labels' indices after the numbers. False if a label is NULL. */
static bool append_labels(FunctionCallInfo fcinfo, const AfcPredictor *predictor, AfcInputs *x)
{
    AfcRowLabels labels;
    bool is_complete = afc_read_labels(fcinfo, LABELS_ARGUMENT, x->count, &labels);
    check_counts(predictor, x->count, labels.count);
    for (int k = 0; k < labels.count; k++) {
        x->at[x->count + k] = NAN;
        if (labels.at[k].text)
            x->at[x->count + k] = afc_dictionary_find(&predictor->dictionaries[k],
                                                      labels.at[k].text, labels.at[k].length);
    }
    return is_complete;
}

static Datum predict(FunctionCallInfo fcinfo, bool is_array)
{
    const AfcPredictor *predictor = afc_predictor(fcinfo, 0);
    AfcInputs x;
    bool is_complete = afc_read_inputs(fcinfo, X_ARGUMENT, is_array, &x);
    if (PG_NARGS() > LABELS_ARGUMENT)
        is_complete &= append_labels(fcinfo, predictor, &x);
    else
        check_counts(predictor, x.count, 0);
    if (!is_complete && !predictor->takes_missing_x)
        PG_RETURN_NULL();
    double value = afc_predict_row(predictor->model, x.at);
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
