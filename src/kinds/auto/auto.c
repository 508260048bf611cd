/*
 * auto(): takes the effects of regressors, holidays and the calendar out of the series, explains
 * the events in what is left, and averages several forecasts of that. docs/models/auto.md gives the
 * method.
 */
#include "kinds/auto/regression.h"
#include "kinds/auto/state.h"
#include "kinds/registry.h"
#include "numeric/stats/summary.h"

constexpr int WINDOW_STEPS = 3000;
constexpr int WINDOW_CYCLES = 8;
constexpr int WINDOW_PER_REGRESSOR = 20;

static const AfcField option_fields[] = {
    AFC_HOLIDAYS_OPTION(AfcAutoOptions),
    AFC_INT(AfcAutoOptions, period, 1, AFC_MAX_PERIOD, AFC_OPTIONAL, AFC_IS_LIMIT),
};

static const AfcField state_fields[] = {
    AFC_REAL(AfcAutoState, unit, DBL_MIN, DBL_MAX),
    AFC_RECORD(AfcAutoState, seasons, afc_seasons_record),
    AFC_RECORD(AfcAutoState, effects, afc_effects_record),
    AFC_RECORDS(AfcAutoState, members, afc_member_record, AFC_LIST(1, AFC_MOST_MEMBERS)),
};

static AfcStatus check(const AfcModel *model)
{
    const AfcAutoState *state = model->state;
    if (!state)
        return AFC_OK;
    int regressors = model->training.regressors;
    AFC_TRY(afc_expect_count("regressors", state->effects.regressors.count, regressors));
    AFC_TRY(afc_expect_count("centres", state->effects.centres.count, regressors));
    for (int i = 0; i < state->members.count; i++)
        AFC_TRY(afc_member_check(&state->members.at[i]));
    return AFC_OK;
}

int afc_auto_window(const AfcData *data, AfcSeasons seasons)
{
    int cycles = seasons.long_period > WINDOW_STEPS ? WINDOW_CYCLES / 2 : WINDOW_CYCLES;
    return afc_max(afc_max(WINDOW_STEPS, cycles * seasons.long_period),
                   WINDOW_PER_REGRESSOR * data->regressors);
}

AfcData afc_auto_history(const AfcData *data, int from, double unit)
{
    AfcData history = afc_slice(data, from, data->n - from, data->horizon);
    from += afc_zeros_before_opening(&history);
    from += afc_first_known(data->y + from, data->n - from);
    history = afc_slice(data, from, data->n - from, data->horizon);
    double *y = AFC_NEW(double, history.n);
    for (int t = 0; t < history.n; t++)
        y[t] = history.y[t] / unit;
    history.y = y;
    return history;
}

static double unit_of(const double *y, int n)
{
    double largest = afc_magnitude(y, n), sum = 0;
    for (int t = 0; t < n; t++)
        sum += isnan(y[t]) ? 0 : fabs(y[t]) / largest;
    return sum > 0 ? fmax(largest * (sum / afc_count_known(y, n)), DBL_MIN) : 1;
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const AfcAutoOptions *options = model->options;
    AfcAutoState *state = model->state;
    int opening = afc_zeros_before_opening(data);
    AfcData open = afc_slice(data, opening, data->n - opening, 0);
    AfcSeasons seasons = state->seasons = afc_choose_seasons(&open, options->period);
    int from = afc_max(opening, data->n - afc_auto_window(data, seasons));
    state->unit = unit_of(data->y + from, data->n - from);
    AfcData history = afc_auto_history(data, from, state->unit);

    AfcDesign design;
    AFC_TRY(afc_design(&history, state->unit, options->holidays, &design));
    state->effects = afc_fit_effects(&design, seasons, purpose == AFC_TO_KEEP);
    AfcData plain =
        afc_without_effects(&state->effects, &design, afc_sum_effects(&state->effects, &design));
    if (afc_count_known(plain.y, plain.n) == 0)
        return afc_fail(AFC_NUMERICAL, "the effects of the regressors are not finite");
    AfcClean clean = afc_clean(&plain, seasons, design.count, LEAST_NOISE);
    state->members = afc_ensemble_fit(&clean, &plain, seasons);
    return AFC_OK;
}

const AfcKind afc_auto_kind = {
    .name = "auto",
    .flags = AFC_USES_REGRESSORS | AFC_TAKES_GAPS,
    .options = AFC_RECORD_OF(AfcAutoOptions, option_fields),
    .state = AFC_RECORD_OF(AfcAutoState, state_fields),
    .check = check,
    .from_format_1 = &afc_auto_from_format_1,
    .fit = fit,
    .run = afc_auto_run,
    .describe = afc_auto_describe,
};
