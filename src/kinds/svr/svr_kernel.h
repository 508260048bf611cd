/* The passes over all rows that support vector regression makes. Arrays but x are padded. */
#ifndef AFC_KERNELS_SVR_H
#define AFC_KERNELS_SVR_H

#include "numeric/simd/vector.h"

#include <stddef.h>

/* Stands for infinity in a slope. The search keeps a row's index in a value's low bits. */
constexpr double AFC_BARRED = 1e100;
constexpr int AFC_INDEX_BITS = 17;

/* From a point to each of n rows. Column j starts at x + j * stride. */
AFC_DECLARE_KERNEL(void, afc_squared_distances,
                   (const double *x, ptrdiff_t stride, int n, int columns, const double *point,
                    double *distances));

/* values = exp(-gamma * distances), which may be in place. */
AFC_DECLARE_KERNEL(void, afc_gaussians,
                   (const double *distances, double gamma, int n, double *values));

/* The objective's slope is gradient + rise as a coefficient rises, gradient + fall as it falls. */
typedef struct AfcSlopes {
    int n;
    double *gradient, *rise, *fall;
} AfcSlopes;

typedef struct AfcSteepest {
    int riser, faller; /* the least slope of a rise, and the greatest of a fall */
} AfcSteepest;

/* Adds step * (risen - fallen) to the gradient, and searches the new slopes. */
AFC_DECLARE_KERNEL(AfcSteepest, afc_shift_slopes,
                   (const AfcSlopes *slopes, double step, const double *risen,
                    const double *fallen));

/* The row whose fall gains most beside the rise of one with this slope and these similarities. */
AFC_DECLARE_KERNEL(int, afc_best_faller,
                   (const AfcSlopes *slopes, double slope, const double *similarities));

#endif
