/* How a factorisation lies in its cells, for the files that build and solve it. */
#ifndef AFC_QR_CELLS_H
#define AFC_QR_CELLS_H

#include "base/util.h"
#include "numeric/linalg/qr.h"

typedef long double Extended;

static inline size_t triangle_size(int width)
{
    return (size_t)width * (size_t)width;
}

static inline double *origin_of(const AfcQr *qr)
{
    return (double *)qr->cells + (size_t)qr->width * AFC_QR_BLOCK;
}

static inline double *triangle_of(const AfcQr *qr)
{
    return origin_of(qr) + qr->width;
}

static inline double *errors_of(const AfcQr *qr)
{
    return triangle_of(qr) + triangle_size(qr->width);
}

static inline Extended get_cell(const AfcQr *qr, int row, int column)
{
    size_t at = (size_t)column * qr->width + row;
    return (Extended)triangle_of(qr)[at] + errors_of(qr)[at];
}

static inline void set_cell(AfcQr *qr, int row, int column, Extended value)
{
    size_t at = (size_t)column * qr->width + row;
    triangle_of(qr)[at] = (double)value;
    errors_of(qr)[at] = (double)(value - (double)value);
}

static inline Extended dot_extended(const Extended *a, const Extended *b, int n)
{
    Extended sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static inline Extended *new_extended(size_t count)
{
    return (Extended *)afc_aligned(count * sizeof(Extended) / sizeof(double));
}

#endif
