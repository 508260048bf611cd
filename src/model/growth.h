/*
 * Effects of drivers on growth: log y[t] - log y[t - lag] = drift + sum of effect[j] * (x[j][t] -
 * x[j][t - lag]) + error. Where x[j] is a logarithm, its effect is an elasticity.
 */
#ifndef AFC_GROWTH_H
#define AFC_GROWTH_H

#include "model/data.h"

constexpr int AFC_MAX_DRIVERS = 8;
constexpr double AFC_MOST_EFFECT = 1e100; /* for each unit of a driver, which may be tiny */

/* A normal belief about each effect. A deviation of 0 fixes it. */
typedef struct AfcDriverEffects {
    int count;
    bool logged[AFC_MAX_DRIVERS]; /* the driver is positive, and enters by its logarithm */
    double mean[AFC_MAX_DRIVERS], deviation[AFC_MAX_DRIVERS];
} AfcDriverEffects;

/* A driver's value as it enters the equation; NaN where it has no logarithm. */
static inline double afc_driver_term(bool logged, double x)
{
    if (!logged)
        return x;
    return x > 0 ? log(x) : NAN;
}

/* The lag over which growth is measured: a season, or several years. */
int afc_growth_lag(AfcStep step);

/*
 * The belief before any y is seen, for one or more series with the same regressors: y grows in step
 * with the positive ones taken together. `logged` may say for each whether it is to count as one.
 */
AfcDriverEffects afc_vague_effects(const AfcData *series, int count, const int *logged);

/* The posterior from the data's history, whose regressors are the prior's drivers. */
AfcDriverEffects afc_update_effects(const AfcDriverEffects *prior, const AfcData *data);

/* The sum of effect times term in slot t; NaN if a driver is missing. */
double afc_log_driver_factor(const AfcDriverEffects *effects, const AfcData *data, int t);

#endif
