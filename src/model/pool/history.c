#include "model/pool/history.h"

#include "model/capacity.h"
#include "numeric/stats/summary.h"

constexpr int CYCLE_WITHOUT_SEASONS = 4;
constexpr int LONGEST_CYCLE = 2016; /* a week in steps of five minutes */

/* A load factor this far over the ceiling is a fault in the seats or the passengers. */
constexpr double MOST_OVERBOOKING = 1.1;

/* A shock is a fall below this share of the last normal cycle, in at least this many siblings. */
constexpr double SHOCK_LEVEL = 0.75;
constexpr int FEWEST_FOR_A_SHOCK = 4;
constexpr int LONGEST_SHOCK = 3; /* cycles, after which it is the new normal */

int afc_pool_cycle(AfcStep step)
{
    if (afc_step_class(step) < AFC_FEW_DAYS)
        return (int)fmin(round(7 / afc_step_days(step)), LONGEST_CYCLE);
    int period = afc_main_period(step, 0);
    return period > 1 ? period : CYCLE_WITHOUT_SEASONS;
}

double afc_pooled_value(const AfcData *data, const double *capacity, int t)
{
    if (!(data->y[t] >= 0))
        return NAN;
    if (!capacity)
        return data->y[t];
    double load = data->y[t] / capacity[t];
    return load > 0 && isfinite(load) && load <= MOST_OVERBOOKING * data->most ? load : NAN;
}

static const bool *find_shocks(const AfcGroupIndex *pool, int n, int lag)
{
    bool *in_shock = AFC_NEW(bool, n);
    for (int t = lag; t < n; t++) {
        int normal = t - lag;
        while (in_shock[normal])
            normal -= lag;
        in_shock[t] = t - normal <= LONGEST_SHOCK * lag &&
                      pool->siblings[normal] >= FEWEST_FOR_A_SHOCK &&
                      pool->level[t] < SHOCK_LEVEL * pool->level[normal];
    }
    return in_shock;
}

void afc_complete_history(AfcPooledHistory *history, const AfcData *data, const double *factors,
                          int64_t start, int horizon)
{
    int column = afc_find_role(data, AFC_CAPACITY), slots = history->n + horizon;
    const double *own_capacity = column < 0 ? nullptr : afc_regressor(data, column);
    double *value = afc_filled(NAN, (size_t)history->n);
    double *capacity = own_capacity ? afc_filled(NAN, (size_t)slots) : nullptr;
    for (int slot = 0; slot < slots; slot++) {
        int64_t t = start + slot - data->start;
        if (t < 0 || t >= data->n + data->horizon)
            continue;
        if (capacity)
            capacity[slot] = own_capacity[t];
        if (slot < history->n && t < data->n)
            value[slot] = afc_pooled_value(data, own_capacity, (int)t) / (factors ? factors[t] : 1);
    }
    history->value = value;
    history->capacity = capacity;
    history->has_drivers = factors != nullptr;
    history->cycle = afc_pool_cycle(data->step);
    history->is_seasonal = afc_main_period(data->step, 0) > 1;
    history->in_shock =
        find_shocks(&history->index[0], history->n, history->is_seasonal ? history->cycle : 1);
}

AfcDriverEffects afc_prior_effects(const AfcDriverEffects *pooled, const AfcData *drivers)
{
    AfcDriverEffects prior = afc_vague_effects(drivers, 1, nullptr);
    for (int j = 0; j < prior.count && pooled->count == prior.count; j++) {
        bool has_logarithm = prior.logged[j] || drivers->n == 0;
        if (pooled->deviation[j] == 0 || (pooled->logged[j] && !has_logarithm))
            continue;
        prior.logged[j] = pooled->logged[j];
        prior.mean[j] = pooled->mean[j];
        prior.deviation[j] = pooled->deviation[j];
    }
    return prior;
}

const double *afc_driver_factors(const AfcDriverEffects *pooled, const AfcData *data)
{
    AfcData drivers = afc_as_load_factors(data);
    if (drivers.regressors == 0)
        return nullptr;
    AfcDriverEffects prior = afc_prior_effects(pooled, &drivers);
    AfcDriverEffects effects = afc_update_effects(&prior, &drivers);
    int slots = data->n + data->horizon;
    double *factors = AFC_NEW(double, slots);
    for (int t = 0; t < slots; t++)
        factors[t] = afc_log_driver_factor(&effects, &drivers, t);
    /* The factor is 1 at the last known drivers, or else at the first to come. */
    int last = afc_known_end(factors, data->n) - 1;
    int anchor = last >= 0 ? last : afc_first_known(factors, slots);
    double usual = anchor < slots ? factors[anchor] : 0;
    for (int t = 0; t < slots; t++)
        factors[t] = exp(afc_clamp(factors[t] - usual, -50, 50));
    return factors;
}
