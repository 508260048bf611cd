#include "kinds/wrappers/pooled/siblings.h"

#include "model/capacity.h"
#include "numeric/stats/summary.h"

constexpr double YOUNG_YEARS = 2;
constexpr double LEAST_SENIORITY = 0.25; /* in years, of siblings that are worth following */

/* Before its own values say otherwise, a series moves as its siblings do. */
constexpr double PRIOR_RESPONSE = 1;
constexpr double PRIOR_DEVIATION = 0.3;
constexpr double MOST_RESPONSE = 1.5;
constexpr double LEAST_INDEX = 0.02; /* of its recent mean */

static const AfcField fields[] = {
    AFC_MODEL(AfcSiblingModel, fitted, AFC_OPTIONAL),
    AFC_INT(AfcSiblingModel, group, 0, AFC_MAX_GROUPS - 1, AFC_DEFAULT(0)),
    AFC_REAL(AfcSiblingModel, response, 0, MOST_RESPONSE, AFC_DEFAULT(0)),
    AFC_REAL(AfcSiblingModel, response_error, 0, 1, AFC_DEFAULT(0)),
};

AFC_DEFINE_RECORD(afc_sibling_model_record, AfcSiblingModel, fields);

/* In years, since the first traffic; NaN without a calendar. */
static double age_of(const double *y, int n, AfcStep step)
{
    int first = 0;
    while (first < n && !(y[first] > 0))
        first++;
    return (n - first) * afc_step_days(step) / AFC_DAYS_PER_YEAR;
}

bool afc_is_young(const AfcData *data)
{
    return age_of(data->y, data->n, data->step) < YOUNG_YEARS;
}

static AfcData index_data(const AfcPoolAtOrigin *known, int group, const AfcData *data, int horizon)
{
    return (AfcData){.n = known->history.n,
                     .horizon = horizon,
                     .y = known->history.index[group].level,
                     .step = data->step,
                     .start = known->start,
                     .labeller = data->labeller};
}

/*
 * The index by slot of the data, over its recent mean. A series soon learns its own hours, so at
 * steps under a day each slot takes the mean of the day up to it.
 */
static double *smoothed_index(const double *index, const AfcPoolAtOrigin *known,
                              const AfcData *data)
{
    int n = known->history.n, recent = afc_min(afc_pool_cycle(data->step), n);
    int day = afc_max((int)fmin(1 / afc_step_days(data->step), n), 1);
    double usual = afc_mean(index + n - recent, recent), sum = 0;
    double *smoothed = afc_filled(NAN, (size_t)data->n + (size_t)data->horizon);
    int count = 0;
    for (int slot = 0; slot < n + data->horizon; slot++) {
        if (!isnan(index[slot])) {
            sum += index[slot];
            count++;
        }
        if (slot >= day && !isnan(index[slot - day])) {
            sum -= index[slot - day];
            count--;
        }
        int t = slot - n + data->n;
        if (t >= 0 && count > 0)
            smoothed[t] = afc_clamp(sum / count / usual, LEAST_INDEX, 1 / LEAST_INDEX);
    }
    return smoothed;
}

/* How the series answers to the index, and how much of its changes that leaves unexplained. */
static AfcDriverEffects respond(const AfcData *data, const double *index, double *misfit)
{
    AfcData pairs = afc_as_load_factors(data);
    pairs.regressors = 1;
    pairs.x = index;
    AfcDriverEffects prior = {
        .count = 1, .logged = {true}, .mean = {PRIOR_RESPONSE}, .deviation = {PRIOR_DEVIATION}};
    int lag = afc_growth_lag(data->step);
    double *errors = afc_filled(NAN, (size_t)data->n);
    for (int t = lag; t < data->n; t++)
        if (pairs.y[t] > 0 && pairs.y[t - lag] > 0)
            errors[t] = fabs(log(pairs.y[t] / index[t]) - log(pairs.y[t - lag] / index[t - lag]));
    *misfit = afc_mean(errors, data->n);
    return afc_update_effects(&prior, &pairs);
}

/* Whether the index is older than the series, and as fresh. */
static bool is_worth_following(const AfcData *index, const AfcData *data)
{
    double seniority =
        age_of(index->y, index->n, data->step) - age_of(data->y, data->n, data->step);
    return seniority >= LEAST_SENIORITY &&
           afc_known_end(index->y, index->n) > index->n - afc_pool_cycle(data->step);
}

AfcStatus afc_fit_siblings(const AfcModel *model, const AfcPoolAtOrigin *known, const AfcData *data,
                           AfcPurpose purpose, AfcSiblingModel *siblings)
{
    assert(data->horizon == 0);
    double least = NAN;
    bool found = false;
    /* Without values to tell the groups apart, the first key's is taken, and the whole pool last.
     */
    for (int place = 1; place <= known->history.groups; place++) {
        int group = place % known->history.groups;
        AfcData index = index_data(known, group, data, 0);
        if (!is_worth_following(&index, data))
            continue;
        double misfit;
        AfcDriverEffects effects = respond(data, smoothed_index(index.y, known, data), &misfit);
        if (found && !(misfit < least))
            continue;
        found = true;
        least = misfit;
        siblings->group = group;
        siblings->response = afc_clamp(effects.mean[0], 0, MOST_RESPONSE);
        siblings->response_error = effects.deviation[0];
    }
    if (!found)
        return AFC_OK;
    AfcData index = index_data(known, siblings->group, data, 0);
    AfcStatus status = afc_fit(model, &index, purpose, &siblings->fitted);
    return afc_is_data_failure(status) ? AFC_OK : status;
}

AfcStatus afc_run_siblings(const AfcSiblingModel *siblings, const AfcPoolAtOrigin *known,
                           const AfcData *data, AfcPath **path)
{
    if (siblings->group >= known->history.groups)
        return afc_hint(
            afc_fail(AFC_DATA, "the model follows siblings that the series doesn't have"),
            "Pool the series as it was for the fit, or fit again.");
    AfcData index = index_data(known, siblings->group, data, data->horizon);
    *path = afc_path_new(&index, AFC_WANT_COMPONENTS);
    AfcStatus status = afc_run(siblings->fitted, &index, *path);
    if (status)
        return afc_within(status, "in the index of the series' siblings");
    for (int t = 0; t < index.n; t++)
        if (!isnan(index.y[t]))
            (*path)->value[t] = index.y[t];
    return AFC_OK;
}

const double *afc_sibling_factors(const AfcSiblingModel *siblings, const AfcPoolAtOrigin *known,
                                  const AfcData *data, const AfcPath *index)
{
    double *factors = smoothed_index(index->value, known, data);
    for (int t = 0; t < data->n + data->horizon; t++)
        factors[t] = isnan(factors[t]) ? NAN : pow(factors[t], siblings->response);
    return factors;
}
