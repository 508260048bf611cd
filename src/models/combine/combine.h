/* The options of afc_combine_kind, for models that nest it, and how it mixes paths. */
#ifndef AFC_COMBINE_H
#define AFC_COMBINE_H

#include "models/model.h"
#include "numeric/weights.h"

#define AFC_COMBINE_MEDIAN AFC_WEIGHTINGS

typedef enum AfcLearnFrom { AFC_FROM_HOLDOUT, AFC_FROM_FITTED } AfcLearnFrom;

typedef struct AfcCombineOptions {
    AfcModels members;
    int method;       /* an AfcWeighting or AFC_COMBINE_MEDIAN; absent, it is min_sse */
    AfcReals weights; /* instead of a method */
    int learn_from;   /* AfcLearnFrom */
} AfcCombineOptions;

/*
 * Fills all of the path but its title and note with the weighted mean of the members' paths, or
 * their median if `weights` is NULL. The weights are positive and sum to 1.
 */
void afc_mix_paths(const AfcPath *const *members, const double *weights, int count,
                   const AfcData *data, AfcPath *path);

#endif
