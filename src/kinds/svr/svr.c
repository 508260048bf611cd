/*
 * Epsilon support vector regression with the radial basis kernel: Smola and Schoelkopf, "A tutorial
 * on support vector regression".
 */
#include "model/learner.h"
#include "kinds/registry.h"
#include "kinds/svr/search.h"
#include "kinds/svr/smo.h"
#include "numeric/stats/summary.h"

/* The stated limits. Cells are those of x, which each row of the kernel reads. */
constexpr int FEWEST_ROWS = 3;
constexpr int MOST_FOLDS = 100;
constexpr int MOST_CELLS = 5000000;
/* Within these, products of the settings stay in a double's range. */
constexpr double LEAST_SETTING = 1e-30;
constexpr double GREATEST_SETTING = 1e30;
/* The solver stops as libsvm's does: at this gap, or else after this many steps. */
constexpr double TOLERANCE = 0.001;
constexpr int STEPS_PER_ROW = 100;
constexpr int FEWEST_STEPS = 10000000;

typedef struct Options {
    double cost, gamma, epsilon;
    int folds, scaling;
    AfcReals costs, gammas, epsilons;
} Options;

typedef struct State {
    double cost, gamma, epsilon; /* in the units of the `scaling` option */

    /* The function itself, in units where y, and x in sum, have variance 1. */
    AfcScaling scaling;
    double width; /* gamma in these units */
    AfcReals vectors, coefficients;
    double bias;

    double rmse, sigma;
    int converged;
} State;

#define CANDIDATES AFC_OPTIONAL, AFC_IS_LIMIT, AFC_LIST(1, AFC_MAX_SVR_CANDIDATES)

static const AfcField option_fields[] = {
    AFC_REAL(Options, cost, LEAST_SETTING, GREATEST_SETTING, AFC_OPTIONAL),
    AFC_REAL(Options, gamma, LEAST_SETTING, GREATEST_SETTING, AFC_OPTIONAL),
    AFC_REAL(Options, epsilon, 0, GREATEST_SETTING, AFC_OPTIONAL),
    AFC_INT(Options, folds, 2, MOST_FOLDS, AFC_OPTIONAL, AFC_IS_LIMIT),
    AFC_CHOICE(Options, scaling, afc_scaling_names, AFC_DEFAULT(AFC_STANDARD_SCALING)),
    AFC_REAL(Options, costs, LEAST_SETTING, GREATEST_SETTING, CANDIDATES),
    AFC_REAL(Options, gammas, LEAST_SETTING, GREATEST_SETTING, CANDIDATES),
    AFC_REAL(Options, epsilons, 0, GREATEST_SETTING, CANDIDATES),
};

static const AfcField state_fields[] = {
    AFC_REAL(State, cost, 0, DBL_MAX),
    AFC_REAL(State, gamma, 0, DBL_MAX),
    AFC_REAL(State, epsilon, 0, DBL_MAX),
    AFC_RECORD(State, scaling, afc_scaling_record),
    AFC_REAL(State, width, 0, DBL_MAX),
    AFC_ANY_REAL(State, vectors, AFC_LIST(0, INT_MAX)),
    AFC_ANY_REAL(State, coefficients, AFC_LIST(0, AFC_MAX_SVR_ROWS)),
    AFC_ANY_REAL(State, bias),
    AFC_REAL(State, rmse, 0, DBL_MAX),
    AFC_REAL(State, sigma, 0, DBL_MAX, AFC_OPTIONAL),
    AFC_FLAG(State, converged),
};

static AfcStatus check_one_of(const char *name, double value, AfcReals list)
{
    if (isnan(value) || !list.at)
        return AFC_OK;
    return afc_hint(afc_fail(AFC_ARGUMENT, "svr: both %s and %ss are given", name, name),
                    "Give one value, or a list to choose from.");
}

static AfcStatus check(const AfcModel *model)
{
    const Options *options = model->options;
    const State *state = model->state;
    AFC_TRY(check_one_of("cost", options->cost, options->costs));
    AFC_TRY(check_one_of("gamma", options->gamma, options->gammas));
    AFC_TRY(check_one_of("epsilon", options->epsilon, options->epsilons));
    if (!state)
        return AFC_OK;
    AFC_TRY(afc_scaling_check(&state->scaling, model->training.regressors));
    return afc_expect_count("vectors", state->vectors.count,
                            (int64_t)state->coefficients.count * model->training.regressors);
}

/* What a setting in the option's units is multiplied by to be in the state's. */
typedef struct Conversion {
    double y, gamma;
} Conversion;

/* Keeps the proportions that the option gives the columns, so the model is the one asked for. */
static Conversion learn_scaling(const AfcData *rows, AfcScalingMethod method, AfcScaling *scaling)
{
    AfcScaling asked = afc_learn_scaling(rows, method);
    *scaling = afc_learn_scaling(rows, AFC_STANDARD_SCALING);
    double *units = scaling->x_unit.at, spread = 0;
    for (int j = 0; j < rows->regressors; j++)
        if (units[j] > 0)
            spread = hypot(spread, units[j] / asked.x_unit.at[j]);
    for (int j = 0; j < rows->regressors; j++)
        if (units[j] > 0)
            units[j] = asked.x_unit.at[j] * spread;
    return (Conversion){scaling->y_unit > 0 ? asked.y_unit / scaling->y_unit : 1,
                        spread > 0 ? spread * spread : 1};
}

static AfcReals candidates(double value, AfcReals list, double factor)
{
    if (isnan(value) && !list.at)
        return list;
    AfcReals given = list.at ? list : (AfcReals){1, &value};
    AfcReals converted = {given.count, AFC_NEW(double, given.count)};
    for (int i = 0; i < given.count; i++)
        converted.at[i] =
            given.at[i] > 0 ? afc_clamp(given.at[i] * factor, LEAST_SETTING, GREATEST_SETTING) : 0;
    return converted;
}

static AfcSvrChoice choose(const Options *options, const AfcData *rows, Conversion conversion,
                           bool in_time)
{
    AfcSvrSearch search = {
        .candidates = {[AFC_COST] = candidates(options->cost, options->costs, conversion.y),
                       [AFC_GAMMA] = candidates(options->gamma, options->gammas, conversion.gamma),
                       [AFC_EPSILON] =
                           candidates(options->epsilon, options->epsilons, conversion.y)},
        .folds = options->folds,
        .in_time = in_time};
    /* A series needs the held-out error for its intervals even when there is nothing to choose. */
    AfcSvrChoice fixed = {.error = NAN};
    for (int which = 0; which < AFC_SVR_SETTINGS; which++) {
        if (in_time || search.candidates[which].count != 1)
            return afc_search_svr(rows, &search);
        fixed.settings[which] = search.candidates[which].at[0];
    }
    return fixed;
}

static void solve(State *state, const AfcData *rows, const double *settings)
{
    int n = rows->n, *support = AFC_NEW(int, n), count = 0;
    state->width = settings[AFC_GAMMA];
    AfcSvrProblem problem = {
        .n = n,
        .kernel = afc_rbf_new((AfcPoints){n, rows->regressors, rows->x}, state->width),
        .y = rows->y,
        .cost = settings[AFC_COST],
        .epsilon = settings[AFC_EPSILON],
        .tolerance = TOLERANCE,
        .most_steps = afc_max(FEWEST_STEPS, STEPS_PER_ROW * n)};
    AfcSvrSolution solution = {AFC_NEW(double, n), AFC_NEW(double, n)};
    afc_solve_svr(&problem, &solution);
    for (int i = 0; i < n; i++) {
        if (solution.coefficients[i] != 0) {
            solution.coefficients[count] = solution.coefficients[i];
            support[count++] = i;
        }
    }
    state->coefficients = (AfcReals){count, solution.coefficients};
    state->vectors =
        (AfcReals){count * rows->regressors, (double *)afc_take_rows(rows, support, count).x};
    state->bias = solution.bias;
    state->converged = solution.converged;
    state->rmse = state->scaling.y_unit * afc_root_mean_square(solution.errors, n);
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    int known = model->training.observations;
    AFC_TRY(afc_require_observations("svr", known, FEWEST_ROWS));
    if (known > AFC_MAX_SVR_ROWS)
        return afc_hint(afc_fail(AFC_DATA_LIMIT, "svr is given %d rows, past the limit of %d",
                                 known, AFC_MAX_SVR_ROWS),
                        "Train on a sample or with recent(), or use mlp().");
    if ((int64_t)known * data->regressors > MOST_CELLS)
        return afc_hint(
            afc_fail(AFC_DATA_LIMIT,
                     "svr is given %d rows of %d regressors, past the limit of %d cells", known,
                     data->regressors, MOST_CELLS),
            "Train on a sample, or on fewer regressors with pca() or stepwise().");
    AfcData complete = afc_complete_rows(data);
    Conversion conversion = learn_scaling(&complete, options->scaling, &state->scaling);
    AfcData rows = afc_scale_rows(&state->scaling, &complete);
    AfcSvrChoice choice = choose(options, &rows, conversion, afc_is_series(data));
    solve(state, &rows, choice.settings);
    state->cost = isnan(options->cost) ? choice.settings[AFC_COST] / conversion.y : options->cost;
    state->gamma = isnan(options->gamma) ? state->width / conversion.gamma : options->gamma;
    state->epsilon =
        isnan(options->epsilon) ? choice.settings[AFC_EPSILON] / conversion.y : options->epsilon;
    state->sigma = state->scaling.y_unit * choice.error;
    return AFC_OK;
}

static double predict(const AfcModel *model, const double *x)
{
    const State *state = model->state;
    double scaled[AFC_MAX_INPUTS];
    afc_scale_x(&state->scaling, x, scaled);
    AfcPoints vectors = {state->coefficients.count, model->training.regressors, state->vectors.at};
    return afc_unscale_y(
        &state->scaling,
        state->bias + afc_rbf_expansion(vectors, state->width, state->coefficients.at, scaled));
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    afc_run_scaled_learner(model, data, &state->scaling, state->sigma, path);
    afc_path_title(path, "SVR(C=%.3g, gamma=%.3g, epsilon=%.3g)", state->cost, state->gamma,
                   state->epsilon);
    if (!state->converged)
        afc_path_note(path, "svr stopped before it converged, which a lower cost would mend");
    return AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    afc_report_statistic(report, "cost", state->cost);
    afc_report_statistic(report, "gamma", state->gamma);
    afc_report_statistic(report, "epsilon", state->epsilon);
    afc_report_statistic(report, "support_vectors", state->coefficients.count);
    afc_report_statistic(report, "converged", state->converged);
    afc_report_statistic(report, "rmse", state->rmse);
    afc_report_statistic(report, "sigma", state->sigma);
}

const AfcKind afc_svr_kind = {
    .name = "svr",
    .flags = AFC_USES_REGRESSORS | AFC_TAKES_GAPS | AFC_TAKES_ROWS | AFC_NEEDS_REGRESSORS |
             AFC_LEVELS_OFF,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .fit = fit,
    .run = run,
    .predict = predict,
    .describe = describe,
};
