/*
 * Any model, on y with its drivers' effects taken out: y = z * x1^e1 * x2^e2 ..., where the nested
 * model forecasts z. A driver that isn't always positive gives the factor exp(e * x).
 */
#include "kinds/wrappers/drivers/elasticity.h"

#include "kinds/registry.h"
#include "kinds/wrappers/drivers/scaled.h"
#include "numeric/stats/summary.h"

typedef struct Options {
    const AfcModel *model;
    AfcReals prior, prior_error;
    AfcInts logged;
} Options;

typedef struct State {
    const AfcModel *fitted;
    AfcInts logged;
    AfcReals effects, errors;
    AfcReals latest; /* each driver's term in the last period fitted, where the factor is 1 */
} State;

#define DRIVERS AFC_LIST(0, AFC_MAX_DRIVERS)

static const AfcField option_fields[] = {
    AFC_MODEL(Options, model, AFC_OPTIONAL),
    AFC_REAL(Options, prior, -AFC_MOST_EFFECT, AFC_MOST_EFFECT, DRIVERS, AFC_OPTIONAL),
    AFC_REAL(Options, prior_error, 0, AFC_MOST_EFFECT, DRIVERS, AFC_OPTIONAL),
    AFC_FLAG(Options, logged, DRIVERS, AFC_OPTIONAL),
};

static const AfcField state_fields[] = {
    AFC_MODEL(State, fitted),
    AFC_FLAG(State, logged, DRIVERS),
    AFC_ANY_REAL(State, effects, DRIVERS),
    AFC_REAL(State, errors, 0, DBL_MAX, DRIVERS),
    AFC_ANY_REAL(State, latest, DRIVERS),
};

static AfcInts flags_of(const AfcDriverEffects *effects)
{
    AfcInts logged = {effects->count, AFC_NEW(int, effects->count)};
    for (int j = 0; j < effects->count; j++)
        logged.at[j] = effects->logged[j];
    return logged;
}

static AfcReals list_of(const double *values, int count)
{
    return (AfcReals){count, afc_copy(values, (size_t)count)};
}

AfcModel *afc_elasticity_around(const AfcModel *nested, const AfcDriverEffects *prior)
{
    AfcModel *model = afc_model_new(&afc_elasticity_kind);
    *(Options *)model->options = (Options){.model = nested,
                                           .prior = list_of(prior->mean, prior->count),
                                           .prior_error = list_of(prior->deviation, prior->count),
                                           .logged = flags_of(prior)};
    return model;
}

static AfcStatus check(const AfcModel *model)
{
    const State *state = model->state;
    if (!state)
        return AFC_OK;
    int drivers = model->training.regressors;
    AFC_TRY(afc_expect_count("logged", state->logged.count, drivers));
    AFC_TRY(afc_expect_count("effects", state->effects.count, drivers));
    AFC_TRY(afc_expect_count("errors", state->errors.count, drivers));
    return afc_expect_count("latest", state->latest.count, drivers);
}

static AfcStatus expect_one_each(const char *option, AfcList given, int drivers)
{
    if (!given.at || given.count == drivers)
        return AFC_OK;
    return afc_hint(afc_fail(AFC_ARGUMENT, "elasticity: %s has %d values for %d regressors", option,
                             given.count, drivers),
                    "Give one for each regressor, leaving out a capacity.");
}

static AfcStatus choose_prior(const Options *options, const AfcData *data, AfcDriverEffects *prior)
{
    int drivers = data->regressors;
    if (drivers > AFC_MAX_DRIVERS)
        return afc_fail(AFC_DATA_LIMIT, "elasticity has %d regressors, past its limit of %d",
                        drivers, AFC_MAX_DRIVERS);
    AFC_TRY(expect_one_each("prior", (AfcList){options->prior.count, options->prior.at}, drivers));
    AFC_TRY(expect_one_each(
        "prior_error", (AfcList){options->prior_error.count, options->prior_error.at}, drivers));
    AFC_TRY(
        expect_one_each("logged", (AfcList){options->logged.count, options->logged.at}, drivers));
    *prior = afc_vague_effects(data, 1, options->logged.at);
    for (int j = 0; j < drivers; j++) {
        if (options->prior.at)
            prior->mean[j] = options->prior.at[j];
        if (options->prior_error.at)
            prior->deviation[j] = options->prior_error.at[j];
    }
    return AFC_OK;
}

/* How far driver j is from its latest fitted value in slot t, on the scale of its effect. */
static double departure(const State *state, const AfcData *data, int j, int t)
{
    return afc_driver_term(state->logged.at[j], afc_regressor(data, j)[t]) - state->latest.at[j];
}

static AfcStatus find_factors(const State *state, const AfcData *data, double **factors)
{
    *factors = AFC_NEW(double, data->n + data->horizon);
    for (int t = 0; t < data->n + data->horizon; t++) {
        afc_check_interrupts();
        double sum = 0;
        for (int j = 0; j < data->regressors; j++) {
            double x = afc_regressor(data, j)[t];
            /* 0 to a positive power is 0. */
            bool vanishes = state->logged.at[j] && x == 0 && state->effects.at[j] > 0;
            if (t >= data->n && state->logged.at[j] && x <= 0 && !vanishes)
                return afc_hint(afc_fail(AFC_DATA,
                                         "a regressor with an elasticity must be positive, but one "
                                         "is %g at %s",
                                         x, afc_label(data, t)),
                                "For a regressor that can be 0, use elasticity(logged => ...).");
            sum += vanishes ? -INFINITY : state->effects.at[j] * departure(state, data, j, t);
        }
        (*factors)[t] = exp(sum);
    }
    return AFC_OK;
}

static AfcData without_drivers(const AfcData *data, const double *factors)
{
    AfcData divided = afc_divided(data, factors);
    return afc_without_regressors(&divided);
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    AfcDriverEffects prior;
    AFC_TRY(choose_prior(options, data, &prior));
    AfcDriverEffects effects = afc_update_effects(&prior, data);
    state->logged = flags_of(&effects);
    state->effects = list_of(effects.mean, effects.count);
    state->errors = list_of(effects.deviation, effects.count);
    state->latest = (AfcReals){effects.count, AFC_NEW(double, effects.count)};
    for (int j = 0; j < effects.count; j++) {
        double latest = afc_driver_term(effects.logged[j], afc_regressor(data, j)[data->n - 1]);
        state->latest.at[j] = isnan(latest) ? 0 : latest;
    }
    double *factors;
    AFC_TRY(find_factors(state, data, &factors));
    AfcData rest = without_drivers(data, factors);
    return afc_fit(options->model ? options->model : afc_default_model(), &rest, purpose,
                   &state->fitted);
}

/* An error in an effect matters more the further its driver moves. */
static void widen_for_effects(const State *state, const AfcData *data, AfcPath *path)
{
    for (int t = data->n; t < data->n + data->horizon; t++)
        for (int j = 0; j < data->regressors && path->value[t] != 0; j++)
            path->spread[t] = hypot(path->spread[t], path->value[t] * state->errors.at[j] *
                                                         departure(state, data, j, t));
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    double *factors;
    AFC_TRY(find_factors(state, data, &factors));
    AfcData rest = without_drivers(data, factors);
    AFC_TRY(afc_run(state->fitted, &rest, path));
    if (data->regressors == 0)
        return AFC_OK;
    afc_multiply_path(path, data, factors, 1);
    widen_for_effects(state, data, path);
    afc_path_title(path, "%s with elasticities", path->title);
    return AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    for (int j = 0; j < state->effects.count; j++)
        afc_report_term(report,
                        afc_format("%s %s", report->names[j],
                                   state->logged.at[j] ? "elasticity" : "semi-elasticity"),
                        state->effects.at[j], state->errors.at[j], INFINITY);
    afc_report_part(report, state->fitted->kind->name, state->fitted, nullptr);
}

const AfcKind afc_elasticity_kind = {
    .name = "elasticity",
    .flags = AFC_USES_REGRESSORS | AFC_TAKES_GAPS,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .fit = fit,
    .run = run,
    .describe = describe,
};
