/*
 * auto() on a pooled series: the series' own model, joined with what its siblings teach.
 * docs/pooling.md gives the method.
 */
#include "kinds/registry.h"
#include "kinds/wrappers/drivers/elasticity.h"
#include "kinds/wrappers/drivers/scaled.h"
#include "kinds/wrappers/pooled/blend.h"
#include "kinds/wrappers/pooled/siblings.h"
#include "model/capacity.h"
#include "model/holidays.h"
#include "numeric/stats/summary.h"

/* How far a route's load factor lies from its siblings' mean, as a share of that. */
constexpr double PLANNED_DEVIATION = 0.15;
constexpr double MOST_HOLIDAY_FACTOR = 4; /* and its inverse is the least */
constexpr double WORTH_NOTING = 0.005;

typedef struct Options {
    const AfcModel *model;
} Options;

typedef struct State {
    const AfcModel *own; /* absent for a planned route */
    AfcSiblingModel siblings;

    /* Only to describe. The last two are over the cycle after the fit. */
    int series;
    double weight;
    AfcReals seasons;
} State;

static const AfcField option_fields[] = {AFC_MODEL(Options, model)};

static const AfcField state_fields[] = {
    AFC_MODEL(State, own, AFC_OPTIONAL),
    AFC_RECORD(State, siblings, afc_sibling_model_record),
    AFC_INT(State, series, 0, INT_MAX, AFC_DEFAULT(0)),
    AFC_REAL(State, weight, 0, 1, AFC_OPTIONAL),
    AFC_REAL(State, seasons, 0, 1, AFC_LIST(0, AFC_MAX_GROUPS), AFC_OPTIONAL),
};

static AfcModel *wrap(const AfcModel *nested, const AfcData *data)
{
    if (!data->pool || nested->kind != &afc_auto_kind)
        return nullptr;
    AfcModel *model = afc_model_new(&afc_pooled_kind);
    ((Options *)model->options)->model = afc_model_copy(nested);
    return model;
}

/* The series' own model, and one of its siblings. */
static int refits(const AfcModel *model)
{
    return 2;
}

static bool has_holidays(const AfcModel *model)
{
    return afc_holidays_of(model).count > 0;
}

static bool has_capacity(const AfcData *data)
{
    return afc_find_role(data, AFC_CAPACITY) >= 0;
}

/* Why the series can't borrow, or nullptr. */
static const char *obstacle(const AfcData *data)
{
    if (!data->pool)
        return "the series is not pooled";
    if (data->pool->per_capacity != has_capacity(data))
        return "call capacity() before pool()";
    if (data->regressors - has_capacity(data) > AFC_MAX_DRIVERS)
        return "the series has too many regressors";
    double least, greatest;
    afc_range(data->y, data->n, &least, &greatest);
    return least < 0 ? "the series has negative values" : nullptr;
}

/* Leaves the history empty if the series can't borrow. */
static AfcStatus open_pool(const AfcData *data, AfcPoolAtOrigin *known)
{
    AFC_TRY(afc_check_capacity(data));
    *known = (AfcPoolAtOrigin){};
    return obstacle(data) ? AFC_OK : afc_unpack_pool(data, known);
}

static bool is_planned(const AfcData *data)
{
    AfcData loads = afc_as_load_factors(data);
    return has_capacity(data) && afc_count_known(loads.y, loads.n) == 0;
}

static bool follows_siblings(const State *state, const AfcData *data)
{
    return state->siblings.fitted && !afc_mixes_candidates(data->step);
}

static AfcData own_data(const AfcData *data, const double *factors)
{
    AfcData own = factors ? afc_divided(data, factors) : *data;
    own.pool = nullptr;
    if (factors)
        own.most = INFINITY; /* the ceiling is on y itself */
    return own;
}

/* Years, and young series, are too few to estimate their drivers' effects alone. */
static const AfcModel *own_model(const AfcModel *model, const AfcPoolAtOrigin *known,
                                 const AfcData *data)
{
    bool is_short = afc_step_class(data->step) == AFC_YEARLY || afc_is_young(data);
    if (known->history.n == 0 || !is_short || data->regressors == has_capacity(data))
        return model;
    AfcData drivers = afc_without_capacity(data);
    AfcDriverEffects prior = afc_prior_effects(&known->learned.effects, &drivers);
    return afc_elasticity_around(model, &prior);
}

static AfcStatus run_own(const AfcModel *own, const AfcData *data, const double *factors,
                         AfcPath *path)
{
    AfcData given = own_data(data, factors);
    AFC_TRY(afc_run(own, &given, path));
    if (!factors)
        return AFC_OK;
    /* What the siblings add is their season, not the work of a regressor. */
    for (int t = 0; t < data->n + data->horizon && path->want == AFC_WANT_COMPONENTS; t++) {
        double added = (factors[t] - 1) * path->value[t];
        if (!isnan(added)) {
            path->seasonal[t] += added;
            path->regressors[t] -= added;
        }
    }
    afc_multiply_path(path, data, factors, 1);
    return AFC_OK;
}

/* At fine steps: the siblings' own uncertainty, and for a planned route their whole forecast. */
static void follow(const State *state, const AfcData *data, const AfcPath *index, int index_origin,
                   AfcPath *path)
{
    for (int h = 0; h < data->horizon; h++) {
        int t = data->n + h;
        double level = fmax(index->value[index_origin + h], 0);
        double error = level > 0 ? fmin(index->spread[index_origin + h] / level, 1) : 0;
        if (!state->own) {
            path->value[t] = level * afc_regressor(data, afc_find_role(data, AFC_CAPACITY))[t];
            path->spread[t] = PLANNED_DEVIATION * path->value[t];
        }
        path->spread[t] = hypot(path->spread[t], state->siblings.response * error * path->value[t]);
    }
}

/* By slot of the pool, from a path whose origin is at this slot of its own. */
static const double *holiday_factors(const AfcPath *path, int origin, int pool_origin, int horizon)
{
    double *factors = afc_filled(1, (size_t)pool_origin + (size_t)horizon);
    for (int ahead = -afc_min(origin, pool_origin); ahead < horizon; ahead++) {
        double value = path->value[origin + ahead],
               ordinary = value - path->holiday[origin + ahead];
        if (value > 0 && ordinary > 0)
            factors[pool_origin + ahead] =
                afc_clamp(value / ordinary, 1 / MOST_HOLIDAY_FACTOR, MOST_HOLIDAY_FACTOR);
    }
    return factors;
}

static AfcStatus find_holidays(const AfcModel *model, const AfcData *data, int pool_origin,
                               const AfcPath *index, const double **factors)
{
    const Options *options = model->options;
    const State *state = model->state;
    *factors = nullptr;
    if (index) {
        *factors = holiday_factors(index, pool_origin, pool_origin, data->horizon);
    } else if (state->own && has_holidays(options->model)) {
        AfcPath *parts = afc_path_new(data, AFC_WANT_COMPONENTS);
        AFC_TRY(run_own(state->own, data, nullptr, parts));
        *factors = holiday_factors(parts, data->n, pool_origin, data->horizon);
    }
    return AFC_OK;
}

/* Where a planned route has no capacity it has no traffic. Elsewhere its siblings must answer. */
static AfcStatus finish_planned(const AfcData *data, AfcPath *path)
{
    const double *capacity = afc_regressor(data, afc_find_role(data, AFC_CAPACITY));
    const char *reason = obstacle(data);
    for (int t = 0; t < data->n + data->horizon; t++) {
        if (capacity[t] == 0)
            path->value[t] = path->spread[t] = 0;
        /* The verb names a missing regressor, unless there is a deeper cause. */
        if (t < data->n || !isnan(path->value[t]) ||
            (!reason && afc_missing_regressor(data, t) >= 0))
            continue;
        return afc_hint(afc_fail(AFC_DATA, "the series has no history, and %s",
                                 reason ? afc_format("can't borrow one (%s)", reason)
                                        : "no sibling has a load factor to lend"),
                        "A planned route needs flown routes with capacities in its pool.");
    }
    path->has_seasonal = true;
    afc_path_title(path, "siblings' load factors");
    return AFC_OK;
}

static AfcStatus run_and_borrow(const AfcModel *model, const AfcData *data, AfcPath *path,
                                AfcBorrowing *borrowing)
{
    const State *state = model->state;
    if (!state->own && !has_capacity(data))
        return afc_fail(AFC_DATA,
                        "the model is for a planned route, and the series has no capacity");
    AfcPoolAtOrigin known;
    AFC_TRY(open_pool(data, &known));
    AfcPath *index = nullptr;
    if (follows_siblings(state, data) || (state->siblings.fitted && known.history.n > 0))
        AFC_TRY(afc_run_siblings(&state->siblings, &known, data, &index));
    const double *factors = nullptr;
    if (follows_siblings(state, data))
        factors = afc_sibling_factors(&state->siblings, &known, data, index);
    if (state->own)
        AFC_TRY(run_own(state->own, data, factors, path));

    *borrowing = (AfcBorrowing){};
    if (factors) {
        follow(state, data, index, known.history.n, path);
    } else if (known.history.n > 0 && afc_mixes_candidates(data->step)) {
        const double *holidays;
        AFC_TRY(find_holidays(model, data, known.history.n, index, &holidays));
        *borrowing = afc_blend(&known, data, holidays, state->own, path);
    }
    return state->own ? AFC_OK : finish_planned(data, path);
}

/* What a forecast of the next cycle would borrow, if the regressors stayed as they are. */
static AfcStatus record_borrowing(AfcModel *model, const AfcData *data, int groups)
{
    State *state = model->state;
    AfcData next = *data;
    next.horizon = afc_pool_cycle(data->step);
    next.x_stride = next.n + next.horizon;
    double *x = AFC_NEW(double, (size_t)next.x_stride *(size_t)next.regressors);
    for (int j = 0; j < next.regressors; j++) {
        const double *given = afc_regressor(data, j);
        int end = afc_known_end(given, data->n);
        double last = end > 0 ? given[end - 1] : NAN;
        if (afc_role(data, j) == AFC_CAPACITY && !(last > 0))
            last = 1;
        for (int t = 0; t < next.x_stride; t++)
            x[(size_t)j * (size_t)next.x_stride + (size_t)t] = t < data->n ? given[t] : last;
    }
    next.x = x;
    AfcBorrowing borrowing;
    AfcStatus status =
        run_and_borrow(model, &next, afc_path_new(&next, AFC_WANT_FORECASTS), &borrowing);
    if (status)
        return afc_is_data_failure(status) ? AFC_OK : status;
    state->weight = afc_clamp(borrowing.weight, 0, 1);
    state->seasons = (AfcReals){groups, AFC_NEW(double, groups)};
    for (int g = 0; g < groups; g++)
        state->seasons.at[g] = afc_clamp(borrowing.seasons[g], 0, 1);
    return AFC_OK;
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    AfcPoolAtOrigin known;
    AFC_TRY(open_pool(data, &known));
    state->series = data->pool ? data->pool->series : 0;
    bool mixes = afc_mixes_candidates(data->step);
    if (afc_is_young(data) && (!mixes || has_holidays(options->model)))
        AFC_TRY(afc_fit_siblings(options->model, &known, data, purpose, &state->siblings));
    if (!is_planned(data)) {
        const double *factors = nullptr;
        if (follows_siblings(state, data)) {
            AfcPath *index;
            AFC_TRY(afc_run_siblings(&state->siblings, &known, data, &index));
            factors = afc_sibling_factors(&state->siblings, &known, data, index);
        }
        AfcData own = own_data(data, factors);
        AFC_TRY(afc_fit(own_model(options->model, &known, data), &own, purpose, &state->own));
    }
    if (purpose == AFC_TO_KEEP && mixes && known.history.n > 0)
        return record_borrowing(model, data, known.history.groups);
    return AFC_OK;
}

static const char *group_name(int group)
{
    return group == 0 ? "the whole pool" : afc_format("key %d", group);
}

static void note_borrowing(const State *state, const AfcData *data, const AfcBorrowing *borrowing,
                           AfcPath *path)
{
    if (obstacle(data)) {
        afc_path_note(path, "nothing is borrowed from a pool: %s", obstacle(data));
        return;
    }
    const char *among = afc_format("%d other series", data->pool->series - 1);
    if (follows_siblings(state, data))
        afc_path_note(path, "holidays and the time of year are borrowed from a pool with %s",
                      among);
    else if (borrowing->weight >= WORTH_NOTING)
        afc_path_note(path, "%.0f%% of the forecast comes from a pool with %s",
                      100 * borrowing->weight, among);
    else if (data->horizon > 0)
        afc_path_note(path, "nothing is borrowed from the pool: the forecast is the series' own");
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    AfcBorrowing borrowing;
    AFC_TRY(run_and_borrow(model, data, path, &borrowing));
    /* A trial from an earlier origin, as in best_of(), may lose to a model that can't borrow. */
    if (data->pool && data->start + data->n + data->horizon == data->pool->reach)
        *data->pool->used = true;
    if (state->own && !obstacle(data))
        afc_path_title(path, "%s, pooled", path->title);
    note_borrowing(state, data, &borrowing, path);
    return AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    const AfcSiblingModel *siblings = &state->siblings;
    afc_report_statistic(report, "pool_series", state->series);
    if (!isnan(state->weight))
        afc_report_statistic(report, "pool_weight", state->weight);
    for (int g = 0; g < state->seasons.count; g++)
        afc_report_statistic(report,
                             g == 0 ? "seasons_of_pool" : afc_format("seasons_of_key_%d", g),
                             state->seasons.at[g]);
    if (siblings->fitted && !afc_mixes_candidates(afc_training_step(&model->training)))
        afc_report_term(report, afc_format("response to %s", group_name(siblings->group)),
                        siblings->response, siblings->response_error, INFINITY);
    if (siblings->fitted)
        afc_report_part(report, "siblings", siblings->fitted, nullptr);
    if (state->own)
        afc_report_part(report, "own", state->own, nullptr);
}

const AfcKind afc_pooled_kind = {
    .name = "pooled",
    .flags = AFC_USES_REGRESSORS | AFC_TAKES_ANY_DATA | AFC_HANDS_DATA_ON,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .wrap = wrap,
    .refits = refits,
    .fit = fit,
    .run = run,
    .describe = describe,
};
