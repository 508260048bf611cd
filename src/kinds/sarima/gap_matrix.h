/*
 * What gaps add to the covariance of an ARMA filter's state, as the matrix X = E E' itself. Once
 * gaps are so frequent that E has full rank, this is faster than gap_covariance.h's
 * square root. It has half the digits, so it can't hold a diffuse start or a long gap.
 *
 * With g and v the gain and variance had there been no gaps, k = g + X[1..][0] and f = v + X[0][0],
 * a step is the Riccati equation less the one without gaps:
 *
 *   X[i][j] <- X[i + 1][j + 1] + g[i] g[j] / v - k[i] k[j] / f
 */
#ifndef AFC_GAP_MATRIX_H
#define AFC_GAP_MATRIX_H

#include "kinds/sarima/gap_covariance.h"

/* The upper triangle, in rows of size + 1 values. The last row and column are 0. */
typedef struct ExcessMatrix {
    int size;
    AfcVector *cells;
} ExcessMatrix;

static inline AfcVector *row_at(ExcessMatrix matrix, int i)
{
    return matrix.cells + (ptrdiff_t)i * (matrix.size + 1);
}

static inline void add_outer_product(ExcessMatrix matrix, const AfcVector *values, AfcVector weight)
{
    for (int i = 0; i < matrix.size; i++) {
        AfcVector *restrict row = row_at(matrix, i), factor = values[i] * weight;
        for (int j = i; j < matrix.size; j++)
            row[j] += factor * values[j];
    }
}

static inline void square_excess(const Excess *excess, ExcessMatrix matrix)
{
    assert(excess->size == matrix.size);
    memset(matrix.cells, 0, (size_t)(matrix.size + 1) * (size_t)(matrix.size + 1) * sizeof zero);
    for (int k = 0; k < excess->rank; k++) {
        afc_check_interrupts();
        add_outer_product(matrix, column_at(excess, k), afc_splat(1));
    }
}

AFC_INLINE void advance_rows(ExcessMatrix matrix, int first, int count, const AfcVector *restrict g,
                             const AfcVector *restrict k, AfcVector per_v, AfcVector per_f)
{
    AfcVector added[3], taken[3], *restrict rows = row_at(matrix, first);
    ptrdiff_t stride = matrix.size + 1;
    for (int r = 0; r < count; r++) {
        added[r] = g[first + r] * per_v;
        taken[r] = k[first + r] * per_f;
    }
    for (int j = first; j < matrix.size; j++)
        for (int r = 0; r < count; r++)
            rows[r * stride + j] =
                rows[(r + 1) * stride + j + 1] + (added[r] * g[j] - taken[r] * k[j]);
}

/* Makes the step above. Writes k, and returns f. */
static inline AfcVector advance_matrix(ExcessMatrix matrix, const AfcVector *restrict g,
                                       AfcVector v, AfcVector *restrict k)
{
    int size = matrix.size;
    AfcVector f = v + matrix.cells[0], per_v = 1 / v, per_f = 1 / f;
    for (int i = 0; i < size; i++)
        k[i] = g[i] + matrix.cells[i + 1];
    /* Rows go three at a time, to share the loads of g and k. So some cells left of the diagonal
     * are written too. */
    int i = 0;
    for (; i + 3 <= size; i += 3)
        advance_rows(matrix, i, 3, g, k, per_v, per_f);
    for (; i < size; i++)
        advance_rows(matrix, i, 1, g, k, per_v, per_f);
    return f;
}

#endif
