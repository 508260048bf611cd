/* Any model, fitted on the last n steps only. */
#include "kinds/registry.h"

typedef struct Options {
    const AfcModel *model;
    int n; /* steps, up to the last known y */
} Options;

typedef struct State {
    const AfcModel *fitted;
} State;

static const AfcField option_fields[] = {
    AFC_MODEL(Options, model),
    AFC_INT(Options, n, 1, INT_MAX),
};

static const AfcField state_fields[] = {
    AFC_MODEL(State, fitted),
};

static int window_start(const AfcModel *model, const AfcData *data)
{
    const Options *options = model->options;
    return afc_max(0, data->n - options->n);
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    int from = window_start(model, data);
    AfcData window = afc_slice(data, from, data->n - from, 0);
    AfcStatus status = afc_fit(options->model, &window, purpose, &state->fitted);
    return status && from > 0 ? afc_within(status, "in the last %d steps", window.n) : status;
}

/* A series that has grown since the fit is run from where the fit began, as the model expects. */
static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    int from = window_start(model, data);
    int64_t began = -afc_training_offset(state->fitted, data);
    if (began < from)
        from = began > 0 ? (int)began : 0;
    AfcData window = afc_slice(data, from, data->n - from, data->horizon);
    afc_path_shift(path, from);
    AfcStatus status = afc_run(state->fitted, &window, path);
    afc_path_shift(path, -from);
    afc_path_title(path, "%s on the last %d steps", afc_format("%s", path->title), window.n);
    return status;
}

static bool simulate(const AfcModel *model, double *shocks, int steps)
{
    const State *state = model->state;
    return afc_simulate_errors(state->fitted, shocks, steps);
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    afc_report_part(report, state->fitted->kind->name, state->fitted, nullptr);
}

const AfcKind afc_recent_kind = {
    .name = "recent",
    .flags = AFC_TAKES_GAPS | AFC_TAKES_MISSING_X | AFC_HANDS_DATA_ON,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .fit = fit,
    .run = run,
    .simulate = simulate,
    .describe = describe,
};
