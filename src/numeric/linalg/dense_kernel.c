#include "numeric/linalg/dense.h"

#include "base/util.h"

constexpr int PARTS = AFC_MAX_LANES / AFC_LANES;
constexpr int GROUP = 4; /* columns that share one pass over y */
constexpr int CELLS_BETWEEN_CHECKS = 100000;

/* Adds the upper half of the eight partial sums to the lower until one is left. */
AFC_INLINE double total(const AfcVector *parts)
{
#define SUM(i) parts[(i) / AFC_LANES][(i) % AFC_LANES]
    return ((SUM(0) + SUM(4)) + (SUM(2) + SUM(6))) + ((SUM(1) + SUM(5)) + (SUM(3) + SUM(7)));
#undef SUM
}

AFC_INLINE void dot_group(const double *x, size_t stride, int rows, int columns, const double *y,
                          double *dots)
{
    AfcVector sums[GROUP][PARTS] = {};
    int whole = rows - rows % AFC_MAX_LANES;
    for (int i = 0; i < whole; i += AFC_MAX_LANES)
        for (int part = 0; part < PARTS; part++)
            for (int j = 0, at = i + part * AFC_LANES; j < columns; j++)
                sums[j][part] += afc_load(x + j * stride + at) * afc_load(y + at);
    for (int j = 0; j < columns; j++) {
        double sum = total(sums[j]);
        for (int i = whole; i < rows; i++)
            sum += x[j * stride + i] * y[i];
        dots[j] = sum;
    }
}

AFC_INLINE void add_group(const double *x, size_t stride, int rows, int columns,
                          const double *weights, double *y)
{
    double held[GROUP]; /* a store to y could otherwise change the weights */
    memcpy(held, weights, columns * sizeof *held);
    int whole = rows - rows % AFC_LANES;
    for (int i = 0; i < whole; i += AFC_LANES) {
        AfcVector sum = afc_load(y + i);
        for (int j = 0; j < columns; j++)
            sum += held[j] * afc_load(x + j * stride + i);
        afc_store(y + i, sum);
    }
    for (int i = whole; i < rows; i++) {
        double sum = y[i];
        for (int j = 0; j < columns; j++)
            sum += held[j] * x[j * stride + i];
        y[i] = sum;
    }
}

AFC_INLINE void check_if_large(int rows, int columns)
{
    if ((int64_t)rows * columns > CELLS_BETWEEN_CHECKS)
        afc_check_interrupts();
}

double AFC_KERNEL(afc_dot)(const double *a, const double *b, int n)
{
    double dot;
    dot_group(a, 0, n, 1, b, &dot);
    return dot;
}

void AFC_KERNEL(afc_axpy)(double scale, const double *x, double *y, int n)
{
    add_group(x, 0, n, 1, &scale, y);
}

void AFC_KERNEL(afc_add_product)(const double *x, int stride, int rows, int columns,
                                 const double *weights, double *y)
{
    int j = 0;
    for (; j + GROUP <= columns; j += GROUP) {
        check_if_large(rows, columns);
        add_group(x + (size_t)j * stride, stride, rows, GROUP, weights + j, y);
    }
    for (; j < columns; j++)
        add_group(x + (size_t)j * stride, stride, rows, 1, weights + j, y);
}

void AFC_KERNEL(afc_column_dots)(const double *x, int stride, int rows, int columns,
                                 const double *y, double *dots)
{
    int j = 0;
    for (; j + GROUP <= columns; j += GROUP) {
        check_if_large(rows, columns);
        dot_group(x + (size_t)j * stride, stride, rows, GROUP, y, dots + j);
    }
    for (; j < columns; j++)
        dot_group(x + (size_t)j * stride, stride, rows, 1, y, dots + j);
}
