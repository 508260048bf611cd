/* The member with the least mean absolute error in a backtest, chosen anew at each fit. */
#include "kinds/registry.h"

#include "kinds/wrappers/combine/members.h"
#include "model/holdout.h"
#include "numeric/stats/summary.h"
#include "numeric/stats/weights.h"

constexpr int MOST_ORIGINS = 1000;

/* Errors closer than this share of the largest y are a tie, which goes to the earlier member. */
constexpr double TIE = 1e-11;

typedef struct Options {
    AfcModels members;
    int origins;
    int horizon; /* of each trial; absent, it is a season */
} Options;

typedef struct State {
    const AfcModel *fitted;
    int chosen;      /* its place among the members, from 1 */
    AfcReals errors; /* each member's; NaN if it could not be scored or fitted */
    int origins;     /* at which they were compared */
} State;

static const AfcField option_fields[] = {
    AFC_MODEL(Options, members, AFC_LIST(1, AFC_MAX_MEMBERS), AFC_IS_LIMIT),
    AFC_INT(Options, origins, 1, MOST_ORIGINS, AFC_DEFAULT(5), AFC_IS_LIMIT),
    AFC_INT(Options, horizon, 1, AFC_MAX_HORIZON, AFC_OPTIONAL, AFC_IS_LIMIT),
};

static const AfcField state_fields[] = {
    AFC_MODEL(State, fitted),
    AFC_INT(State, chosen, 1, AFC_MAX_MEMBERS),
    AFC_REAL(State, errors, 0, DBL_MAX, AFC_LIST(1, AFC_MAX_MEMBERS), AFC_HOLES),
    AFC_INT(State, origins, 0, MOST_ORIGINS),
};

static AfcStatus check(const AfcModel *model)
{
    const Options *options = model->options;
    const State *state = model->state;
    if (!state)
        return AFC_OK;
    AFC_TRY(afc_expect_count("errors", state->errors.count, options->members.count));
    if (state->chosen > options->members.count)
        return afc_fail(AFC_ARGUMENT, "best_of has no member %d", state->chosen);
    return afc_check_fitted_member(model, state->fitted, afc_takes_rows(model));
}

static int refits(const AfcModel *model)
{
    const Options *options = model->options;
    return afc_max(options->origins, AFC_HOLDOUT_FITS) + 1;
}

/*
 * Each member's mean error over the trials that all the scored members have; if there are none,
 * over its own. Returns the number of those common trials.
 */
static int compare(const AfcTrialErrors *trials, int members, double *errors)
{
    int count = trials[0].count, common = 0;
    bool *is_common = AFC_NEW(bool, count);
    for (int k = 0; k < count; k++) {
        int scored = 0, failed = 0;
        for (int i = 0; i < members; i++) {
            scored += trials[i].at[k].values > 0;
            failed += trials[i].at[k].values == 0 && trials[i].scored > 0;
        }
        is_common[k] = scored > 0 && failed == 0;
        common += is_common[k];
    }
    for (int i = 0; i < members; i++) {
        double sum = 0, values = 0;
        for (int k = 0; k < count; k++) {
            if (is_common[k] || common == 0) {
                sum += trials[i].at[k].error;
                values += trials[i].at[k].values;
            }
        }
        errors[i] = isfinite(sum / values) ? sum / values : NAN;
    }
    return common;
}

/* The untried member with the least error; one that has no error comes after all that do. */
static int next_best(AfcReals errors, const bool *tried, double tie)
{
    int best = -1;
    for (int i = 0; i < errors.count; i++) {
        if (tried[i])
            continue;
        if (best < 0 || errors.at[i] < errors.at[best] - tie ||
            (isnan(errors.at[best]) && !isnan(errors.at[i])))
            best = i;
    }
    return best;
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    int count = options->members.count;
    AfcTrialErrors *trials = AFC_NEW(AfcTrialErrors, count);
    for (int i = 0; i < count; i++) {
        AfcData own = afc_data_for(options->members.at[i], data);
        AfcStatus status = afc_trial_errors(options->members.at[i], &own, options->origins,
                                            afc_max(options->horizon, 0), &trials[i]);
        AFC_TRY(afc_in_member(status, i));
    }
    state->errors = (AfcReals){count, AFC_NEW(double, count)};
    state->origins = compare(trials, count, state->errors.at);

    /* The newest values may defeat a member that did well before them. */
    bool *tried = AFC_NEW(bool, count);
    double tie = TIE * afc_magnitude(data->y, data->n);
    for (int left = count;; left--) {
        int best = next_best(state->errors, tried, tie);
        AfcData own = afc_data_for(options->members.at[best], data);
        AfcStatus status = afc_fit(options->members.at[best], &own, purpose, &state->fitted);
        state->chosen = best + 1;
        if (!status || !afc_is_data_failure(status) || left == 1)
            return afc_in_member(status, best);
        tried[best] = true;
        state->errors.at[best] = NAN;
    }
}

static void note_choice(const AfcModel *model, AfcPath *path)
{
    const Options *options = model->options;
    const State *state = model->state;
    char unscored[sizeof path->note] = "";
    for (int i = 0; i < state->errors.count; i++)
        if (isnan(state->errors.at[i]))
            afc_append(unscored, sizeof unscored, ", ", afc_member_name(options->members, i));
    if (afc_count_known(state->errors.at, state->errors.count) == 0)
        afc_path_note(path, "no member could be scored, so the first that fits was taken");
    else if (unscored[0])
        afc_path_note(path, "could not be scored: %s", unscored);
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const Options *options = model->options;
    const State *state = model->state;
    AfcData own = afc_data_for(options->members.at[state->chosen - 1], data);
    AFC_TRY(afc_in_member(afc_run(state->fitted, &own, path), state->chosen - 1));
    afc_path_title(path, "%s, the best of %d", path->title, options->members.count);
    note_choice(model, path);
    afc_note_partial_events(options->members, path);
    if (own.regressors < data->regressors)
        afc_path_note(path, "the best member does not use the regressors");
    return AFC_OK;
}

static bool simulate(const AfcModel *model, double *shocks, int steps)
{
    const State *state = model->state;
    return afc_simulate_errors(state->fitted, shocks, steps);
}

static double predict(const AfcModel *model, const double *x)
{
    const State *state = model->state;
    return afc_predict_row(state->fitted, x);
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const Options *options = model->options;
    const State *state = model->state;
    afc_report_statistic(report, "chosen", state->chosen);
    afc_report_statistic(report, "origins", state->origins);
    for (int i = 0; i < state->errors.count; i++)
        afc_report_statistic(report, afc_format("mae.%s", afc_member_name(options->members, i)),
                             state->errors.at[i]);
    afc_report_part(report, afc_member_name(options->members, state->chosen - 1), state->fitted,
                    nullptr);
}

const AfcKind afc_best_of_kind = {
    .name = "best_of",
    .flags = AFC_TAKES_GAPS | AFC_TAKES_ROWS | AFC_TAKES_MISSING_X | AFC_TAKES_ANY_DATA |
             AFC_HANDS_DATA_ON,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .refits = refits,
    .fit = fit,
    .run = run,
    .simulate = simulate,
    .predict = predict,
    .describe = describe,
};
