#include "models/auto/regression.h"

#include "models/auto/calendar.h"
#include "models/auto/member.h"
#include "numeric/dense.h"
#include "numeric/linalg.h"
#include "numeric/summary.h"

#define DRAWS 16
#define FITTED_VALUES 600
#define REGRESSOR_PRIOR 1e4 /* standard deviations of an effect, in one-step errors */
#define HOLIDAY_PRIOR 4.0
#define WEEKDAY_PRIOR 0.25
#define EASTER_PRIOR 0.7
#define FESTIVAL_PRIOR 1.0
#define WIDER_PRIOR 4.0  /* the second size that a calendar group is tried at */
#define WEEKDAY_ODDS 1.0 /* of each size against none, before any data */
#define EASTER_ODDS 0.3
#define FESTIVAL_ODDS 0.01
#define LEAP_DAY_PRIOR 0.9
#define LEAP_DAY_DOUBT 0.4

#define LEAST_CHANCE 0.4
#define CALENDAR_CYCLES 2.0
#define DECISIVE_EVIDENCE 8.0 /* the log-likelihood that overrules the usual scale */
#define DECISIVE_GAIN 0.2     /* and so much for each value */

/* Whitened columns, each of n values, and what is left of the whitened series. */
typedef struct System {
    int n, known;
    double *x, *residual;
} System;

static double *column_of(const System *system, int j)
{
    return system->x + (size_t)j * (size_t)system->n;
}

static double residual_variance(const System *system, int estimated)
{
    return afc_dot(system->residual, system->residual, system->n) /
               afc_max(system->known - 1 - estimated, 1) +
           1e-20;
}

static void move_residual(System *system, int first, int count, const double *weights, double sign)
{
    for (int j = 0; j < count; j++)
        afc_axpy(sign * weights[j], column_of(system, first + j), system->residual, system->n);
}

/*
 * Ridge regression of the residual on some columns, given their Gram matrix and the ridge of each.
 * Returns the logarithm of the Bayes factor against leaving them out.
 */
static double solve_ridge(const System *system, int first, int count, const double *gram,
                          const double *ridge, double *weights)
{
    double *factor = afc_copy(gram, (size_t)count * (size_t)count), *dots = AFC_NEW(double, count);
    for (int j = 0; j < count; j++)
        factor[j * count + j] += ridge[j];
    afc_column_dots(column_of(system, first), system->n, system->n, count, system->residual, dots);
    memset(weights, 0, (size_t)count * sizeof *weights);
    if (!afc_cholesky(factor, count))
        return -INFINITY;
    memcpy(weights, dots, (size_t)count * sizeof *weights);
    afc_cholesky_solve(factor, count, weights, 1);
    double squares = afc_dot(system->residual, system->residual, system->n) + 1e-6 * system->known;
    double left = fmax(1 - afc_dot(weights, dots, count) / squares, 1e-12);
    double evidence = -log(left) * (system->known - 1) / 2;
    for (int j = 0; j < count; j++)
        evidence -= log(factor[j * count + j] / sqrt(ridge[j]));
    return evidence;
}

static double *gram_of(const System *system, int first, int count)
{
    double *gram = AFC_NEW(double, count *count);
    afc_gram(column_of(system, first), system->n, system->n, count, gram);
    return gram;
}

/* The user's columns. The ridge shrinks with the residual, so that an exact effect is kept whole.
 */
static void solve_given(System *system, int regressors, int count, double *weights)
{
    const double *gram = gram_of(system, 0, count);
    double *ridge = AFC_NEW(double, count), total = residual_variance(system, 0), left = total;
    for (int round = 0; round < 3; round++) {
        for (int j = 0; j < count; j++) {
            /* Regressors that outnumber the data can't all be free. */
            bool is_free = j < regressors && system->known > 2 * regressors + 2;
            ridge[j] = left / total / afc_square(is_free ? REGRESSOR_PRIOR : HOLIDAY_PRIOR) +
                       1e-12 * gram[j * count + j] + 1e-30;
        }
        solve_ridge(system, 0, count, gram, ridge, weights);
        move_residual(system, 0, count, weights, -1);
        left = fmin(total, residual_variance(system, afc_min(count, system->known / 2)));
        move_residual(system, 0, count, weights, round < 2);
    }
}

/* The posterior mean over three cases: no effect, a small one and a large one. */
static void solve_optional(System *system, int first, int count, double size, double odds,
                           double *weights)
{
    move_residual(system, first, count, weights, 1);
    const double *gram = gram_of(system, first, count);
    double *small = AFC_NEW(double, count), *large = AFC_NEW(double, count);
    double for_small =
        solve_ridge(system, first, count, gram, afc_filled(pow(size, -2), (size_t)count), small);
    double for_large = solve_ridge(system, first, count, gram,
                                   afc_filled(pow(WIDER_PRIOR * size, -2), (size_t)count), large);
    double top = fmax(0, fmax(for_small, for_large));
    double none = exp(-top), of_small = odds * exp(for_small - top);
    double of_large = odds * exp(for_large - top), total = none + of_small + of_large;
    for (int j = 0; j < count; j++)
        weights[j] = none > (1 - LEAST_CHANCE) * total
                         ? 0
                         : (of_small * small[j] + of_large * large[j]) / total;
    move_residual(system, first, count, weights, -1);
}

/* Leap years are few, so the estimate leans on what the other months' lengths show. */
static void solve_leap_day(System *system, int column, double *weight)
{
    const double *x = column_of(system, column);
    move_residual(system, column, 1, weight, 1);
    double ridge = residual_variance(system, 0) / afc_square(LEAP_DAY_DOUBT);
    *weight = (afc_dot(x, system->residual, system->n) + ridge * LEAP_DAY_PRIOR) /
              (afc_dot(x, x, system->n) + ridge);
    move_residual(system, column, 1, weight, -1);
}

static void solve_calendar(System *system, int first, bool by_length, double *weights)
{

    const double sizes[] = {0, WEEKDAY_PRIOR, EASTER_PRIOR, FESTIVAL_PRIOR};
    const double odds[] = {0, WEEKDAY_ODDS, EASTER_ODDS, FESTIVAL_ODDS};
    for (int round = 0; round < 2; round++) {
        for (int g = AFC_SPRING_FESTIVAL; g > AFC_LEAP_DAY; g--) {
            AfcCalendarGroup group = afc_calendar_groups[g];
            solve_optional(system, first + group.first, group.count, sizes[g], odds[g],
                           weights + group.first);
        }
        if (by_length)
            solve_leap_day(system, first, weights);
    }
}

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
    double cycle = seasons.long_period > afc_bank_period(seasons) ? seasons.long_period : 0;
    if (seasons.yearly && seasons.period == 1)
        cycle = AFC_DAYS_PER_YEAR / afc_step_days(data->step);
    return data->n >= 2.5 * cycle ? cycle : 0;
}

/* Copies the user's columns, each about its centre and at most 1 in size, and returns the sizes. */
static double *lay_out_given(System *system, const AfcEffects *effects, const AfcDesign *design,
                             const double *z)
{
    int regressors = design->data.regressors, count = regressors + design->holidays.count;
    double *sizes = AFC_NEW(double, count);
    for (int j = 0; j < count; j++) {
        bool is_regressor = j < regressors;
        const double *x = is_regressor
                              ? afc_regressor(&design->data, j)
                              : design->holidays.x + (size_t)(j - regressors) * (size_t)system->n;
        double *column = column_of(system, j), centre = is_regressor ? effects->centres.at[j] : 0;
        afc_check_interrupts();
        for (int t = 0; !(is_regressor && isnan(effects->regressors.at[j])) && t < system->n; t++) {
            column[t] = isnan(z[t]) ? 0 : x[t] - centre;
            sizes[j] = fmax(sizes[j], fabs(column[t]));
        }
        for (int t = 0; sizes[j] > 0 && t < system->n; t++)
            column[t] /= sizes[j];
    }
    return sizes;
}

/* Returns the log-likelihood per value, in y's units, of the history without the earlier effects.
 */
static double estimate(AfcEffects *effects, const AfcDesign *design, const AfcClean *clean,
                       AfcSeasons seasons, bool with_calendar)
{
    const AfcData *data = &design->data;
    int n = data->n, given = data->regressors + design->holidays.count;
    int columns = given + (with_calendar ? AFC_CALENDAR_COLUMNS : 0);
    AfcScope *scope = afc_scope_open();
    double *z = afc_scaled(effects->scale, clean->known, n);
    double log_slope = effects->scale.logarithmic ? afc_mean(z, n) : 0;
    System system = {n, afc_count_known(z, n), AFC_NEW(double, (size_t)n *(size_t)(columns + 1))};
    system.residual = column_of(&system, columns);
    const double *sizes = lay_out_given(&system, effects, design, z);
    if (with_calendar)
        memcpy(column_of(&system, given), design->calendar,
               (size_t)n * AFC_CALENDAR_COLUMNS * sizeof(double));
    AfcEffectSums sums = afc_sum_effects(effects, design);
    for (int t = 0; t < n; t++)
        system.residual[t] = z[t] + sums.regressors[t] + sums.holidays[t] + sums.calendar[t];
    bool by_length = with_calendar && effects->scale.logarithmic &&
                     afc_follows_month_length(system.residual, data);

    double cycle = unfiltered_cycle(data, seasons);
    for (int j = 0; cycle > 0 && j <= columns + 1; j++) {
        afc_check_interrupts();
        take_out_cycle(j <= columns ? column_of(&system, j) : z, z, n, cycle);
    }
    AfcBank bank;
    AfcBankInput input = {z, n, clean->restarts};
    double likelihood =
        afc_bank_fit(&bank, afc_latest_values(input, FITTED_VALUES), afc_bank_period(seasons),
                     afc_pace(data->step, seasons), DRAWS);
    afc_bank_whiten(&bank, input, system.x, columns + 1);

    double *weights = AFC_NEW(double, given + AFC_CALENDAR_COLUMNS);
    if (given > 0)
        solve_given(&system, data->regressors, given, weights);
    if (with_calendar)
        solve_calendar(&system, given, by_length, weights + given);
    for (int j = 0; j < given; j++) {
        double *effect = j < data->regressors ? &effects->regressors.at[j]
                                              : &effects->holidays.at[j - data->regressors];
        *effect = isnan(*effect) ? NAN : sizes[j] > 0 ? weights[j] / sizes[j] : 0;
    }
    memcpy(effects->calendar.at, weights + given, (size_t)effects->calendar.count * sizeof(double));
    afc_scope_close(scope);
    return likelihood - log_slope;
}

/* No effects yet, but with the regressors' centres, and the redundant ones marked. */
static AfcEffects no_effects(const AfcDesign *design)
{
    const AfcData *data = &design->data;
    int count = data->regressors, n = data->n;
    int calendar = design->calendar ? AFC_CALENDAR_COLUMNS : 0;
    AfcEffects effects = {
        .regressors = {count, AFC_NEW(double, count)},
        .centres = {count, AFC_NEW(double, count)},
        .holidays = {design->holidays.count, AFC_NEW(double, design->holidays.count)},
        .calendar = {calendar, AFC_NEW(double, calendar)}};
    if (count == 0)
        return effects;
    AfcScope *scope = afc_scope_open();
    double *x = afc_filled(1, (size_t)n * (size_t)(count + 1));
    for (int j = 0; j < count; j++) {
        effects.centres.at[j] = afc_mean(afc_regressor(data, j), n);
        memcpy(x + (size_t)(j + 1) * (size_t)n, afc_regressor(data, j), (size_t)n * sizeof *x);
    }
    AfcLeastSquares solved;
    bool failed = afc_least_squares(x, n, data->y, n, count + 1, &solved) != AFC_OK;
    for (int j = 0; j < count; j++)
        effects.regressors.at[j] = !failed && solved.redundant[j + 1] ? NAN : 0;
    afc_scope_close(scope);
    return effects;
}

static double settle_given(AfcEffects *effects, const AfcDesign *design, AfcSeasons seasons)
{
    double likelihood = 0;
    int rounds = design->data.regressors + design->holidays.count > 0 ? 2 : 1;
    for (int round = 0; round < rounds; round++) {
        AfcScope *scope = afc_scope_open();
        AfcData plain = afc_without_effects(effects, design);
        AfcClean clean = afc_clean(&plain, seasons, AFC_CLEAN_ZEROS);
        likelihood = estimate(effects, design, &clean, seasons, false);
        afc_scope_close(scope);
    }
    return likelihood;
}

AfcEffects afc_first_effects(const AfcDesign *design, AfcSeasons seasons)
{
    const AfcData *data = &design->data;
    AfcEffects additive = no_effects(design), proportional = no_effects(design);
    proportional.scale = afc_choose_scale(data->y, data->n);
    if (data->regressors + design->holidays.count == 0 && !design->calendar)
        return proportional;
    double of_additive = settle_given(&additive, design, seasons);
    if (!proportional.scale.logarithmic)
        return additive;
    double gain = settle_given(&proportional, design, seasons) - of_additive;
    bool is_decisive = fabs(gain) > DECISIVE_GAIN &&
                       fabs(gain) * afc_count_known(data->y, data->n) > DECISIVE_EVIDENCE;
    /* Users expect so much for each unit of x, and an exponential in x extrapolates wildly. */
    return (is_decisive ? gain > 0 : data->regressors == 0) ? proportional : additive;
}

void afc_refine_effects(AfcEffects *effects, const AfcDesign *design, const AfcClean *clean,
                        AfcSeasons seasons)
{
    const AfcData *data = &design->data;
    double years = afc_count_known(clean->known, data->n) * afc_step_days(data->step) / 365;
    bool with_calendar = design->calendar && years >= CALENDAR_CYCLES && !clean->zeros.intermittent;
    if (with_calendar || data->regressors + design->holidays.count > 0)
        estimate(effects, design, clean, seasons, with_calendar);
}
