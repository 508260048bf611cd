/* The neural_prophet kind: its fields, their rules, and its report. */
#include "kinds/prophet/neural.h"

#include "kinds/registry.h"

/* Stated limits. */
constexpr int MAX_LAGS = 1000;
constexpr int MAX_STEPS = 1000;
constexpr int MAX_LAGGED = 50;

static const AfcField option_fields[] = {
    AFC_PROPHET_OPTION_FIELDS,
    AFC_INT(AfcNeuralOptions, lags, 0, MAX_LAGS, AFC_OPTIONAL, AFC_IS_LIMIT),
    AFC_INT(AfcNeuralOptions, hidden, 1, AFC_MAX_HIDDEN_UNITS, AFC_LIST(0, AFC_MAX_HIDDEN_LAYERS),
            AFC_OPTIONAL, AFC_IS_LIMIT),
    AFC_INT(AfcNeuralOptions, lagged_regressors, 1, AFC_MAX_REGRESSORS, AFC_LIST(0, MAX_LAGGED),
            AFC_OPTIONAL, AFC_IS_LIMIT),
    AFC_CHOICE(AfcNeuralOptions, loss, afc_loss_names, AFC_DEFAULT(AFC_HUBER_LOSS)),
    AFC_INT(AfcNeuralOptions, steps, 1, MAX_STEPS, AFC_DEFAULT(1), AFC_IS_LIMIT),
    AFC_INT(AfcNeuralOptions, regressor_lags, 1, MAX_LAGS, AFC_OPTIONAL, AFC_IS_LIMIT),
    AFC_INT(AfcNeuralOptions, seed, 0, INT_MAX, AFC_DEFAULT(1)),
};

static const AfcField input_fields[] = {
    AFC_RECORD(AfcNeuralInput, parts, afc_prophet_parts_record),
    AFC_REAL(AfcNeuralInput, unit, 0, DBL_MAX),
};

AFC_STATIC_RECORD(input_record, AfcNeuralInput, input_fields);

static const AfcField state_fields[] = {
    AFC_RECORDS(AfcNeuralState, inputs, input_record, AFC_LIST(1, 1 + MAX_LAGGED)),
    AFC_INT(AfcNeuralState, lags, 0, MAX_LAGS),
    AFC_INT(AfcNeuralState, regressor_lags, 1, MAX_LAGS),
    AFC_ANY_REAL(AfcNeuralState, weights, AFC_LIST(1, AFC_MAX_AR_WEIGHTS)),
    AFC_REAL(AfcNeuralState, sigma, 0, DBL_MAX),
};

static AfcNetwork network_of(const AfcNeuralOptions *options, int lags, int regressor_lags)
{
    return afc_network(lags + options->lagged_regressors.count * regressor_lags, options->hidden.at,
                       options->hidden.count, options->steps, AFC_TANH);
}

AfcArNet afc_neural_net(const AfcModel *model)
{
    const AfcNeuralState *state = model->state;
    return (AfcArNet){.network = network_of(model->options, state->lags, state->regressor_lags),
                      .lags = state->lags,
                      .others = state->inputs.count - 1,
                      .regressor_lags = state->regressor_lags,
                      .weights = state->weights.at};
}

AfcProphet afc_neural_parts(const AfcModel *model, int input)
{
    const AfcNeuralState *state = model->state;
    AfcProphetOptions *options = AFC_NEW(AfcProphetOptions, 1);
    *options = ((const AfcNeuralOptions *)model->options)->prophet;
    if (input > 0) {
        /* A regressor has neither y's bounds nor, for certain, its sign. */
        options->growth = options->growth == AFC_FLAT_GROWTH ? AFC_FLAT_GROWTH : AFC_LINEAR_GROWTH;
        options->cap = options->floor = NAN;
        options->seasonality_mode = 0;
    }
    return (AfcProphet){options, state ? &state->inputs.at[input].parts : nullptr,
                        &model->training};
}

bool afc_neural_is_lagged(const AfcNeuralOptions *options, int regressor)
{
    for (int i = 0; i < options->lagged_regressors.count; i++)
        if (options->lagged_regressors.at[i] == regressor + 1)
            return true;
    return false;
}

AfcStatus afc_neural_check_places(const AfcNeuralOptions *options, int regressors)
{
    const int *places = options->lagged_regressors.at;
    for (int i = 0; i < options->lagged_regressors.count; i++) {
        if (places[i] > regressors)
            return afc_hint(afc_fail(AFC_ARGUMENT,
                                     "lagged_regressors names regressor %d, but the series has %d",
                                     places[i], regressors),
                            "Give places in the series' x, counted from 1.");
        for (int j = 0; j < i; j++)
            if (places[j] == places[i])
                return afc_fail(AFC_ARGUMENT, "lagged_regressors names regressor %d twice",
                                places[i]);
    }
    return AFC_OK;
}

AfcStatus afc_neural_check_size(const AfcNeuralOptions *options, int lags, int regressor_lags)
{
    AfcNetwork network = network_of(options, lags, regressor_lags);
    if (network.width[0] <= AFC_MAX_AR_INPUTS && afc_weight_count(&network) <= AFC_MAX_AR_WEIGHTS)
        return AFC_OK;
    return afc_hint(
        afc_fail(
            AFC_LIMIT, "the network has %d inputs and %d weights, but the limits are %d and %d",
            network.width[0], afc_weight_count(&network), AFC_MAX_AR_INPUTS, AFC_MAX_AR_WEIGHTS),
        "Use fewer lags, hidden units or steps.");
}

static AfcStatus check(const AfcModel *model)
{
    const AfcNeuralOptions *options = model->options;
    const AfcNeuralState *state = model->state;
    int lagged = options->lagged_regressors.count;
    if (options->regressor_lags != AFC_UNSET && lagged == 0)
        return afc_fail(AFC_ARGUMENT, "regressor_lags needs lagged_regressors");
    if (options->lags == 0 && lagged == 0)
        return afc_hint(afc_fail(AFC_ARGUMENT, "neural_prophet needs lags or lagged_regressors"),
                        "Without either it is prophet().");
    AFC_TRY(afc_neural_check_places(options, state ? model->training.regressors : INT_MAX));
    if (state)
        AFC_TRY(afc_expect_count("inputs", state->inputs.count, 1 + lagged));
    for (int input = 0; input < (state ? 1 + lagged : 1); input++) {
        AfcProphet prophet = afc_neural_parts(model, input);
        AFC_TRY(afc_prophet_check(&prophet, model->training.regressors - lagged));
    }
    if (!state)
        return afc_neural_check_size(options, afc_max(options->lags, 0),
                                     afc_max(options->regressor_lags, 1));
    AFC_TRY(afc_neural_check_size(options, state->lags, state->regressor_lags));
    AfcArNet net = afc_neural_net(model);
    return afc_expect_count("weights", state->weights.count, afc_weight_count(&net.network));
}

/* Without hidden layers, the first output's weights are those of a linear autoregression. */
static void describe_lags(const AfcModel *model, AfcReport *report)
{
    const AfcNeuralOptions *options = model->options;
    const AfcNeuralState *state = model->state;
    const double *weight = state->weights.at;
    for (int lag = 1; lag <= state->lags; lag++)
        afc_report_term(report, afc_format("ar%d", lag), *weight++, NAN, INFINITY);
    for (int i = 0; i < options->lagged_regressors.count; i++) {
        const char *name = report->names[options->lagged_regressors.at[i] - 1];
        double unit = afc_neural_unit(model, 1 + i);
        double ratio = unit > 0 ? afc_neural_unit(model, 0) / unit : NAN;
        for (int lag = 1; lag <= state->regressor_lags; lag++)
            afc_report_term(report, afc_format("%s lag %d", name, lag), ratio * *weight++, NAN,
                            INFINITY);
    }
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const AfcNeuralOptions *options = model->options;
    const AfcNeuralState *state = model->state;
    const char **names = AFC_NEW(const char *, model->training.regressors);
    for (int j = 0, count = 0; j < model->training.regressors; j++)
        if (!afc_neural_is_lagged(options, j))
            names[count++] = report->names[j];
    AfcProphet prophet = afc_neural_parts(model, 0);
    afc_prophet_describe(&prophet, names, report);
    if (options->hidden.count == 0)
        describe_lags(model, report);
    afc_report_statistic(report, "lags", state->lags);
    afc_report_statistic(report, "weights", state->weights.count);
    afc_report_statistic(report, "sigma", state->sigma * afc_neural_unit(model, 0));
}

const AfcKind afc_neural_prophet_kind = {
    .name = "neural_prophet",
    .flags = AFC_TAKES_GAPS | AFC_USES_REGRESSORS,
    .options = AFC_RECORD_OF(AfcNeuralOptions, option_fields),
    .state = AFC_RECORD_OF(AfcNeuralState, state_fields),
    .check = check,
    .fit = afc_neural_fit,
    .run = afc_neural_run,
    .describe = describe,
};
