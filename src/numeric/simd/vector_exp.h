/* The exponential in every lane, for kernels. Unlike libm's, its bits are the same on any CPU. */
#ifndef AFC_VECTOR_EXP_H
#define AFC_VECTOR_EXP_H

#include "numeric/simd/vector.h"

/*
 * exp(x) = 2^k exp(r) with |r| <= ln(2) / 2, and exp(r) by its series to r^11: the relative error
 * is under 1e-14. An x beyond +-700 is taken as +-700, and NaN as -700.
 */
static inline AfcVector afc_vector_exp(AfcVector x)
{
    const double ln2_high = 0x1.62e42feep-1, ln2_low = 0x1.a39ef35793c76p-33;
    /* Adding this rounds to a whole number, and leaves its biased exponent in the low bits. */
    const double rounder = 0x1.8p52 + 1023;
    x = afc_lesser(afc_greater(x, afc_splat(-700)), afc_splat(700));
    AfcVector shifted = x * 0x1.71547652b82fep0 + rounder, k = shifted - rounder;
    AfcVector r = x - k * ln2_high - k * ln2_low, r2 = r * r, r4 = r2 * r2;
    AfcVector low = (1 + r) + r2 * (1.0 / 2 + r * (1.0 / 6));
    AfcVector middle = (1.0 / 24 + r * (1.0 / 120)) + r2 * (1.0 / 720 + r * (1.0 / 5040));
    AfcVector high =
        (1.0 / 40320 + r * (1.0 / 362880)) + r2 * (1.0 / 3628800 + r * (1.0 / 39916800));
    return (low + r4 * (middle + r4 * high)) * (AfcVector)(((AfcMask)shifted & 0x7ff) << 52);
}

#endif
