/*
 * A multilayer perceptron: the mean of several regularised networks with one hidden layer, each
 * trained from its own seeded start.
 */
#include "models/holdout.h"
#include "models/learner.h"
#include "models/registry.h"
#include "numeric/summary.h"
#include "numeric/training.h"

#define MOST_RESTARTS 100
#define FEWEST_ROWS 3
#define ERROR_FOLDS 5
#define VALIDATION_SHARE 8 /* one row in this many decides when a large network stops */

typedef struct Options {
    int hidden, seed, activation, restarts;
} Options;

typedef struct State {
    AfcScaling scaling;
    int hidden;
    AfcReals weights; /* network after network */
    double rmse, sigma, effective_parameters;
} State;

static const AfcField option_fields[] = {
    AFC_INT(Options, hidden, 1, AFC_MAX_HIDDEN_UNITS, AFC_OPTIONAL, AFC_IS_LIMIT),
    AFC_INT(Options, seed, -INT_MAX, INT_MAX, AFC_DEFAULT(1)),
    AFC_CHOICE(Options, activation, afc_activation_names, AFC_DEFAULT(AFC_TANH)),
    AFC_INT(Options, restarts, 1, MOST_RESTARTS, AFC_DEFAULT(5), AFC_IS_LIMIT),
};

static const AfcField state_fields[] = {
    AFC_RECORD(State, scaling, &afc_scaling_record),
    AFC_INT(State, hidden, 1, AFC_MAX_HIDDEN_UNITS),
    AFC_ANY_REAL(State, weights, AFC_LIST(1, INT_MAX)),
    AFC_REAL(State, rmse, 0, DBL_MAX),
    AFC_REAL(State, sigma, 0, DBL_MAX, AFC_OPTIONAL),
    AFC_REAL(State, effective_parameters, 0, DBL_MAX, AFC_OPTIONAL),
};

static AfcNetwork network_of(const AfcModel *model)
{
    const Options *options = model->options;
    const State *state = model->state;
    return afc_network(model->training.regressors, &state->hidden, 1, 1, options->activation);
}

static AfcStatus check(const AfcModel *model)
{
    const Options *options = model->options;
    const State *state = model->state;
    if (!state)
        return AFC_OK;
    AfcNetwork network = network_of(model);
    AFC_TRY(afc_scaling_check(&state->scaling, model->training.regressors));
    return afc_expect_count("weights", state->weights.count,
                            (int64_t)options->restarts * afc_weight_count(&network));
}

/* Trains one network on the given slots, which it shuffles. Returns its effective parameters. */
static double train_network(const AfcNetwork *network, const AfcData *rows, int *slots, int count,
                            AfcRandom *random, double *weights)
{
    AfcScope *scope = afc_scope_open();
    afc_shuffle(slots, count, random);
    AfcData shuffled = afc_take_rows(rows, slots, count);
    AfcExamples examples = {.n = count, .x = shuffled.x, .y = shuffled.y, .x_stride = count};
    double effective_parameters = NAN;
    afc_random_weights(network, random, weights);
    if (afc_weight_count(network) <= AFC_MAX_MARQUARDT_WEIGHTS) {
        effective_parameters = afc_train_by_marquardt(network, &examples, weights);
    } else {
        int held = afc_max(1, count / VALIDATION_SHARE);
        AfcExamples validation = afc_examples_slice(&examples, count - held, held);
        AfcDescent descent = {
            .decay = 0.1, .iterations = 500, .tolerance = 1e-3, .validation = &validation};
        examples.n -= held;
        afc_train_by_descent(network, &examples, &descent, weights);
    }
    afc_scope_close(scope);
    return effective_parameters;
}

static int slots_outside(const int *fold, int n, int held, int *slots)
{
    int count = 0;
    for (int i = 0; i < n; i++)
        if (fold[i] != held)
            slots[count++] = i;
    return count;
}

/* The root mean square error on blocks of time that a network was not trained on. */
static double held_out_error(const AfcNetwork *network, const AfcData *rows, AfcRandom *random)
{
    int folds = afc_min(ERROR_FOLDS, rows->n), *slots = AFC_NEW(int, rows->n);
    const int *fold = afc_assign_folds(rows->n, folds, true);
    double *weights = AFC_NEW(double, afc_weight_count(network)), loss = 0;
    AfcExamples all = {.n = rows->n, .x = rows->x, .y = rows->y, .x_stride = rows->x_stride};
    AfcNetworkWork *work = afc_network_work(network);
    for (int held = 0, first = 0; held < folds; held++) {
        int count = slots_outside(fold, rows->n, held, slots);
        train_network(network, rows, slots, count, random, weights);
        AfcExamples block = afc_examples_slice(&all, first, rows->n - count);
        loss += afc_network_loss(work, weights, &block, NULL);
        first += block.n;
    }
    return sqrt(2 * loss / rows->n);
}

static int default_hidden(int rows, int inputs)
{
    return 10;
}

static AfcStatus fit(AfcModel *model, const AfcData *data)
{
    const Options *options = model->options;
    State *state = model->state;
    AfcData complete = afc_complete_rows(data);
    AFC_TRY(afc_require_observations("mlp", complete.n, FEWEST_ROWS));
    state->scaling = afc_learn_scaling(&complete, AFC_STANDARD_SCALING);
    state->hidden = options->hidden != AFC_UNSET ? options->hidden
                                                 : default_hidden(complete.n, data->regressors);
    AfcData rows = afc_scale_rows(&state->scaling, &complete);
    AfcNetwork network = network_of(model);
    int count = afc_weight_count(&network), *slots = AFC_NEW(int, rows.n);
    for (int i = 0; i < rows.n; i++)
        slots[i] = i;
    state->weights =
        (AfcReals){options->restarts * count, AFC_NEW(double, options->restarts *count)};
    state->effective_parameters = 0;
    AfcRandom random = {(uint64_t)options->seed};
    for (int k = 0; k < options->restarts; k++)
        state->effective_parameters += train_network(&network, &rows, slots, rows.n, &random,
                                                     state->weights.at + (ptrdiff_t)k * count) /
                                       options->restarts;
    state->rmse = afc_training_error(model, &complete);
    if (afc_is_series(data))
        state->sigma = state->scaling.y_unit * held_out_error(&network, &rows, &random);
    return AFC_OK;
}

static double predict(const AfcModel *model, const double *x)
{
    const State *state = model->state;
    AfcNetwork network = network_of(model);
    int count = afc_weight_count(&network), networks = state->weights.count / count;
    double scaled[AFC_MAX_INPUTS], sum = 0;
    afc_scale_x(&state->scaling, x, scaled);
    for (int k = 0; k < networks; k++) {
        double output;
        afc_network_predict(&network, state->weights.at + (ptrdiff_t)k * count, scaled, &output);
        sum += output;
    }
    return afc_unscale_y(&state->scaling, sum / networks);
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    afc_run_scaled_learner(model, data, &state->scaling, state->sigma, path);
    afc_path_title(path, "MLP(%d-%d-1)", model->training.regressors, state->hidden);
    return AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const Options *options = model->options;
    const State *state = model->state;
    afc_report_statistic(report, "hidden", state->hidden);
    afc_report_statistic(report, "restarts", options->restarts);
    afc_report_statistic(report, "effective_parameters", state->effective_parameters);
    afc_report_statistic(report, "rmse", state->rmse);
    afc_report_statistic(report, "sigma", state->sigma);
}

const AfcKind afc_mlp_kind = {
    .name = "mlp",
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
