#include "numeric/simd/vector.h"

int afc_lanes = 2;

int afc_choose_lanes(int most)
{
    int widest = 2;
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2"))
        widest = 4;
    if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq"))
        widest = 8;
#endif
    afc_lanes = widest;
    while (afc_lanes > most && afc_lanes > 2)
        afc_lanes /= 2;
    return afc_lanes;
}
