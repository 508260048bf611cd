/*
 * Cholesky's method and QR run on our own kernels: they are called inside searches, where a BLAS
 * that rounds differently on another CPU would change the model, and they must be cancellable.
 */
#include "numeric/linalg/linalg.h"

#include "base/util.h"
#include "numeric/linalg/dense.h"
#include "numeric/stats/summary.h"

#include <lapacke.h>

/* Eigenvectors are transformed this many at a time, between checks for a cancel. */
constexpr int VECTORS_AT_ONCE = 16;
constexpr int WEIGHTS_AT_ONCE = 64;

bool afc_cholesky(double *matrix, int n)
{
    for (int j = 0; j < n; j++) {
        afc_check_interrupts();
        double *column = matrix + (size_t)j * n + j;
        for (int first = 0; first < j; first += WEIGHTS_AT_ONCE) {
            double weights[WEIGHTS_AT_ONCE];
            int count = afc_min(WEIGHTS_AT_ONCE, j - first);
            const double *earlier = matrix + (size_t)first * n + j;
            for (int k = 0; k < count; k++)
                weights[k] = -earlier[(size_t)k * n];
            afc_add_product(earlier, n, n - j, count, weights, column);
        }
        /* A value that isn't finite reaches the diagonal of its row. */
        if (!(column[0] > 0) || isinf(column[0]))
            return false;
        column[0] = sqrt(column[0]);
        double reciprocal = 1 / column[0];
        for (int i = 1; i < n - j; i++)
            column[i] *= reciprocal;
    }
    return true;
}

/* Solves for the values from `first` on, when those before it are 0 on the right-hand side. */
static void solve_from(const double *factor, int n, int first, double *side)
{
    afc_check_interrupts();
    for (int j = first; j < n; j++) {
        const double *column = factor + (size_t)j * n + j;
        side[j] /= column[0];
        afc_axpy(-side[j], column + 1, side + j + 1, n - j - 1);
    }
    for (int j = n - 1; j >= first; j--) {
        const double *column = factor + (size_t)j * n + j;
        side[j] = (side[j] - afc_dot(column + 1, side + j + 1, n - j - 1)) / column[0];
    }
}

void afc_cholesky_solve(const double *factor, int n, double *sides, int columns)
{
    for (int j = 0; j < columns; j++)
        solve_from(factor, n, 0, sides + (size_t)j * n);
}

bool afc_ridge_solve(double *gram, int n, const double *ridge, double *side)
{
    for (size_t j = 0; j < (size_t)n; j++)
        gram[j * n + j] += ridge[j];
    if (!afc_cholesky(gram, n))
        return false;
    afc_cholesky_solve(gram, n, side, 1);
    return true;
}

void afc_cholesky_invert(double *factor, int n)
{
    AfcScope *scope = afc_scope_open();
    double *side = AFC_NEW(double, n);
    for (size_t j = 0; j < (size_t)n; j++) {
        memset(side, 0, n * sizeof *side);
        side[j] = 1;
        solve_from(factor, n, (int)j, side);
        for (size_t i = j; i < (size_t)n; i++)
            factor[j * n + i] = factor[i * n + j] = side[i];
    }
    afc_scope_close(scope);
}

/* What dsytrd does to a lower triangle, but one reflection at a time. */
static void tridiagonalise(double *matrix, int n, double *diagonal, double *below, double *scales,
                           double *work)
{
    for (size_t j = 0; j < (size_t)n; j++)
        for (size_t i = 0; i < j; i++)
            matrix[j * n + i] = matrix[i * n + j];
    for (int k = 0; k < n; k++) {
        afc_check_interrupts();
        double *vector = matrix + (size_t)k * n + k + 1;
        int rest = n - k - 1;
        diagonal[k] = vector[-1];
        if (rest == 0)
            break;
        LAPACKE_dlarfg_work(rest, vector, vector + 1, 1, &scales[k]);
        below[k] = vector[0];
        vector[0] = 1;
        for (const char *side = "LR"; *side; side++)
            LAPACKE_dlarfx_work(LAPACK_COL_MAJOR, *side, rest, rest, vector, scales[k], vector + n,
                                n, work);
    }
}

static bool decompose(double *matrix, int n, double *values)
{
    int work_size = afc_max(20 * n, VECTORS_AT_ONCE), found;
    double *diagonal = AFC_NEW(double, n), *below = AFC_NEW(double, n);
    double *scales = AFC_NEW(double, n), *work = AFC_NEW(double, work_size);
    double *ascending = AFC_NEW(double, n), *vectors = AFC_NEW(double, (size_t)n *n);
    tridiagonalise(matrix, n, diagonal, below, scales, work);
    if (!afc_all_finite(diagonal, n) || !afc_all_finite(below, n) ||
        LAPACKE_dstevr_work(LAPACK_COL_MAJOR, 'V', 'A', n, diagonal, below, 0, 0, 0, 0, 0, &found,
                            ascending, vectors, n, AFC_NEW(int, 2 * n), work, work_size,
                            AFC_NEW(int, 10 * n), 10 * n))
        return false;
    for (int first = 0; first < n; first += VECTORS_AT_ONCE) {
        afc_check_interrupts();
        LAPACKE_dormtr_work(LAPACK_COL_MAJOR, 'L', 'L', 'N', n, afc_min(VECTORS_AT_ONCE, n - first),
                            matrix, n, scales, vectors + (size_t)first * n, n, work, work_size);
    }
    for (size_t j = 0; j < (size_t)n; j++) {
        values[j] = ascending[n - 1 - j];
        memcpy(matrix + j * n, vectors + (n - 1 - j) * n, n * sizeof *matrix);
    }
    return true;
}

AfcStatus afc_symmetric_eigen(double *matrix, int n, double *values)
{
    bool solved = true;
    for (size_t j = 0; j < (size_t)n; j++)
        solved &= afc_all_finite(matrix + j * n + j, n - j);
    if (solved && n > 0) {
        AfcScope *scope = afc_scope_open();
        solved = decompose(matrix, n, values);
        afc_scope_close(scope);
    }
    return solved ? AFC_OK
                  : afc_hint(afc_fail(AFC_NUMERICAL, "the eigenvalues could not be computed"),
                             "Look for extreme values.");
}
