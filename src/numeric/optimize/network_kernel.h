/* A network's arithmetic on a block of rows, which lie in the lanes. */
#ifndef AFC_KERNELS_NETWORK_H
#define AFC_KERNELS_NETWORK_H

#include "numeric/optimize/network.h"
#include "numeric/simd/vector.h"

/*
 * A block holds one column of AFC_BLOCK_ROWS values for each unit. The stride is no power of two,
 * which would crowd the columns into a few cache sets. A count of rows is padded to AFC_ROW_GROUP.
 */
constexpr int AFC_BLOCK_ROWS = 256;
#define AFC_BLOCK_STRIDE ((ptrdiff_t)AFC_BLOCK_ROWS + AFC_MAX_LANES)
constexpr int AFC_ROW_GROUP = 4 * AFC_MAX_LANES;

/* The weight from column i to column u is at[u * to_stride + i * from_stride]. */
typedef struct AfcLinks {
    const double *at;
    int from_count, to_count;
    ptrdiff_t from_stride, to_stride;
} AfcLinks;

/* to[u] = the sum over i of weight(i, u) * from[i]. */
AFC_DECLARE_KERNEL(void, afc_propagate,
                   (const AfcLinks *links, const double *from, double *to, int rows));

/* In place, on `count` values padded to AFC_MAX_LANES. */
AFC_DECLARE_KERNEL(void, afc_activate, (AfcActivation activation, double *values, int count));

/* Multiplies each delta by the activation's slope at the unit's output. */
AFC_DECLARE_KERNEL(void, afc_apply_slope,
                   (AfcActivation activation, const double *outputs, double *deltas, int rows));

/* products[j] = column * columns[j], element by element. */
AFC_DECLARE_KERNEL(void, afc_multiply_columns,
                   (const double *column, const double *columns, int count, double *products,
                    int rows));

/* sums[i * b_count + j] += a[i] . b[j]. When a is b, only j >= i is sure to be added. */
AFC_DECLARE_KERNEL(void, afc_add_column_products,
                   (const double *a, int a_count, const double *b, int b_count, double *sums,
                    int rows));

#endif
