/*
 * Vector kernels. Every file named *_kernel.c is compiled once per width, with AFC_LANES set
 * to 2, 4 or 8 and the instructions of that width allowed. All widths must give the same bits:
 * put independent problems in the lanes, and reduce over AFC_MAX_LANES partial sums.
 *
 *   header:  AFC_DECLARE_KERNEL(double, afc_dot, (const double *a, const double *b, int n));
 *   kernel:  double AFC_KERNEL(afc_dot)(const double *a, const double *b, int n) { ... }
 *   caller:  AFC_DISPATCH(afc_dot)(a, b, n)
 */
#ifndef AFC_VECTOR_H
#define AFC_VECTOR_H

#include <stdint.h>

constexpr int AFC_MAX_LANES = 8;

/* Room for n values in whole vectors of any width. */
static inline int afc_padded(int n)
{
    return (n + AFC_MAX_LANES - 1) / AFC_MAX_LANES * AFC_MAX_LANES;
}

/* The width in use. */
extern int afc_lanes;

/* Uses the widest vectors that the CPU has, up to `most` lanes; returns that width. */
int afc_choose_lanes(int most);

#ifdef __x86_64__
#define AFC_DECLARE_KERNEL(result, name, parameters)                                               \
    result name##_2 parameters;                                                                    \
    result name##_4 parameters;                                                                    \
    result name##_8 parameters
#define AFC_DISPATCH(name) (afc_lanes == 8 ? name##_8 : afc_lanes == 4 ? name##_4 : name##_2)
#else
#define AFC_DECLARE_KERNEL(result, name, parameters) result name##_2 parameters
#define AFC_DISPATCH(name) name##_2
#endif

#ifdef AFC_LANES
#define AFC_PASTE_(name, lanes) name##_##lanes
#define AFC_PASTE(name, lanes) AFC_PASTE_(name, lanes)
#define AFC_KERNEL(name) AFC_PASTE(name, AFC_LANES)
#define AFC_INLINE static inline __attribute__((always_inline))

#ifdef __x86_64__
#include <immintrin.h>
#define AFC_X86_2(name) _mm_##name
#define AFC_X86_4(name) _mm256_##name
#define AFC_X86_8(name) _mm512_##name
#define AFC_INTRINSIC(name) AFC_KERNEL(AFC_X86)(name)
#endif

typedef double AfcVector __attribute__((vector_size(AFC_LANES * 8), aligned(8), may_alias));
typedef int64_t AfcMask __attribute__((vector_size(AFC_LANES * 8), aligned(8), may_alias));

static inline AfcVector afc_splat(double value)
{
    return value - (AfcVector){};
}

static inline AfcVector afc_load(const double *from)
{
    return *(const AfcVector *)from;
}

static inline void afc_store(double *to, AfcVector value)
{
    *(AfcVector *)to = value;
}

/* The mask is the result of a comparison. */
static inline AfcVector afc_select(AfcMask mask, AfcVector if_set, AfcVector otherwise)
{
    return (AfcVector)((mask & (AfcMask)if_set) | (~mask & (AfcMask)otherwise));
}

/* Both give b when either is NaN. GCC doesn't find x86's single instruction by itself. */
static inline AfcVector afc_lesser(AfcVector a, AfcVector b)
{
#ifdef __x86_64__
    return AFC_INTRINSIC(min_pd)(a, b);
#else
    return afc_select(a < b, a, b);
#endif
}

static inline AfcVector afc_greater(AfcVector a, AfcVector b)
{
#ifdef __x86_64__
    return AFC_INTRINSIC(max_pd)(a, b);
#else
    return afc_select(a > b, a, b);
#endif
}
#endif

#endif
