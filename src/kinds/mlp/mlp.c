/*
 * A multilayer perceptron: the mean of several regularised networks with one hidden layer, each
 * trained from its own seeded start.
 */
#include "model/holdout.h"
#include "model/learner.h"
#include "kinds/registry.h"
#include "numeric/stats/summary.h"
#include "numeric/optimize/training.h"

/* The stated limits. Work is the rows times the weights of all the networks. */
constexpr int MOST_RESTARTS = 100;
constexpr double MOST_WORK = 2e10;
constexpr int FEWEST_ROWS = 3;
/* A series' errors come from this many blocks of time, each held out in turn. */
constexpr int ERROR_FOLDS = 5;
/* The weight decay is chosen on a sample of this many rows. */
constexpr int MOST_ROWS_FOR_DECAY = 4000;

typedef struct Options {
    int hidden, seed, activation, restarts;
} Options;

typedef struct State {
    AfcScaling scaling;
    int hidden, restarts;
    AfcReals weights; /* network after network */
    double rmse, sigma, effective_parameters;
} State;

static const AfcField option_fields[] = {
    AFC_INT(Options, hidden, 1, AFC_MAX_HIDDEN_UNITS, AFC_OPTIONAL, AFC_IS_LIMIT),
    AFC_INT(Options, seed, -INT_MAX, INT_MAX, AFC_DEFAULT(1)),
    AFC_CHOICE(Options, activation, afc_activation_names, AFC_DEFAULT(AFC_TANH)),
    AFC_INT(Options, restarts, 1, MOST_RESTARTS, AFC_OPTIONAL, AFC_IS_LIMIT),
};

static const AfcField state_fields[] = {
    AFC_RECORD(State, scaling, afc_scaling_record),
    AFC_INT(State, hidden, 1, AFC_MAX_HIDDEN_UNITS),
    AFC_INT(State, restarts, 1, MOST_RESTARTS),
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
    const State *state = model->state;
    if (!state)
        return AFC_OK;
    AfcNetwork network = network_of(model);
    AFC_TRY(afc_scaling_check(&state->scaling, model->training.regressors));
    return afc_expect_count("weights", state->weights.count,
                            (int64_t)state->restarts * afc_weight_count(&network));
}

typedef struct Trainer {
    AfcNetwork network;
    AfcData rows; /* scaled */
    int *slots;   /* of the rows to train on */
    AfcRandom random;
    double decay; /* of a network too large to learn its own; NaN until chosen */
} Trainer;

static AfcExamples examples_of(const AfcData *rows)
{
    return (AfcExamples){.n = rows->n, .x = rows->x, .y = rows->y, .x_stride = rows->x_stride};
}

static void descend(Trainer *trainer, const AfcExamples *examples, double decay, double *weights)
{
    AfcDescent descent = {.decay = decay, .iterations = 400, .tolerance = 2e-3};
    afc_random_weights(&trainer->network, &trainer->random, weights);
    afc_train_by_descent(&trainer->network, examples, &descent, weights);
}

/* Trains on three quarters of a sample with each decay, and tests on the rest. */
static double choose_decay(Trainer *trainer, const AfcExamples *shuffled, double *weights)
{
    static const double decays[] = {50, 10, 2, 0.3, 0.02};
    int n = afc_min(shuffled->n, MOST_ROWS_FOR_DECAY), held = afc_max(1, n / 4);
    AfcExamples kept = afc_examples_slice(shuffled, 0, n - held);
    AfcExamples test = afc_examples_slice(shuffled, n - held, held);
    AfcNetworkWork *work = afc_network_work(&trainer->network);
    double best = decays[0], least = INFINITY;
    for (int k = 0; k < AFC_COUNT(decays); k++) {
        descend(trainer, &kept, decays[k], weights);
        double loss = afc_network_loss(work, weights, &test, nullptr);
        if (loss < least) {
            least = loss;
            best = decays[k];
        }
    }
    return best;
}

/* Trains one network on the first `count` slots. Returns its effective parameters, or NaN. */
static double train_network(Trainer *trainer, int count, double *weights)
{
    AfcScope *scope = afc_scope_open();
    afc_shuffle(trainer->slots, count, &trainer->random);
    AfcData shuffled = afc_take_rows(&trainer->rows, trainer->slots, count);
    AfcExamples examples = examples_of(&shuffled);
    double effective_parameters = NAN;
    if (afc_weight_count(&trainer->network) <= AFC_MAX_MARQUARDT_WEIGHTS) {
        afc_random_weights(&trainer->network, &trainer->random, weights);
        effective_parameters = afc_train_by_marquardt(&trainer->network, &examples, weights);
    } else {
        if (isnan(trainer->decay))
            trainer->decay = choose_decay(trainer, &examples, weights);
        descend(trainer, &examples, trainer->decay, weights);
    }
    afc_scope_close(scope);
    return effective_parameters;
}

/* The root mean square error on blocks of time that a network was not trained on. */
static double held_out_error(Trainer *trainer)
{
    int n = trainer->rows.n, folds = afc_min(ERROR_FOLDS, n);
    const int *fold = afc_assign_folds(n, folds, true);
    double *weights = AFC_NEW(double, afc_weight_count(&trainer->network)), loss = 0;
    AfcExamples all = examples_of(&trainer->rows);
    AfcNetworkWork *work = afc_network_work(&trainer->network);
    for (int held = 0, first = 0; held < folds; held++) {
        int count = 0;
        for (int i = 0; i < n; i++)
            if (fold[i] != held)
                trainer->slots[count++] = i;
        train_network(trainer, count, weights);
        AfcExamples block = afc_examples_slice(&all, first, n - count);
        loss += afc_network_loss(work, weights, &block, nullptr);
        first += block.n;
    }
    return sqrt(2 * loss / n);
}

/* About 70 weights up to 500 rows, and more with the cube root of the rows. */
static int default_hidden(int rows, int inputs)
{
    double weights = 70 * cbrt(afc_clamp(rows / 500.0, 1, 27));
    return (int)afc_clamp(weights / (inputs + 2) + 0.01, 6, 32);
}

/* A larger network costs more, and gains less from being averaged. */
static int default_restarts(int weights)
{
    if (weights <= 80)
        return 5;
    return weights <= 120 ? 3 : 2;
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    AfcData complete = afc_complete_rows(data);
    int n = complete.n;
    AFC_TRY(afc_require_observations("mlp", n, FEWEST_ROWS));
    state->scaling = afc_learn_scaling(&complete, AFC_STANDARD_SCALING);
    state->hidden =
        options->hidden != AFC_UNSET ? options->hidden : default_hidden(n, data->regressors);
    Trainer trainer = {.network = network_of(model),
                       .rows = afc_scale_rows(&state->scaling, &complete),
                       .slots = AFC_NEW(int, n),
                       .random = {(uint64_t)options->seed},
                       .decay = NAN};
    for (int i = 0; i < n; i++)
        trainer.slots[i] = i;
    int count = afc_weight_count(&trainer.network);
    state->restarts = options->restarts != AFC_UNSET ? options->restarts : default_restarts(count);
    state->weights.count = state->restarts * count;
    if ((double)n * state->weights.count > MOST_WORK)
        return afc_hint(afc_fail(AFC_DATA_LIMIT,
                                 "mlp's %d weights times %d rows are past the limit of %.0f",
                                 state->weights.count, n, MOST_WORK),
                        "Use fewer hidden units, restarts or rows.");
    state->weights.at = AFC_NEW(double, state->weights.count);
    state->effective_parameters = 0;
    for (ptrdiff_t k = 0; k < state->restarts; k++)
        state->effective_parameters +=
            train_network(&trainer, n, state->weights.at + k * count) / state->restarts;
    state->rmse = afc_training_error(model, &complete);
    if (afc_is_series(data))
        state->sigma = state->scaling.y_unit * held_out_error(&trainer);
    return AFC_OK;
}

static double predict(const AfcModel *model, const double *x)
{
    const State *state = model->state;
    AfcNetwork network = network_of(model);
    int count = afc_weight_count(&network);
    double scaled[AFC_MAX_INPUTS], sum = 0;
    afc_scale_x(&state->scaling, x, scaled);
    for (int k = 0; k < state->restarts; k++) {
        double output;
        afc_network_predict(&network, state->weights.at + (ptrdiff_t)k * count, scaled, &output);
        sum += output;
    }
    return afc_unscale_y(&state->scaling, sum / state->restarts);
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
    const State *state = model->state;
    afc_report_statistic(report, "hidden", state->hidden);
    afc_report_statistic(report, "restarts", state->restarts);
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
