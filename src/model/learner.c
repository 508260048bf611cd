#include "model/learner.h"

#include "model/labels.h"
#include "numeric/linalg/qr.h"
#include "numeric/stats/summary.h"
#include "numeric/optimize/training.h"

/* Values that differ by less than this share of their size differ by rounding alone. */
constexpr double ROUNDING = 16 * DBL_EPSILON;
/* A future x is noted once it lies this share of its history's range outside that range. */
constexpr double STRAYING = 0.1;

const char *const afc_scaling_names[] = {"standard", "range", "none", nullptr};

static const AfcField scaling_fields[] = {
    AFC_ANY_REAL(AfcScaling, x_centre, AFC_LIST(0, AFC_MAX_INPUTS)),
    AFC_REAL(AfcScaling, x_unit, 0, DBL_MAX, AFC_LIST(0, AFC_MAX_INPUTS)),
    AFC_ANY_REAL(AfcScaling, y_centre),
    AFC_REAL(AfcScaling, y_unit, 0, DBL_MAX),
};

AFC_DEFINE_RECORD(afc_scaling_record, AfcScaling, scaling_fields);

const AfcModel *afc_learner_of(const AfcModel *model)
{
    const AfcLabelled *labelled = afc_labels_of(model);
    return labelled ? labelled->learner : model;
}

bool afc_takes_missing_x(const AfcModel *model)
{
    return afc_learner_of(model)->kind->flags & AFC_TAKES_ANY_X;
}

bool afc_fits_factored(const AfcModel *model)
{
    return model->kind->takes_factors && model->kind->takes_factors(model);
}

AfcStatus afc_fit_factored(const AfcModel *model, AfcQr *qr, const AfcModel **fitted)
{
    assert(afc_fits_factored(model) && qr->intercept && qr->rows > 0);
    if (qr->rows > INT_MAX)
        return afc_fail(AFC_LIMIT, "a group has %lld rows, past the limit of %d",
                        (long long)qr->rows, INT_MAX);
    AfcModel *working = AFC_NEW(AfcModel, 1);
    *working = (AfcModel){.kind = model->kind, .options = model->options};
    afc_model_begin_fit(working, (AfcTraining){.unit = AFC_NO_TIME,
                                               .length = (int)qr->rows,
                                               .observations = (int)qr->rows,
                                               .regressors = afc_qr_regressors(qr)});
    AFC_TRY(model->kind->fit_factored(working, qr));
    *fitted = working;
    return afc_check_fit(working);
}

AfcStatus afc_require_y_within(const char *what, const AfcData *data, double most)
{
    double least, greatest;
    afc_range(data->y, data->n, &least, &greatest);
    if (least >= 0 && greatest <= most)
        return AFC_OK;
    if (isinf(most))
        return afc_hint(
            afc_fail(AFC_DATA, "%s: y must not be negative, but one is %g", what, least),
            "Use squared or absolute loss.");
    return afc_hint(afc_fail(AFC_DATA, "%s: y must lie between 0 and %g, but one is %g", what, most,
                             least < 0 ? least : greatest),
                    "Give 1 where the event happened and 0 where not, such as (delay > 15)::int.");
}

static void gather(const double *from, const int *slots, int count, double *to)
{
    afc_check_interrupts();
    for (int i = 0; i < count; i++)
        to[i] = from[slots[i]];
}

AfcData afc_take_rows(const AfcData *data, const int *slots, int count)
{
    double *y = AFC_NEW(double, count);
    double *x = AFC_NEW(double, (size_t)count *(size_t)data->regressors);
    gather(data->y, slots, count, y);
    for (int j = 0; j < data->regressors; j++)
        gather(afc_regressor(data, j), slots, count, x + (size_t)j * (size_t)count);
    return (AfcData){.n = count,
                     .y = y,
                     .regressors = data->regressors,
                     .x = x,
                     .x_stride = count,
                     .roles = data->roles};
}

AfcData afc_complete_rows(const AfcData *data)
{
    bool is_complete = data->x_stride == data->n && afc_all_finite(data->y, (size_t)data->n);
    for (int j = 0; is_complete && j < data->regressors; j++) {
        afc_check_interrupts();
        is_complete = afc_all_finite(afc_regressor(data, j), (size_t)data->n);
    }
    if (is_complete)
        return (AfcData){.n = data->n,
                         .y = data->y,
                         .regressors = data->regressors,
                         .x = data->x,
                         .x_stride = data->n,
                         .roles = data->roles};
    int *slots = AFC_NEW(int, data->n), count = 0;
    for (int t = 0; t < data->n; t++) {
        afc_check_interrupts();
        if (!isnan(data->y[t]) && afc_missing_regressor(data, t) < 0)
            slots[count++] = t;
    }
    return afc_take_rows(data, slots, count);
}

AfcStatus afc_find_redundant(const AfcData *data, const bool **redundant)
{
    AfcQr *qr = afc_qr_new(data->regressors, true);
    afc_qr_add_rows(qr, data->x, data->x_stride, data->y, data->n);
    AfcQrSolution solution;
    AFC_TRY(afc_qr_solve(qr, &solution));
    *redundant = solution.redundant + 1;
    return AFC_OK;
}

AfcStatus afc_scaling_check(const AfcScaling *scaling, int regressors)
{
    AFC_TRY(afc_expect_count("x_centre", scaling->x_centre.count, regressors));
    return afc_expect_count("x_unit", scaling->x_unit.count, regressors);
}

static void learn_column(const double *values, int n, AfcScalingMethod method, double *centre,
                         double *unit)
{
    double least, greatest;
    afc_check_interrupts();
    afc_range(values, n, &least, &greatest);
    bool varies = greatest - least > ROUNDING * fabs(greatest);
    if (method == AFC_NO_SCALING) {
        *centre = 0;
        *unit = 1;
    } else if (!varies || method == AFC_RANGE_SCALING) {
        *centre = least;
        *unit = varies ? greatest - least : 0;
    } else {
        *centre = afc_mean(values, n);
        *unit = afc_standard_deviation(values, n);
    }
}

AfcScaling afc_learn_scaling(const AfcData *rows, AfcScalingMethod method)
{
    int columns = rows->regressors;
    AfcScaling scaling = {.x_centre = {columns, AFC_NEW(double, columns)},
                          .x_unit = {columns, AFC_NEW(double, columns)}};
    for (int j = 0; j < columns; j++)
        learn_column(afc_regressor(rows, j), rows->n, method, &scaling.x_centre.at[j],
                     &scaling.x_unit.at[j]);
    learn_column(rows->y, rows->n, method, &scaling.y_centre, &scaling.y_unit);
    return scaling;
}

static void scale_column(const double *values, int n, double centre, double unit, double *scaled)
{
    afc_check_interrupts();
    for (int i = 0; i < n; i++)
        scaled[i] = afc_in_unit(values[i], centre, unit);
    afc_round_for_training(scaled, (size_t)n);
}

AfcData afc_scale_rows(const AfcScaling *scaling, const AfcData *rows)
{
    int n = rows->n;
    double *y = AFC_NEW(double, n), *x = AFC_NEW(double, (size_t)n *(size_t)rows->regressors);
    scale_column(rows->y, n, scaling->y_centre, scaling->y_unit, y);
    for (int j = 0; j < rows->regressors; j++)
        scale_column(afc_regressor(rows, j), n, scaling->x_centre.at[j], scaling->x_unit.at[j],
                     x + (size_t)j * (size_t)n);
    return (AfcData){.n = n, .y = y, .regressors = rows->regressors, .x = x, .x_stride = n};
}

void afc_scale_x(const AfcScaling *scaling, const double *x, double *scaled)
{
    for (int j = 0; j < scaling->x_centre.count; j++)
        scaled[j] = afc_in_unit(x[j], scaling->x_centre.at[j], scaling->x_unit.at[j]);
}

void afc_predict_slots(const AfcModel *fitted, const AfcData *data, int from, int to, double *value)
{
    double x[AFC_MAX_INPUTS];
    bool takes_missing = afc_takes_missing_x(fitted);
    for (int t = from; t < to; t++) {
        afc_check_interrupts();
        for (int j = 0; j < data->regressors; j++)
            x[j] = afc_regressor(data, j)[t];
        bool has_x = takes_missing || afc_missing_regressor(data, t) < 0;
        value[t] = has_x ? afc_predict_row(fitted, x) : NAN;
    }
}

double afc_training_error(const AfcModel *fitted, const AfcData *rows)
{
    double *errors = AFC_NEW(double, rows->n);
    afc_predict_slots(fitted, rows, 0, rows->n, errors);
    for (int i = 0; i < rows->n; i++)
        errors[i] -= rows->y[i];
    return afc_root_mean_square(errors, rows->n);
}

void afc_run_learner(const AfcModel *fitted, const AfcData *data, double baseline, double sigma,
                     AfcPath *path)
{
    int end = data->n + data->horizon;
    afc_predict_slots(fitted, data, path->want & AFC_WANT_FITS ? 0 : data->n, end, path->value);
    for (int t = data->n; t < end; t++)
        path->spread[t] = sigma;
    if (data->horizon > 0)
        path->memory[0] = 1;
    for (int t = 0; path->want == AFC_WANT_COMPONENTS && t < end; t++)
        if (!isnan(path->value[t]))
            path->regressors[t] = path->value[t] - baseline;
    path->has_seasonal = true;
}

/* The first regressor whose future leaves the range of its history, or -1. */
static int straying_regressor(const AfcData *data)
{
    for (int j = 0; j < data->regressors; j++) {
        double least, greatest, least_ahead, greatest_ahead;
        afc_check_interrupts();
        afc_range(afc_regressor(data, j), data->n, &least, &greatest);
        afc_range(afc_regressor(data, j) + data->n, data->horizon, &least_ahead, &greatest_ahead);
        double margin = STRAYING * (greatest - least);
        if (least_ahead < least - margin || greatest_ahead > greatest + margin)
            return j;
    }
    return -1;
}

void afc_spread_if_binary(const AfcData *data, AfcPath *path)
{
    for (int t = 0; t < data->n; t++)
        if (data->y[t] != 0 && data->y[t] != 1 && !isnan(data->y[t]))
            return;
    for (int t = data->n; t < data->n + data->horizon; t++) {
        if (isnan(path->value[t]))
            continue;
        path->zero[t] = afc_clamp(1 - path->value[t], 0, 1);
        path->centre[t] = 1;
        path->spread[t] = 0;
    }
}

void afc_run_scaled_learner(const AfcModel *fitted, const AfcData *data, const AfcScaling *scaling,
                            double sigma, AfcPath *path)
{
    afc_run_learner(fitted, data, scaling->y_centre, sigma, path);
    afc_finish_level_learner(fitted, data, path);
}

void afc_finish_level_learner(const AfcModel *fitted, const AfcData *data, AfcPath *path)
{
    path->freedom = afc_max(2, fitted->training.observations - 1);
    int straying = data->n >= fitted->training.observations ? straying_regressor(data) : -1;
    if (straying >= 0)
        afc_path_note(path,
                      "regressor %d goes outside the range of its history, where %s levels off",
                      straying + 1, fitted->kind->name);
}
