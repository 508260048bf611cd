/* Seasons as sums of sines and cosines. */
#ifndef AFC_FOURIER_H
#define AFC_FOURIER_H

#include "base/util.h"

/* The columns up to this order that a period, in steps, can tell apart: 11 for a period of 12. */
int afc_fourier_count(double period, int order);

/*
 * Writes those columns over `length` positions from `start`, `stride` apart: cos 1, sin 1, cos 2
 * and so on. A cell depends on its absolute position alone, so any span of a series gets the same
 * bits.
 */
void afc_fourier_terms(int64_t start, int length, double period, int order, double *x,
                       size_t stride);

/* Given the first two columns, the cosine and sine of any angles, writes the rest. */
void afc_fourier_harmonics(double *x, size_t stride, int rows, int columns);

#endif
