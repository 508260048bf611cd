/* What happens around every kind's fit and run, so that no kind and no verb repeats it. */
#include "model/model.h"

#include "model/fallback.h"
#include "model/holidays.h"
#include "numeric/stats/interpolate.h"
#include "numeric/stats/summary.h"

/* The data as a kind is promised it. */
typedef struct Prepared {
    AfcData data;
    int skipped;      /* missing values before the first known one */
    int observations; /* known before any interpolation */
    int interpolated;
} Prepared;

static const double *hide_rows_without_x(const AfcData *data)
{
    double *y = nullptr;
    for (int j = 0; j < data->regressors; j++) {
        const double *x = afc_regressor(data, j);
        afc_check_interrupts();
        for (int t = 0; t < data->n; t++) {
            if (!isnan(x[t]))
                continue;
            y = y ? y : afc_copy(data->y, (size_t)data->n);
            y[t] = NAN;
        }
    }
    return y ? y : data->y;
}

static AfcStatus prepare(const AfcKind *kind, const AfcData *data, Prepared *prepared)
{
    if (kind->flags & AFC_TAKES_ANY_DATA) {
        *prepared = (Prepared){.data = *data, .observations = afc_count_known(data->y, data->n)};
        return AFC_OK;
    }
    AfcData usable = *data;
    if (!(kind->flags & AFC_TAKES_MISSING_X))
        usable.y = hide_rows_without_x(data);
    *prepared = (Prepared){.data = usable, .observations = afc_count_known(usable.y, usable.n)};
    if (prepared->observations == 0)
        return afc_fail(AFC_DATA, "no observation has a value%s",
                        usable.y == data->y ? "" : " and all its regressors");
    if (!afc_is_series(data))
        return AFC_OK;

    int first = afc_first_known(usable.y, usable.n), end = afc_known_end(usable.y, usable.n);
    prepared->skipped = first;
    prepared->data = afc_slice(&usable, first, end - first, data->horizon + data->n - end);
    if (!(kind->flags & AFC_TAKES_GAPS) && prepared->observations < end - first) {
        prepared->interpolated = end - first - prepared->observations;
        prepared->data.y =
            afc_interpolate(prepared->data.y, end - first, afc_main_period(data->step, 0));
    }
    return AFC_OK;
}

AfcStatus afc_check_fit(const AfcModel *model)
{
    /* What can't be read back must not be returned: this is where a NaN in the state stops. */
    AfcStatus invalid = afc_model_check(model);
    if (invalid)
        return afc_hint(
            afc_fail(AFC_NUMERICAL, "the fit failed numerically (%s)", afc_error()->message),
            "Look for extreme values, or use a simpler model.");
    return AFC_OK;
}

static AfcStatus fit_in_scope(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const AfcKind *kind = model->kind;
    if (!afc_is_series(data))
        AFC_TRY(afc_require_rows(model));
    if (data->regressors > afc_only_capacity(data).regressors && !afc_uses_regressors(model))
        return afc_hint(afc_fail(AFC_ARGUMENT, "%s cannot use regressors", kind->name),
                        "Build the series without x, or use a model that takes regressors, such as "
                        "auto() or sarima().");
    AFC_TRY(afc_model_check_work(model, 1, data->n));

    Prepared prepared;
    AFC_TRY(prepare(kind, data, &prepared));
    prepared.data.horizon = 0;
    afc_model_begin_fit(model, (AfcTraining){.unit = (int)data->step.unit,
                                             .step = (double)data->step.size,
                                             .start = (double)prepared.data.start,
                                             .length = prepared.data.n,
                                             .observations = prepared.observations,
                                             .regressors = data->regressors});
    AFC_TRY(kind->fit(model, &prepared.data, purpose));
    return afc_check_fit(model);
}

/* The model inside the first wrapper that the data calls for, or else as it is. */
static AfcModel wrapped_for(const AfcModel *model, const AfcData *data)
{
    for (const AfcKind *const *kind = afc_kinds; *kind; kind++) {
        if (!(*kind)->wrap)
            continue;
        /* A stored wrapper that is fitted again keeps its place: the later ones go inside it. */
        if (*kind == model->kind)
            break;
        const AfcModel *wrapped = (*kind)->wrap(model, data);
        if (wrapped)
            return *wrapped;
    }
    return *model;
}

AfcStatus afc_fit(const AfcModel *model, const AfcData *data, AfcPurpose purpose,
                  const AfcModel **fitted)
{
    afc_check_interrupts();
    AfcScope *scope = afc_scope_open();
    AfcModel options = {.kind = model->kind, .options = model->options};
    AfcModel working = wrapped_for(&options, data);
    AfcStatus status = fit_in_scope(&working, data, purpose);
    afc_scope_leave(scope);
    *fitted = status ? nullptr : afc_model_copy(&working);
    afc_scope_close(scope);
    return status;
}

static AfcStatus check_same_shape(const AfcModel *fitted, const AfcData *data)
{
    const AfcTraining *training = &fitted->training;
    if (training->regressors != data->regressors)
        return afc_hint(afc_fail(AFC_DATA,
                                 "the model was fitted with %d regressors, but the series has %d",
                                 training->regressors, data->regressors),
                        "Give the same regressors in the same order, or fit again.");
    bool same_step =
        training->unit == (int)data->step.unit && training->step == (double)data->step.size;
    if (same_step || (training->unit == AFC_NO_TIME && afc_takes_rows(fitted)))
        return AFC_OK;
    AfcStep step = afc_training_step(training);
    return afc_hint(afc_fail(AFC_DATA,
                             "the model was fitted at a step of %s, but the series has %s",
                             afc_step_name(step), afc_step_name(data->step)),
                    "Fit again on a series of this step.");
}

static AfcStatus run_in_scope(const AfcModel *fitted, const AfcData *data, AfcPath *path)
{
    AFC_TRY(check_same_shape(fitted, data));
    Prepared prepared;
    AFC_TRY(prepare(fitted->kind, data, &prepared));
    path->title[0] = '\0';
    afc_path_shift(path, prepared.skipped);
    AfcStatus status = fitted->kind->run(fitted, &prepared.data, path);
    if (!status) {
        afc_complete_path(fitted, &prepared.data, path);
        afc_note_unmet_holidays(fitted, &prepared.data, path);
    }
    afc_path_shift(path, -prepared.skipped);

    if (!path->title[0])
        afc_path_title(path, "%s", fitted->kind->name);
    if (prepared.interpolated > 0)
        afc_path_note(path, "%d missing value%s interpolated", prepared.interpolated,
                      prepared.interpolated == 1 ? "" : "s");
    return status;
}

AfcStatus afc_run(const AfcModel *fitted, const AfcData *data, AfcPath *path)
{
    afc_check_interrupts();
    AfcScope *scope = afc_scope_open();
    AfcStatus status = run_in_scope(fitted, data, path);
    afc_scope_close(scope);
    return status;
}

AfcStatus afc_fit_and_run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    AfcScope *scope = afc_scope_open();
    const AfcModel *fitted;
    AfcStatus status = afc_fit(model, data, AFC_TO_RUN, &fitted);
    if (!status)
        status = afc_run(fitted, data, path);
    afc_scope_close(scope);
    return status;
}
