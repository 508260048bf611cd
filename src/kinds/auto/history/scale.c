#include "kinds/auto/history/scale.h"

#include "numeric/stats/summary.h"

constexpr double NEAR_ZERO = 0.02; /* of the mean */
constexpr double OFFSET = 0.05;    /* of the mean */

static const AfcField scale_fields[] = {
    AFC_FLAG(AfcScale, logarithmic),
    AFC_REAL(AfcScale, offset, 0, DBL_MAX),
};

AFC_DEFINE_RECORD(afc_scale_record, AfcScale, scale_fields);

int afc_count_zero_runs(const double *y, int n)
{
    int runs = 0;
    for (int t = 0; t < n; t++)
        runs += y[t] == 0 && (t == 0 || y[t - 1] != 0);
    return runs;
}

AfcScale afc_choose_scale(const double *y, int n)
{
    double least, greatest, mean = afc_mean(y, n);
    afc_range(y, n, &least, &greatest);
    if (!(least >= 0 && mean > 0))
        return (AfcScale){};
    /* The median can't be moved by a keying slip, but is zero for sparse counts. */
    double median = afc_median(y, n), typical = median > 0 ? fmin(mean, 4 * median) : mean;
    /* In small counts a zero is ordinary, and must not lie far from the rest. */
    if (afc_count_zero_runs(y, n) > 2 + n / 200)
        return (AfcScale){true, 2 * typical};
    return (AfcScale){true, least < NEAR_ZERO * typical ? OFFSET * typical : 0};
}

bool afc_scale_suits(AfcScale scale, const double *y, int n)
{
    double least, greatest;
    afc_range(y, n, &least, &greatest);
    return !scale.logarithmic || least + scale.offset / 2 > 0;
}

double *afc_scaled(AfcScale scale, const double *y, int n)
{
    double *z = afc_copy(y, (size_t)n);
    double lowest = fmax(scale.offset / 2, 1e-12);
    afc_check_interrupts();
    for (int t = 0; scale.logarithmic && t < n; t++)
        z[t] = log(y[t] + scale.offset < lowest ? lowest : y[t] + scale.offset);
    return z;
}
