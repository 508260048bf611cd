/*
 * Chooses regressors by their partial F in a linear regression, then fits any model on them:
 * Efroymson, "Multiple regression analysis".
 */
#include "model/learner.h"
#include "kinds/wrappers/reduced.h"
#include "kinds/registry.h"
#include "numeric/linalg/correlation.h"

constexpr double DEFAULT_F_REMOVE = 2.71;
/* Sweeping through a worse set than this would cost too many digits. */
constexpr double PASSING_VIF = 1e4;
/* Scores this close are equal, and the earlier regressor stays or enters. */
constexpr double TIE = 1e-7;
/* The search ends by itself in exact arithmetic; this bounds it under rounding. */
constexpr int STEPS_PER_REGRESSOR = 4;

typedef struct Options {
    const AfcModel *model;
    double f_enter, f_remove, max_vif;
} Options;

typedef struct State {
    AfcInts kept; /* places in x, from 1 */
    AfcReals vif;
    const AfcModel *fitted;
} State;

static const AfcField option_fields[] = {
    AFC_MODEL(Options, model),
    AFC_REAL(Options, f_enter, 0, DBL_MAX, AFC_DEFAULT(3.84)),
    AFC_REAL(Options, f_remove, 0, DBL_MAX, AFC_OPTIONAL),
    AFC_REAL(Options, max_vif, 1, 1e12, AFC_DEFAULT(10)),
};

static const AfcField state_fields[] = {
    AFC_INT(State, kept, 1, AFC_MAX_INPUTS, AFC_LIST(0, AFC_MAX_INPUTS)),
    AFC_ANY_REAL(State, vif, AFC_LIST(0, AFC_MAX_INPUTS)),
    AFC_MODEL(State, fitted),
};

static AfcStatus check(const AfcModel *model)
{
    const Options *options = model->options;
    const State *state = model->state;
    if (options->f_remove > options->f_enter)
        return afc_hint(afc_fail(AFC_ARGUMENT, "stepwise: f_remove is %g, above f_enter of %g",
                                 options->f_remove, options->f_enter),
                        "A regressor could enter and leave for ever. Lower f_remove.");
    if (!state)
        return AFC_OK;
    for (int k = 0; k < state->kept.count; k++)
        if (state->kept.at[k] > model->training.regressors ||
            (k > 0 && state->kept.at[k] <= state->kept.at[k - 1]))
            return afc_fail(AFC_ARGUMENT, "stepwise: kept must list places in x, in order");
    AFC_TRY(afc_expect_count("vif", state->vif.count, state->kept.count));
    return afc_expect_count("kept", state->kept.count, state->fitted->training.regressors);
}

/* How much of y's variance turns on having this regressor, whether it is in or out. */
static double share_of(const AfcCorrelations *correlations, int j)
{
    double share = afc_square(afc_correlation(correlations, j, correlations->size - 1)) /
                   fabs(afc_correlation(correlations, j, j));
    return share > AFC_NO_VARIANCE ? share : 0;
}

static double unexplained(const AfcCorrelations *correlations)
{
    return fmax(0, afc_correlation(correlations, correlations->size - 1, correlations->size - 1));
}

/* Whether the newcomer's factor and those of all that are in would be within the limit. */
static bool keeps_vif_within(const AfcCorrelations *correlations, int newcomer, double limit)
{
    double tolerance = afc_correlation(correlations, newcomer, newcomer);
    bool within = tolerance * limit >= 1;
    for (int j = 0; within && j < correlations->size; j++)
        within = !correlations->swept[j] ||
                 afc_square(afc_correlation(correlations, j, newcomer)) / tolerance -
                         afc_correlation(correlations, j, j) <=
                     limit;
    return within;
}

/* `freedom` is the residual's with the regressor in. Both give -1 if none qualifies. */
static int best_to_enter(const AfcCorrelations *correlations, const Options *options, int freedom)
{
    int best = -1;
    double most = 0;
    for (int j = 0; freedom > 0 && j < correlations->size - 1; j++) {
        if (!correlations->swept[j] && share_of(correlations, j) > most * (1 + TIE) &&
            keeps_vif_within(correlations, j, options->max_vif * (1 + TIE))) {
            best = j;
            most = share_of(correlations, j);
        }
    }
    return most * freedom >= options->f_enter * (unexplained(correlations) - most) ? best : -1;
}

static int best_to_remove(const AfcCorrelations *correlations, const Options *options, int freedom)
{
    int worst = -1;
    double least = INFINITY;
    for (int j = 0; j < correlations->size - 1; j++) {
        if (correlations->swept[j] && share_of(correlations, j) <= least * (1 + TIE)) {
            worst = j;
            least = share_of(correlations, j);
        }
    }
    double limit =
        isnan(options->f_remove) ? fmin(DEFAULT_F_REMOVE, options->f_enter) : options->f_remove;
    return least == 0 || least * freedom < limit * unexplained(correlations) ? worst : -1;
}

static void search(AfcCorrelations *correlations, const Options *options, int rows)
{
    int freedom = rows - 1;
    for (int step = 0; step < STEPS_PER_REGRESSOR * correlations->size; step++) {
        int j = best_to_remove(correlations, options, freedom);
        if (j < 0)
            j = best_to_enter(correlations, options, freedom - 1);
        if (j < 0)
            return;
        freedom += correlations->swept[j] ? 1 : -1;
        afc_sweep(correlations, j);
    }
}

/*
 * The limit on inflation waits for the end of a first search, since a good set is often reached
 * through a collinear one. Only if that set breaks it does a second search hold to it throughout.
 */
static AfcStatus select_regressors(AfcQr *qr, const Options *options, AfcCorrelations *correlations)
{
    Options lenient = *options;
    lenient.max_vif = fmax(options->max_vif, PASSING_VIF);
    AFC_TRY(afc_correlations(qr, correlations));
    search(correlations, &lenient, (int)qr->rows);
    bool within = true;
    for (int j = 0; j < correlations->size; j++)
        within &= -afc_correlation(correlations, j, j) <= options->max_vif * (1 + TIE);
    if (!within) {
        AFC_TRY(afc_correlations(qr, correlations));
        search(correlations, options, (int)qr->rows);
    }
    return AFC_OK;
}

static AfcData kept_data(const State *state, const AfcData *data)
{
    AfcData reduced;
    double *x = afc_replace_regressors(data, state->kept.count, &reduced);
    AfcRole *roles = AFC_NEW(AfcRole, state->kept.count);
    for (int k = 0; k < state->kept.count; k++, x += reduced.x_stride) {
        afc_check_interrupts();
        memcpy(x, afc_regressor(data, state->kept.at[k] - 1), reduced.x_stride * sizeof *x);
        roles[k] = afc_role(data, state->kept.at[k] - 1);
    }
    reduced.roles = roles;
    return reduced;
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    AfcQr *qr = afc_qr_new(data->regressors, true);
    afc_qr_add_rows(qr, data->x, data->x_stride, data->y, data->n);
    AFC_TRY(afc_require_observations("stepwise", (int)qr->rows, 3));
    AfcCorrelations correlations;
    AFC_TRY(select_regressors(qr, options, &correlations));

    state->kept.at = AFC_NEW(int, data->regressors);
    state->vif.at = AFC_NEW(double, data->regressors);
    for (int j = 0; j < data->regressors; j++) {
        if (correlations.swept[j]) {
            AFC_APPEND(state->kept, j + 1);
            AFC_APPEND(state->vif, -afc_correlation(&correlations, j, j));
        }
    }
    AfcData reduced = kept_data(state, data);
    return afc_fit(options->model, &reduced, purpose, &state->fitted);
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    AfcData reduced = kept_data(state, data);
    return afc_run_reduced(model, state->fitted, &reduced, "regressors", path);
}

static double predict(const AfcModel *model, const double *x)
{
    const State *state = model->state;
    double kept[AFC_MAX_INPUTS];
    for (int k = 0; k < state->kept.count; k++)
        kept[k] = x[state->kept.at[k] - 1];
    return afc_predict_row(state->fitted, kept);
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    const char **names = AFC_NEW(const char *, state->kept.count);
    afc_report_statistic(report, "kept", state->kept.count);
    for (int j = 0, k = 0; j < report->name_count; j++) {
        bool kept = k < state->kept.count && state->kept.at[k] == j + 1;
        afc_report_term(report, afc_format("kept.%s", report->names[j]), kept, NAN, NAN);
        if (kept) {
            afc_report_statistic(report, afc_format("vif.%s", report->names[j]), state->vif.at[k]);
            names[k++] = report->names[j];
        }
    }
    afc_report_part(report, state->fitted->kind->name, state->fitted, names);
}

const AfcKind afc_stepwise_kind = {
    .name = "stepwise",
    .flags = AFC_REDUCING_FLAGS,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .fit = fit,
    .run = run,
    .predict = predict,
    .describe = describe,
};
