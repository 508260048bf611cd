/*
 * A t copula: Demarta and McNeil, "The t Copula and Related Copulas". Normal shocks are filtered by
 * the psi weights and scaled to variance 1. Dividing a whole path by one sqrt(chi^2 / freedom) then
 * makes each deviate, and each weighted sum of them, Student's t. So a step of the paths has the
 * forecast's own quantiles, and a sum of steps has those of a total.
 */
#include "analysis/simulate.h"

#include "numeric/linalg/dense.h"
#include "numeric/stats/random.h"
#include "numeric/stats/summary.h"

/* Beyond this, Student's t is as good as normal. */
constexpr double MANY_DEGREES = 1e6;

/* An explosive model's weights are held at this size, so that their squares stay finite. */
constexpr double LARGEST_PSI = 1e100;

/* A table takes 2 kB, so only this many steps have one. */
constexpr int TABLED_STEPS = 1024;

AfcCarryOver afc_carry_over(const AfcForecast *forecast)
{
    const AfcData *data = &forecast->data;
    AfcCarryOver carry = {.origin = afc_known_end(data->y, data->n)};
    carry.steps = data->n + data->horizon - carry.origin;
    assert(carry.steps > 0);

    carry.lags = afc_min(carry.steps, AFC_MAX_MEMORY);
    double *psi = afc_filled(1, (size_t)carry.lags);
    for (int j = 1; j < carry.lags; j++) {
        double weight = forecast->path->memory[j] / forecast->path->memory[0];
        psi[j] = isnan(weight) ? psi[j - 1] : afc_clamp(weight, -LARGEST_PSI, LARGEST_PSI);
    }
    while (carry.lags > 1 && psi[carry.lags - 1] == psi[carry.lags - 2])
        carry.lags--;
    carry.psi = psi;

    carry.scale = AFC_NEW(double, carry.steps);
    double squares = 0;
    for (int h = 0; h < carry.steps; h++) {
        squares += afc_square(psi[afc_min(h, carry.lags - 1)]);
        carry.scale[h] = 1 / sqrt(squares);
    }
    return carry;
}

/* A hash of the history's shape, which a change of units leaves alone. */
static uint64_t hash_history(const AfcData *data, uint64_t hash)
{
    constexpr double resolution = 1'000'003; /* a prime, so that round ratios don't lie on a tie */
    double unit = afc_magnitude(data->y, data->n);
    for (int t = 0; t < data->n; t++) {
        if (isnan(data->y[t]))
            continue;
        int64_t digits = (int64_t)floor(data->y[t] / unit * resolution + 0.25);
        hash = afc_random_bits(&(AfcRandom){hash + (uint64_t)digits});
    }
    return hash;
}

AfcSimulator afc_simulator_new(const AfcForecast *forecast, int seed)
{
    AfcCarryOver carry = afc_carry_over(forecast);
    double *reversed = AFC_NEW(double, carry.lags);
    for (int j = 0; j < carry.lags; j++)
        reversed[j] = carry.psi[carry.lags - 1 - j];
    uint64_t mixed_seed = afc_random_bits(&(AfcRandom){(uint64_t)seed});
    return (AfcSimulator){.forecast = forecast,
                          .carry = carry,
                          .seed = hash_history(&forecast->data, mixed_seed),
                          .reversed_psi = reversed,
                          .shocks = AFC_NEW(double, carry.steps)};
}

static void filter_shocks(const AfcSimulator *simulator, double *errors)
{
    const AfcCarryOver *carry = &simulator->carry;
    const double *shocks = simulator->shocks, *reversed = simulator->reversed_psi;
    double old_shocks = 0; /* the sum of those that are past the last lag */
    for (int h = 0; h < carry->steps; h++) {
        if (h % 4096 == 0)
            afc_check_interrupts();
        int recent = afc_min(h + 1, carry->lags);
        if (h >= carry->lags)
            old_shocks += shocks[h - carry->lags];
        double error = afc_dot(reversed + carry->lags - recent, shocks + h + 1 - recent, recent);
        errors[h] = (error + reversed[0] * old_shocks) * carry->scale[h];
    }
}

void afc_simulate(AfcSimulator *simulator, int path, double *deviates)
{
    const AfcForecast *forecast = simulator->forecast;
    int steps = simulator->carry.steps;
    AfcRandom random = {afc_random_bits(&(AfcRandom){simulator->seed + (uint64_t)path})};
    /* A stream of its own, so that models of different freedom meet the same shocks. */
    AfcRandom for_scale = {afc_random_bits(&random)};
    double freedom = fmax(forecast->path->freedom, 1), scale = 1;
    if (freedom < MANY_DEGREES)
        scale = sqrt(freedom / afc_random_chi_square(&for_scale, freedom));

    afc_random_normals(&random, simulator->shocks, steps);
    simulator->is_by_kind = afc_simulate_errors(forecast->fitted, simulator->shocks, steps);
    if (simulator->is_by_kind)
        memcpy(deviates, simulator->shocks, (size_t)steps * sizeof *deviates);
    else
        filter_shocks(simulator, deviates);
    for (int h = 0; h < steps; h++)
        deviates[h] *= scale;
}

double afc_simulated_value(AfcSimulator *simulator, const double *deviates, int t)
{
    int h = t - simulator->carry.origin;
    assert(h >= 0 && h < simulator->carry.steps);
    if (h >= TABLED_STEPS)
        return afc_forecast_at(simulator->forecast, t, deviates[h]);
    if (!simulator->tables)
        simulator->tables =
            AFC_NEW(AfcQuantileTable, afc_min(simulator->carry.steps, TABLED_STEPS));
    AfcQuantileTable *table = &simulator->tables[h];
    table->forecast = simulator->forecast;
    table->slot = t;
    return afc_table_quantile(table, deviates[h]);
}
