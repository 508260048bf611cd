/*
 * Regression with seasonal ARIMA errors: Box and Jenkins, "Time Series Analysis: Forecasting and
 * Control". With B the lag and s the period, y = X beta + u, where
 *
 *   ar(B) sar(B^s) ((1 - B)^d (1 - B^s)^D u - mean) = ma(B) sma(B^s) e
 *
 * This file has the kind's tables, their rules and its report.
 */
#include "time/fourier.h"
#include "kinds/registry.h"
#include "kinds/sarima/state.h"
#include "numeric/stats/criteria.h"

constexpr int MOST_DIFFERENCES = 2;
constexpr int MOST_SEASONAL_LAGS = 4;
constexpr int MOST_ESTIMATES = 100000;

typedef AfcSarimaOptions Options;
typedef AfcSarimaState State;

static const char *const transforms[] = {"none", "log", "auto", nullptr};

static const AfcField option_fields[] = {
    AFC_INT(Options, pdq, 0, INT_MAX, AFC_LIST(3, 3), AFC_HOLES, AFC_OPTIONAL),
    AFC_INT(Options, seasonal, 0, INT_MAX, AFC_LIST(3, 3), AFC_HOLES, AFC_OPTIONAL),
    AFC_INT(Options, period, 1, AFC_MAX_PERIOD, AFC_OPTIONAL, AFC_IS_LIMIT),
    AFC_FLAG(Options, constant, AFC_OPTIONAL),
    AFC_CHOICE(Options, transform, transforms, AFC_DEFAULT(AFC_SARIMA_NO_TRANSFORM)),
    AFC_CHOICE(Options, criterion, afc_criterion_names, AFC_DEFAULT(AFC_AICC)),
    AFC_HOLIDAYS_OPTION(Options),
};

static const AfcField state_fields[] = {
    AFC_INT(State, p, 0, AFC_MAX_DEGREE),
    AFC_INT(State, d, 0, MOST_DIFFERENCES),
    AFC_INT(State, q, 0, AFC_MAX_DEGREE),
    AFC_INT(State, P, 0, MOST_SEASONAL_LAGS),
    AFC_INT(State, D, 0, MOST_DIFFERENCES),
    AFC_INT(State, Q, 0, MOST_SEASONAL_LAGS),
    AFC_INT(State, period, 1, AFC_MAX_PERIOD),
    AFC_FLAG(State, constant),
    AFC_FLAG(State, log),
    AFC_INT(State, harmonics, 0, AFC_SARIMA_MAX_HARMONICS),
    AFC_REAL(State, fourier_period, 1, 1e12),
    AFC_ANY_REAL(State, estimates, AFC_LIST(0, MOST_ESTIMATES), AFC_HOLES),
    AFC_REAL(State, errors, 0, DBL_MAX, AFC_LIST(0, MOST_ESTIMATES), AFC_HOLES),
    AFC_REAL(State, sigma, 0, DBL_MAX),
    AFC_ANY_REAL(State, log_likelihood, AFC_OPTIONAL),
    AFC_INT(State, scored, 0, AFC_MAX_LENGTH),
    AFC_RECORD(State, allowance, afc_allowance_record),
    AFC_ANY_REAL(State, weekday_effects, AFC_LIST(1, AFC_MAX_PERIOD), AFC_OPTIONAL),
};

static AfcStatus check_orders(const char *name, AfcInts orders, const char *letters, int most_lags)
{
    for (int i = 0; i < orders.count; i++) {
        int most = i == 1 ? MOST_DIFFERENCES : most_lags;
        if (orders.at[i] > most)
            return afc_fail(AFC_LIMIT, "%c in %s must be at most %d, not %d", letters[i], name,
                            most, orders.at[i]);
    }
    return AFC_OK;
}

static AfcStatus check_state(const State *state)
{
    AfcOrder order = afc_sarima_order(state);
    int coefficients = afc_order_coefficients(order);
    AFC_TRY(afc_sarima_check_order(order, AFC_LIMIT));
    if (state->estimates.count < coefficients + state->constant)
        return afc_expect_count("estimates", state->estimates.count,
                                coefficients + state->constant);
    AFC_TRY(afc_expect_count("errors", state->errors.count, state->estimates.count));
    const double *ar = state->estimates.at, *ma = ar + order.p, *sar = ma + order.q;
    if (!afc_roots_beyond(ar, order.p, -1, 1) || !afc_roots_beyond(sar, order.P, -1, 1) ||
        !afc_roots_beyond(ma, order.q, 1, 0.5) || !afc_roots_beyond(sar + order.P, order.Q, 1, 0.5))
        return afc_fail(AFC_ARGUMENT, "the estimates must be stationary and invertible");
    return AFC_OK;
}

static AfcStatus check(const AfcModel *model)
{
    const Options *options = model->options;
    AFC_TRY(check_orders("pdq", options->pdq, "pdq", AFC_MAX_DEGREE));
    AFC_TRY(check_orders("seasonal", options->seasonal, "PDQ", MOST_SEASONAL_LAGS));
    if (options->seasonal.at && options->period != AFC_UNSET) {
        const int *given = options->seasonal.at;
        AfcOrder least = {.P = afc_max(given[0], 0),
                          .D = afc_max(given[1], 0),
                          .Q = afc_max(given[2], 0),
                          .period = options->period};
        AFC_TRY(afc_sarima_check_order(least, AFC_LIMIT));
    }
    return model->state ? check_state(model->state) : AFC_OK;
}

/* Reports the next estimate, if the state has one: a typed-in state may be short of columns. */
static void report_next(const State *state, int *index, const char *name, double divisor,
                        AfcReport *report)
{
    if (*index < state->estimates.count)
        afc_report_term(report, name, state->estimates.at[*index] / divisor,
                        state->errors.at[*index] / divisor, INFINITY);
    ++*index;
}

static void describe_terms(const AfcModel *model, AfcReport *report)
{
    static const char *const factors[] = {"ar", "ma", "sar", "sma"};
    const Options *options = model->options;
    const State *state = model->state;
    int degrees[] = {state->p, state->q, state->P, state->Q}, index = 0;
    for (int factor = 0; factor < AFC_COUNT(factors); factor++)
        for (int lag = 1; lag <= degrees[factor]; lag++)
            report_next(state, &index, afc_format("%s%d", factors[factor], lag), 1, report);

    int differences = state->d + state->D;
    if (state->constant && differences == 1)
        report_next(state, &index, "drift", state->D ? state->period : 1, report);
    else if (state->constant)
        report_next(state, &index, differences == 0 ? "intercept" : "constant", 1, report);

    for (int j = 0; j < report->name_count; j++)
        report_next(state, &index, report->names[j], 1, report);
    AfcStep step = afc_training_step(&model->training);
    AfcHolidayColumns holidays = afc_holiday_names(options->holidays, step);
    for (int j = 0; j < holidays.count; j++)
        report_next(state, &index, holidays.names[j], 1, report);
    for (int j = 0; j < afc_fourier_count(state->fourier_period, state->harmonics); j++)
        report_next(state, &index, afc_format("%s%d", j % 2 ? "sin" : "cos", j / 2 + 1), 1, report);
}

static void describe(const AfcModel *model, AfcReport *report)
{
    static const char *const names[] = {"p", "d", "q", "seasonal_p", "seasonal_d", "seasonal_q"};
    const State *state = model->state;
    int orders[] = {state->p, state->d, state->q, state->P, state->D, state->Q}, parameters = 1;
    describe_terms(model, report);
    for (int i = 0; i < state->estimates.count; i++)
        parameters += !isnan(state->estimates.at[i]);
    afc_report_statistic(report, "sigma", state->sigma);
    afc_report_likelihood(report, state->log_likelihood, parameters, state->scored);
    for (int i = 0; i < AFC_COUNT(names); i++)
        afc_report_statistic(report, names[i], orders[i]);
    afc_report_statistic(report, "period",
                         state->harmonics ? state->fourier_period : state->period);
    afc_report_statistic(report, "harmonics", state->harmonics);
    afc_report_statistic(report, "log_transform", state->log);
}

const AfcKind afc_sarima_kind = {
    .name = "sarima",
    .flags = AFC_USES_REGRESSORS | AFC_TAKES_GAPS,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .fit = afc_sarima_fit,
    .run = afc_sarima_run,
    .describe = describe,
};
