/* Seeded normal numbers for the core's tests. */
#ifndef AFC_DRAWS_H
#define AFC_DRAWS_H

#include "base/util.h"
#include "numeric/stats/random.h"

/* Box and Muller's transform. */
static inline double draw_normal(AfcRandom *random)
{
    double radius = sqrt(-2 * log(afc_random_uniform(random)));
    return radius * cos(2 * M_PI * afc_random_uniform(random));
}

static inline double *draw(AfcRandom *random, int count, double scale)
{
    double *values = AFC_NEW(double, count);
    for (int i = 0; i < count; i++)
        values[i] = scale * draw_normal(random);
    return values;
}

#endif
