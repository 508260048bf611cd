/*
 * The baselines: the last value, and the last value of the same season. Intervals are a random
 * walk's: Hyndman and Athanasopoulos, "Forecasting: Principles and Practice".
 */
#include "kinds/registry.h"
#include "numeric/stats/interpolate.h"

typedef struct Options {
    int period;
} Options;

typedef struct State {
    int period;
    double sigma; /* of the change over one period */
} State;

static const AfcField option_fields[] = {
    AFC_INT(Options, period, 1, AFC_MAX_PERIOD, AFC_OPTIONAL, AFC_IS_LIMIT),
};

static const AfcField state_fields[] = {
    AFC_INT(State, period, 1, AFC_MAX_PERIOD),
    AFC_REAL(State, sigma, 0, DBL_MAX, AFC_OPTIONAL),
};

/* A change over k cycles has k times the variance of one over a single cycle. */
static void fit_walk(State *state, const AfcData *data, int period)
{
    double sum = 0;
    int changes = 0;
    for (int phase = 0; phase < period; phase++) {
        int last = -1;
        for (int t = phase; t < data->n; t += period) {
            if (isnan(data->y[t]))
                continue;
            if (last >= 0) {
                sum += afc_square(data->y[t] - data->y[last]) * period / (t - last);
                changes++;
            }
            last = t;
        }
    }
    state->period = period;
    state->sigma = changes > 0 ? sqrt(sum / changes) : NAN;
}

static AfcStatus fit_naive(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    fit_walk(model->state, data, 1);
    return AFC_OK;
}

static AfcStatus fit_seasonal(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    int period = afc_main_period(data->step, options->period);
    AFC_TRY(afc_require_observations(model->kind->name, data->n, period));
    fit_walk(model->state, data, period);
    return AFC_OK;
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    int period = state->period;
    AFC_TRY(afc_require_observations(model->kind->name, data->n, period));
    const double *whole = nullptr;
    for (int phase = 0; phase < period; phase++) {
        int last = -1;
        for (int t = phase; t < data->n + data->horizon; t += period) {
            if (last >= 0) {
                path->value[t] = data->y[last];
                path->spread[t] = state->sigma * sqrt((double)(t - last) / period);
            } else if (t >= data->n) {
                /* This season was never seen: its neighbours stand in. */
                whole = whole ? whole : afc_interpolate(data->y, data->n, 1);
                int stand_in = phase + (data->n - 1 - phase) / period * period;
                path->value[t] = whole[stand_in];
                path->spread[t] = state->sigma * sqrt((double)(t - stand_in) / period);
            }
            if (t < data->n && !isnan(data->y[t]))
                last = t;
        }
    }
    for (int lag = 0; lag < afc_memory_length(data); lag += period)
        path->memory[lag] = 1;
    if (period > 1)
        afc_path_title(path, "Seasonal naive[%d]", period);
    else
        afc_path_title(path, "Naive");
    path->has_seasonal = period == 1;
    return AFC_OK;
}

/* Each place in the cycle is a random walk of its own. */
static bool simulate_seasonal(const AfcModel *model, double *shocks, int steps)
{
    const State *state = model->state;
    if (state->period == 1)
        return false;
    for (int h = state->period; h < steps; h++) {
        int cycles = h / state->period;
        shocks[h] = (shocks[h] + sqrt(cycles) * shocks[h - state->period]) / sqrt(cycles + 1);
    }
    return true;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    afc_report_statistic(report, "period", state->period);
    afc_report_statistic(report, "sigma", state->sigma);
}

const AfcKind afc_naive_kind = {
    .name = "naive",
    .flags = AFC_TAKES_GAPS,
    .state = AFC_RECORD_OF(State, state_fields),
    .fit = fit_naive,
    .run = run,
    .describe = describe,
};

const AfcKind afc_seasonal_naive_kind = {
    .name = "seasonal_naive",
    .flags = AFC_TAKES_GAPS,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .fit = fit_seasonal,
    .run = run,
    .simulate = simulate_seasonal,
    .describe = describe,
};
