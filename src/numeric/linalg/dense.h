/*
 * Products of vectors and column-major matrices, with the same bits at every vector width. Column j
 * starts at x + j * stride. NaN is not skipped.
 */
#ifndef AFC_DENSE_H
#define AFC_DENSE_H

#include "numeric/simd/vector.h"

AFC_DECLARE_KERNEL(double, afc_dot, (const double *a, const double *b, int n));
AFC_DECLARE_KERNEL(void, afc_axpy, (double scale, const double *x, double *y, int n));
AFC_DECLARE_KERNEL(void, afc_add_product,
                   (const double *x, int stride, int rows, int columns, const double *weights,
                    double *y));
AFC_DECLARE_KERNEL(void, afc_column_dots,
                   (const double *x, int stride, int rows, int columns, const double *y,
                    double *dots));

static inline double afc_dot(const double *a, const double *b, int n)
{
    return AFC_DISPATCH(afc_dot)(a, b, n);
}

/* y += scale * x */
static inline void afc_axpy(double scale, const double *x, double *y, int n)
{
    AFC_DISPATCH(afc_axpy)(scale, x, y, n);
}

/* y += X weights */
static inline void afc_add_product(const double *x, int stride, int rows, int columns,
                                   const double *weights, double *y)
{
    AFC_DISPATCH(afc_add_product)(x, stride, rows, columns, weights, y);
}

/* dots = X'y */
static inline void afc_column_dots(const double *x, int stride, int rows, int columns,
                                   const double *y, double *dots)
{
    AFC_DISPATCH(afc_column_dots)(x, stride, rows, columns, y, dots);
}

/* gram = X'X, both triangles. */
void afc_gram(const double *x, int stride, int rows, int columns, double *gram);

#endif
