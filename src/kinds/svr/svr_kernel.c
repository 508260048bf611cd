#include "kinds/svr/svr_kernel.h"

#include "base/util.h"
#include "numeric/simd/vector_exp.h"

#define INDEX_MASK ((INT64_C(1) << AFC_INDEX_BITS) - 1)
constexpr int GROUP = 4; /* vectors that share one pass over the columns */

void AFC_KERNEL(afc_squared_distances)(const double *x, ptrdiff_t stride, int n, int columns,
                                       const double *point, double *distances)
{
    int i = 0;
    for (; i + GROUP * AFC_LANES <= n; i += GROUP * AFC_LANES) {
        AfcVector sums[GROUP] = {};
        for (int j = 0; j < columns; j++) {
            for (ptrdiff_t k = 0; k < GROUP; k++) {
                AfcVector gap = afc_load(x + j * stride + i + k * AFC_LANES) - point[j];
                sums[k] += gap * gap;
            }
        }
        for (ptrdiff_t k = 0; k < GROUP; k++)
            afc_store(distances + i + k * AFC_LANES, sums[k]);
    }
    memset(distances + i, 0, (size_t)(afc_padded(n) - i) * sizeof *distances);
    for (int j = 0; j < columns; j++)
        for (int rest = i; rest < n; rest++)
            distances[rest] += afc_square(x[j * stride + rest] - point[j]);
}

void AFC_KERNEL(afc_gaussians)(const double *distances, double gamma, int n, double *values)
{
    /* The floor keeps later products out of the subnormal numbers, which are slow. */
    for (int i = 0; i < afc_padded(n); i += AFC_LANES)
        afc_store(values + i,
                  afc_vector_exp(afc_greater(afc_load(distances + i) * -gamma, afc_splat(-100))));
}

static inline AfcMask first_indexes(void)
{
    AfcMask indexes;
    for (int lane = 0; lane < AFC_LANES; lane++)
        indexes[lane] = lane;
    return indexes;
}

/* No two tagged values are equal, so the winner doesn't depend on the order of the search. */
static inline AfcVector tagged(AfcVector values, AfcMask indexes)
{
    return (AfcVector)(((AfcMask)values & ~INDEX_MASK) | indexes);
}

static inline int tag_of_greatest(AfcVector values)
{
    double greatest = values[0];
    for (int lane = 1; lane < AFC_LANES; lane++)
        greatest = values[lane] > greatest ? values[lane] : greatest;
    int64_t bits;
    memcpy(&bits, &greatest, sizeof bits);
    return (int)(bits & INDEX_MASK);
}

AfcSteepest AFC_KERNEL(afc_shift_slopes)(const AfcSlopes *slopes, double step, const double *risen,
                                         const double *fallen)
{
    const AfcSlopes at = *slopes;
    AfcVector least = afc_splat(INFINITY), greatest = -least;
    AfcMask indexes = first_indexes();
    for (int i = 0; i < afc_padded(at.n); i += AFC_LANES, indexes += AFC_LANES) {
        AfcVector gradient =
            afc_load(at.gradient + i) + step * (afc_load(risen + i) - afc_load(fallen + i));
        afc_store(at.gradient + i, gradient);
        least = afc_lesser(least, tagged(gradient + afc_load(at.rise + i), indexes));
        greatest = afc_greater(greatest, tagged(gradient + afc_load(at.fall + i), indexes));
    }
    return (AfcSteepest){tag_of_greatest(-least), tag_of_greatest(greatest)};
}

int AFC_KERNEL(afc_best_faller)(const AfcSlopes *slopes, double slope, const double *similarities)
{
    AfcVector best = afc_splat(-INFINITY);
    AfcMask indexes = first_indexes();
    for (int i = 0; i < afc_padded(slopes->n); i += AFC_LANES, indexes += AFC_LANES) {
        AfcVector gap = afc_load(slopes->gradient + i) + afc_load(slopes->fall + i) - slope;
        AfcVector signed_square = gap * (AfcVector)((AfcMask)gap & INT64_MAX);
        AfcVector gain = signed_square / (1 + 1e-12 - afc_load(similarities + i));
        best = afc_greater(best, tagged(gain, indexes));
    }
    return tag_of_greatest(best);
}
