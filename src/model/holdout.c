#include "model/holdout.h"

#include "model/learner.h"
#include "numeric/stats/random.h"
#include "numeric/stats/summary.h"

/* Without a season, a trial still looks this far ahead: one step would reward a steep trend. */
constexpr int FEWEST_DEFAULT_STEPS = 4;

/* A run is cheap beside a fit, so on a long series one fit serves up to this many origins. */
constexpr int MOST_ORIGINS_PER_FIT = 8;

int *afc_assign_folds(int n, int folds, bool in_time)
{
    int *fold = AFC_NEW(int, n);
    AfcRandom random = {};
    for (int i = 0, turn = 0; i < n; i++) {
        if (i % folds == 0)
            turn = afc_random_below(&random, folds);
        fold[i] = in_time ? (int)((int64_t)i * folds / n) : (i + turn) % folds;
    }
    return fold;
}

/* Part of the data may be too little for a model that all of it can serve. */
static AfcStatus unless_data_is_at_fault(AfcStatus status)
{
    return status && !afc_is_data_failure(status) ? status : AFC_OK;
}

static AfcStatus predict_fold(const AfcModel *model, const AfcData *data, const int *fold, int held,
                              double *value)
{
    int *kept = AFC_NEW(int, data->n), count = 0;
    for (int i = 0; i < data->n; i++)
        if (fold[i] != held)
            kept[count++] = i;
    AfcData training = afc_take_rows(data, kept, count);
    const AfcModel *fitted;
    AFC_TRY(afc_fit(model, &training, AFC_TO_RUN, &fitted));
    for (int i = 0; i < data->n; i++)
        if (fold[i] == held)
            afc_predict_slots(fitted, data, i, i + 1, value);
    return AFC_OK;
}

static AfcStatus hold_out_rows(const AfcModel *model, const AfcData *data, AfcHoldout *holdout)
{
    int folds = afc_min(AFC_HOLDOUT_FITS, data->n);
    const int *fold = afc_assign_folds(data->n, folds, false);
    for (int i = 0; i < data->n; i++)
        holdout->ahead[i] = 1;
    for (int held = 0; held < folds; held++) {
        AfcScope *scope = afc_scope_open();
        AfcStatus status = predict_fold(model, data, fold, held, holdout->value);
        afc_scope_close(scope);
        AFC_TRY(unless_data_is_at_fault(status));
    }
    return AFC_OK;
}

static AfcStatus forecast_block(const AfcModel *fitted, const AfcData *data, int origin, int steps,
                                double *value)
{
    AfcScope *scope = afc_scope_open();
    AfcData past = afc_slice(data, 0, origin, steps);
    AfcPath *path = afc_path_new(&past, AFC_WANT_FORECASTS);
    AfcStatus status = afc_run(fitted, &past, path);
    if (!status)
        memcpy(value + origin, path->value + origin, (size_t)steps * sizeof *value);
    afc_scope_close(scope);
    return unless_data_is_at_fault(status);
}

/* One fit at slot `first` serves the origins that follow it, each with its own history. */
static AfcStatus forecast_blocks(const AfcModel *model, const AfcData *data, int first, int origins,
                                 int steps, double *value)
{
    if (afc_count_known(data->y + first, origins * steps) == 0)
        return AFC_OK;
    AfcData past = afc_slice(data, 0, first, 0);
    const AfcModel *fitted;
    AFC_TRY(afc_fit(model, &past, AFC_TO_RUN, &fitted));
    for (int k = 0; k < origins; k++)
        AFC_TRY(forecast_block(fitted, data, first + k * steps, steps, value));
    return AFC_OK;
}

/* The steps of a trial, so that two fit into the `half` of the history that is held out. */
static int trial_steps(const AfcData *data, int wanted, int half)
{
    if (wanted <= 0)
        wanted = afc_max(afc_main_period(data->step, 0), FEWEST_DEFAULT_STEPS);
    return afc_min(wanted, afc_max(1, half / 2));
}

static AfcStatus hold_out_series(const AfcModel *model, const AfcData *data, int steps,
                                 AfcHoldout *holdout)
{
    int end = afc_known_end(data->y, data->n), start = afc_first_known(data->y, end);
    int half = (end - start) / 2;
    steps = trial_steps(data, steps, half);
    int fits = afc_min(AFC_HOLDOUT_FITS, half / steps);
    int origins = afc_max(1, afc_min(MOST_ORIGINS_PER_FIT, half / 2 / AFC_HOLDOUT_FITS / steps));

    for (int first = end - fits * origins * steps; first < end; first += origins * steps) {
        for (int k = 0; k < origins * steps; k++)
            holdout->ahead[first + k] = k % steps + 1;
        AfcScope *scope = afc_scope_open();
        AfcStatus status = forecast_blocks(model, data, first, origins, steps, holdout->value);
        afc_scope_close(scope);
        AFC_TRY(unless_data_is_at_fault(status));
    }
    return AFC_OK;
}

AfcStatus afc_holdout(const AfcModel *model, const AfcData *data, int steps, AfcHoldout *holdout)
{
    *holdout = (AfcHoldout){.value = afc_filled(NAN, (size_t)data->n),
                            .ahead = AFC_NEW(int, data->n),
                            .root_mean_square = NAN};
    if (data->n < 2)
        return AFC_OK;
    AFC_TRY(afc_is_series(data) ? hold_out_series(model, data, steps, holdout)
                                : hold_out_rows(model, data, holdout));
    double *errors = AFC_NEW(double, data->n);
    for (int t = 0; t < data->n; t++) {
        if (!isfinite(holdout->value[t]))
            holdout->value[t] = NAN;
        errors[t] = data->y[t] - holdout->value[t];
    }
    holdout->count = afc_count_known(errors, data->n);
    holdout->root_mean_square = afc_root_mean_square(errors, data->n);
    return AFC_OK;
}

/* A forecast that is missing where y and x are known is a failure. `least` is the default bound. */
static AfcTrialError sum_errors(const AfcData *data, const double *value, int first, int end,
                                double least)
{
    AfcTrialError trial = {};
    for (int t = first; t < end; t++) {
        if (isnan(data->y[t]) || (isnan(value[t]) && afc_missing_regressor(data, t) >= 0))
            continue;
        if (!isfinite(value[t]))
            return (AfcTrialError){};
        trial.error += fabs(data->y[t] - fmax(value[t], least));
        trial.values++;
    }
    return trial;
}

static AfcStatus try_origin(const AfcModel *model, const AfcData *data, int origin, int steps,
                            AfcTrialError *trial)
{
    AfcData past = afc_slice(data, 0, origin, steps);
    AfcPath *path = afc_path_new(&past, AFC_WANT_FORECASTS);
    path->is_trial = true;
    AFC_TRY(afc_fit_and_run(model, &past, path));
    double least, greatest;
    afc_range(past.y, past.n, &least, &greatest);
    *trial = sum_errors(data, path->value, origin, origin + steps, least < 0 ? -INFINITY : 0);
    return AFC_OK;
}

static AfcStatus try_origins(const AfcModel *model, const AfcData *data, int steps,
                             AfcTrialErrors *trials)
{
    int end = afc_known_end(data->y, data->n), half = (end - afc_first_known(data->y, end)) / 2;
    steps = trial_steps(data, steps, half);
    int room = half - steps; /* between the earliest origin allowed and the last */
    int stride = afc_max(1, afc_min(steps, room / afc_max(trials->count - 1, 1)));
    for (int back = 0; back < trials->count && back * stride <= room; back++) {
        AfcScope *scope = afc_scope_open();
        AfcStatus status =
            try_origin(model, data, end - steps - back * stride, steps, &trials->at[back]);
        afc_scope_close(scope);
        AFC_TRY(unless_data_is_at_fault(status));
    }
    return AFC_OK;
}

static AfcStatus try_folds(const AfcModel *model, const AfcData *data, AfcTrialError *trial)
{
    AfcScope *scope = afc_scope_open();
    AfcHoldout holdout;
    AfcStatus status = afc_holdout(model, data, 0, &holdout);
    if (!status)
        *trial = sum_errors(data, holdout.value, 0, data->n, -INFINITY);
    afc_scope_close(scope);
    return status;
}

AfcStatus afc_trial_errors(const AfcModel *model, const AfcData *data, int origins, int steps,
                           AfcTrialErrors *trials)
{
    int count = afc_is_series(data) ? origins : 1;
    *trials = (AfcTrialErrors){.count = count, .at = AFC_NEW(AfcTrialError, count)};
    AFC_TRY(afc_is_series(data) ? try_origins(model, data, steps, trials)
                                : try_folds(model, data, trials->at));
    for (int k = 0; k < count; k++)
        trials->scored += trials->at[k].values > 0;
    return AFC_OK;
}
