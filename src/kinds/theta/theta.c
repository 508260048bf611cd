/*
 * The Theta models of Fiorucci, Pellegrini, Louzada, Petropoulos and Koehler, "Models for
 * optimising the theta method and their relationship to state space models". On the seasonally
 * adjusted series, with A + B t its least-squares line and weight = 1 - 1 / theta, the prediction
 * for time t is level + weight * ((1 - alpha)^(t - 1) A + B (1 - (1 - alpha)^t) / alpha).
 */
#include "kinds/registry.h"
#include "model/allowance.h"
#include "model/weekdays.h"
#include "numeric/linalg/dense.h"
#include "numeric/stats/distributions.h"
#include "numeric/stats/interpolate.h"
#include "numeric/stats/seasonal.h"
#include "numeric/stats/summary.h"
#include "kinds/theta/search.h"

constexpr double LEAST_ALPHA = 0.1; /* this and the next are the paper's bounds */
constexpr double GREATEST_ALPHA = 0.99;
constexpr int ZOOMS = 4; /* each narrows the grid 3.5 times, to a last spacing of 0.003 */
constexpr double SIGNIFICANCE = 0.001; /* of the test for a season */
constexpr double TIE = 1e-12; /* as a share of a sum of squares, a difference that is rounding */
constexpr double LEAST_VARIANCE = 1e-24; /* with y scaled to 1, less is rounding */

typedef struct Options {
    int period;    /* follows from the step when absent */
    int dynamic;   /* the line is revised at each step */
    int optimized; /* theta is estimated rather than 2 */
} Options;

typedef struct State {
    double alpha, weight, level;
    double intercept, slope; /* of the whole training series */
    int multiplicative;
    AfcReals season; /* by the training slot modulo the period; one 0 without a season */
    double sigma;
    AfcAllowance allowance;
    int unused_period; /* a season that the series was too short to try, or 0 */
} State;

static const AfcField option_fields[] = {
    AFC_INT(Options, period, 1, AFC_MAX_PERIOD, AFC_OPTIONAL, AFC_IS_LIMIT),
    AFC_FLAG(Options, dynamic, AFC_DEFAULT(1)),
    AFC_FLAG(Options, optimized, AFC_DEFAULT(1)),
};

static const AfcField state_fields[] = {
    AFC_REAL(State, alpha, 0, 1),
    AFC_REAL(State, weight, 0, 1),
    AFC_ANY_REAL(State, level),
    AFC_ANY_REAL(State, intercept),
    AFC_ANY_REAL(State, slope),
    AFC_FLAG(State, multiplicative),
    AFC_ANY_REAL(State, season, AFC_LIST(1, AFC_MAX_PERIOD)),
    AFC_REAL(State, sigma, 0, DBL_MAX),
    AFC_RECORD(State, allowance, afc_allowance_record),
    AFC_INT(State, unused_period, 0, INT_MAX),
};

static AfcStatus check(const AfcModel *model)
{
    const State *state = model->state;
    for (int i = 0; state && state->multiplicative && i < state->season.count; i++)
        if (state->season.at[i] <= 0)
            return afc_fail(AFC_ARGUMENT, "theta: a multiplicative season must be positive");
    return AFC_OK;
}

/* The least-squares line of the values so far, at times 1, 2, ... */
typedef struct Line {
    double count, mean, moment;
    double intercept, slope;
} Line;

static void extend_line(Line *line, double y)
{
    double n = ++line->count, deviation = y - line->mean;
    line->moment += deviation * (n - 1) / 2;
    line->mean += deviation * (1 / n);
    line->slope = n > 1 ? line->moment * (12 / (n * (n * n - 1))) : 0;
    line->intercept = line->mean - line->slope * (n + 1) / 2;
}

/*
 * The usual test, of the autocorrelation at the period, misses plain seasons under a strong trend.
 * This is an analysis of variance on the detrended values instead.
 */
static bool stands_out(const double *pattern, double noise, int n, int period)
{
    double signal = afc_dot(pattern, pattern, period) * n / period / (period - 1);
    return afc_fisher_upper_p(signal / (noise + LEAST_VARIANCE), period - 1, n - period - 1) <
           SIGNIFICANCE;
}

static void choose_season(State *state, const double *y, int n, int period)
{
    state->multiplicative = false;
    state->season = (AfcReals){1, AFC_NEW(double, 1)};
    state->unused_period = period > 1 && n / 2 < period ? period : 0;
    if (period == 1 || state->unused_period > 0)
        return;
    double least, greatest, left_by_sums, left_by_ratios = INFINITY;
    afc_range(y, n, &least, &greatest);
    double *sums = afc_seasonal_pattern(y, n, period, false, &left_by_sums);
    double *ratios =
        least > 0 ? afc_seasonal_pattern(y, n, period, true, &left_by_ratios) : nullptr;
    if (!stands_out(sums, fmin(left_by_sums, left_by_ratios), n, period))
        return;
    state->multiplicative = left_by_ratios + LEAST_VARIANCE < left_by_sums;
    state->season = (AfcReals){period, state->multiplicative ? ratios : sums};
}

static double *adjust(const State *state, const double *y, int n, int phase)
{
    double *adjusted = AFC_NEW(double, n);
    for (int t = 0; t < n; t++, phase = afc_next_phase(phase, state->season.count)) {
        double season = state->season.at[phase];
        adjusted[t] = state->multiplicative ? y[t] / season : y[t] - season;
    }
    return adjusted;
}

/* The best level and weight in one lane; returns the sum of squares. */
static double solve_lane(const AfcThetaSums *sums, int j, bool optimized, State *state)
{
    double ez = sums->ez[j] - sums->ed[j] * sums->dz[j] / sums->dd[j];
    double zz = sums->zz[j] - sums->dz[j] * sums->dz[j] / sums->dd[j];
    double weight = optimized && zz > LEAST_VARIANCE ? afc_clamp(ez / zz, 0, 1) : 0.5;
    state->weight = weight;
    state->level = (sums->ed[j] - weight * sums->dz[j]) / sums->dd[j];
    return fmax(0, sums->ee[j] - sums->ed[j] * sums->ed[j] / sums->dd[j] -
                       weight * (2 * ez - weight * zz));
}

/* Each round tries a grid of alphas, then narrows to the neighbours of the best. */
static void search_alpha(const AfcThetaSeries *series, bool optimized, State *state)
{
    double low = LEAST_ALPHA, high = GREATEST_ALPHA;
    for (int zoom = 0; zoom < ZOOMS; zoom++) {
        double alphas[AFC_MAX_LANES];
        for (int j = 0; j < AFC_MAX_LANES; j++)
            alphas[j] = low + (high - low) * j / (AFC_MAX_LANES - 1);
        AfcThetaSums sums;
        AFC_DISPATCH(afc_theta_sums)(series, alphas, &sums);
        int best = 0;
        double least = INFINITY;
        for (int j = 0; j < AFC_MAX_LANES; j++) {
            double squares = solve_lane(&sums, j, optimized, state);
            if (squares < least - TIE * sums.ee[j] - LEAST_VARIANCE) {
                least = squares;
                best = j;
            }
        }
        solve_lane(&sums, best, optimized, state);
        state->alpha = alphas[best];
        low = alphas[afc_max(best - 1, 0)];
        high = alphas[afc_min(best + 1, AFC_MAX_LANES - 1)];
    }
}

/* Runs over the history, then feeds the model its own forecasts. Returns the adjusted values. */
static double *predict_adjusted(const AfcModel *model, const AfcData *data)
{
    const Options *options = model->options;
    const State *state = model->state;
    int64_t offset = afc_training_offset(model, data);
    const double *y =
        adjust(state, data->y, data->n, (int)afc_floor_mod(offset, state->season.count));
    if (afc_count_known(y, data->n) < data->n)
        y = afc_interpolate(y, data->n, 1);

    /* A series that starts elsewhere may be too short for its own line, so it gets the fit's. */
    bool dynamic = options->dynamic && offset == 0;
    Line line = {.intercept = y[0]};
    if (!dynamic)
        line = (Line){.intercept = state->intercept + state->slope * (double)offset,
                      .slope = state->slope};
    double level =
        offset == 0 ? state->level : y[0] - state->weight * (line.intercept + line.slope);
    double decay = 1, growth = 1, *values = AFC_NEW(double, data->n + data->horizon);
    afc_check_interrupts();
    for (int t = 0; t < data->n + data->horizon; t++) {
        values[t] = level + state->weight * (decay * line.intercept + growth * line.slope);
        double seen = t < data->n ? y[t] : values[t];
        level = (1 - state->alpha) * level + state->alpha * seen;
        decay = decay > AFC_THETA_FORGOTTEN ? decay * (1 - state->alpha) : 0;
        growth += decay;
        if (dynamic)
            extend_line(&line, seen);
    }
    return values;
}

static int count_parameters(const Options *options)
{
    return 2 + options->optimized;
}

/* Where seasons grow with the level, so do errors, and they are measured as shares of it. */
static void measure_errors(const AfcModel *model, const AfcData *data, const double *adjusted,
                           double scale)
{
    State *state = model->state;
    double *errors = predict_adjusted(model, data), known = model->training.observations;
    for (int t = 0; t < data->n; t++) {
        double value = errors[t] / scale;
        double unit = state->multiplicative ? (fabs(value) + fabs(adjusted[t])) / 2 : 1;
        errors[t] = isnan(data->y[t]) ? NAN : (adjusted[t] - value) / unit;
    }
    double freedom = fmax(known - count_parameters(model->options) - state->season.count + 1, 1);
    state->sigma = afc_root_mean_square(errors, data->n) * sqrt(known / freedom) *
                   (state->multiplicative ? 1 : scale);
    state->allowance =
        (AfcAllowance){afc_recent_variance_ratio(errors, data->n),
                       afc_slope_across_cycles(data->y, data->n, state->season.count)};
}

/* Values are measured from the first, so that the sums keep their digits. */
static void estimate(const AfcModel *model, const AfcData *data, const double *adjusted,
                     double scale)
{
    const Options *options = model->options;
    State *state = model->state;
    int n = data->n;
    double *y = AFC_NEW(double, n), *counts = AFC_NEW(double, n);
    double *intercept = AFC_NEW(double, n), *slope = AFC_NEW(double, n);
    Line line = {};
    for (int t = 0; t < n; t++) {
        y[t] = adjusted[t] - adjusted[0];
        counts[t] = !isnan(data->y[t]);
        intercept[t] = line.intercept;
        slope[t] = line.slope;
        extend_line(&line, y[t]);
    }
    for (int t = 0; t < n && !options->dynamic; t++) {
        intercept[t] = line.intercept;
        slope[t] = line.slope;
    }
    search_alpha(&(AfcThetaSeries){n, y, intercept, slope, counts}, options->optimized, state);
    state->level = (state->level + (1 - state->weight) * adjusted[0]) * scale;
    state->intercept = (line.intercept + adjusted[0]) * scale;
    state->slope = line.slope * scale;
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    int n = data->n, period = afc_fitting_period(data, options->period);
    int known = model->training.observations;
    AFC_TRY(afc_require_observations("theta", known, count_parameters(options) + 1));
    double *y = known < n ? afc_interpolate(data->y, n, period) : afc_copy(data->y, (size_t)n);
    double scale = afc_magnitude(y, n);
    for (int t = 0; t < n; t++)
        y[t] /= scale;
    choose_season(state, y, n, period);
    const double *adjusted = adjust(state, y, n, 0);
    for (int i = 0; i < state->season.count && !state->multiplicative; i++)
        state->season.at[i] *= scale;
    estimate(model, data, adjusted, scale);
    measure_errors(model, data, adjusted, scale);
    return AFC_OK;
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    int period = state->season.count;
    int phase = (int)afc_floor_mod(afc_training_offset(model, data), period);
    const double *bases = predict_adjusted(model, data);
    for (int t = 0; t < data->n + data->horizon; t++, phase = afc_next_phase(phase, period)) {
        double season = state->season.at[phase], h = t - data->n;
        path->value[t] = state->multiplicative ? bases[t] * season : bases[t] + season;
        if (path->seasonal)
            path->seasonal[t] = path->value[t] - bases[t];
        if (h < 0)
            continue;
        /* Simple smoothing's variance, plus that of a drift estimated from the history. */
        double growth = 1 + afc_square(state->alpha) * h * (1 + h / model->training.length);
        double level = fmax(fabs(bases[t]), fabs(bases[data->n]));
        path->spread[t] =
            state->sigma * sqrt(growth) * (state->multiplicative ? level * fabs(season) : 1);
    }
    for (int lag = 0; lag < afc_memory_length(data); lag++)
        path->memory[lag] = lag == 0 ? 1 : state->alpha;
    path->freedom = afc_max(model->training.observations - count_parameters(model->options), 1);
    afc_apply_allowance(state->allowance, &model->training, data, path);
    path->has_seasonal = true;
    if (period > 1)
        afc_path_title(path, "Theta[%d]", period);
    else
        afc_path_title(path, "Theta");
    if (state->unused_period > 0)
        afc_path_note(path, "too short for a season of %d steps", state->unused_period);
    const Options *options = model->options;
    if (options->period == AFC_UNSET)
        afc_note_short_of_weeks(&model->training, path);
    return AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    afc_report_term(report, "alpha", state->alpha, NAN, NAN);
    afc_report_term(report, "trend_weight", state->weight, NAN, NAN);
    afc_report_term(report, "level", state->level, NAN, NAN);
    afc_report_term(report, "slope", state->slope, NAN, NAN);
    for (int i = 0; i < state->season.count && state->season.count > 1; i++)
        afc_report_term(report, afc_format("season%d", i + 1), state->season.at[i], NAN, NAN);
    afc_report_statistic(report, "period", state->season.count);
    afc_report_statistic(report, "multiplicative", state->multiplicative);
    afc_report_statistic(report, "sigma", state->sigma);
}

const AfcKind afc_theta_kind = {
    .name = "theta",
    .flags = AFC_TAKES_GAPS,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .fit = fit,
    .run = run,
    .describe = describe,
};
