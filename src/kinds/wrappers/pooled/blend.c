#include "kinds/wrappers/pooled/blend.h"

#include "numeric/stats/distributions.h"

/*
 * The log odds of the mixture's weight: a constant, more in a large pool, for a young series, and
 * more as the own model's spread grows against the mixture's.
 */
constexpr double LOG_ODDS = -0.6; /* with up to FEW_SIBLINGS */
constexpr double FEW_SIBLINGS = 100;
constexpr double LOG_ODDS_BY_SIBLINGS = 0.35; /* for each factor of e beyond, up to MANY_SIBLINGS */
constexpr double MANY_SIBLINGS = 3000;
constexpr double LOG_ODDS_IF_YOUNG = 2;
constexpr double LOG_ODDS_BY_SPREAD = 1;
constexpr double LOG_ODDS_IF_DRIVEN = 3.5; /* over many years, the own model's trend runs too far */

/* The mixture's errors have the tails of Student's t with this many degrees of freedom. */
constexpr double FREEDOM = 3;
constexpr double LEVEL = 0.95; /* at which the two spreads are compared */

/* The mixture in one slot, in y's units. */
typedef struct Borrowed {
    double value, spread, seasonal, holiday, regressors;
} Borrowed;

static double weight_of(const AfcPoolOutlook *outlook, const AfcPath *path, int t, double spread)
{
    int cycle = outlook->history->cycle;
    /* The candidates know nothing of slumps and recoveries, nor of sparse counts. */
    if (outlook->in_shock || path->is_count || outlook->silence > cycle)
        return 0;
    /* Whether a route that has stopped will fly again is for its own model to judge. */
    if (outlook->last == 0 && path->value[t] == 0)
        return 0;
    double youth = afc_clamp(2 - (double)outlook->age / cycle, 0, 1);
    double log_odds = LOG_ODDS + LOG_ODDS_IF_YOUNG * youth +
                      LOG_ODDS_BY_SPREAD * afc_log_ratio(path->spread[t], spread, 30);
    double siblings =
        afc_clamp(outlook->profile[AFC_SIBLINGS].siblings, FEW_SIBLINGS, MANY_SIBLINGS);
    log_odds += LOG_ODDS_BY_SIBLINGS * log(siblings / FEW_SIBLINGS);
    if (afc_is_driven(outlook->history))
        log_odds += LOG_ODDS_IF_DRIVEN;
    return 1 / (1 + exp(-log_odds));
}

static double between(double own, double borrowed, double weight)
{
    return weight == 1 ? borrowed : own + weight * (borrowed - own);
}

static void blend_slot(AfcPath *path, int t, const Borrowed *borrowed, double weight)
{
    path->value[t] = between(path->value[t], borrowed->value, weight);
    if (borrowed->value > path->centre[t] / 2) {
        /* The mixture expects traffic, so it speaks against the chance of none. */
        path->centre[t] = between(path->centre[t], borrowed->value, weight);
        path->zero[t] *= path->zero[t] > 0.5 ? 1 - weight : 1;
    }
    if (path->zero[t] < 0.5)
        path->spread[t] = between(path->spread[t], borrowed->spread, weight);
    if (path->want == AFC_WANT_COMPONENTS) {
        path->seasonal[t] = between(path->seasonal[t], borrowed->seasonal, weight);
        path->calendar[t] *= 1 - weight;
        path->holiday[t] = between(path->holiday[t], borrowed->holiday, weight);
        path->regressors[t] = between(path->regressors[t], borrowed->regressors, weight);
    }
}

static const double *divided(const double *values, const double *factors, int n)
{
    double *quotients = AFC_NEW(double, n);
    for (int t = 0; t < n; t++)
        quotients[t] = values[t] / factors[t];
    return quotients;
}

/* Last year's holidays must not pass for the season, in the series or in its siblings. */
static void take_out_holidays(AfcPooledHistory *history, const double *holidays)
{
    history->value = divided(history->value, holidays, history->n);
    for (int g = 0; g < history->groups; g++)
        history->index[g].level = divided(history->index[g].level, holidays, history->n);
}

static Borrowed in_own_units(const AfcPoolOutlook *outlook, const AfcPoolMixture *mixture, int slot,
                             double drivers, double holiday)
{
    const double *capacity = outlook->history->capacity;
    double size = capacity ? capacity[slot] : 1;
    double usual_size = isnan(outlook->usual_capacity) ? size : outlook->usual_capacity;
    double unit = outlook->level * size * drivers * holiday;
    double usual = outlook->level * usual_size;
    return (Borrowed){.value = unit * mixture->value,
                      .spread = unit * mixture->error,
                      .seasonal = usual * mixture->seasonal,
                      .holiday = usual * (holiday - 1) * mixture->value,
                      .regressors = (unit - usual * holiday) * mixture->value};
}

/* Turns the mixture's error into a spread that gives the same interval under the path's tails. */
static double spread_per_error(double freedom)
{
    static double widening; /* each quantile costs as much as a mixture's whole horizon */
    if (widening == 0)
        widening = afc_student_quantile((1 + LEVEL) / 2, FREEDOM) /
                   afc_student_quantile((1 + AFC_ERROR_QUANTILE) / 2, FREEDOM);
    return widening / afc_student_quantile((1 + LEVEL) / 2, fmax(freedom, 1));
}

AfcBorrowing afc_blend(const AfcPoolAtOrigin *known, const AfcData *data, const double *holidays,
                       bool has_own_model, AfcPath *path)
{
    AfcBorrowing borrowing = {};
    AfcPooledHistory history = known->history;
    const double *drivers = afc_driver_factors(&known->learned.effects, data);
    afc_complete_history(&history, data, drivers, known->start, data->horizon);
    history.usual = known->learned.usual;
    if (holidays)
        take_out_holidays(&history, holidays);
    else
        history.moving_days = afc_moving_days(data->step, known->start, history.n + data->horizon);
    AfcPoolOutlook outlook;
    if (!afc_pool_outlook(&history, history.n, &outlook))
        return borrowing;
    if (!has_own_model)
        path->freedom = FREEDOM;
    double per_error = spread_per_error(path->freedom);
    int steps = 0;
    for (int ahead = 1; ahead <= data->horizon; ahead++) {
        afc_check_interrupts();
        int t = data->n + ahead - 1, slot = history.n + ahead - 1;
        AfcPoolMixture mixture;
        if (!afc_mix(&known->learned.weights, &outlook, ahead, &mixture))
            continue;
        Borrowed borrowed = in_own_units(&outlook, &mixture, slot, drivers ? drivers[t] : 1,
                                         holidays ? holidays[slot] : 1);
        borrowed.spread *= per_error;
        if (!(borrowed.spread > 0) || !isfinite(borrowed.value + borrowed.spread))
            continue;
        double weight = has_own_model ? weight_of(&outlook, path, t, borrowed.spread) : 1;
        blend_slot(path, t, &borrowed, weight);
        steps++;
        borrowing.weight += (weight - borrowing.weight) / steps;
        for (int g = 0; g < history.groups; g++)
            borrowing.seasons[g] += (weight * mixture.borrowed[g] - borrowing.seasons[g]) / steps;
    }
    return borrowing;
}
