/* Any model on the leading components of x: Jolliffe, "Principal Component Analysis". */
#include "model/learner.h"
#include "kinds/wrappers/reduced.h"
#include "kinds/registry.h"
#include "numeric/linalg/correlation.h"
#include "numeric/linalg/dense.h"

/* Loadings this close in size are equal, as those of two standardised regressors always are. */
constexpr double TIE = 1e-6;
/* A standard deviation below this share of the mean is rounding. */
constexpr double ROUNDING = 8 * DBL_EPSILON;

typedef struct Options {
    const AfcModel *model;
    double variance;
    int scaling, components;
} Options;

typedef struct State {
    AfcScaling scaling; /* centred on the means, whatever the method */
    AfcReals variances; /* of all the components, largest first */
    AfcReals loadings;  /* a column for each one that is kept */
    const AfcModel *fitted;
} State;

static const AfcField option_fields[] = {
    AFC_MODEL(Options, model),
    AFC_REAL(Options, variance, 0, 1, AFC_DEFAULT(0.95)),
    AFC_CHOICE(Options, scaling, afc_scaling_names, AFC_DEFAULT(AFC_STANDARD_SCALING)),
    AFC_INT(Options, components, 1, AFC_MAX_REGRESSORS, AFC_OPTIONAL),
};

static const AfcField state_fields[] = {
    AFC_RECORD(State, scaling, afc_scaling_record),
    AFC_REAL(State, variances, 0, DBL_MAX, AFC_LIST(0, AFC_MAX_INPUTS)),
    AFC_ANY_REAL(State, loadings, AFC_LIST(0, AFC_MAX_INPUTS *AFC_MAX_INPUTS)),
    AFC_MODEL(State, fitted),
};

static int kept_components(const State *state)
{
    return state->fitted->training.regressors;
}

static AfcStatus check(const AfcModel *model)
{
    const State *state = model->state;
    if (((const Options *)model->options)->variance == 0)
        return afc_hint(afc_fail(AFC_ARGUMENT, "pca: variance must be above 0"),
                        "It is the share of the variance to keep, such as 0.95.");
    if (!state)
        return AFC_OK;
    int regressors = model->training.regressors, kept = kept_components(state);
    if (kept > regressors)
        return afc_fail(AFC_ARGUMENT, "pca cannot keep %d components of %d regressors", kept,
                        regressors);
    AFC_TRY(afc_scaling_check(&state->scaling, regressors));
    AFC_TRY(afc_expect_count("variances", state->variances.count, regressors));
    return afc_expect_count("loadings", state->loadings.count, (int64_t)regressors * kept);
}

static double total_variance(const State *state)
{
    double total = 0;
    for (int k = 0; k < state->variances.count; k++)
        total += state->variances.at[k];
    return total;
}

/* An eigenvector's sign is arbitrary, so its first largest loading is made positive. */
static void orient(double *vector, int n)
{
    int largest = 0;
    for (int j = 1; j < n; j++)
        if (fabs(vector[j]) > fabs(vector[largest]) + TIE)
            largest = j;
    double sign = copysign(1, vector[largest]);
    for (int j = 0; j < n; j++)
        vector[j] = sign * vector[j] + 0.0;
}

/* The standard deviation of a column of R, past its intercept's row; 0 if it is only rounding. */
static double deviation_of(const double *centred, int length, int64_t rows, double mean)
{
    double norm = 0;
    for (int i = 0; i < length; i++)
        norm = hypot(norm, centred[i]);
    double deviation = norm / sqrt((double)rows - 1);
    return deviation <= ROUNDING * fabs(mean) ? 0 : deviation;
}

/*
 * Leaves the loadings of all the components. Past the intercept, R'R is the matrix of the centred
 * cross-products. `units` are those of the regressors, or nullptr for their standard deviations.
 */
static AfcStatus find_components(State *state, AfcQr *qr, const double *units)
{
    int count = afc_qr_regressors(qr);
    const double *triangle = afc_qr_triangle(qr);
    double *means = afc_qr_means(qr), *deviations = AFC_NEW(double, count + 1);
    double *scaled = AFC_NEW(double, count *count);
    state->scaling = (AfcScaling){{count, means}, {count, deviations}, means[count]};
    for (int j = 0; j <= count; j++) {
        afc_check_interrupts();
        const double *centred = triangle + (size_t)(j + 1) * (size_t)qr->width + 1;
        deviations[j] = deviation_of(centred, j + 1, qr->rows, means[j]);
        if (j < count && units)
            deviations[j] = units[j];
        for (int i = 0; j < count && i <= j; i++)
            scaled[j * count + i] = afc_in_unit(centred[i], 0, deviations[j]);
    }
    state->scaling.y_unit = deviations[count];
    state->variances = (AfcReals){count, AFC_NEW(double, count)};
    state->loadings = (AfcReals){count * count, AFC_NEW(double, count *count)};
    afc_gram(scaled, count, count, count, state->loadings.at);
    AFC_TRY(afc_symmetric_eigen(state->loadings.at, count, state->variances.at));
    double noise = AFC_NO_VARIANCE * total_variance(state);
    for (int k = 0; k < count; k++) {
        double *variance = &state->variances.at[k];
        *variance = *variance > noise ? *variance / (double)(qr->rows - 1) : 0;
        orient(state->loadings.at + (size_t)k * count, count);
    }
    return AFC_OK;
}

static int components_to_keep(const State *state, const Options *options)
{
    bool by_count = options->components != AFC_UNSET;
    double wanted = (options->variance - AFC_NO_VARIANCE) * total_variance(state), reached = 0;
    int kept = 0;
    while (kept < state->variances.count && state->variances.at[kept] > 0 &&
           (by_count ? kept < options->components : kept == 0 || reached < wanted))
        reached += state->variances.at[kept++];
    return kept;
}

static void rotate(const State *state, int components, const double *x, double *scores)
{
    int count = state->variances.count;
    double scaled[AFC_MAX_INPUTS];
    afc_scale_x(&state->scaling, x, scaled);
    afc_column_dots(state->loadings.at, count, count, components, scaled, scores);
}

static AfcData rotated_data(const State *state, int components, const AfcData *data)
{
    AfcData reduced;
    double *columns = afc_replace_regressors(data, components, &reduced);
    double *x = AFC_NEW(double, data->regressors), *scores = AFC_NEW(double, components);
    for (int t = 0; t < reduced.x_stride; t++) {
        afc_check_interrupts();
        for (int j = 0; j < data->regressors; j++)
            x[j] = afc_regressor(data, j)[t];
        rotate(state, components, x, scores);
        for (int k = 0; k < components; k++)
            columns[(size_t)k * reduced.x_stride + t] = scores[k];
    }
    return reduced;
}

/* `units` are as for find_components. */
static AfcStatus choose_components(AfcModel *model, AfcQr *qr, const double *units, int *kept)
{
    const Options *options = model->options;
    State *state = model->state;
    int count = afc_qr_regressors(qr);
    AFC_TRY(afc_require_observations("pca", (int)qr->rows, 2));
    if (options->scaling == AFC_NO_SCALING)
        units = afc_filled(1, (size_t)count);
    AFC_TRY(find_components(state, qr, units));
    *kept = components_to_keep(state, options);
    state->loadings.count = *kept * count;
    return AFC_OK;
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    AfcQr *qr = afc_qr_new(data->regressors, true);
    qr->is_rough = true;
    afc_qr_add_rows(qr, data->x, data->x_stride, data->y, data->n);
    const double *ranges = nullptr;
    if (options->scaling == AFC_RANGE_SCALING) {
        AfcData rows = afc_complete_rows(data);
        ranges = afc_learn_scaling(&rows, AFC_RANGE_SCALING).x_unit.at;
    }
    int kept;
    AFC_TRY(choose_components(model, qr, ranges, &kept));
    AfcData reduced = rotated_data(state, kept, data);
    return afc_fit(options->model, &reduced, purpose, &state->fitted);
}

/* A factorisation doesn't keep the ranges. */
static bool takes_factors(const AfcModel *model)
{
    const Options *options = model->options;
    return options->scaling != AFC_RANGE_SCALING && afc_fits_factored(options->model);
}

static AfcStatus fit_factored(AfcModel *model, AfcQr *qr)
{
    State *state = model->state;
    int count = afc_qr_regressors(qr), kept;
    AFC_TRY(choose_components(model, qr, nullptr, &kept));
    double *weights = AFC_NEW(double, kept *count);
    for (int cell = 0; cell < kept * count; cell++)
        weights[cell] =
            afc_in_unit(state->loadings.at[cell], 0, state->scaling.x_unit.at[cell % count]);
    AfcQr *rotated = afc_qr_transformed(qr, state->scaling.x_centre.at, weights, kept);
    return afc_fit_factored(((const Options *)model->options)->model, rotated, &state->fitted);
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    AfcData reduced = rotated_data(state, kept_components(state), data);
    return afc_run_reduced(model, state->fitted, &reduced, "components", path);
}

static double predict(const AfcModel *model, const double *x)
{
    const State *state = model->state;
    double scores[AFC_MAX_INPUTS];
    rotate(state, kept_components(state), x, scores);
    return afc_predict_row(state->fitted, scores);
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    int count = state->variances.count, kept = kept_components(state);
    const char **names = AFC_NEW(const char *, kept);
    double reached = 0;
    for (int k = 0; k < kept; k++) {
        names[k] = afc_format("pc%d", k + 1);
        reached += state->variances.at[k];
        for (int j = 0; j < count; j++)
            afc_report_term(report, afc_format("%s.%s", names[k], report->names[j]),
                            state->loadings.at[k * count + j], NAN, NAN);
    }
    afc_report_statistic(report, "components", kept);
    afc_report_statistic(report, "variance_explained", reached / total_variance(state));
    for (int k = 0; k < count; k++)
        afc_report_statistic(report, afc_format("variance.pc%d", k + 1), state->variances.at[k]);
    afc_report_part(report, state->fitted->kind->name, state->fitted, names);
}

const AfcKind afc_pca_kind = {
    .name = "pca",
    .flags = AFC_REDUCING_FLAGS,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .fit = fit,
    .run = run,
    .takes_factors = takes_factors,
    .fit_factored = fit_factored,
    .predict = predict,
    .describe = describe,
};
