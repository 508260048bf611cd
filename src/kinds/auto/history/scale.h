/* The scale on which traffic is modelled: logarithms, unless a value is not positive. */
#ifndef AFC_HISTORY_SCALE_H
#define AFC_HISTORY_SCALE_H

#include "model/fields.h"

typedef struct AfcScale {
    int logarithmic;
    double offset; /* added first, so that values near zero lie less far from the rest */
} AfcScale;

AFC_DECLARE_RECORD(afc_scale_record, AfcScale);

AfcScale afc_choose_scale(const double *y, int n);

/* False when a stored scale meets values below any that it was chosen for. */
bool afc_scale_suits(AfcScale scale, const double *y, int n);

/* A new array; NaN stays NaN. */
double *afc_scaled(AfcScale scale, const double *y, int n);

static inline double afc_unscaled(AfcScale scale, double z)
{
    return scale.logarithmic ? exp(z > 200 ? 200 : z) - scale.offset : z;
}

/* The factor on a difference between values when both move by `change` on the scale. */
static inline double afc_stretch(AfcScale scale, double change)
{
    return scale.logarithmic && change != 0 ? exp(afc_clamp(change, -50, 50)) : 1;
}

static inline double afc_moved(AfcScale scale, double value, double change)
{
    if (!scale.logarithmic || change == 0)
        return value + change;
    return (value + scale.offset) * afc_stretch(scale, change) - scale.offset;
}

#endif
