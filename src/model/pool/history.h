/* A series beside its siblings, on the slots of the pool. */
#ifndef AFC_POOL_HISTORY_H
#define AFC_POOL_HISTORY_H

#include "model/growth.h"
#include "model/pool/moving_days.h"

constexpr int AFC_MAX_KEYS = 4;

/* A series' groups are the whole pool, and then those that share each of its keys. */
constexpr int AFC_MAX_GROUPS = AFC_MAX_KEYS + 1;

/* The traffic of a group without the series itself, or their mean load factor. */
typedef struct AfcGroupIndex {
    const double *level;    /* NaN where no sibling has a value */
    const double *siblings; /* how many have */
} AfcGroupIndex;

/* What the pool's series are usually like. */
typedef struct AfcUsual {
    double size; /* in y, or else in capacity; NaN if unknown */

    /* How badly no season fits them, and each group's: log(misfit / the least of these). */
    double misfit[1 + AFC_MAX_GROUPS];
} AfcUsual;

typedef struct AfcPooledHistory {
    int n;
    int cycle; /* afc_pool_cycle */
    bool is_seasonal;
    bool has_drivers;

    /* y for each unit of capacity, if there is one, and without the drivers' effects. */
    const double *value;
    const double *capacity; /* nullptr without one; it goes on through the horizon */

    AfcUsual usual;
    const AfcMovingDays *moving_days; /* by slot, through the horizon; nullptr to leave them out */

    int groups;
    AfcGroupIndex index[AFC_MAX_GROUPS];
    const bool *in_shock; /* by slot: the whole pool is far below its usual level */
} AfcPooledHistory;

/* Such a series takes no drift from the pool, so a scenario for its drivers means what it says. */
static inline bool afc_is_driven(const AfcPooledHistory *history)
{
    return history->has_drivers && !history->is_seasonal;
}

/* The steps over which growth is measured: a year, a week of finer steps, or else a few steps. */
int afc_pool_cycle(AfcStep step);

/* y of slot t for each unit of any capacity; NaN where that can't be traffic. */
double afc_pooled_value(const AfcData *data, const double *capacity, int t);

/*
 * Fills in all but the indices, which must be there: n slots from position `start`, and `horizon`
 * more of capacity. The data's drivers are taken out by `factors`, by its own slots, if given.
 */
void afc_complete_history(AfcPooledHistory *history, const AfcData *data, const double *factors,
                          int64_t start, int horizon);

/*
 * By slot, what the drivers multiply y by, with the pool's effects as the prior of the series' own.
 * nullptr without drivers.
 */
const double *afc_driver_factors(const AfcDriverEffects *pooled, const AfcData *data);

/* The pool's effects, where they suit the series' drivers, and vague ones elsewhere. */
AfcDriverEffects afc_prior_effects(const AfcDriverEffects *pooled, const AfcData *drivers);

#endif
