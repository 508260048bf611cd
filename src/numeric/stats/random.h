/*
 * Seeded numbers that are the same on every machine and PostgreSQL version. SplitMix64: Steele, Lea
 * and Flood, "Fast splittable pseudorandom number generators".
 */
#ifndef AFC_RANDOM_H
#define AFC_RANDOM_H

#include <math.h>
#include <stdint.h>

typedef struct AfcRandom {
    uint64_t state; /* the seed, at first */
} AfcRandom;

static inline uint64_t afc_random_bits(AfcRandom *random)
{
    uint64_t bits = random->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebU;
    return bits ^ (bits >> 31);
}

/* In [0, count). */
static inline int afc_random_below(AfcRandom *random, int count)
{
    return (int)(((afc_random_bits(random) >> 32) * (uint64_t)count) >> 32);
}

static inline void afc_shuffle(int *values, int count, AfcRandom *random)
{
    for (int last = count - 1; last > 0; last--) {
        int other = afc_random_below(random, last + 1), value = values[other];
        values[other] = values[last];
        values[last] = value;
    }
}

/* In (0, 1). */
static inline double afc_random_uniform(AfcRandom *random)
{
    return ((double)(afc_random_bits(random) >> 12) + 0.5) * 0x1p-52;
}

/* Standard normal. A longer list from the same state begins with the shorter one. */
void afc_random_normals(AfcRandom *random, double *values, int count);

double afc_random_chi_square(AfcRandom *random, double freedom);

#endif
