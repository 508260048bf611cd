/* A weighted mean or median of models, with weights that are given or learned from their errors. */
#include "kinds/registry.h"

#include "kinds/wrappers/combine/members.h"
#include "kinds/wrappers/combine/mix.h"
#include "model/holdout.h"
#include "model/learner.h"
#include "numeric/stats/summary.h"

constexpr int FEWEST_ROWS = 2;     /* of errors that weights are learned from */
constexpr double ROUNDING = 1e-11; /* of the largest y: a smaller error is none */

constexpr int MEDIAN = AFC_WEIGHTINGS; /* the method after the weightings */

typedef enum LearnFrom : int { FROM_HOLDOUT, FROM_FITTED } LearnFrom;

typedef struct Options {
    AfcModels members;
    int method;       /* an AfcWeighting or MEDIAN; absent, it is min_sse */
    AfcReals weights; /* instead of a method */
    int learn_from;   /* LearnFrom */
} Options;

typedef struct State {
    AfcModels members;
    AfcReals weights; /* absent for the median */
    int rows;         /* that the weights were learned from */
} State;

static const char *const methods[] = {AFC_WEIGHTING_NAMES, "median", nullptr};
static const char *const sources[] = {"holdout", "fitted", nullptr};

static const AfcField option_fields[] = {
    AFC_MODEL(Options, members, AFC_LIST(1, AFC_MAX_MEMBERS), AFC_IS_LIMIT),
    AFC_CHOICE(Options, method, methods, AFC_OPTIONAL),
    AFC_REAL(Options, weights, 0, DBL_MAX, AFC_LIST(1, AFC_MAX_MEMBERS), AFC_OPTIONAL),
    AFC_CHOICE(Options, learn_from, sources, AFC_DEFAULT(FROM_HOLDOUT)),
};

static const AfcField state_fields[] = {
    AFC_MODEL(State, members, AFC_LIST(1, AFC_MAX_MEMBERS)),
    AFC_REAL(State, weights, 0, 1, AFC_LIST(1, AFC_MAX_MEMBERS), AFC_OPTIONAL),
    AFC_INT(State, rows, 0, INT_MAX, AFC_DEFAULT(0)),
};

static int method_of(const Options *options)
{
    return options->method == AFC_UNSET ? AFC_WEIGH_MIN_SSE : options->method;
}

static bool learns_weights(const Options *options)
{
    return !options->weights.at && options->members.count > 1 &&
           options->method != AFC_WEIGH_EQUAL && options->method != MEDIAN;
}

static AfcStatus check_weights(AfcReals weights, int members)
{
    if (!weights.at)
        return AFC_OK;
    if (weights.count != members)
        return afc_fail(AFC_ARGUMENT, "combine has %d members, but %d weights", members,
                        weights.count);
    for (int i = 0; i < members; i++)
        if (weights.at[i] > 0)
            return AFC_OK;
    return afc_fail(AFC_ARGUMENT, "combine needs a weight above 0");
}

static AfcStatus check(const AfcModel *model)
{
    const Options *options = model->options;
    const State *state = model->state;
    if (options->weights.at && options->method != AFC_UNSET)
        return afc_hint(afc_fail(AFC_ARGUMENT, "combine takes a method or weights, not both"),
                        "Leave one of them out.");
    AFC_TRY(check_weights(options->weights, options->members.count));
    AFC_TRY(afc_weighting_check(method_of(options), options->members.count));
    if (!state)
        return AFC_OK;
    AFC_TRY(afc_expect_count("members", state->members.count, options->members.count));
    AFC_TRY(check_weights(state->weights, state->members.count));
    bool takes_rows = afc_takes_rows(model);
    for (int i = 0; i < state->members.count; i++)
        AFC_TRY(afc_check_fitted_member(model, state->members.at[i], takes_rows));
    return AFC_OK;
}

static int refits(const AfcModel *model)
{
    const Options *options = model->options;
    bool holds_out = learns_weights(options) && options->learn_from == FROM_HOLDOUT;
    return holds_out ? AFC_HOLDOUT_FITS + 1 : 1;
}

static AfcStatus check_cells(int members, const AfcData *data)
{
    double cells = (double)members * (data->n + data->horizon);
    if (cells <= AFC_MAX_CELLS)
        return AFC_OK;
    return afc_hint(afc_fail(AFC_DATA_LIMIT, "combine would hold %.0f values, past the limit of %d",
                             cells, AFC_MAX_CELLS),
                    "Use fewer members, or recent() around the combination.");
}

/* What the weights are learned from: a member's prediction of each slot, or NaN. */
static AfcStatus predict_history(const AfcModel *fitted, LearnFrom source, const AfcData *data,
                                 double *values)
{
    if (source == FROM_HOLDOUT) {
        AfcHoldout holdout;
        AFC_TRY(afc_holdout(fitted, data, 0, &holdout));
        memcpy(values, holdout.value, (size_t)data->n * sizeof *values);
    } else if (afc_is_series(data)) {
        AfcPath *path = afc_path_new(data, AFC_WANT_FITS);
        AFC_TRY(afc_run(fitted, data, path));
        memcpy(values, path->value, (size_t)data->n * sizeof *values);
    } else {
        afc_predict_slots(fitted, data, 0, data->n, values);
    }
    return AFC_OK;
}

/* Leaves the weights as they are if too few slots were predicted by every member. */
static AfcStatus learn_weights(const Options *options, const AfcData *data, State *state)
{
    int count = state->members.count, rows = 0;
    double *values = AFC_NEW(double, (size_t)count * data->n);
    for (int i = 0; i < count; i++) {
        AfcScope *scope = afc_scope_open();
        AfcData own = afc_data_for(options->members.at[i], data);
        AfcStatus status = predict_history(state->members.at[i], options->learn_from, &own,
                                           values + (size_t)i * data->n);
        afc_scope_close(scope);
        AFC_TRY(afc_in_member(status, i));
    }
    double scale = afc_magnitude(data->y, data->n), row[AFC_MAX_MEMBERS];
    AfcSums *sums = afc_weighting_new(method_of(options), count);
    for (int t = 0; t < data->n; t++) {
        double actual = data->y[t] / scale;
        for (int i = 0; i < count; i++) {
            row[i] = values[(size_t)i * data->n + t] / scale;
            row[i] = fabs(row[i] - actual) < ROUNDING ? actual : row[i];
        }
        afc_check_interrupts();
        if (isnan(actual) || afc_count_known(row, count) < count)
            continue;
        AFC_TRY(afc_weighting_add(sums, actual, row));
        rows++;
    }
    if (rows >= FEWEST_ROWS && afc_weighting_solve(sums, state->weights.at))
        state->rows = rows;
    return AFC_OK;
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    int count = options->members.count;
    AFC_TRY(check_cells(count, data));
    state->members = (AfcModels){count, AFC_NEW(const AfcModel *, count)};
    for (int i = 0; i < count; i++) {
        AfcData own = afc_data_for(options->members.at[i], data);
        AFC_TRY(afc_in_member(afc_fit(options->members.at[i], &own, purpose, &state->members.at[i]),
                              i));
    }
    if (options->method == MEDIAN)
        return AFC_OK;
    state->weights = (AfcReals){count, afc_filled(1, count)};
    if (options->weights.at)
        memcpy(state->weights.at, options->weights.at, (size_t)count * sizeof(double));
    afc_normalise_weights(state->weights.at, count);
    return learns_weights(options) ? learn_weights(options, data, state) : AFC_OK;
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const Options *options = model->options;
    const State *state = model->state;
    AFC_TRY(check_cells(state->members.count, data));
    const AfcPath **paths = AFC_NEW(const AfcPath *, state->members.count);
    double *weights = state->weights.at ? AFC_NEW(double, state->members.count) : nullptr;
    char title[sizeof path->title] = "";
    int count = 0;
    bool uses_regressors = false;
    for (int i = 0; i < state->members.count; i++) {
        if (weights && state->weights.at[i] == 0)
            continue;
        AfcData own = afc_data_for(options->members.at[i], data);
        AfcPath *member = afc_nested_path(path, &own, path->want);
        AFC_TRY(afc_in_member(afc_run(state->members.at[i], &own, member), i));
        uses_regressors |= own.regressors == data->regressors;
        if (member->note[0])
            afc_path_note(path, "%s", member->note);
        if (weights) {
            weights[count] = state->weights.at[i];
            bool is_nested = state->members.at[i]->kind == model->kind;
            afc_append(
                title, sizeof title, " + ",
                afc_format(is_nested ? "%.2f (%s)" : "%.2f %s", weights[count], member->title));
        } else {
            afc_append(title, sizeof title, ", ", member->title);
        }
        paths[count++] = member;
    }
    afc_mix_paths(paths, weights, count, data, path);
    afc_path_title(path, "%s%s", weights ? "" : "Median of ", title);
    afc_note_partial_events(options->members, path);
    if (learns_weights(options) && state->rows == 0)
        afc_path_note(path, "too few errors to learn weights from, so they are equal");
    if (data->regressors > 0 && !uses_regressors)
        afc_path_note(path, "no member that uses the regressors has any weight");
    return AFC_OK;
}

static double predict(const AfcModel *model, const double *x)
{
    const State *state = model->state;
    double values[AFC_MAX_MEMBERS], sum = 0;
    for (int i = 0; i < state->members.count; i++) {
        const AfcModel *member = state->members.at[i];
        double weight = state->weights.at ? state->weights.at[i] : 1;
        values[i] = weight > 0 ? afc_predict_row(member, x) : 0;
        sum += weight * values[i];
    }
    if (state->weights.at || isnan(sum))
        return sum;
    return afc_quantile_in_place(values, state->members.count, 0.5);
}

/* Members go by the names that the user gave, and not by a wrapper that the data called for. */
static void describe(const AfcModel *model, AfcReport *report)
{
    const Options *options = model->options;
    const State *state = model->state;
    for (int i = 0; i < state->members.count && state->weights.at; i++)
        afc_report_term(report, afc_format("weight.%s", afc_member_name(options->members, i)),
                        state->weights.at[i], NAN, NAN);
    afc_report_statistic(report, "members", state->members.count);
    if (learns_weights(options))
        afc_report_statistic(report, "weight_rows", state->rows);
    for (int i = 0; i < state->members.count; i++)
        afc_report_part(report, afc_member_name(options->members, i), state->members.at[i],
                        nullptr);
}

const AfcKind afc_combine_kind = {
    .name = "combine",
    .flags = AFC_TAKES_GAPS | AFC_TAKES_ROWS | AFC_TAKES_MISSING_X | AFC_HANDS_DATA_ON,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .refits = refits,
    .fit = fit,
    .run = run,
    .predict = predict,
    .describe = describe,
};
