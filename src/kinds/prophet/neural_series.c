/* Fitting neural_prophet to a series, and running it. */
#include "kinds/prophet/neural.h"

#include "numeric/stats/summary.h"

constexpr int MAX_DEFAULT_LAGS = 200; /* two days of quarter hours fit */
constexpr int VALUES_PER_INPUT = 8;   /* by default */
constexpr double ROUNDING = 1e-8;     /* as a share of the scale, a remainder that is no signal */
constexpr double LEAST_NOISE = 0.01;  /* in the remainder's unit */
constexpr int MAX_SIGMA_ROWS = 20000; /* they give sigma to within 0.5% */
constexpr double IMPULSE = 0.1;       /* small, so that tanh responds to it linearly */
constexpr double LEAST_BOUND = 100.0; /* on a forecast of the remainder, in its unit */

/* Huber's threshold for each loss; a small one makes it the absolute loss. */
static const double thresholds[] = {[AFC_SQUARED_LOSS] = INFINITY,
                                    [AFC_ABSOLUTE_LOSS] = 0.05,
                                    [AFC_HUBER_LOSS] = AFC_HUBER_THRESHOLD};

/* The data with only the regressors that are known ahead. */
static AfcData without_lagged(const AfcNeuralOptions *options, const AfcData *data)
{
    if (options->lagged_regressors.count == 0)
        return *data;
    size_t slots = (size_t)data->n + (size_t)data->horizon;
    double *x =
        AFC_NEW(double, slots *(size_t)(data->regressors - options->lagged_regressors.count));
    AfcData ahead = afc_without_regressors(data);
    for (int j = 0; j < data->regressors; j++) {
        afc_check_interrupts();
        if (!afc_neural_is_lagged(options, j))
            memcpy(x + slots * (size_t)ahead.regressors++, afc_regressor(data, j),
                   slots * sizeof *x);
    }
    ahead.x = x;
    ahead.x_stride = (int)slots;
    return ahead;
}

static const double *input_values(const AfcModel *model, const AfcData *data, int input)
{
    const AfcNeuralOptions *options = model->options;
    return input == 0 ? data->y : afc_regressor(data, options->lagged_regressors.at[input - 1] - 1);
}

/* What an input's parts leave of its first `count` values, in their scale; NaN where unknown. */
static AfcStatus find_remainder(const AfcModel *model, int input, const AfcData *ahead,
                                const double *values, int count, AfcPath *path, double **remainder)
{
    *remainder = afc_filled(NAN, (size_t)ahead->n + (size_t)ahead->horizon);
    AfcScope *scope = afc_scope_open();
    AfcProphet prophet = afc_neural_parts(model, input);
    path = path ? path : afc_path_new(ahead, AFC_WANT_FITS);
    AfcStatus status = afc_prophet_run(&prophet, ahead, path);
    for (int t = 0; t < count; t++)
        (*remainder)[t] = (values[t] - path->value[t]) / prophet.parts->scale;
    afc_scope_close(scope);
    return status;
}

static void standardise(const AfcNeuralInput *input, double *remainder, int count)
{
    for (int t = 0; t < count; t++)
        remainder[t] = input->unit > 0 ? remainder[t] / input->unit : 0 * remainder[t];
}

/* From the past alone, so that no later value leaks into a row's lags. */
static void fill_gaps(const AfcNeuralInput *input, double *series, int count)
{
    for (int t = 0; t < count; t++) {
        if (!isnan(series[t]))
            continue;
        double before = t > 0 ? series[t - 1] : 0;
        series[t] = fabs(before) > ROUNDING ? input->parts.persistence * before : 0;
    }
}

/*
 * Huber's loss takes what is far from the median for an outlier. Where most values are 0, that is
 * all the traffic there is, so the squared loss stands in.
 */
static AfcLoss loss_for(const AfcNeuralOptions *options, const AfcData *data)
{
    int zeros = 0;
    for (int t = 0; t < data->n; t++)
        zeros += data->y[t] == 0;
    bool is_sparse = 2 * zeros > afc_count_known(data->y, data->n);
    return options->loss == AFC_HUBER_LOSS && is_sparse ? AFC_SQUARED_LOSS : options->loss;
}

static AfcStatus fit_input(AfcModel *model, int index, const AfcData *ahead, const double *values,
                           double **series)
{
    const AfcNeuralOptions *options = model->options;
    AfcNeuralInput *input = &((AfcNeuralState *)model->state)->inputs.at[index];
    AfcProphet prophet = afc_neural_parts(model, index);
    AfcScope *scope = afc_scope_open();
    double *known = AFC_NEW(double, ahead->n);
    for (int t = 0; t < ahead->n; t++)
        known[t] = isnan(ahead->y[t]) ? NAN : values[t];
    AfcData own = *ahead;
    own.y = known;
    AfcStatus status =
        afc_prophet_fit(&prophet, model->kind->name, &own, thresholds[loss_for(options, &own)]);
    afc_scope_leave(scope);
    if (!status)
        afc_record_detach(&afc_prophet_parts_record, &input->parts);
    afc_scope_close(scope);
    AFC_TRY(status);
    AFC_TRY(find_remainder(model, index, ahead, values, ahead->n, nullptr, series));
    double size = afc_root_mean_square(*series, ahead->n);
    input->unit = size > ROUNDING ? size : 0;
    standardise(input, *series, ahead->n);
    return AFC_OK;
}

/* By default, two of the shortest season and one value more, as far as the data allows. */
static AfcStatus choose_lags(AfcModel *model, const AfcData *data)
{
    const AfcNeuralOptions *options = model->options;
    AfcNeuralState *state = model->state;
    int known = model->training.observations, lagged = options->lagged_regressors.count;
    double period = options->prophet.period;
    int cycle = afc_main_period(data->step, isnan(period) ? 0 : (int)lround(period));
    int room = afc_min(known / VALUES_PER_INPUT, AFC_MAX_AR_INPUTS) / (1 + lagged);
    int usual = afc_max(afc_min(afc_min(2 * cycle + 1, MAX_DEFAULT_LAGS), room), 1);
    state->lags = options->lags != AFC_UNSET ? options->lags : usual;
    state->regressor_lags = options->regressor_lags;
    if (state->regressor_lags == AFC_UNSET)
        state->regressor_lags = state->lags > 0 ? state->lags : usual;
    AFC_TRY(afc_neural_check_size(options, state->lags, state->regressor_lags));
    AfcArNet net = afc_neural_net(model);
    return afc_require_observations(model->kind->name, known,
                                    afc_ar_net_reach(&net) + net.network.width[0] + options->steps +
                                        1);
}

/* From the median error of one lag alone, which outliers don't move. */
static double guess_noise(const AfcNeuralInput *y, const double *filled, const double *targets,
                          int n)
{
    double *errors = AFC_NEW(double, n);
    for (int t = 1; t < n; t++)
        errors[t] = targets[t] - y->parts.persistence * filled[t - 1];
    return fmax(afc_robust_deviation(errors + 1, n - 1), LEAST_NOISE);
}

/* The errors' size, made larger for the parameters that were fitted to them. */
static double one_step_sigma(const AfcModel *model, double *const *series, const double *targets,
                             int n)
{
    const AfcNeuralInput *y = ((const AfcNeuralState *)model->state)->inputs.at;
    AfcArNet net = afc_neural_net(model);
    double squares = 0, rows = 0, inputs = net.network.width[0];
    for (int t = n - 1; t >= afc_ar_net_reach(&net) && rows < MAX_SIGMA_ROWS; t--)
        if (!isnan(targets[t])) {
            squares += afc_square(targets[t] - afc_ar_net_next(&net, series, t));
            rows++;
        }
    double for_parts = y->unit > 0 ? y->parts.sigma / y->unit : 0;
    return for_parts * sqrt(squares / rows * (rows + inputs) / (rows - inputs));
}

AfcStatus afc_neural_fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const AfcNeuralOptions *options = model->options;
    AfcNeuralState *state = model->state;
    AFC_TRY(afc_neural_check_places(options, data->regressors));
    state->inputs.count = 1 + options->lagged_regressors.count;
    state->inputs.at = AFC_NEW(AfcNeuralInput, state->inputs.count);
    AFC_TRY(choose_lags(model, data));

    AfcData ahead = without_lagged(options, data);
    double **series = AFC_NEW(double *, state->inputs.count);
    for (int i = 0; i < state->inputs.count; i++)
        AFC_TRY(fit_input(model, i, &ahead, input_values(model, data, i), &series[i]));
    const double *targets = afc_copy(series[0], (size_t)data->n);
    for (int i = 0; i < state->inputs.count; i++)
        fill_gaps(&state->inputs.at[i], series[i], data->n);
    AfcArNet net = afc_neural_net(model);
    state->weights.count = afc_weight_count(&net.network);
    state->weights.at = net.weights = AFC_NEW(double, state->weights.count);
    if (state->inputs.at[0].unit > 0)
        afc_ar_net_train(&net, series, targets, data->n, loss_for(options, data),
                         guess_noise(state->inputs.at, series[0], targets, data->n), options->seed);
    state->sigma = one_step_sigma(model, series, targets, data->n);
    return AFC_OK;
}

/* Errors carry over as a shock to the last known value does. Leaves series 0 as it finds it. */
static void fill_spread(const AfcModel *model, const AfcData *data, double **series, double bound,
                        AfcPath *path)
{
    const AfcNeuralState *state = model->state;
    AfcArNet net = afc_neural_net(model);
    int end = data->n + data->horizon;
    double *plain = series[0], *shocked = afc_copy(plain, (size_t)end), squares = 0;
    /* The network's own errors hold the trend's at the first step. */
    double counted = path->spread[data->n];
    shocked[data->n - 1] += IMPULSE;
    series[0] = shocked;
    afc_ar_net_extend(&net, series, data->n, end, bound);
    series[0] = plain;
    for (int t = data->n; t < end; t++) {
        squares += afc_square((shocked[t - 1] - plain[t - 1]) / IMPULSE);
        double trend = sqrt(fmax(path->spread[t] - counted, 0)) * sqrt(path->spread[t] + counted);
        path->spread[t] = hypot(trend, afc_neural_unit(model, 0) * state->sigma * sqrt(squares));
    }
}

/* What the lagged regressors add in each slot: the change when they keep to their own curves. */
static void add_lagged_component(const AfcModel *model, const AfcData *data, double *const *series,
                                 double bound, AfcPath *path)
{
    AfcArNet net = afc_neural_net(model);
    int end = data->n + data->horizon;
    double unit = afc_neural_unit(model, 0);
    double **alone = AFC_NEW(double *, 1 + net.others), *zeros = AFC_NEW(double, end);
    for (int s = 0; s <= net.others; s++)
        alone[s] = s == 0 ? afc_copy(series[0], (size_t)end) : zeros;
    afc_ar_net_extend(&net, alone, data->n, end, bound);
    for (int t = 0; t < end; t++)
        path->regressors[t] +=
            unit * (t < data->n ? afc_ar_net_next(&net, series, t) - afc_ar_net_next(&net, alone, t)
                                : series[0][t] - alone[0][t]);
}

AfcStatus afc_neural_run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const AfcNeuralOptions *options = model->options;
    const AfcNeuralState *state = model->state;
    AfcArNet net = afc_neural_net(model);
    AfcData ahead = without_lagged(options, data);
    int end = data->n + data->horizon;
    /* The last block of forecasts starts here, and needs the regressors before it. */
    int last_origin = data->n + afc_max(data->horizon - 1, 0) / options->steps * options->steps;
    double **series = AFC_NEW(double *, state->inputs.count);
    for (int i = 0; i < state->inputs.count; i++) {
        int count = i == 0 ? data->n : last_origin;
        const double *values = input_values(model, data, i);
        AFC_TRY(
            find_remainder(model, i, &ahead, values, count, i == 0 ? path : nullptr, &series[i]));
        if (afc_count_known(values + data->n, count - data->n) < count - data->n)
            afc_path_note(path,
                          "a lagged regressor's unknown future follows its trend and seasons");
        standardise(&state->inputs.at[i], series[i], count);
        fill_gaps(&state->inputs.at[i], series[i], count);
    }
    double unit = afc_neural_unit(model, 0);
    double bound = fmax(2 * afc_magnitude(series[0], data->n), LEAST_BOUND);
    afc_ar_net_extend(&net, series, data->n, end, bound);
    for (int t = 0; t < data->n; t++)
        path->value[t] = path->want == AFC_WANT_FORECASTS
                             ? NAN
                             : path->value[t] + unit * afc_ar_net_next(&net, series, t);
    for (int t = data->n; t < end; t++)
        path->value[t] += unit * series[0][t];
    if (data->horizon > 0) {
        AfcProphet prophet = afc_neural_parts(model, 0);
        fill_spread(model, data, series, bound, path);
        afc_prophet_finish_spread(&prophet, data, path);
    }
    if (path->want == AFC_WANT_COMPONENTS && net.others > 0)
        add_lagged_component(model, data, series, bound, path);
    afc_path_title(path, "NeuralProphet(%s, %d lag%s)", path->title, state->lags,
                   state->lags == 1 ? "" : "s");
    return AFC_OK;
}
