#include "kinds/auto/regression.h"

#include "kinds/auto/calendar.h"
#include "kinds/auto/member.h"
#include "kinds/auto/shrinkage.h"
#include "model/learner.h"
#include "numeric/stats/summary.h"

constexpr int DRAWS = 16;
constexpr int FITTED_VALUES = 600;
constexpr double CALENDAR_YEARS = 2.0;
constexpr double DECISIVE_EVIDENCE = 8.0; /* the log-likelihood that overrules the usual scale */
constexpr int FEWEST_TO_DECIDE = 20;
constexpr double DECISIVE_GAIN = 0.2; /* and so much for each value */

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
static double *lay_out_given(AfcSystem *system, const AfcEffects *effects, const AfcDesign *design,
                             const double *z)
{
    int regressors = design->data.regressors, count = regressors + design->holidays.count;
    double *sizes = AFC_NEW(double, count);
    for (int j = 0; j < count; j++) {
        bool is_regressor = j < regressors;
        const double *x = is_regressor
                              ? afc_regressor(&design->data, j)
                              : design->holidays.x + (size_t)(j - regressors) * (size_t)system->n;
        double *column = afc_column_of(system, j),
               centre = is_regressor ? effects->centres.at[j] : 0;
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

/* Returns the log-likelihood per value, in y's units, of the history less the earlier effects. */
static double estimate(AfcEffects *effects, const AfcDesign *design, const AfcClean *clean,
                       AfcSeasons seasons, bool with_calendar)
{
    const AfcData *data = &design->data;
    int n = data->n, given = data->regressors + design->holidays.count;
    int columns = given + (with_calendar ? AFC_CALENDAR_COLUMNS : 0);
    AfcScope *scope = afc_scope_open();
    double *z = afc_scaled(effects->scale, clean->known, n);
    double log_slope = effects->scale.logarithmic ? afc_mean(z, n) : 0;
    AfcSystem system = {n, afc_count_known(z, n),
                        AFC_NEW(double, (size_t)n *(size_t)(columns + 1))};
    system.residual = afc_column_of(&system, columns);
    const double *sizes = lay_out_given(&system, effects, design, z);
    if (with_calendar)
        memcpy(afc_column_of(&system, given), design->calendar,
               (size_t)n * AFC_CALENDAR_COLUMNS * sizeof(double));
    AfcEffectSums sums = afc_sum_effects(effects, design);
    for (int t = 0; t < n; t++)
        system.residual[t] = z[t] + sums.regressors[t] + sums.holidays[t] + sums.calendar[t];
    bool by_length = with_calendar && effects->scale.logarithmic &&
                     afc_follows_month_length(system.residual, data);

    double cycle = unfiltered_cycle(data, seasons);
    for (int j = 0; cycle > 0 && j <= columns + 1; j++) {
        afc_check_interrupts();
        take_out_cycle(j <= columns ? afc_column_of(&system, j) : z, z, n, cycle);
    }
    AfcBank bank;
    AfcBankInput input = {z, n, clean->restarts};
    double likelihood =
        afc_bank_fit(&bank, afc_latest_values(input, FITTED_VALUES), afc_bank_period(seasons),
                     afc_pace(data->step, seasons), DRAWS);
    afc_bank_whiten(&bank, input, system.x, columns + 1);

    double *weights = AFC_NEW(double, given + AFC_CALENDAR_COLUMNS);
    if (given > 0)
        afc_solve_given(&system, data->regressors, given, weights);
    if (with_calendar)
        afc_solve_calendar(&system, given, by_length, weights + given);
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
    const bool *redundant;
    bool failed = afc_find_redundant(data, &redundant) != AFC_OK;
    for (int j = 0; j < count; j++) {
        effects.centres.at[j] = afc_mean(afc_regressor(data, j), n);
        effects.regressors.at[j] = !failed && redundant[j] ? NAN : 0;
    }
    afc_scope_close(scope);
    return effects;
}

static bool shows_calendar(const AfcDesign *design, const AfcClean *clean)
{
    double days = afc_count_known(clean->known, clean->n) * afc_step_days(design->data.step);
    return design->calendar && days >= CALENDAR_YEARS * 365 && !clean->zeros.intermittent;
}

/* Returns the likelihood per value once the effects are out. */
static double settle_given(AfcEffects *effects, const AfcDesign *design, AfcSeasons seasons)
{
    double likelihood = 0;
    for (int round = 0; round < 2; round++) {
        AfcScope *scope = afc_scope_open();
        AfcData plain = afc_without_effects(effects, design);
        AfcClean clean = afc_clean(&plain, seasons, AFC_CLEAN_ZEROS);
        /* The calendar helps to choose the scale, but isn't kept until the history is clean. */
        likelihood = estimate(effects, design, &clean, seasons,
                              round == 0 && shows_calendar(design, &clean));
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
    int spare = afc_count_known(data->y, data->n) - 2 * data->regressors;
    bool is_decisive = fabs(gain) > DECISIVE_GAIN && fabs(gain) * spare > DECISIVE_EVIDENCE &&
                       spare >= FEWEST_TO_DECIDE;
    /* Users expect so much for each unit of x, and an exponential in x extrapolates wildly. */
    return (is_decisive ? gain > 0 : data->regressors == 0) ? proportional : additive;
}

void afc_refine_effects(AfcEffects *effects, const AfcDesign *design, const AfcClean *clean,
                        AfcSeasons seasons)
{
    const AfcData *data = &design->data;
    bool with_calendar = shows_calendar(design, clean);
    if (with_calendar || data->regressors + design->holidays.count > 0)
        estimate(effects, design, clean, seasons, with_calendar);
}
