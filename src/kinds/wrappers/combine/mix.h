/* One path from those of several models. */
#ifndef AFC_MIX_H
#define AFC_MIX_H

#include "model/model.h"
#include "numeric/stats/weights.h"

/*
 * Fills all of the path but its title and note with the weighted mean of the members' paths, or
 * their median if `weights` is NULL. The weights are positive and sum to 1.
 */
void afc_mix_paths(const AfcPath *const *members, const double *weights, int count,
                   const AfcData *data, AfcPath *path);

#endif
