/*
 * Sums with the same bits in any order of their terms. Each term is cut into digits on one fixed
 * binary grid, and digits are added as integers, with no carry between them. Only the places of the
 * largest term and just below are kept. After Demmel and Nguyen, "Parallel reproducible summation".
 */
#ifndef AFC_EXACT_SUMS_H
#define AFC_EXACT_SUMS_H

#include "base/util.h"

constexpr int AFC_SUM_PLACES = 5;  /* the three of the largest term, and 54 bits below them */
constexpr int AFC_DIGIT_BITS = 27; /* a double spans three digits, and 2^36 of them fit a place */

typedef struct AfcExactSum {
    int64_t terms;
    int64_t lowest; /* the place of digits[0] */
    int64_t digits[AFC_SUM_PLACES];
} AfcExactSum;

/* Moves the kept places up, and drops the digits that fall below `lowest`. */
void afc_sum_raise(AfcExactSum *sum, int64_t lowest);

/* The term is finite. */
static inline void afc_sum_add(AfcExactSum *sum, double term)
{
    /* The term is sign * mantissa * 2^(exponent - 1074), also when it is subnormal. */
    uint64_t bits, mask = (UINT64_C(1) << AFC_DIGIT_BITS) - 1;
    memcpy(&bits, &term, sizeof bits);
    unsigned biased = (bits >> 52) & 0x7ff, exponent = biased - (biased > 0);
    uint64_t mantissa = (bits & ((UINT64_C(1) << 52) - 1)) | (uint64_t)(biased > 0) << 52;
    int64_t place = exponent / AFC_DIGIT_BITS, sign = 1 - 2 * (int64_t)(bits >> 63);
    unsigned shift = exponent % AFC_DIGIT_BITS;
    if (place + 3 > sum->lowest + AFC_SUM_PLACES)
        afc_sum_raise(sum, place + 3 - AFC_SUM_PLACES);
    uint64_t upper = mantissa >> (AFC_DIGIT_BITS - shift);
    uint64_t digits[] = {(mantissa << shift) & mask, upper & mask, upper >> AFC_DIGIT_BITS};
    for (int i = 0; i < 3; i++)
        if (place + i >= sum->lowest)
            sum->digits[place + i - sum->lowest] += sign * (int64_t)digits[i];
    sum->terms++;
}

/* NaN without terms. */
double afc_sum_mean(const AfcExactSum *sum);

/* Several sums in one allocation without pointers: it can be copied as bytes. */
typedef struct AfcSums {
    int method, width; /* what the sums are of; their owner's to use */
    int64_t count;
    AfcExactSum at[];
} AfcSums;

static inline size_t afc_sums_size(int64_t count)
{
    return sizeof(AfcSums) + (size_t)count * sizeof(AfcExactSum);
}

AfcSums *afc_sums_new(int method, int width, int64_t count);

/* Whether bytes from outside are safe to merge and to read. */
bool afc_sums_is_valid(const AfcSums *sums, size_t size);

/* Both have the same sums. */
void afc_sums_merge(AfcSums *sums, const AfcSums *other);

#endif
