/* Possible futures of a forecast. */
#ifndef AFC_SIMULATE_H
#define AFC_SIMULATE_H

#include "analysis/quantile_table.h"

/* How a forecast's errors carry over: the error h steps ahead sums psi[j] * shock[h - j]. */
typedef struct AfcCarryOver {
    int origin, steps; /* the slot after the last known y, and the slots from there on */
    int lags;          /* the weights that differ; every later one is psi[lags - 1] */
    const double *psi;
    double *scale; /* by step: 1 / the root of the sum of psi^2, which gives an error variance 1 */
} AfcCarryOver;

/* The forecast has a horizon. */
AfcCarryOver afc_carry_over(const AfcForecast *forecast);

typedef struct AfcSimulator {
    const AfcForecast *forecast;
    AfcCarryOver carry;
    uint64_t seed;
    double *reversed_psi;
    double *shocks;
    AfcQuantileTable *tables; /* of the first steps; made when needed */
    bool is_by_kind;          /* the last path came from the kind's own hook */
} AfcSimulator;

/* Series with different histories get independent paths from the same seed. */
AfcSimulator afc_simulator_new(const AfcForecast *forecast, int seed);

/*
 * One future, as a deviate for each of carry.steps slots from carry.origin on. It depends on the
 * seed and the path's number, and a longer horizon only extends it.
 */
void afc_simulate(AfcSimulator *simulator, int path, double *deviates);

/* The value of slot t in a future that has these deviates. */
double afc_simulated_value(AfcSimulator *simulator, const double *deviates, int t);

#endif
