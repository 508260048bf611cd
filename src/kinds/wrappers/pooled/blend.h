/* Joins a series' own forecast with the pool's mixture, at steps of a week or more. */
#ifndef AFC_POOLED_BLEND_H
#define AFC_POOLED_BLEND_H

#include "model/path.h"
#include "model/pool/pool.h"

/* Means over the horizon. */
typedef struct AfcBorrowing {
    double weight;                  /* of the mixture against the series' own model */
    double seasons[AFC_MAX_GROUPS]; /* the share of the whole that rests on each group's profile */
} AfcBorrowing;

/*
 * Moves the path's forecasts toward the mixture's, or fills them in if the series has no model.
 * `holidays` may give, by slot of the pool, the factor that holidays put on the traffic.
 */
AfcBorrowing afc_blend(const AfcPoolAtOrigin *known, const AfcData *data, const double *holidays,
                       bool has_own_model, AfcPath *path);

#endif
