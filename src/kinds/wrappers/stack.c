/*
 * Stacking: a learner is given a base model's fitted values and forecasts, at chosen lags, after
 * the regressors. Wolpert, "Stacked generalization".
 *
 * A learner that levels off outside its training range would lose the base's trend. It is given
 * the target and the other lags as distances from the first lag, the anchor, and sees the anchor
 * itself only within that range.
 */
#include "model/learner.h"
#include "kinds/registry.h"
#include "kinds/wrappers/reduced.h"
#include "numeric/stats/summary.h"

constexpr int MOST_LAGS = 100;

typedef struct Options {
    const AfcModel *learner, *base;
    AfcInts lags;
} Options;

typedef struct State {
    const AfcModel *learner, *base;
    double base_rmse;
    double least, greatest; /* of the base's fitted values */
} State;

static const AfcField option_fields[] = {
    AFC_MODEL(Options, learner),
    AFC_MODEL(Options, base),
    AFC_INT(Options, lags, 0, AFC_MAX_PERIOD, AFC_OPTIONAL, AFC_IS_LIMIT, AFC_LIST(1, MOST_LAGS)),
};

static const AfcField state_fields[] = {
    AFC_MODEL(State, learner),
    AFC_MODEL(State, base),
    AFC_REAL(State, base_rmse, 0, DBL_MAX),
    AFC_ANY_REAL(State, least, AFC_OPTIONAL),
    AFC_ANY_REAL(State, greatest, AFC_OPTIONAL),
};

static AfcInts lags_of(const AfcModel *model)
{
    static int same_slot[] = {0};
    const Options *options = model->options;
    return options->lags.at ? options->lags : (AfcInts){1, same_slot};
}

static bool looks_back(const AfcModel *model)
{
    AfcInts lags = lags_of(model);
    return lags.count > 1 || lags.at[0] > 0;
}

static bool is_anchored(const AfcModel *model)
{
    return afc_has_flag(((const Options *)model->options)->learner, AFC_LEVELS_OFF);
}

static AfcStatus check(const AfcModel *model)
{
    const Options *options = model->options;
    const State *state = model->state;
    if (!afc_uses_regressors(options->learner))
        return afc_hint(afc_fail(AFC_ARGUMENT, "stack: the learner %s cannot use regressors",
                                 options->learner->kind->name),
                        "The learner comes first, as in stack(mlp(), sarima()).");
    if (!state)
        return AFC_OK;
    int regressors = model->training.regressors;
    if (state->base->training.regressors > 0)
        AFC_TRY(afc_expect_count("the base's x", state->base->training.regressors, regressors));
    return afc_expect_count("the learner's x", state->learner->training.regressors,
                            regressors + lags_of(model).count);
}

static AfcStatus run_base(const AfcModel *base, const AfcData *data, AfcPath *path)
{
    AfcData given = base->training.regressors > 0 ? *data : afc_without_regressors(data);
    if (afc_is_series(data))
        return afc_run(base, &given, path);
    afc_predict_slots(base, &given, 0, data->n, path->value);
    return AFC_OK;
}

typedef struct Stacked {
    AfcData data;   /* the learner's */
    double *anchor; /* 0 without one */
} Stacked;

static AfcStatus check_cells(const AfcModel *model, const AfcData *data)
{
    int slots = data->n + data->horizon, lags = lags_of(model).count;
    if ((int64_t)slots * lags <= AFC_MAX_CELLS)
        return AFC_OK;
    return afc_fail(AFC_DATA_LIMIT, "%d lags of %d values are past the limit of %d cells", lags,
                    slots, AFC_MAX_CELLS);
}

static Stacked stack_columns(const AfcModel *model, const AfcData *data, const double *base)
{
    const State *state = model->state;
    bool anchored = is_anchored(model);
    AfcInts lags = lags_of(model);
    int slots = data->n + data->horizon;
    double *y = AFC_NEW(double, data->n), *anchor = AFC_NEW(double, slots);
    Stacked stacked = {.anchor = anchor};
    double *column = afc_add_regressors(data, lags.count, &stacked.data);
    for (int k = 0; k < lags.count; k++, column += slots) {
        afc_check_interrupts();
        for (int t = 0; t < slots; t++)
            column[t] = t >= lags.at[k] ? base[t - lags.at[k]] - anchor[t] : NAN;
        for (int t = 0; k == 0 && anchored && t < slots; t++) {
            anchor[t] = column[t];
            column[t] = afc_clamp(column[t], state->least, state->greatest);
        }
    }
    for (int t = 0; t < data->n; t++)
        y[t] = data->y[t] - anchor[t];
    stacked.data.y = y;
    return stacked;
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    AFC_TRY(check_cells(model, data));
    AfcData given = afc_data_for(options->base, data);
    AfcPath *base = afc_path_new(data, AFC_WANT_FITS);
    AFC_TRY(afc_fit(options->base, &given, purpose, &state->base));
    AFC_TRY(run_base(state->base, data, base));
    afc_range(base->value, data->n, &state->least, &state->greatest);
    Stacked stacked = stack_columns(model, data, base->value);
    AfcStatus failure = afc_fit(options->learner, &stacked.data, purpose, &state->learner);
    if (failure)
        return afc_within(failure, "stack, on the rows that have the base's fitted values");
    for (int t = 0; t < data->n; t++)
        base->value[t] -= data->y[t];
    state->base_rmse = fmax(0, afc_root_mean_square(base->value, data->n));
    return AFC_OK;
}

static double predict(const AfcModel *model, const double *x)
{
    const State *state = model->state;
    double inputs[AFC_MAX_INPUTS], base = afc_predict_row(state->base, x);
    memcpy(inputs, x, (size_t)model->training.regressors * sizeof *x);
    bool anchored = is_anchored(model);
    inputs[model->training.regressors] =
        anchored ? afc_clamp(base, state->least, state->greatest) : base;
    return (anchored ? base : 0) + afc_predict_row(state->learner, inputs);
}

/* The base's parts, and what the learner's value owes to x being away from its mean. */
static AfcStatus split(const State *state, const AfcData *data, const Stacked *stacked,
                       const AfcPath *base, const AfcPath *learner, AfcPath *path)
{
    int slots = data->n + data->horizon;
    for (int j = 0; j < data->regressors; j++) {
        double *column = (double *)afc_regressor(&stacked->data, j);
        double mean = afc_mean(column, data->n);
        afc_check_interrupts();
        for (int t = 0; t < slots; t++)
            column[t] = mean;
    }
    AfcPath *at_mean = afc_path_new(data, AFC_WANT_FITS);
    if (data->regressors > 0)
        AFC_TRY(afc_run(state->learner, &stacked->data, at_mean));
    for (int t = 0; t < slots; t++) {
        double owed = learner->value[t] - at_mean->value[t];
        path->seasonal[t] = base->seasonal[t];
        path->holiday[t] = base->holiday[t];
        path->regressors[t] = base->regressors[t] + (isnan(owed) ? 0 : owed);
    }
    path->has_seasonal = true;
    return AFC_OK;
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    AfcPath *base = afc_nested_path(path, data, path->want | AFC_WANT_FITS);
    AfcPath *learner = afc_nested_path(path, data, path->want & AFC_WANT_FITS);
    AFC_TRY(check_cells(model, data));
    AFC_TRY(run_base(state->base, data, base));
    Stacked stacked = stack_columns(model, data, base->value);
    AfcStatus failure = afc_run(state->learner, &stacked.data, learner);
    if (failure)
        return afc_within(failure, "stack, on the rows that have the base's fitted values");

    for (int t = 0; t < data->n + data->horizon; t++)
        path->value[t] = stacked.anchor[t] + learner->value[t];
    for (int t = data->n; t < data->n + data->horizon; t++) {
        /* The learner was tested on fitted values, and forecasts are further off than those. */
        double further = sqrt(fmax(0, base->spread[t] - state->base_rmse)) *
                         sqrt(base->spread[t] + state->base_rmse);
        path->spread[t] = hypot(learner->spread[t], further);
        if (isnan(path->value[t]) && afc_missing_regressor(data, t) < 0) {
            path->value[t] = base->value[t];
            path->spread[t] = base->spread[t];
            afc_path_note(path, "the base stands in where its lagged fitted values are missing");
        }
    }
    memcpy(path->memory, base->memory, (size_t)afc_memory_length(data) * sizeof *path->memory);
    path->freedom = fmin(base->freedom, learner->freedom);
    afc_path_title(path, "%s on %s", learner->title, base->title);
    afc_path_note(path, "%s", base->note);
    afc_path_note(path, "%s", learner->note);
    return path->want == AFC_WANT_COMPONENTS ? split(state, data, &stacked, base, learner, path)
                                             : AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    AfcInts lags = lags_of(model);
    int regressors = model->training.regressors;
    const char **names = AFC_NEW(const char *, regressors + lags.count);
    for (int j = 0; j < regressors; j++)
        names[j] = report->names[j];
    for (int k = 0; k < lags.count; k++)
        names[regressors + k] = lags.at[k] > 0 ? afc_format("base_lag%d", lags.at[k]) : "base";
    afc_report_part(report, "learner", state->learner, names);
    afc_report_part(report, "base", state->base, nullptr);
}

const AfcKind afc_stack_kind = {
    .name = "stack",
    .flags = AFC_TAKES_GAPS | AFC_TAKES_ROWS | AFC_TAKES_MISSING_X,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .fit = fit,
    .run = run,
    .needs_time = looks_back,
    .predict = predict,
    .describe = describe,
};
