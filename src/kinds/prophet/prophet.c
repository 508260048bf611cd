/* Prophet: Taylor and Letham, "Forecasting at scale". The parts, plus independent noise. */
#include "kinds/prophet/parts.h"
#include "kinds/registry.h"

typedef struct State {
    AfcProphetParts parts;
} State;

static const AfcField option_fields[] = {AFC_PROPHET_OPTION_FIELDS};
static const AfcField state_fields[] = {AFC_RECORD(State, parts, afc_prophet_parts_record)};

static AfcProphet view(const AfcModel *model)
{
    State *state = model->state;
    return (AfcProphet){model->options, state ? &state->parts : nullptr, &model->training};
}

static AfcStatus check(const AfcModel *model)
{
    AfcProphet prophet = view(model);
    return afc_prophet_check(&prophet, model->training.regressors);
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    AfcProphet prophet = view(model);
    return afc_prophet_fit(&prophet, model->kind->name, data, INFINITY);
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    AfcProphet prophet = view(model);
    AFC_TRY(afc_prophet_run(&prophet, data, path));
    /* At its end, a line misses a random walk by twice the variance that it does on average. */
    const AfcProphetParts *parts = &((const State *)model->state)->parts;
    double noise = parts->scale * parts->sigma * sqrt(1 + fmax(parts->persistence, 0));
    for (int t = data->n; t < data->n + data->horizon; t++)
        path->spread[t] = hypot(path->spread[t], noise);
    afc_prophet_finish_spread(&prophet, data, path);
    afc_path_title(path, "Prophet(%s)", path->title);
    return AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    AfcProphet prophet = view(model);
    afc_prophet_describe(&prophet, report->names, report);
    const AfcProphetParts *parts = &((const State *)model->state)->parts;
    afc_report_statistic(report, "sigma", parts->scale * parts->sigma);
}

const AfcKind afc_prophet_kind = {
    .name = "prophet",
    .flags = AFC_TAKES_GAPS | AFC_USES_REGRESSORS,
    .options = AFC_RECORD_OF(AfcProphetOptions, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .fit = fit,
    .run = run,
    .describe = describe,
};
