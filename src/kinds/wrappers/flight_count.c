/*
 * The switch inside flight_count(): the next step comes from one model on the first regressor
 * alone, the flights planned, and the later steps from another on all of them. "Research on
 * Forecasting Method of Short-Term Passenger Number of Flights Based on Combination Model".
 */
#include "kinds/registry.h"

/* As options, and fitted as state. */
typedef struct Parts {
    const AfcModel *first_step, *later_steps;
} Parts;

static const AfcField fields[] = {
    AFC_MODEL(Parts, first_step),
    AFC_MODEL(Parts, later_steps),
};

static AfcStatus check(const AfcModel *model)
{
    const Parts *state = model->state;
    if (!state)
        return AFC_OK;
    AFC_TRY(afc_expect_count("first_step's regressors", state->first_step->training.regressors,
                             afc_min(model->training.regressors, 1)));
    return afc_expect_count("later_steps' regressors", state->later_steps->training.regressors,
                            model->training.regressors);
}

static AfcData first_step_data(const AfcData *data)
{
    AfcData planned = afc_slice(data, 0, data->n, afc_min(data->horizon, 1));
    planned.regressors = afc_min(data->regressors, 1);
    return planned;
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Parts *options = model->options;
    Parts *state = model->state;
    if (data->regressors == 0)
        return afc_hint(
            afc_fail(AFC_ARGUMENT, "flight_count needs the flights planned as a regressor"),
            "Use series(day, flown, ARRAY[planned, ...]), with a row for each day "
            "ahead whose flown is NULL.");
    AfcData planned = first_step_data(data);
    AFC_TRY(afc_fit(options->first_step, &planned, purpose, &state->first_step));
    return afc_fit(options->later_steps, data, purpose, &state->later_steps);
}

static void copy_slots(double *to, const double *from, int count)
{
    if (to)
        memcpy(to, from, (size_t)count * sizeof *to);
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const Parts *state = model->state;
    AfcData planned = first_step_data(data);
    AfcPath *first = afc_nested_path(path, &planned, path->want);
    AFC_TRY(afc_run(state->first_step, &planned, first));
    AFC_TRY(afc_run(state->later_steps, data, path));

    /* The fits over the history are one step ahead too. */
    int slots = planned.n + planned.horizon;
    for (int t = 0; t < slots; t++)
        afc_path_copy_slot(path, first, t);
    copy_slots(path->seasonal, first->seasonal, slots);
    copy_slots(path->calendar, first->calendar, slots);
    copy_slots(path->adjustment, first->adjustment, slots);
    copy_slots(path->holiday, first->holiday, slots);
    copy_slots(path->regressors, first->regressors, slots);
    path->has_seasonal = true;
    path->freedom = fmin(path->freedom, first->freedom);
    path->has_past_spread &= first->has_past_spread;
    path->is_count |= first->is_count;
    if (first->unfinished.probability > path->unfinished.probability)
        path->unfinished = first->unfinished;
    afc_path_title(path, "%s", afc_format("%s, then %s", first->title, path->title));
    afc_path_note(path, "%s", first->note);
    return AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const Parts *state = model->state;
    afc_report_part(report, "first_step", state->first_step, nullptr);
    afc_report_part(report, "later_steps", state->later_steps, nullptr);
}

const AfcKind afc_flight_count_kind = {
    .name = "flight_count",
    .flags = AFC_USES_REGRESSORS | AFC_TAKES_GAPS | AFC_TAKES_MISSING_X,
    .options = AFC_RECORD_OF(Parts, fields),
    .state = AFC_RECORD_OF(Parts, fields),
    .check = check,
    .fit = fit,
    .run = run,
    .describe = describe,
};
