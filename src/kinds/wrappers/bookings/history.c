#include "kinds/wrappers/bookings/history.h"

/* Running a fitted model is cheaper than fitting it, so each fit serves this many origins. */
constexpr int ORIGINS_A_FIT = 6;
constexpr int ORIGINS = AFC_PAST_FITS * ORIGINS_A_FIT;

/* They go back this many learning windows, since a snapshot precedes its departure. */
constexpr double ORIGINS_REACH = 7.0 / 6;

/* An earlier origin has too little history to show what the model's forecasts are worth. */
constexpr int FEWEST_SLOTS = 14;

/* The effect of events is measured from its mean over this share of the learning window. */
constexpr double RECENT_SHARE = 1.0 / 3;

/* Recent final counts already hold whatever effect a regressor or a lasting event usually has. */
static double recent_mean(const AfcData *data, const double *effect)
{
    double sum = 0;
    int count = 0, recent = (int)(RECENT_SHARE * afc_learning_window(data));
    for (int t = afc_max(data->n - recent, 0); t < data->n; t++)
        if (!isnan(data->y[t]) && isfinite(effect[t])) {
            sum += effect[t];
            count++;
        }
    return count > 0 ? sum / count : 0;
}

static double finite_or_zero(double value)
{
    return isfinite(value) ? value : 0;
}

void afc_add_forecasts(AfcCases cases, const AfcData *data, const AfcPath *path)
{
    double usual_events = recent_mean(data, path->holiday) + recent_mean(data, path->regressors);
    double usual_adjustment = recent_mean(data, path->adjustment);
    for (int i = 0; i < cases.count; i++) {
        int t = cases.at[i].slot;
        assert(t >= data->n && t < data->n + data->horizon);
        if (isfinite(path->value[t]))
            afc_add_history(&cases.at[i], path->value[t],
                            finite_or_zero(path->holiday[t] + path->regressors[t] - usual_events),
                            finite_or_zero(path->adjustment[t] - usual_adjustment));
    }
}

/* How many slots had ended by the day of the snapshot. */
static int slots_before(const AfcData *data, const AfcCase *snapshot)
{
    return snapshot->slot + 1 - (int)ceil(snapshot->lead / afc_step_days(data->step));
}

static void run_from(const AfcModel *fitted, const AfcData *data, int origin, AfcCases cases)
{
    int end = origin;
    for (int i = 0; i < cases.count; i++)
        end = afc_max(end, cases.at[i].slot + 1);
    AfcScope *scope = afc_scope_open();
    AfcData past = afc_slice(data, 0, origin, end - origin);
    AfcPath *path = afc_path_new(&past, AFC_WANT_COMPONENTS);
    path->is_trial = true;
    if (!afc_run(fitted, &past, path))
        afc_add_forecasts(cases, &past, path);
    afc_scope_close(scope);
}

AfcCases afc_add_past_forecasts(AfcCases cases, const AfcData *data, const AfcModel *model)
{
    AfcData plain = afc_without_curves(data);
    int first = afc_max(FEWEST_SLOTS, data->n - (int)(ORIGINS_REACH * afc_learning_window(data)));
    int stride = afc_max((data->n - first + ORIGINS - 1) / ORIGINS, 1);
    AfcCases kept = {.at = AFC_NEW(AfcCase, cases.count)};
    int *known = AFC_NEW(int, cases.count);
    for (int i = 0; i < cases.count; i++)
        known[i] = slots_before(data, &cases.at[i]);
    const AfcModel *fitted = nullptr;
    for (int k = 0, origin = first; origin < data->n; k++, origin += stride) {
        int from = kept.count;
        for (int i = 0; i < cases.count; i++)
            if (known[i] >= origin && known[i] < origin + stride)
                AFC_APPEND(kept, cases.at[i]);
        /* Where the model can't be fitted yet, its terms stay 0 and the curves' are still learned.
         */
        AfcData past = afc_slice(&plain, 0, origin, 0);
        if (k % ORIGINS_A_FIT == 0 && afc_fit(model, &past, AFC_TO_RUN, &fitted))
            fitted = nullptr;
        if (fitted && kept.count > from)
            run_from(fitted, &plain, origin, (AfcCases){kept.count - from, kept.at + from});
    }
    return kept;
}
