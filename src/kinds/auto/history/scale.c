#include "kinds/auto/history/scale.h"

#include "numeric/stats/summary.h"

static const AfcField scale_fields[] = {
    AFC_FLAG(AfcScale, logarithmic),
    AFC_REAL(AfcScale, offset, 0, DBL_MAX),
};

AFC_DEFINE_RECORD(afc_scale_record, AfcScale, scale_fields);

AfcScale afc_choose_scale(const double *y, int n)
{
    double least, greatest;
    afc_range(y, n, &least, &greatest);
    return (AfcScale){.logarithmic = least > 0};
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
