/* Applies a fitted SARIMA model to a series. */
#include "kinds/sarima/state.h"
#include "kinds/sarima/arma_predict.h"
#include "model/weekdays.h"
#include "numeric/linalg/dense.h"
#include "numeric/stats/interpolate.h"
#include "numeric/stats/summary.h"

#include <stdio.h>

enum { REGRESSORS, HOLIDAYS, SEASONS, PARTS };

/* What each kind of column adds to each slot; NULL for a kind that the model lacks. */
static void sum_effects(const AfcSarimaColumns *columns, const double *estimates, int length,
                        double *effects[PARTS])
{
    for (int j = 0; j < columns->count; j++) {
        int part = (j >= columns->first_holiday) + (j >= columns->first_fourier);
        afc_check_interrupts();
        effects[part] = effects[part] ? effects[part] : AFC_NEW(double, length);
        if (!isnan(estimates[j]))
            afc_axpy(estimates[j], columns->at[j], effects[part], length);
    }
}

static void add_effects(double *const effects[PARTS], double sign, double *values, int count)
{
    for (int part = 0; part < PARTS; part++)
        if (effects[part])
            afc_axpy(sign, effects[part], values, count);
}

/* Under a logarithm the effects multiply: each is what goes when it is taken out in its turn. */
static void write_components(const AfcSarimaState *state, const AfcData *data,
                             double *const effects[PARTS], AfcPath *path)
{
    double *components[PARTS] = {path->regressors, path->holiday, path->seasonal};
    for (int t = 0; t < data->n + data->horizon; t++) {
        double rest = isnan(path->value[t]) && t < data->n ? data->y[t] : path->value[t];
        for (int part = 0; part < PARTS; part++) {
            if (!effects[part])
                continue;
            double effect = effects[part][t];
            effect = state->log ? -rest * expm1(fmin(-effect, 50)) : effect;
            components[part][t] = isfinite(effect) ? effect : 0;
            rest -= components[part][t];
        }
    }
    path->has_seasonal = state->P + state->D + state->Q == 0;
}

static void write_title(const AfcSarimaState *state, AfcPath *path)
{
    char seasonal[64] = "", extras[128] = "";
    static const char *const constants[] = {"mean", "drift", "constant"}; /* by differences */
    if (state->P + state->D + state->Q > 0)
        snprintf(seasonal, sizeof seasonal, "(%d,%d,%d)[%d]", state->P, state->D, state->Q,
                 state->period);
    if (state->constant)
        afc_append(extras, sizeof extras, "", constants[afc_min(state->d + state->D, 2)]);
    if (state->harmonics > 0)
        afc_append(extras, sizeof extras, " and ",
                   afc_format("Fourier(%d)[%g]", state->harmonics, state->fourier_period));
    if (state->weekday_effects.count > 0)
        afc_append(extras, sizeof extras, " and ", "weekdays");
    afc_path_title(path, "%sARIMA(%d,%d,%d)%s%s%s%s", seasonal[0] ? "S" : "", state->p, state->d,
                   state->q, seasonal, extras[0] ? " with " : "", extras,
                   state->log ? " on logs" : "");
}

static void note_redundant(const double *estimates, int regressors, AfcPath *path)
{
    char names[128] = "";
    for (int j = 0; j < regressors; j++)
        if (isnan(estimates[j]))
            afc_append(names, sizeof names, ", ", afc_format("x%d", j + 1));
    if (names[0])
        afc_path_note(path, "redundant in the history, so not used: %s", names);
}

/*
 * The estimates that add to the forecast's error. Given orders are taken as known, as in R, and
 * only the holidays and Fourier terms count, which may be many.
 */
static int counted_estimates(const AfcSarimaState *state, const AfcSarimaColumns *columns)
{
    bool is_given = isnan(state->allowance.variance_ratio);
    int count = is_given ? columns->count - columns->first_holiday : state->estimates.count;
    return afc_count_known(state->estimates.at + state->estimates.count - count, count);
}

/* Akaike's final prediction error: k estimates from n values multiply the variance by (n + k) / (n
 * - k). */
static double forecast_sigma(const AfcSarimaState *state, int estimates)
{
    return state->sigma * sqrt((state->scored + estimates) / fmax(1, state->scored - estimates));
}

/* In a season that was never observed, the variance is that of the filter's diffuse start. */
static void write_spread(double sigma, const AfcData *data, const double *errors,
                         const double *variances, bool has_gaps, AfcPath *path)
{
    double determined = 1, variation = NAN;
    for (int t = data->n; t < data->n + data->horizon; t++) {
        if (has_gaps && variances[t] > 4 * determined + AFC_ARMA_DIFFUSE) {
            if (isnan(variation))
                variation = afc_unseen_season_spread(errors, data->n, path);
            path->spread[t] = hypot(sigma * sqrt(determined), variation);
        } else {
            determined = variances[t];
            path->spread[t] = sigma * sqrt(determined);
        }
    }
}

/* A value that only starts the differences has no fit. */
static void finish_history(const AfcSarimaState *state, const AfcData *data,
                           const double *variances, bool has_gaps, AfcPath *path)
{
    AfcOrder order = afc_sarima_order(state);
    path->has_past_spread = path->want != AFC_WANT_FORECASTS && state->sigma > 0;
    path->arma_terms = afc_order_coefficients(order);
    for (int t = 0; t < data->n; t++) {
        bool is_start = variances[t] > AFC_ARMA_DIFFUSE && (t < afc_order_lost(order) || has_gaps);
        if (is_start)
            path->value[t] = NAN;
        if (path->has_past_spread && !isnan(data->y[t]))
            path->spread[t] = is_start ? INFINITY : state->sigma * sqrt(variances[t]);
    }
}

static void undo_logarithms(const AfcData *data, AfcPath *path)
{
    path->power = 0;
    for (int t = 0; t < data->n + data->horizon; t++) {
        bool is_wanted = t >= data->n || path->want != AFC_WANT_FORECASTS;
        path->value[t] = is_wanted ? exp(path->value[t]) : NAN;
        if (t >= data->n || !isinf(path->spread[t]))
            path->spread[t] *= path->value[t];
    }
}

static AfcStatus overflow(void)
{
    return afc_hint(afc_fail(AFC_NUMERICAL, "the forecast of sarima overflows"),
                    "Look for extreme values, or use a shorter horizon.");
}

AfcStatus afc_sarima_run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const AfcSarimaState *state = model->state;
    AfcOrder order = afc_sarima_order(state);
    int n = data->n, length = n + data->horizon, coefficients = afc_order_coefficients(order);
    AFC_TRY(afc_require_observations("this sarima model", n, afc_order_lost(order)));
    AFC_TRY(afc_sarima_check_work(order, data, state->estimates.count - coefficients));
    const double *y = data->y;
    if (state->log)
        AFC_TRY(afc_sarima_logarithms(data, &y));
    AfcSarimaColumns columns;
    AFC_TRY(afc_sarima_columns(model, data, &columns));
    AFC_TRY(afc_expect_count("estimates", state->estimates.count,
                             coefficients + state->constant + columns.count));

    double *effects[PARTS] = {}, *errors = afc_copy(y, (size_t)n);
    const double *estimates = state->estimates.at + coefficients + state->constant;
    effects[SEASONS] = afc_sarima_weekday_column(state, data);
    sum_effects(&columns, estimates, length, effects);
    add_effects(effects, -1, errors, n);
    const bool *missing = afc_sarima_gaps(y, n);
    if (missing && afc_count_known(errors, n) > 0)
        errors = afc_interpolate(errors, n, order.D > 0 ? order.period : 1);

    double mean = state->constant ? state->estimates.at[coefficients] : 0;
    AfcArmaProcess process = {order, state->estimates.at, isnan(mean) ? 0 : mean};
    double *variances = AFC_NEW(double, length);
    if (!afc_arma_predict(&process, errors, missing, n, data->horizon, path->value, variances) ||
        !afc_all_finite(path->value, (size_t)length))
        return overflow();
    finish_history(state, data, variances, missing, path);
    add_effects(effects, 1, path->value, length);
    int counted = counted_estimates(state, &columns);
    write_spread(forecast_sigma(state, counted), data, errors, variances, missing, path);
    if (!isnan(state->allowance.variance_ratio))
        path->freedom = afc_max(state->scored - counted, 1);
    afc_apply_allowance(state->allowance, &model->training, data, path);
    if (state->log)
        undo_logarithms(data, path);
    for (int t = n; t < length; t++)
        if (isinf(path->value[t]) || isinf(path->spread[t]))
            return overflow();
    afc_arma_psi_weights(&process, path->memory, afc_memory_length(data));
    if (path->want == AFC_WANT_COMPONENTS)
        write_components(state, data, effects, path);
    write_title(state, path);
    note_redundant(estimates, data->regressors, path);
    const AfcSarimaOptions *options = model->options;
    if (options->period == AFC_UNSET && !options->seasonal.at)
        afc_note_short_of_weeks(&model->training, path);
    return AFC_OK;
}
