#include "numeric/optimize/network_kernel.h"

#include "numeric/simd/vector_exp.h"

constexpr int TILE = 4;                    /* sums that are held in registers together */
#define TILE_ROWS (AFC_LANES == 8 ? 4 : 2) /* what the registers hold */

void AFC_KERNEL(afc_propagate)(const AfcLinks *links, const double *from, double *to, int rows)
{
    for (int u = 0; u < links->to_count; u += 2) {
        int unit[2] = {u, afc_min(u + 1, links->to_count - 1)};
        for (int r = 0; r < rows; r += TILE * AFC_LANES) {
            AfcVector sum[2][TILE] = {};
            for (int i = 0; i < links->from_count; i++) {
                const double *weights = links->at + i * links->from_stride;
                for (int p = 0; p < 2; p++)
                    for (int k = 0; k < TILE; k++)
                        sum[p][k] += weights[unit[p] * links->to_stride] *
                                     afc_load(from + i * AFC_BLOCK_STRIDE + r + k * AFC_LANES);
            }
            for (int p = 0; p < 2; p++)
                for (int k = 0; k < TILE; k++)
                    afc_store(to + unit[p] * AFC_BLOCK_STRIDE + r + k * AFC_LANES, sum[p][k]);
        }
    }
}

/* tanh(z) = 2 logistic(2z) - 1. */
void AFC_KERNEL(afc_activate)(AfcActivation activation, double *values, int count)
{
    double gain = activation == AFC_TANH ? 2 : 1;
    for (int i = 0; i < count; i += AFC_LANES)
        afc_store(values + i,
                  gain / (1 + afc_vector_exp(-gain * afc_load(values + i))) - (gain - 1));
}

void AFC_KERNEL(afc_apply_slope)(AfcActivation activation, const double *outputs, double *deltas,
                                 int rows)
{
    double least = activation == AFC_TANH ? -1 : 0;
    for (int r = 0; r < rows; r += AFC_LANES) {
        AfcVector output = afc_load(outputs + r);
        afc_store(deltas + r, afc_load(deltas + r) * ((output - least) * (1 - output)));
    }
}

void AFC_KERNEL(afc_multiply_columns)(const double *column, const double *columns, int count,
                                      double *products, int rows)
{
    for (ptrdiff_t start = 0; start < count * AFC_BLOCK_STRIDE; start += AFC_BLOCK_STRIDE)
        for (int r = 0; r < rows; r += AFC_LANES)
            afc_store(products + start + r, afc_load(column + r) * afc_load(columns + start + r));
}

/* Each product's AFC_MAX_LANES partial sums, of which one pass fills AFC_LANES. */
static inline void multiply_tile(const double *const *a, const double *const *b, int rows,
                                 double partial[TILE_ROWS][TILE][AFC_MAX_LANES])
{
    for (int lane = 0; lane < AFC_MAX_LANES; lane += AFC_LANES) {
        AfcVector sum[TILE_ROWS][TILE] = {};
        for (int r = lane; r < rows; r += AFC_MAX_LANES)
            for (int i = 0; i < TILE_ROWS; i++)
                for (int j = 0; j < TILE; j++)
                    sum[i][j] += afc_load(a[i] + r) * afc_load(b[j] + r);
        for (int i = 0; i < TILE_ROWS; i++)
            for (int j = 0; j < TILE; j++)
                afc_store(partial[i][j] + lane, sum[i][j]);
    }
}

static inline double total(const double *parts)
{
    return ((parts[0] + parts[4]) + (parts[2] + parts[6])) +
           ((parts[1] + parts[5]) + (parts[3] + parts[7]));
}

void AFC_KERNEL(afc_add_column_products)(const double *a, int a_count, const double *b, int b_count,
                                         double *sums, int rows)
{
    for (int i0 = 0; i0 < a_count; i0 += TILE_ROWS) {
        /* A tile that overhangs repeats the last column. */
        const double *left[TILE_ROWS], *right[TILE];
        for (int i = 0; i < TILE_ROWS; i++)
            left[i] = a + afc_min(i0 + i, a_count - 1) * AFC_BLOCK_STRIDE;
        for (int j0 = a == b ? i0 / TILE * TILE : 0; j0 < b_count; j0 += TILE) {
            for (int j = 0; j < TILE; j++)
                right[j] = b + afc_min(j0 + j, b_count - 1) * AFC_BLOCK_STRIDE;
            _Alignas(64) double partial[TILE_ROWS][TILE][AFC_MAX_LANES];
            multiply_tile(left, right, rows, partial);
            for (int i = 0; i < afc_min(TILE_ROWS, a_count - i0); i++)
                for (int j = 0; j < afc_min(TILE, b_count - j0); j++)
                    sums[(ptrdiff_t)(i0 + i) * b_count + j0 + j] += total(partial[i][j]);
        }
    }
}
