/* Expected values follow from algebra. */
#include "check.h"
#include "draws.h"

#include "numeric/linalg/dense.h"
#include "numeric/linalg/linalg.h"
#include "numeric/linalg/qr.h"

static const int sizes[] = {1, 2, 7, 20, 70};

static double *noise(int count)
{
    static AfcRandom random = {1};
    return draw(&random, count, 1);
}

static double *positive_definite(int n)
{
    double *gram = AFC_NEW(double, n *n);
    afc_gram(noise(3 * n * n), 3 * n, 3 * n, n, gram);
    return gram;
}

static void assert_inverse(const double *matrix, const double *inverse, int n)
{
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            assert_close(afc_dot(matrix + i * n, inverse + j * n, n), i == j, 1e-11);
}

static void gram_matches_plain_sums(void **state)
{
    int rows = 1031, stride = 1040, columns = 67;
    double *x = noise(stride * columns), *gram = AFC_NEW(double, columns *columns);
    afc_gram(x, stride, rows, columns, gram);
    for (int i = 0; i < columns; i++) {
        for (int j = 0; j < columns; j++) {
            double sum = 0;
            for (int t = 0; t < rows; t++)
                sum += x[i * stride + t] * x[j * stride + t];
            assert_close(gram[i * columns + j], sum, 1e-10);
        }
    }
}

static void cholesky_solves_and_inverts(void **state)
{
    for (int s = 0; s < AFC_COUNT(sizes); s++) {
        int n = sizes[s];
        double *matrix = positive_definite(n), *factor = afc_copy(matrix, n * n);
        double *wanted = noise(n), *side = AFC_NEW(double, n);
        afc_add_product(matrix, n, n, n, wanted, side);
        assert_true(afc_cholesky(factor, n));
        afc_cholesky_solve(factor, n, side, 1);
        for (int i = 0; i < n; i++)
            assert_close(side[i], wanted[i], 1e-11);
        afc_cholesky_invert(factor, n);
        assert_inverse(matrix, factor, n);
    }
}

static AfcQr *factorised(const double *x, const double *y, int rows, int columns)
{
    AfcQr *qr = afc_qr_new(columns, false);
    afc_qr_add_rows(qr, x, rows, y, rows);
    return qr;
}

static void bad_matrices_are_refused(void **state)
{
    double values[2];
    assert_false(afc_cholesky((double[]){1, 2, 2, 1}, 2));
    assert_false(afc_cholesky((double[]){1, NAN, 0, 1}, 2));
    assert_false(afc_cholesky((double[]){1, 0, 0, INFINITY}, 2));
    assert_non_null(afc_symmetric_eigen((double[]){1, NAN, NAN, 1}, 2, values));
    AfcQrSolution fit;
    assert_non_null(
        afc_qr_solve(factorised((double[]){1, INFINITY}, (double[]){1, 2}, 2, 1), &fit));
}

static void eigenvectors_are_scaled_by_their_values(void **state)
{
    for (int s = 0; s < AFC_COUNT(sizes); s++) {
        int n = sizes[s];
        double *matrix = positive_definite(n), *vectors = afc_copy(matrix, n * n);
        double *values = AFC_NEW(double, n);
        assert_ok(afc_symmetric_eigen(vectors, n, values));
        assert_inverse(vectors, vectors, n);
        for (int j = 0; j < n; j++) {
            assert_true(j == 0 || values[j] <= values[j - 1]);
            for (int i = 0; i < n; i++)
                assert_close(afc_dot(matrix + i * n, vectors + j * n, n),
                             values[j] * vectors[j * n + i], 1e-10);
        }
    }
}

static void residuals_are_orthogonal_to_the_columns(void **state)
{
    int rows = 300, columns = 9;
    double *x = noise(rows * columns), *y = noise(rows), *gram = AFC_NEW(double, columns *columns);
    AfcQrSolution fit;
    assert_ok(afc_qr_solve(factorised(x, y, rows, columns), &fit));
    for (int j = 0; j < columns; j++)
        afc_axpy(-fit.coefficients[j], x + j * rows, y, rows);
    for (int j = 0; j < columns; j++)
        assert_close(afc_dot(x + j * rows, y, rows), 0, 1e-11);
    assert_close(afc_square(fit.residual_norm), afc_dot(y, y, rows), 1e-10);
    afc_gram(x, rows, rows, columns, gram);

    /* (X'X)^-1 is R^-1 R^-T. */
    double *covariance = AFC_NEW(double, columns *columns);
    for (int j = 0; j < columns; j++)
        for (int k = 0; k < columns; k++)
            afc_axpy(fit.inverse[k * columns + j], fit.inverse + k * columns,
                     covariance + j * columns, columns);
    assert_inverse(gram, covariance, columns);
}

static void redundant_columns_and_missing_rows_are_left_out(void **state)
{
    const double units[] = {1, 1e-140, 1e140};
    for (int u = 0; u < AFC_COUNT(units); u++) {
        int rows = 200;
        double *x = noise(rows * 5), *y = AFC_NEW(double, rows);
        for (int t = 0; t < rows; t++) {
            x[t] *= units[u];
            x[rows + t] = 0;
            x[3 * rows + t] = 0.1 * x[t] / units[u] - x[2 * rows + t];
            y[t] = 2 * x[t] / units[u] + 3 * x[2 * rows + t] - x[4 * rows + t];
        }
        y[5] = x[rows + 150] = NAN;
        AfcQrSolution fit;
        AfcQr *qr = factorised(x, y, rows, 5);
        assert_ok(afc_qr_solve(qr, &fit));
        assert_int_equal(qr->rows, rows - 2);
        assert_int_equal(fit.rank, 3);
        assert_true(fit.redundant[1] && fit.redundant[3]);
        assert_close(fit.coefficients[0] * units[u], 2, 1e-13);
        assert_close(fit.coefficients[2], 3, 1e-13);
        assert_close(fit.coefficients[4], -1, 1e-13);
    }
}

static void every_width_gives_the_same_bits(void **state)
{
    int rows = 301, n = 11;
    double *x = noise(rows * n), *y = noise(rows), *first = nullptr;
    for (int lanes = 2; lanes <= AFC_MAX_LANES; lanes *= 2) {
        afc_choose_lanes(lanes);
        double *result = AFC_NEW(double, n *(n + 1));
        AfcQrSolution fit;
        assert_ok(afc_qr_solve(factorised(x, y, rows, n), &fit));
        afc_gram(x, rows, rows, n, result);
        assert_true(afc_cholesky(result, n));
        afc_cholesky_invert(result, n);
        memcpy(result + n * n, fit.coefficients, n * sizeof *result);
        first = first ? first : result;
        assert_memory_equal(result, first, n * (n + 1) * sizeof *result);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gram_matches_plain_sums),
        cmocka_unit_test(cholesky_solves_and_inverts),
        cmocka_unit_test(bad_matrices_are_refused),
        cmocka_unit_test(eigenvectors_are_scaled_by_their_values),
        cmocka_unit_test(residuals_are_orthogonal_to_the_columns),
        cmocka_unit_test(redundant_columns_and_missing_rows_are_left_out),
        cmocka_unit_test(every_width_gives_the_same_bits),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
