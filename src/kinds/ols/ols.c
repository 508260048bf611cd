/* Ordinary least squares, with the estimates, tests and prediction intervals of R's lm. */
#include "model/learner.h"
#include "kinds/registry.h"
#include "numeric/linalg/dense.h"
#include "numeric/linalg/qr.h"
#include "numeric/stats/distributions.h"

typedef struct Options {
    int intercept;
} Options;

/* y = level + slopes . (x - centre), which keeps its digits when x is far from 0. */
typedef struct State {
    double level, intercept;
    AfcReals centre; /* the means of x; 0 without an intercept */
    AfcReals slopes;
    AfcReals inverse; /* R^-1 of x - centre, packed by columns; 0 for a redundant regressor */
    double residual_norm, explained_norm;
} State;

static const AfcField option_fields[] = {
    AFC_FLAG(Options, intercept, AFC_DEFAULT(true)),
};

static const AfcField state_fields[] = {
    AFC_ANY_REAL(State, level),
    AFC_ANY_REAL(State, intercept),
    AFC_ANY_REAL(State, centre, AFC_LIST(0, AFC_MAX_INPUTS)),
    AFC_ANY_REAL(State, slopes, AFC_LIST(0, AFC_MAX_INPUTS)),
    AFC_ANY_REAL(State, inverse, AFC_LIST(0, (AFC_MAX_INPUTS + 1) * AFC_MAX_INPUTS / 2),
                 AFC_FOR_SPREAD),
    AFC_REAL(State, residual_norm, 0, DBL_MAX),
    AFC_REAL(State, explained_norm, 0, DBL_MAX),
};

/* Where a column of a packed triangle starts. */
static int packed(int column)
{
    return column * (column + 1) / 2;
}

static bool has_intercept(const AfcModel *model)
{
    return ((const Options *)model->options)->intercept;
}

static bool is_redundant(const State *state, int j)
{
    return state->inverse.at[packed(j) + j] == 0;
}

static int kept_regressors(const State *state)
{
    int kept = 0;
    for (int j = 0; j < state->slopes.count; j++)
        kept += !is_redundant(state, j);
    return kept;
}

static int residual_freedom(const AfcModel *model)
{
    return model->training.observations - has_intercept(model) - kept_regressors(model->state);
}

static double residual_sigma(const AfcModel *model)
{
    int freedom = residual_freedom(model);
    return freedom > 0 ? ((const State *)model->state)->residual_norm / sqrt(freedom) : NAN;
}

static AfcStatus check(const AfcModel *model)
{
    const State *state = model->state;
    if (!state)
        return AFC_OK;
    int regressors = model->training.regressors;
    AFC_TRY(afc_expect_count("centre", state->centre.count, regressors));
    AFC_TRY(afc_expect_count("slopes", state->slopes.count, regressors));
    return afc_expect_count("inverse", state->inverse.count, packed(regressors));
}

static AfcStatus solve(AfcQr *qr, State *state)
{
    AfcQrSolution solution;
    AFC_TRY(afc_qr_solve(qr, &solution));
    int count = afc_qr_regressors(qr), first = qr->intercept;
    state->centre = (AfcReals){count, first ? afc_qr_means(qr) : AFC_NEW(double, count)};
    state->slopes = (AfcReals){count, solution.coefficients + first};
    state->inverse = (AfcReals){packed(count), AFC_NEW(double, packed(count))};
    state->residual_norm = solution.residual_norm;
    state->explained_norm = solution.explained_norm;

    const double *origin = solution.origin + first;
    long double level = first ? (long double)origin[count] + solution.coefficients[0] : 0;
    long double intercept = level;
    for (int j = 0; j < count; j++) {
        level += state->slopes.at[j] * ((long double)state->centre.at[j] - origin[j]);
        intercept -= state->slopes.at[j] * (long double)origin[j];
        memcpy(state->inverse.at + packed(j),
               solution.inverse + (size_t)(first + j) * (first + count) + first,
               (j + 1) * sizeof(double));
    }
    state->level = (double)level;
    state->intercept = (double)intercept;
    return AFC_OK;
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    /* A forecast needs an interval, and so an observation to spare. */
    if (afc_is_series(data))
        AFC_TRY(afc_require_observations("ols", model->training.observations,
                                         has_intercept(model) + data->regressors + 1));
    AfcQr *qr = afc_qr_new(data->regressors, has_intercept(model));
    afc_qr_add_rows(qr, data->x, data->x_stride, data->y, data->n);
    return solve(qr, model->state);
}

static AfcStatus fit_factored(AfcModel *model, AfcQr *qr)
{
    return solve(qr, model->state);
}

static double predict(const AfcModel *model, const double *x)
{
    const State *state = model->state;
    const double *slopes = state->slopes.at, *centre = state->centre.at;
    double sums[4] = {}; /* one alone would wait for each addition */
    int j = 0;
    for (; j + 4 <= state->slopes.count; j += 4)
        for (int k = 0; k < 4; k++)
            sums[k] += slopes[j + k] * (x[j + k] - centre[j + k]);
    for (; j < state->slopes.count; j++)
        sums[0] += slopes[j] * (x[j] - centre[j]);
    return state->level + ((sums[0] + sums[2]) + (sums[1] + sums[3]));
}

/* The variance of the fitted value at x, over sigma squared: 1/n + |R^-T (x - centre)|^2. */
static double leverage(const AfcModel *model, const double *x)
{
    const State *state = model->state;
    double offset[AFC_MAX_INPUTS];
    double sum = has_intercept(model) ? 1.0 / model->training.observations : 0;
    afc_check_interrupts();
    for (int j = 0; j < state->centre.count; j++) {
        offset[j] = x[j] - state->centre.at[j];
        sum += afc_square(afc_dot(state->inverse.at + packed(j), offset, j + 1));
    }
    return sum;
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    double sigma = residual_sigma(model), *x = AFC_NEW(double, data->regressors);
    afc_run_learner(model, data, state->intercept, sigma, path);
    for (int t = data->n; t < data->n + data->horizon; t++) {
        for (int j = 0; j < data->regressors; j++)
            x[j] = afc_regressor(data, j)[t];
        path->spread[t] *= sqrt(1 + leverage(model, x));
    }
    if (!isnan(sigma))
        path->freedom = residual_freedom(model);
    afc_path_title(path, "OLS");
    int redundant = data->regressors - kept_regressors(state);
    if (redundant > 0)
        afc_path_note(path, "%d constant or redundant regressor%s left out", redundant,
                      redundant == 1 ? "" : "s");
    return AFC_OK;
}

static void describe_terms(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    int count = state->slopes.count, freedom = residual_freedom(model);
    double sigma = residual_sigma(model);
    if (has_intercept(model))
        afc_report_term(report, "intercept", state->intercept,
                        sigma * sqrt(leverage(model, AFC_NEW(double, count))), freedom);
    for (int j = 0; j < count; j++) {
        double length = 0;
        for (int k = j; k < count; k++)
            length = hypot(length, state->inverse.at[packed(k) + j]);
        bool absent = is_redundant(state, j);
        afc_report_term(report, report->names[j], absent ? NAN : state->slopes.at[j],
                        absent ? NAN : sigma * length, freedom);
    }
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    int n = model->training.observations, kept = kept_regressors(state);
    int freedom = residual_freedom(model);
    double total = hypot(state->explained_norm, state->residual_norm);
    double sigma = residual_sigma(model);
    bool has_errors = sigma > 0;
    double f = has_errors && kept > 0 ? afc_square(state->explained_norm / sigma) / kept : NAN;
    describe_terms(model, report);
    afc_report_statistic(report, "r_squared", afc_square(state->explained_norm / total));
    afc_report_statistic(report, "adjusted_r_squared",
                         1 - afc_square(sigma / total) * (n - has_intercept(model)));
    afc_report_statistic(report, "sigma", sigma);
    afc_report_statistic(report, "degrees_of_freedom", freedom);
    afc_report_statistic(report, "f_statistic", f);
    afc_report_statistic(report, "f_p_value",
                         isfinite(f) ? afc_fisher_upper_p(f, kept, freedom) : NAN);
    double log_likelihood = -0.5 * n * (log(2 * M_PI / n) + 2 * log(state->residual_norm) + 1);
    afc_report_likelihood(report, has_errors ? log_likelihood : NAN,
                          has_intercept(model) + kept + 1, n);
}

const AfcKind afc_ols_kind = {
    .name = "ols",
    .flags = AFC_USES_REGRESSORS | AFC_TAKES_GAPS | AFC_TAKES_ROWS | AFC_NEEDS_REGRESSORS,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .fit = fit,
    .run = run,
    .takes_factors = has_intercept,
    .fit_factored = fit_factored,
    .predict = predict,
    .describe = describe,
};
