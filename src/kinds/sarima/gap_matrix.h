/*
 * What gaps add to the covariance of an ARMA filter's state, as the matrix X = E E' itself. Once
 * gaps are so frequent that E has full rank, this takes a third of the time of gap_covariance.h's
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

/* Makes the step above. Writes k, and returns f. */
static inline AfcVector advance_matrix(ExcessMatrix matrix, const AfcVector *restrict g,
                                       AfcVector v, AfcVector *restrict k)
{
    int size = matrix.size;
    AfcVector f = v + matrix.cells[0], per_v = 1 / v, per_f = 1 / f;
    for (int i = 0; i < size; i++)
        k[i] = g[i] + matrix.cells[i + 1];
    for (int i = 0; i < size; i++) {
        AfcVector *restrict row = row_at(matrix, i), added = g[i] * per_v, taken = k[i] * per_f;
        const AfcVector *restrict next = row_at(matrix, i + 1) + 1;
        for (int j = i; j < size; j++)
            row[j] = next[j] + (added * g[j] - taken * k[j]);
    }
    return f;
}

#endif
