/*
 * Any model on a series with a capacity c. The model forecasts the load factor at the usual
 * capacity, z, and y = z * c * exp(-dilution * excess(c)). The excess is log(c / usual), levelling
 * off, so y has an elasticity of 1 - dilution to moderate changes in capacity.
 */
#include "kinds/registry.h"
#include "model/growth.h"
#include "kinds/wrappers/drivers/scaled.h"
#include "model/capacity.h"
#include "numeric/stats/summary.h"

/* Before a series says otherwise, 10% more seats bring 8.5% more passengers, give or take 1%. */
constexpr double PRIOR_ELASTICITY = 0.85;
constexpr double PRIOR_DEVIATION = 0.1;

/* A far larger or smaller schedule is a response to demand, and says little of load factors. */
constexpr double MOST_EXCESS = 0.5;
constexpr int FEWEST_USUAL_STEPS = 3;

typedef struct Options {
    const AfcModel *model;
} Options;

typedef struct State {
    const AfcModel *fitted; /* absent if no period had both capacity and y */
    int column;             /* of the capacity among the regressors, from 0 */
    double usual;           /* the mean capacity of the last cycle that had any */
    double elasticity, elasticity_error;
} State;

static const AfcField option_fields[] = {AFC_MODEL(Options, model)};

static const AfcField state_fields[] = {
    AFC_MODEL(State, fitted, AFC_OPTIONAL),
    AFC_INT(State, column, 0, AFC_MAX_INPUTS),
    AFC_REAL(State, usual, DBL_MIN, DBL_MAX, AFC_DEFAULT(1)),
    AFC_REAL(State, elasticity, 0, 1, AFC_DEFAULT(PRIOR_ELASTICITY)),
    AFC_REAL(State, elasticity_error, 0, 1, AFC_DEFAULT(PRIOR_DEVIATION)),
};

static AfcModel *wrap(const AfcModel *nested, const AfcData *data)
{
    if (afc_find_role(data, AFC_CAPACITY) < 0 ||
        nested->kind->flags & (AFC_HANDS_DATA_ON | AFC_NEEDS_OWN_UNITS))
        return nullptr;
    AfcModel *model = afc_model_new(&afc_load_factor_kind);
    ((Options *)model->options)->model = afc_model_copy(nested);
    return model;
}

static AfcStatus find_capacity(const AfcData *data, const double **capacity)
{
    int column = afc_find_role(data, AFC_CAPACITY);
    if (column < 0)
        return afc_hint(
            afc_fail(AFC_DATA, "the model is for a series with a capacity, and this has none"),
            "Put the series in capacity(), as it was for the fit.");
    *capacity = afc_regressor(data, column);
    return afc_check_capacity(data);
}

/* NaN if no period had both. */
static double usual_capacity(const AfcData *data, const double *capacity)
{
    int wanted = afc_max(afc_main_period(data->step, 0), FEWEST_USUAL_STEPS), count = 0;
    double *latest = AFC_NEW(double, wanted);
    for (int t = data->n - 1; t >= 0 && count < wanted; t--)
        if (capacity[t] > 0 && !isnan(data->y[t]))
            latest[count++] = capacity[t];
    return afc_mean(latest, count);
}

static double excess(const State *state, double capacity)
{
    return MOST_EXCESS * tanh(log(capacity / state->usual) / MOST_EXCESS);
}

/* Regresses changes in the log of the load factor on changes in the excess. */
static void estimate_elasticity(State *state, const AfcData *data, const double *capacity)
{
    double *excesses = AFC_NEW(double, data->n);
    for (int t = 0; t < data->n; t++)
        excesses[t] = capacity[t] > 0 ? excess(state, capacity[t]) : NAN;
    AfcData loads = afc_divided(data, capacity);
    loads.regressors = 1;
    loads.x = excesses;
    AfcDriverEffects prior = {
        .count = 1, .mean = {PRIOR_ELASTICITY - 1}, .deviation = {PRIOR_DEVIATION}};
    AfcDriverEffects posterior = afc_update_effects(&prior, &loads);
    state->elasticity = afc_clamp(1 + posterior.mean[0], 0, 1);
    state->elasticity_error = posterior.deviation[0];
}

/* By slot, the y that a load factor of 1 at the usual capacity would bring. */
static double *effective_capacity(const State *state, const AfcData *data, const double *capacity)
{
    double *effective = afc_copy(capacity, (size_t)data->n + (size_t)data->horizon);
    for (int t = 0; t < data->n + data->horizon; t++)
        if (capacity[t] > 0)
            effective[t] *= exp((state->elasticity - 1) * excess(state, capacity[t]));
    return effective;
}

static AfcData load_factors(const AfcData *data, const double *effective)
{
    AfcData divided = afc_divided(data, effective);
    return afc_without_capacity(&divided);
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    const double *capacity;
    AFC_TRY(find_capacity(data, &capacity));
    if (afc_has_flag(options->model, AFC_NEEDS_OWN_UNITS))
        return afc_hint(afc_fail(AFC_ARGUMENT, "with a capacity, adjust() cannot lie inside %s",
                                 options->model->kind->name),
                        "Put adjust() around the whole model.");
    state->column = afc_find_role(data, AFC_CAPACITY);
    double usual = usual_capacity(data, capacity);
    if (isnan(usual))
        return AFC_OK;
    state->usual = usual;
    estimate_elasticity(state, data, capacity);
    AfcData loads = load_factors(data, effective_capacity(state, data, capacity));
    return afc_fit(options->model, &loads, purpose, &state->fitted);
}

/* Without any load factor to go by, only a period with no capacity has an answer. */
static AfcStatus require_no_service(const AfcData *data, const double *capacity)
{
    for (int t = data->n; t < data->n + data->horizon; t++)
        if (capacity[t] != 0)
            return afc_hint(
                afc_fail(AFC_DATA, "no period of the history has both a value and a capacity"),
                "To forecast a planned route from its siblings, use auto() on "
                "pool(capacity(s), keys) OVER ().");
    return AFC_OK;
}

/* No capacity is no traffic, for certain. */
static void ground(AfcPath *path, int t)
{
    path->value[t] = path->spread[t] = path->skew[t] = path->zero[t] = 0;
    path->centre[t] = NAN;
    if (path->want == AFC_WANT_COMPONENTS && isnan(path->regressors[t]))
        path->seasonal[t] = path->holiday[t] = path->regressors[t] = 0;
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    const double *capacity;
    AFC_TRY(find_capacity(data, &capacity));
    if (afc_find_role(data, AFC_CAPACITY) != state->column)
        return afc_hint(afc_fail(AFC_DATA, "the model was fitted with x[%d] as the capacity",
                                 state->column + 1),
                        "Give the same regressors in the same order, or fit again.");
    const double *effective = effective_capacity(state, data, capacity);
    AfcData loads = load_factors(data, effective);
    if (state->fitted && afc_count_known(loads.y, loads.n) > 0) {
        AFC_TRY(afc_run(state->fitted, &loads, path));
        afc_multiply_path(path, data, effective, state->usual);
        afc_path_title(path, "%s of load factors", path->title);
    } else {
        AFC_TRY(require_no_service(data, capacity));
        afc_path_title(path, "no capacity");
    }
    for (int t = 0; t < data->n + data->horizon; t++)
        if (capacity[t] == 0)
            ground(path, t);
    for (int t = data->n - 1; t >= 0; t--) {
        if (capacity[t] == 0 && data->y[t] > 0) {
            afc_path_note(path, "traffic with no capacity is left out, last at %s",
                          afc_label(data, t));
            break;
        }
    }
    return AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    afc_report_term(report, "capacity elasticity", state->elasticity, state->elasticity_error,
                    INFINITY);
    if (!state->fitted)
        return;
    afc_report_statistic(report, "usual_capacity", state->usual);
    /* The nested model's regressors are these, less the capacity. */
    const char **names = AFC_NEW(const char *, state->fitted->training.regressors);
    for (int j = 0; j < state->fitted->training.regressors; j++) {
        int given = j + (j >= state->column);
        names[j] = given < report->name_count ? report->names[given] : afc_format("x%d", given + 1);
    }
    afc_report_part(report, state->fitted->kind->name, state->fitted, names);
}

const AfcKind afc_load_factor_kind = {
    .name = "load_factor",
    .flags = AFC_USES_REGRESSORS | AFC_TAKES_ANY_DATA,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .wrap = wrap,
    .fit = fit,
    .run = run,
    .describe = describe,
};
