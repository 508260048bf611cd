#include "kinds/auto/regression.h"

#include "kinds/auto/calendar.h"
#include "kinds/auto/member.h"
#include "kinds/auto/shrinkage.h"
#include "kinds/auto/structural.h"
#include "model/learner.h"
#include "numeric/stats/summary.h"

constexpr double CALENDAR_YEARS = 2.0;    /* that it takes to tell the calendar from the season */
constexpr double GROSS_NOISE = 0.07;      /* beside which an effect not yet known is no event */
constexpr double ELASTICITY_PRIOR = 0.4;  /* the deviation of a lone regressor's, about 1 */
constexpr double DECISIVE_EVIDENCE = 6.0; /* the log-likelihood that overrules the usual scale */
constexpr double WILD_ERROR =
    1.25; /* over the squared error of amounts, which rules logarithms out */

/* A cycle that the filter doesn't keep would pass for an effect of whatever shares its rhythm. */
static void take_out_cycle(double *column, const double *z, int n, double period)
{
    int places = (int)ceil(period);
    double *sum = AFC_NEW(double, places), *count = AFC_NEW(double, places);
    double slope = 0, pairs = 0;
    for (int t = places; t < n; t++)
        if (!isnan(z[t]) && !isnan(z[t - places])) {
            slope += (column[t] - column[t - places]) / places;
            pairs++;
        }
    slope /= fmax(pairs, 1);
    for (int t = 0; t < n; t++)
        if (!isnan(z[t])) {
            sum[(int)fmod(t, period)] += column[t] - slope * t;
            count[(int)fmod(t, period)]++;
        }
    for (int t = 0; t < n; t++)
        if (!isnan(z[t]))
            column[t] -= sum[(int)fmod(t, period)] / count[(int)fmod(t, period)];
}

/* 0 if there is none, or too little of it. */
static double unfiltered_cycle(const AfcData *data, AfcSeasons seasons)
{
    double cycle = seasons.long_period > afc_filtered_period(seasons) ? seasons.long_period : 0;
    if (seasons.yearly && seasons.period == 1)
        cycle = AFC_DAYS_PER_YEAR / afc_step_days(data->step);
    return data->n >= 2.5 * cycle ? cycle : 0;
}

/* One estimation of the effects. */
typedef struct Round {
    const AfcDesign *design;
    AfcSeasons seasons;
    const AfcClean *clean; /* of the history less the effects so far; nullptr trusts every value */
    bool is_ordinary;      /* least squares about the mean, with no model of the errors */
    bool with_calendar, wants_errors;
} Round;

/* A lone regressor that enters by its logarithm is taken as proportional until the data object. */
static bool is_elasticity(const AfcEffects *effects)
{
    return effects->least.count == 1 && !isnan(effects->least.at[0] + effects->regressors.at[0]);
}

/* Copies the user's columns, each about its centre and at most 1 in size, and returns the sizes. */
static double *lay_out_given(AfcSystem *system, const AfcEffects *effects, const AfcDesign *design,
                             const double *z)
{
    int regressors = design->data.regressors, count = regressors + design->holidays.count;
    double *sizes = AFC_NEW(double, count);
    for (int j = 0; j < count; j++) {
        const double *x = afc_given_column(design, j);
        double *column = afc_column_of(system, j);
        afc_check_interrupts();
        for (int t = 0; !(j < regressors && isnan(effects->regressors.at[j])) && t < system->n; t++)
            if (!isnan(z[t]))
                column[t] = j < regressors ? afc_entering(effects, j, x[t]) : x[t];
        sizes[j] = afc_magnitude(column, system->n);
        if (sizes[j] == DBL_MIN || (j == 0 && is_elasticity(effects)))
            sizes[j] = 1;
        for (int t = 0; t < system->n; t++)
            column[t] /= sizes[j];
    }
    return sizes;
}

/* Returns the log-likelihood of a value of z. */
static double whiten(AfcSystem *system, int columns, double *z, bool logarithmic, Round round)
{
    int n = system->n;
    const AfcData *data = &round.design->data;
    double cycle = round.is_ordinary ? 0 : unfiltered_cycle(data, round.seasons);
    for (int j = 0; j <= columns; j++) {
        afc_check_interrupts();
        double *column = j < columns ? afc_column_of(system, j) : z, mean = 0;
        if (cycle > 0)
            take_out_cycle(column, z, n, cycle);
        for (int t = 0; round.is_ordinary && t < n; t++)
            mean += isnan(z[t]) ? 0 : column[t] / system->known;
        for (int t = 0; round.is_ordinary && j < columns && t < n; t++)
            column[t] = isnan(z[t]) ? 0 : column[t] - mean;
    }
    if (round.is_ordinary)
        return NAN;
    AfcMixture mixture;
    AfcMixtureInput input = {z,
                             n,
                             round.clean ? round.clean->events.trust : afc_filled(1, (size_t)n),
                             round.clean ? round.clean->events.shift : AFC_NEW(double, n),
                             logarithmic,
                             afc_frequency(data->step, round.seasons)};
    int draws = data->regressors > 0 ? 4 * AFC_MAX_LANES : AFC_MAX_LANES;
    double likelihood =
        afc_mixture_fit(&mixture, input, afc_filtered_period(round.seasons), draws, nullptr);
    afc_mixture_whiten(&mixture, input, system->x, columns);
    return likelihood;
}

static void store(AfcEffects *effects, const AfcSystem *system, const double *sizes,
                  const double *covariance)
{
    int regressors = effects->regressors.count, given = regressors + effects->holidays.count;
    for (int j = 0; j < effects->errors.count; j++) {
        double error = system->errors[j] / (j < given ? sizes[j] : 1);
        bool is_redundant = j < regressors && isnan(effects->regressors.at[j]);
        effects->errors.at[j] = isfinite(error) && !is_redundant ? error : NAN;
        if (j >= given)
            effects->calendar.at[j - given] = system->weights[j];
        else if (j >= regressors)
            effects->holidays.at[j - regressors] = system->weights[j] / sizes[j];
        else if (!is_redundant)
            effects->regressors.at[j] = system->weights[j] / sizes[j] + is_elasticity(effects);
    }
    /* An elasticity within two standard errors of 1 is 1, and from four on it is its estimate. */
    if (is_elasticity(effects) && system->errors[0] > 0)
        effects->regressors.at[0] =
            1 + system->weights[0] *
                    afc_clamp(fabs(system->weights[0]) / system->errors[0] / 2 - 1, 0, 1);
    for (int i = 0; covariance && i < regressors; i++)
        for (int j = 0; j < regressors; j++)
            effects->correlations.at[i * regressors + j] = fmin(
                fmax(covariance[i * given + j] / system->errors[i] / system->errors[j], -1), 1);
}

/* Returns the log-likelihood of a value, in y's units, of the history less the earlier effects. */
static double estimate(AfcEffects *effects, Round round)
{
    const AfcDesign *design = round.design;
    const AfcData *data = &design->data;
    int n = data->n, given = data->regressors + design->holidays.count;
    int columns = given + (round.with_calendar ? AFC_CALENDAR_COLUMNS : 0);
    AfcEffectSums sums = afc_sum_effects(effects, design);
    double *z = afc_scaled(
        effects->scale,
        round.clean ? round.clean->known : afc_without_effects(effects, design, sums).y, n);
    if (afc_count_known(z, n) == 0)
        return -INFINITY;
    AfcSystem system = {n, 0, AFC_NEW(double, (size_t)n *(size_t)(columns + 1)),
                        .weights = AFC_NEW(double, effects->errors.count),
                        .errors = afc_filled(NAN, (size_t)effects->errors.count)};
    system.residual = afc_column_of(&system, columns);
    const double *sizes = lay_out_given(&system, effects, design, z);
    if (round.with_calendar)
        memcpy(afc_column_of(&system, given), design->calendar,
               (size_t)n * AFC_CALENDAR_COLUMNS * sizeof(double));
    for (int t = 0; t < n; t++) {
        system.residual[t] = z[t] + sums.regressors[t] + sums.holidays[t] + sums.calendar[t];
        system.known += round.clean ? round.clean->events.trust[t] : !isnan(z[t]);
    }
    double log_slope = effects->scale.logarithmic ? afc_mean(system.residual, n) : 0;
    for (int t = 0; is_elasticity(effects) && t < n; t++)
        system.residual[t] -= system.x[t];
    bool by_length = round.with_calendar && effects->scale.logarithmic &&
                     afc_follows_month_length(system.residual, data);

    double likelihood = whiten(&system, columns + 1, z, effects->scale.logarithmic, round);
    const double *covariance = nullptr;
    if (given > 0)
        covariance = afc_solve_given(&system, data->regressors, given,
                                     is_elasticity(effects) ? ELASTICITY_PRIOR : 0);
    if (round.with_calendar)
        afc_solve_calendar(&system, given, by_length, round.wants_errors);
    store(effects, &system, sizes, covariance);
    return likelihood - log_slope;
}

/* With a least noise, on the history as it is cleaned at that noise. */
static double estimate_in_scope(AfcEffects *effects, Round round, double least_noise)
{
    AfcScope *scope = afc_scope_open();
    AfcData plain =
        afc_without_effects(effects, round.design, afc_sum_effects(effects, round.design));
    AfcClean clean;
    if (least_noise > 0 && afc_count_known(plain.y, plain.n) > 0) {
        clean = afc_clean(&plain, round.seasons, round.design->count, least_noise);
        round.clean = &clean;
    }
    double likelihood = estimate(effects, round);
    afc_scope_close(scope);
    return likelihood;
}

static AfcReals zeros(int count)
{
    return (AfcReals){count, AFC_NEW(double, count)};
}

/* No effects yet. In logarithms, a regressor that is positive wherever y is enters by its own. */
static AfcEffects no_effects(AfcEffects effects, const AfcDesign *design, const bool *redundant,
                             bool logarithmic)
{
    const AfcData *data = &design->data;
    int count = data->regressors, calendar = design->calendar ? AFC_CALENDAR_COLUMNS : 0;
    effects.scale = (AfcScale){.logarithmic = logarithmic};
    effects.regressors = zeros(count);
    effects.centres = zeros(count);
    effects.least = zeros(count);
    effects.holidays = zeros(design->holidays.count);
    effects.calendar = zeros(calendar);
    effects.errors = zeros(count + design->holidays.count + calendar);
    effects.correlations = zeros(count * count);
    for (int j = 0; j < effects.errors.count; j++)
        effects.errors.at[j] = NAN;
    double *x = AFC_NEW(double, data->n), least, greatest;
    for (int j = 0; j < count; j++) {
        for (int t = 0; t < data->n; t++)
            x[t] = isnan(data->y[t]) ? NAN : afc_regressor(data, j)[t];
        afc_range(x, data->n, &least, &greatest);
        effects.least.at[j] = logarithmic && least >= DBL_MIN ? least : NAN;
        effects.centres.at[j] = afc_entering(&effects, j, afc_mean(x, data->n));
        effects.regressors.at[j] = redundant && redundant[j] ? NAN : 0;
    }
    return effects;
}

/*
 * Ordinary least squares gives the start: from no effects, the errors' model would take over what
 * regressors such as y's own lags explain. Returns the log-likelihood of a value.
 */
static double fit_given(AfcEffects *effects, Round round)
{
    Round start = {round.design, round.seasons, .is_ordinary = true};
    if (effects->regressors.count > 0)
        estimate_in_scope(effects, start, 0);
    estimate_in_scope(effects, round, 0);
    return estimate_in_scope(effects, round, 0);
}

/* The squared error, in y's units, of the regressors' effects about the median of what they leave.
 */
static double squared_error(const AfcEffects *effects, const AfcDesign *design)
{
    const AfcData *data = &design->data;
    AfcEffectSums sums = afc_sum_effects(effects, design);
    double level = afc_median(afc_without_effects(effects, design, sums).y, data->n), sum = 0;
    for (int t = 0; t < data->n; t++)
        if (!isnan(data->y[t]))
            sum += afc_square(data->y[t] - afc_moved(effects->scale, level, sums.regressors[t]));
    return sum;
}

static double largest_feast(const AfcEffects *effects)
{
    int first = afc_calendar_groups[AFC_EASTER].first;
    return afc_magnitude(effects->calendar.at + first, effects->calendar.count - first);
}

AfcEffects afc_fit_effects(AfcDesign *design, AfcSeasons seasons, bool wants_errors)
{
    const AfcData *data = &design->data;
    const bool *redundant = nullptr;
    if (data->regressors > 0 && afc_find_redundant(data, &redundant) != AFC_OK)
        redundant = nullptr;
    AfcEffects closings = {};
    afc_find_closings(&closings, design, seasons);
    afc_set_zeros_aside(&closings, design, seasons);
    AfcEffects effects =
        no_effects(closings, design, redundant, afc_choose_scale(data->y, data->n).logarithmic);

    int known = afc_count_known(data->y, data->n);
    bool shows_calendar = known * afc_step_days(data->step) >= CALENDAR_YEARS * 365 &&
                          !design->operating.is_intermittent;
    Round round = {design, seasons, .with_calendar = design->calendar && shows_calendar,
                   .wants_errors = wants_errors};
    if (data->regressors + design->holidays.count == 0) {
        if (!round.with_calendar)
            return effects;
        /* A small feast needs no second look, and the scale matters only to a large one. */
        estimate_in_scope(&effects, round, GROSS_NOISE);
        if (largest_feast(&effects) > LEAST_NOISE)
            estimate_in_scope(&effects, round, LEAST_NOISE);
        if (largest_feast(&effects) < 3 * GROSS_NOISE)
            return effects;
    }
    double gain = fit_given(&effects, round);
    if (effects.scale.logarithmic) {
        AfcEffects additive = no_effects(closings, design, redundant, false);
        gain -= fit_given(&additive, round);
        /* Shares suit holidays and a lone measure of size. Else users expect so much for each x. */
        bool expects_shares = data->regressors == 0 || is_elasticity(&effects);
        double evidence = gain * afc_max(known - 2 * data->regressors, 0);
        double needed = expects_shares ? -DECISIVE_EVIDENCE / 2 : DECISIVE_EVIDENCE;
        if (is_elasticity(&effects) && effects.regressors.at[0] == 1)
            needed = -3 * DECISIVE_EVIDENCE;
        /* Logarithms suit values near 0 so well that the likelihood can hide wild large ones. */
        bool is_wild = !expects_shares && squared_error(&effects, design) >
                                              WILD_ERROR * squared_error(&additive, design);
        if (!(evidence > needed) || is_wild)
            effects = additive;
    }
    estimate_in_scope(&effects, round, GROSS_NOISE);
    estimate_in_scope(&effects, round, LEAST_NOISE);
    return effects;
}
