/*
 * Exponential smoothing as state space models. Hyndman, Koehler, Snyder and Grose, "A state space
 * framework for automatic forecasting using exponential smoothing methods".
 */
#include "kinds/ets/ets.h"
#include "kinds/registry.h"
#include "model/weekdays.h"

/* holt_winters has only the season and the period. */
typedef struct Options {
    int error;  /* AfcEtsError */
    int trend;  /* AfcEtsTrend */
    int season; /* AfcEtsSeason */
    int period;
    int starts; /* of the optimiser; 1 is twice as fast as all, and forecasts no worse */
} Options;

/* Each choice has a word and, a whole list later, its usual letters. */
static const char *const errors[] = {"additive", "multiplicative", "A", "M", nullptr};
static const char *const trends[] = {
    "none", "additive", "damped", "multiplicative", "multiplicative_damped", "N", "A",
    "Ad",   "M",        "Md",     nullptr};
static const char *const seasons[] = {"none", "additive", "multiplicative", "N", "A", "M", nullptr};

static const AfcField option_fields[] = {
    AFC_CHOICE(Options, error, errors, AFC_OPTIONAL),
    AFC_CHOICE(Options, trend, trends, AFC_OPTIONAL),
    AFC_CHOICE(Options, season, seasons, AFC_OPTIONAL),
    AFC_INT(Options, period, 1, AFC_MAX_PERIOD, AFC_OPTIONAL, AFC_IS_LIMIT),
    AFC_INT(Options, starts, 1, AFC_ETS_STARTS, AFC_DEFAULT(AFC_ETS_STARTS)),
};

static const AfcField form_fields[] = {
    AFC_INT(AfcEtsForm, error, 0, AFC_ETS_ERRORS - 1),
    AFC_INT(AfcEtsForm, trend, 0, AFC_ETS_TRENDS - 1),
    AFC_INT(AfcEtsForm, season, 0, AFC_ETS_SEASONS - 1),
};
AFC_STATIC_RECORD(form_record, AfcEtsForm, form_fields);

static const AfcField states_fields[] = {
    AFC_ANY_REAL(AfcEtsStates, level),
    AFC_ANY_REAL(AfcEtsStates, slope),
    AFC_ANY_REAL(AfcEtsStates, season, AFC_LIST(1, AFC_MAX_PERIOD)),
};
AFC_STATIC_RECORD(states_record, AfcEtsStates, states_fields);

static const AfcField covariance_fields[] = {
    AFC_REAL(AfcEtsCovariance, level, 0, 1, AFC_DEFAULT(0)),
    AFC_REAL(AfcEtsCovariance, cross, -1, 1, AFC_DEFAULT(0)),
    AFC_REAL(AfcEtsCovariance, slope, 0, 1, AFC_DEFAULT(0)),
};
AFC_STATIC_RECORD(covariance_record, AfcEtsCovariance, covariance_fields);

static const AfcField state_fields[] = {
    AFC_RECORD(AfcEtsState, form, form_record),
    AFC_REAL(AfcEtsState, alpha, 1e-4, 1),
    AFC_REAL(AfcEtsState, beta, 0, 1),
    AFC_REAL(AfcEtsState, gamma, 0, 1),
    AFC_REAL(AfcEtsState, phi, 0.8, 1),
    AFC_RECORD(AfcEtsState, first, states_record),
    AFC_RECORD(AfcEtsState, last, states_record),
    /* Format 1 released this one under another name. */
    {.name = "doubt",
     .offset = offsetof(AfcEtsState, estimation),
     .type = AFC_TYPE_RECORD,
     .record = &covariance_record},
    AFC_RECORD(AfcEtsState, allowance, afc_allowance_record),
    AFC_REAL(AfcEtsState, sigma, 0, DBL_MAX),
    AFC_ANY_REAL(AfcEtsState, log_likelihood),
    AFC_INT(AfcEtsState, parameters, 1, 2 * AFC_MAX_PERIOD),
    AFC_INT(AfcEtsState, unused_period, 0, INT_MAX),
};

const char *afc_ets_name(AfcEtsForm form)
{
    return afc_format("ETS(%s,%s,%s)", errors[AFC_ETS_ERRORS + form.error],
                      trends[AFC_ETS_TRENDS + form.trend], seasons[AFC_ETS_SEASONS + form.season]);
}

/* A word and its letter mean the same. */
static int meaning(int choice, int count)
{
    return choice == AFC_UNSET ? choice : choice % count;
}

static AfcStatus fit_request(AfcModel *model, AfcEtsRequest request, const AfcData *data)
{
    const Options *options = model->options;
    request.form.season = meaning(options->season, AFC_ETS_SEASONS);
    request.period = afc_fitting_period(data, options->period);
    /* A form that ets() is given in full is taken as right, as in R. */
    bool is_given = options->error != AFC_UNSET && options->trend != AFC_UNSET &&
                    options->season != AFC_UNSET && !request.keeps_season;
    /* The week was chosen because its season stands out. */
    request.keeps_season |= request.period != afc_main_period(data->step, options->period);
    AfcEtsState *state = model->state;
    AFC_TRY(afc_ets_search(request, data, state));
    const double *errors = afc_ets_record_last_states(state, data);
    if (!is_given)
        state->allowance =
            (AfcAllowance){afc_recent_variance_ratio(errors, data->n),
                           afc_slope_across_cycles(data->y, data->n, request.period)};
    return AFC_OK;
}

static AfcStatus fit_ets(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    AfcEtsForm form = {meaning(options->error, AFC_ETS_ERRORS),
                       meaning(options->trend, AFC_ETS_TRENDS)};
    return fit_request(model, (AfcEtsRequest){form, .starts = options->starts}, data);
}

static AfcStatus fit_holt_winters(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    AfcEtsForm form = {AFC_ETS_ADDITIVE_ERROR, AFC_ETS_ADDITIVE_TREND};
    return fit_request(model, (AfcEtsRequest){form, .starts = AFC_ETS_STARTS, .keeps_season = true},
                       data);
}

static AfcStatus run_ets(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const Options *options = model->options;
    AFC_TRY(afc_ets_run(model, data, path));
    if (options->period == AFC_UNSET)
        afc_note_short_of_weeks(&model->training, path);
    return AFC_OK;
}

static AfcStatus run_holt_winters(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    AFC_TRY(run_ets(model, data, path));
    afc_path_title(path, "Holt-Winters %s", path->title);
    return AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const AfcEtsState *state = model->state;
    bool has_trend = state->form.trend != AFC_ETS_NO_TREND;
    bool has_season = state->form.season != AFC_ETS_NO_SEASON;
    afc_report_term(report, "alpha", state->alpha, NAN, NAN);
    if (has_trend)
        afc_report_term(report, "beta", state->beta, NAN, NAN);
    if (has_season)
        afc_report_term(report, "gamma", state->gamma, NAN, NAN);
    if (afc_ets_is_damped(state->form))
        afc_report_term(report, "phi", state->phi, NAN, NAN);
    afc_report_term(report, "level", state->first.level, NAN, NAN);
    if (has_trend)
        afc_report_term(report, "slope", state->first.slope, NAN, NAN);
    for (int i = 0; has_season && i < state->first.season.count; i++)
        afc_report_term(report, afc_format("season%d", i + 1), state->first.season.at[i], NAN, NAN);
    afc_report_statistic(report, "period", state->first.season.count);
    afc_report_statistic(report, "sigma", state->sigma);
    afc_report_likelihood(report, state->log_likelihood, state->parameters,
                          model->training.observations);
}

const AfcKind afc_ets_kind = {
    .name = "ets",
    .flags = AFC_TAKES_GAPS,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(AfcEtsState, state_fields),
    .fit = fit_ets,
    .run = run_ets,
    .simulate = afc_ets_simulate,
    .describe = describe,
};

const AfcKind afc_holt_winters_kind = {
    .name = "holt_winters",
    .flags = AFC_TAKES_GAPS,
    .options = {sizeof(Options), 2, option_fields + 2},
    .state = AFC_RECORD_OF(AfcEtsState, state_fields),
    .fit = fit_holt_winters,
    .run = run_holt_winters,
    .simulate = afc_ets_simulate,
    .describe = describe,
};
