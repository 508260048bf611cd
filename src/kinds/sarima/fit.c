/* Fits a SARIMA model: the season, the scale, the differences, the orders, then the estimates. */
#include "kinds/sarima/choose.h"
#include "kinds/sarima/arma_predict.h"
#include "model/weekdays.h"
#include "numeric/linalg/dense.h"
#include "numeric/stats/summary.h"

constexpr int LONGEST_LAGGED_SEASON = 52; /* by default; a longer one gets Fourier terms */

/* Past this many steps, the last tenth gives each coefficient to about 0.03. */
constexpr int LONG_SERIES = 10000;
constexpr int PILOT_FRACTION = 10;

constexpr int FEWEST_FOR_SCALE = 5; /* differences, to choose between levels and logarithms */
constexpr double SCALE_TIE = 1e-4;  /* in log-likelihood for each value; levels win it */

static AfcStatus wanted_order(const AfcSarimaOptions *options, const AfcData *data, AfcOrder *order,
                              double *fourier_period)
{
    static const int unset[] = {AFC_UNSET, AFC_UNSET, AFC_UNSET};
    const int *plain = options->pdq.at ? options->pdq.at : unset;
    const int *seasonal = options->seasonal.at ? options->seasonal.at : unset;
    *order = (AfcOrder){plain[0],
                        plain[1],
                        plain[2],
                        seasonal[0],
                        seasonal[1],
                        seasonal[2],
                        afc_main_period(data->step, options->period)};
    AfcCycles cycles = afc_cycles(data->step);
    double period = order->period;
    if (options->period == AFC_UNSET && cycles.count > 0)
        period = cycles.at[0].period;
    /* Fourier terms also serve a series so long that the least seasonal lags would pass the limit.
     */
    AfcOrder lagged = {.d = 1, .D = 1, .period = order->period};
    int gaps = data->n - afc_count_known(data->y, data->n);
    bool is_fourier =
        !options->seasonal.at &&
        (period > LONGEST_LAGGED_SEASON || !afc_sarima_is_affordable(lagged, data->n, gaps, 0));
    *fourier_period = is_fourier ? period : 1;
    if (order->period == 1 && (order->P > 0 || order->D > 0 || order->Q > 0))
        return afc_hint(afc_fail(options->period == 1 ? AFC_ARGUMENT : AFC_DATA,
                                 "seasonal orders need a period above 1"),
                        "Give the steps in a cycle, such as period => 12, or leave seasonal out.");
    if (is_fourier || order->period == 1) {
        order->P = order->D = order->Q = 0;
        order->period = 1;
    }
    return afc_sarima_check_order(afc_least_order(*order), AFC_DATA_LIMIT);
}

static AfcStatus require_spare(const AfcData *data, int needed)
{
    return afc_require_observations("this sarima model", afc_count_known(data->y, data->n), needed);
}

/*
 * Where a pass of the filter is costly, first climbs on a cheaper sample whose peak is not far off:
 * the end of a long series, with its gaps filled.
 */
static void approach_peak(const AfcSarimaHistory *history, AfcArmaSample sample, AfcArmaFit *fit)
{
    bool is_long = sample.n > LONG_SERIES;
    if (!is_long && history->gaps <= afc_order_state_size(fit->order))
        return;
    int skipped = is_long ? sample.n - sample.n / PILOT_FRACTION : 0;
    sample.n -= skipped;
    sample.series += skipped;
    sample.columns = 0; /* they keep the weights of least squares */
    sample.missing = nullptr;
    afc_arma_climb(&sample, AFC_ARMA_ROUGH, nullptr, fit);
}

/* The mean log-likelihood of a small model, or infinity for a perfect fit. */
static AfcStatus pilot_likelihood(const AfcSarimaHistory *history, AfcOrder order, double *value)
{
    AfcSarimaRegression regression;
    AFC_TRY(afc_sarima_regress(history, order, order.d + order.D < 2, &regression));
    *value = INFINITY;
    if (regression.unit > 0) {
        AfcArmaFit fit = afc_arma_fit_new(order, regression.sample.columns);
        approach_peak(history, regression.sample, &fit);
        afc_arma_climb(&regression.sample, AFC_ARMA_ROUGH, nullptr, &fit);
        *value = afc_sarima_log_likelihood(&regression, &fit) / fit.scored;
    }
    return AFC_OK;
}

/*
 * Takes logarithms if the airline model, with the given differences, is likelier on them: Gómez and
 * Maravall, "Automatic modeling methods for univariate series".
 */
static AfcStatus choose_scale(const AfcData *data, AfcOrder wanted, AfcSarimaHistory *history)
{
    int known = afc_count_known(data->y, data->n);
    int D = wanted.D == AFC_UNSET ? known >= 3 * wanted.period : wanted.D;
    AfcOrder pilot = {0, wanted.d == AFC_UNSET ? 1 : wanted.d, 1, 0, D, D > 0, wanted.period};
    int lost = afc_order_lost(pilot);
    AfcSarimaHistory logged = *history;
    if (known < lost + FEWEST_FOR_SCALE || !afc_sarima_can_fit(history, pilot) ||
        afc_sarima_logarithms(data, &logged.y))
        return AFC_OK;

    double plain, logarithmic;
    AfcScope *scope = afc_scope_open();
    AfcStatus status = pilot_likelihood(history, pilot, &plain);
    if (!status)
        status = pilot_likelihood(&logged, pilot, &logarithmic);
    afc_scope_close(scope);
    /* The mean logarithm is the transform's Jacobian. */
    if (!status && logarithmic - afc_mean(logged.y + lost, data->n - lost) > plain + SCALE_TIE)
        *history = logged;
    return status;
}

/* The regressions to choose from: without and with a constant, or just one. */
static AfcStatus regress(const AfcSarimaHistory *history, AfcOrder order, int constant,
                         AfcSarimaRegression regressions[2], int *count)
{
    int differences = order.d + order.D;
    *count = constant == AFC_UNSET && differences == 1 ? 2 : 1;
    AFC_TRY(afc_sarima_regress(history, order, constant == AFC_UNSET ? differences == 0 : constant,
                               &regressions[0]));
    if (regressions[0].unit == 0 ||
        regressions[0].scored <=
            regressions[0].sample.columns + 2 + afc_order_coefficients(afc_least_order(order)))
        *count = 1;
    if (*count == 1)
        return AFC_OK;
    AFC_TRY(afc_sarima_regress(history, order, true, &regressions[1]));
    if (regressions[1].unit == 0) {
        regressions[0] = regressions[1];
        *count = 1;
    }
    return AFC_OK;
}

/*
 * Seasonal lags of a week would make the state seven times as long. So the days' differences are
 * estimated first, from what the regressors leave, and the lags follow the day.
 */
static AfcStatus take_out_weekdays(AfcSarimaState *state, const AfcData *data,
                                   AfcSarimaHistory *history, AfcWeekdays *weekdays)
{
    if (afc_step_class(data->step) != AFC_SUBDAILY)
        return AFC_OK;
    double *rest = afc_copy(history->y, (size_t)data->n);
    if (data->regressors > 0) {
        AFC_TRY(afc_sarima_check_work((AfcOrder){.period = 1}, data, history->columns.count));
        AfcSarimaHistory regressors_only = *history;
        regressors_only.columns.count = data->regressors;
        AfcSarimaRegression levels;
        AFC_TRY(afc_sarima_regress(&regressors_only, (AfcOrder){.period = 1}, true, &levels));
        for (int t = 0; t < data->n; t++)
            rest[t] = isnan(rest[t]) ? NAN : levels.sample.series[t] * levels.unit;
    }
    *weekdays = afc_weekdays(data, rest);
    if (weekdays->period == 0)
        return AFC_OK;
    state->weekday_effects = (AfcReals){weekdays->period, weekdays->effects};
    memcpy(rest, history->y, (size_t)data->n * sizeof *rest);
    afc_axpy(-1, afc_sarima_weekday_column(state, data), rest, data->n);
    history->y = rest;
    return AFC_OK;
}

static bool has_chosen_orders(const AfcSarimaOptions *options, int period)
{
    if (!options->pdq.at || (period > 1 && !options->seasonal.at))
        return true;
    for (int i = 0; i < options->pdq.count; i++)
        if (options->pdq.at[i] == AFC_UNSET || (period > 1 && options->seasonal.at[i] == AFC_UNSET))
            return true;
    return false;
}

static AfcAllowance measure_allowance(const AfcSarimaHistory *history, const AfcArmaSample *sample,
                                      const AfcArmaFit *fit, int period)
{
    double *errors = AFC_NEW(double, sample->n);
    afc_arma_subtract_columns(sample, fit->parameters + afc_order_coefficients(fit->order), errors);
    afc_arma_whiten(&(AfcArmaProcess){fit->order, fit->parameters}, sample->missing, errors,
                    sample->n);
    for (int t = 0; t < sample->n && sample->missing; t++)
        if (sample->missing[t + afc_order_lost(fit->order)])
            errors[t] = NAN;
    return (AfcAllowance){afc_recent_variance_ratio(errors, sample->n),
                          afc_slope_across_cycles(history->y, history->n, period)};
}

static AfcStatus estimate(AfcModel *model, const AfcData *data, const AfcSarimaHistory *history,
                          AfcOrder wanted, AfcPurpose purpose)
{
    const AfcSarimaOptions *options = model->options;
    AfcOrder least = afc_least_order(wanted);
    AfcSarimaRegression regressions[2], *chosen = regressions;
    int count;
    AFC_TRY(afc_sarima_check_work(least, data, history->columns.count));
    AFC_TRY(regress(history, wanted, options->constant, regressions, &count));
    /* Columns that the data leave no room for look redundant, so a full rank proves nothing. */
    int parameters = afc_order_coefficients(least) + chosen->sample.columns;
    if (chosen->scored <= parameters)
        return require_spare(data, model->training.observations + parameters + 1 - chosen->scored);

    if (chosen->unit == 0) {
        AfcArmaFit perfect = afc_arma_fit_new(least, chosen->sample.columns);
        afc_sarima_store(chosen, &perfect, nullptr, model->state);
        return AFC_OK;
    }
    AfcArmaFit fit;
    chosen += afc_choose_order(history, regressions, count, wanted, options->criterion, &fit);

    approach_peak(history, chosen->sample, &fit);
    if (wanted.p == AFC_UNSET || wanted.q == AFC_UNSET)
        afc_arma_climb(&chosen->sample, AFC_ARMA_FINE, nullptr, &fit);
    else
        afc_arma_maximise(&chosen->sample, &fit);
    if (!isfinite(fit.log_likelihood))
        return afc_hint(afc_fail(AFC_NUMERICAL, "the likelihood of sarima could not be computed"),
                        "Look for extreme values, or use lower orders.");
    double *covariance =
        purpose == AFC_TO_RUN ? nullptr : afc_arma_covariance(&chosen->sample, &fit);
    AfcSarimaState *state = model->state;
    afc_sarima_store(chosen, &fit, covariance, state);
    /* Orders that are given in full are taken as right, as in R. */
    int period = afc_max(wanted.period, (int)lround(state->fourier_period));
    if (has_chosen_orders(options, period))
        state->allowance = measure_allowance(history, &chosen->sample, &fit, period);
    return AFC_OK;
}

AfcStatus afc_sarima_fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const AfcSarimaOptions *options = model->options;
    AfcSarimaState *state = model->state;
    AfcOrder order;
    AFC_TRY(wanted_order(options, data, &order, &state->fourier_period));
    AfcOrder least = afc_least_order(order);
    AFC_TRY(require_spare(data, afc_order_lost(least) + afc_order_coefficients(least) + 1));

    AfcSarimaHistory history = {.n = data->n,
                                .y = data->y,
                                .missing = afc_sarima_gaps(data->y, data->n),
                                .gaps = data->n - model->training.observations};
    if (options->transform == AFC_SARIMA_LOG)
        AFC_TRY(afc_sarima_logarithms(data, &history.y));
    state->harmonics = afc_choose_harmonics(data, history.y, state->fourier_period);
    AFC_TRY(afc_sarima_columns(model, data, &history.columns));
    if (options->transform == AFC_SARIMA_AUTO_TRANSFORM)
        AFC_TRY(choose_scale(data, order, &history));
    state->log = history.y != data->y;
    AfcWeekdays weekdays = {};
    if (options->period == AFC_UNSET && !options->seasonal.at)
        AFC_TRY(take_out_weekdays(state, data, &history, &weekdays));
    if (order.d == AFC_UNSET || order.D == AFC_UNSET) {
        AFC_TRY(afc_sarima_check_work(least, data, history.columns.count));
        AfcScope *scope = afc_scope_open();
        AfcStatus status = afc_choose_differences(&history, &order);
        afc_scope_close(scope);
        AFC_TRY(status);
    }
    AFC_TRY(estimate(model, data, &history, order, purpose));
    /* Means of w weeks take up 1 / w of the noise's variance, and err by as much again. */
    if (weekdays.period > 0)
        state->allowance.variance_ratio *= (weekdays.weeks + 1) / (weekdays.weeks - 1);
    return AFC_OK;
}
