/*
 * The grey model GM(1,1): y[k] + a z[k] = b by least squares, where z[k] is the mean of the running
 * totals at k - 1 and k. Deng, "Introduction to Grey System Theory".
 */
#include "kinds/registry.h"

#include "numeric/stats/level_ratio.h"
#include "numeric/stats/summary.h"

constexpr int FEWEST_OBSERVATIONS = 4; /* three equations, for a and b and one to spare */

typedef struct Options {
    double shift;
} Options;

typedef struct State {
    double a, b, a_error, b_error;
    double first; /* the first observation, where the curve starts */
    double shift; /* added to every value before the fit */
    double sigma; /* of the change in the residual over one step */
    double mape;
    int suitable; /* the data as given passed the level-ratio test */
} State;

static const AfcField option_fields[] = {
    AFC_ANY_REAL(Options, shift, AFC_OPTIONAL),
};

static const AfcField state_fields[] = {
    AFC_REAL(State, a, -700, 700),
    AFC_ANY_REAL(State, b),
    AFC_REAL(State, a_error, 0, DBL_MAX, AFC_OPTIONAL),
    AFC_REAL(State, b_error, 0, DBL_MAX, AFC_OPTIONAL),
    AFC_ANY_REAL(State, first),
    AFC_ANY_REAL(State, shift),
    AFC_REAL(State, sigma, 0, DBL_MAX),
    AFC_REAL(State, mape, 0, DBL_MAX, AFC_OPTIONAL),
    AFC_FLAG(State, suitable),
};

/*
 * The curve at `count` steps from step k of the fit on: (b - a y[0]) (e^a - 1) / a * e^(-a k),
 * which is the usual (y[0] - b / a) (1 - e^a) e^(-a k) in a form that holds as a nears 0.
 */
static void trace_curve(const State *state, int64_t k, int count, double *values)
{
    constexpr int EXACT_EVERY = 64; /* in between, a product stands in for exp */
    double a = state->a, growth = exp(-a), value = 0;
    double height = (state->b - a * (state->first + state->shift)) * (a == 0 ? 1 : expm1(a) / a);
    for (int i = 0; i < count; i++, k++) {
        value = i % EXACT_EVERY == 0 ? height * exp(-a * (double)k) : value * growth;
        values[i] = k == 0 ? state->first : value - state->shift;
    }
}

/* A simple regression of y on z, in units of `size` so that no square overflows. */
static void estimate(State *state, const double *y, int n, double size)
{
    assert(n >= FEWEST_OBSERVATIONS);
    int rows = n - 1;
    double *z = AFC_NEW(double, n), total = 0, z_mean = 0, y_mean = 0;
    for (int k = 0; k < n; k++) {
        double value = (y[k] + state->shift) / size;
        z[k] = total + value / 2;
        total += value;
        z_mean += k > 0 ? z[k] : 0;
        y_mean += k > 0 ? y[k] - y[1] : 0;
    }
    z_mean /= rows;
    y_mean = y[1] + y_mean / rows;

    double zz = 0, zy = 0, yy = 0;
    for (int k = 1; k < n; k++) {
        double deviation = (y[k] - y_mean) / size;
        zz += afc_square(z[k] - z_mean);
        zy += (z[k] - z_mean) * deviation;
        yy += afc_square(deviation);
    }
    state->a = zz > 0 && zy != 0 ? -zy / zz : 0;
    state->b = y_mean + state->shift + state->a * z_mean * size;
    double variance = zz > 0 ? fmax(0, yy + state->a * zy) / (rows - 2) : NAN;
    state->a_error = sqrt(variance / zz);
    state->b_error = size * sqrt(variance * (1.0 / rows + afc_square(z_mean) / zz));
}

/* Fits at this shift. Returns whether the curve follows the data at least as well as their mean. */
static bool fit_shifted(State *state, const double *y, int n, double shift)
{
    double least, greatest;
    afc_range(y, n, &least, &greatest);
    double size = fmax(fmax(fabs(least + shift), fabs(greatest + shift)), DBL_MIN);
    state->first = y[0];
    state->shift = shift;
    estimate(state, y, n, size);

    double *curve = AFC_NEW(double, n), mean = afc_mean(y, n);
    trace_curve(state, 0, n, curve);
    double misfit = 0, variation = 0, changes = 0, percentages = 0, previous = 0;
    int nonzero = 0;
    for (int k = 1; k < n; k++) {
        double residual = (y[k] - curve[k]) / size;
        misfit += afc_square(residual);
        variation += afc_square((y[k] - mean) / size);
        changes += k > 1 ? afc_square(residual - previous) : 0;
        previous = residual;
        if (y[k] != 0) {
            percentages += 100 * fabs(1 - curve[k] / y[k]);
            nonzero++;
        }
    }
    state->sigma = size * sqrt(changes / (n - 3));
    state->mape = nonzero > 0 && isfinite(percentages) ? percentages / nonzero : NAN;
    return misfit <= variation && (least + shift >= 0 && curve[1] + shift >= 0);
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    AFC_TRY(afc_require_observations("gm11", model->training.observations, FEWEST_OBSERVATIONS));
    AfcLevelRatio test = afc_level_ratio_test(data->y, data->n);
    state->suitable = test.passed;
    bool given = !isnan(options->shift);
    bool follows_data = fit_shifted(state, data->y, data->n, given ? options->shift : 0);
    if (!follows_data && !given && !test.passed)
        fit_shifted(state, data->y, data->n, test.shift);
    return AFC_OK;
}

/*
 * The curve ignores where the series stands, and real series wander off it. So the error ahead is
 * the last residual, plus a random walk of the residuals' steps whose drift is uncertain too.
 */
static void fill_spread(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    int last = data->n - 1;
    double residual = data->y[last] - path->value[last];
    double steps = afc_max(model->training.length - 2, 1), growth = exp(fmax(-state->a, 0));
    double scale = 1;
    for (int h = 1; h <= data->horizon; h++) {
        scale *= growth;
        path->spread[last + h] = scale * hypot(residual, state->sigma * sqrt(h + h / steps * h));
    }
    path->freedom = fmax(steps - 1, 1);
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    int slots = data->n + data->horizon;
    trace_curve(state, afc_training_offset(model, data), slots, path->value);
    fill_spread(model, data, path);
    for (int t = 0; t < slots; t++)
        if (!isfinite(path->value[t]) || (t >= data->n && !isfinite(path->spread[t])))
            return afc_hint(
                afc_fail(AFC_NUMERICAL, "the GM(1,1) curve overflows at %s", afc_label(data, t)),
                "It grows exponentially: use a shorter horizon.");

    afc_path_title(path, "GM(1,1)");
    if (!state->suitable)
        afc_path_note(path, "the level-ratio test failed, so GM(1,1) may not suit this series");
    if (state->shift != 0)
        afc_path_note(path, "fitted with %.6g added to every value", state->shift);
    path->has_seasonal = true;
    return AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    double freedom = fmax(model->training.length - 3.0, 1);
    afc_report_term(report, "a", state->a, state->a_error, freedom);
    afc_report_term(report, "b", state->b, state->b_error, freedom);
    afc_report_statistic(report, "sigma", state->sigma);
    afc_report_statistic(report, "mape", state->mape);
    afc_report_statistic(report, "level_ratio_passed", state->suitable);
    afc_report_statistic(report, "shift", state->shift);
}

const AfcKind afc_gm11_kind = {
    .name = "gm11",
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .fit = fit,
    .run = run,
    .describe = describe,
};
