/* Prophet's derivatives against central differences, and the lasso against its conditions. */
#include "check.h"
#include "draws.h"

#include "kinds/prophet/curve.h"
#include "numeric/linalg/dense.h"
#include "kinds/prophet/lasso.h"

enum { SLOTS = 700, COLUMNS = 3, KNOTS = 4, SIZE = AFC_CURVE_BETA + COLUMNS + KNOTS };

static double *values_at(const AfcCurve *curve, const double *parameters, const AfcCurveFit *fit)
{
    double *values = AFC_NEW(double, SLOTS);
    afc_curve_trend(curve, parameters, fit->trend);
    afc_curve_effect(curve, parameters, 0, COLUMNS, fit->effect);
    for (int i = 0; i < SLOTS; i++)
        values[i] = afc_curve_value(curve, fit->trend[i], fit->effect[i]);
    return values;
}

static void check_normal_equations(AfcGrowth growth, bool multiplicative)
{
    AfcRandom random = {7};
    double *sparse = AFC_NEW(double, SLOTS), *weights = draw(&random, SLOTS, 1);
    sparse[300] = sparse[650] = 1;
    weights[5] = 0;
    /* The last column repeats, with a cycle that no chunk lines up with. */
    constexpr int CYCLE = 150;
    double *repeating = draw(&random, CYCLE + AFC_CURVE_CHUNK, 1);
    memcpy(repeating + CYCLE, repeating, AFC_CURVE_CHUNK * sizeof *repeating);
    AfcCurveColumn x[] = {{draw(&random, SLOTS, 1)}, {sparse}, {repeating, CYCLE}};
    const double knots[] = {0.1, 0.5, 0.5, 0.8};
    AfcCurve curve = {growth, multiplicative, 1.5, KNOTS, knots, 0, SLOTS - 1, SLOTS, COLUMNS, x};
    AfcCurveFit fit = {AFC_NEW(double, SLOTS), AFC_NEW(double, SLOTS), draw(&random, SLOTS, 1)};
    double *parameters = draw(&random, SIZE, 0.4), jacobian[SIZE][SLOTS];
    for (int j = 0; j < SIZE; j++) {
        double *moved = afc_copy(parameters, SIZE);
        moved[j] += 1e-5;
        const double *above = values_at(&curve, moved, &fit);
        moved[j] -= 2e-5;
        const double *below = values_at(&curve, moved, &fit);
        for (int i = 0; i < SLOTS; i++)
            jacobian[j][i] = weights[i] * (above[i] - below[i]) / 2e-5;
    }
    double curvature[SIZE * SIZE], descent[SIZE];
    values_at(&curve, parameters, &fit);
    afc_curve_normal_equations(&curve, &fit, weights, curvature, descent);
    for (int j = 0; j < SIZE; j++) {
        assert_close(descent[j], afc_dot(jacobian[j], fit.error, SLOTS), 1e-6);
        for (int k = 0; k < SIZE; k++)
            assert_close(curvature[j * SIZE + k], afc_dot(jacobian[j], jacobian[k], SLOTS), 1e-6);
    }
}

static void derivatives_agree_with_differences(void **state)
{
    for (int multiplicative = 0; multiplicative <= 1; multiplicative++) {
        check_normal_equations(AFC_LINEAR_GROWTH, multiplicative);
        check_normal_equations(AFC_LOGISTIC_GROWTH, multiplicative);
    }
}

/* At the minimum the slope is 0 if smooth, the penalty if nonzero, and within it if zero. */
static void lasso_reaches_its_minimum(void **state)
{
    enum { N = 20, SMOOTH = 4, ROWS = 30 };
    AfcRandom random = {3};
    int zeros = 0;
    for (int trial = 0; trial < 50; trial++) {
        double curvature[N * N], *start = draw(&random, N, trial % 2), *x = afc_copy(start, N);
        afc_gram(draw(&random, N * ROWS, 1), ROWS, ROWS, N, curvature);
        AfcLasso lasso = {N, SMOOTH, curvature, draw(&random, N, 10), 0.4 * (trial + 1)};
        assert_true(afc_lasso_step(&lasso, x));
        for (int j = 0; j < N; j++) {
            double slope = lasso.descent[j];
            for (int k = 0; k < N; k++)
                slope -= curvature[j * N + k] * (x[k] - start[k]);
            zeros += x[j] == 0;
            if (j >= SMOOTH && x[j] == 0)
                assert_close(slope, 0, lasso.penalty * (1 + 1e-6));
            else
                assert_close(slope, j < SMOOTH ? 0 : copysign(lasso.penalty, x[j]), 1e-9);
        }
    }
    assert_true(zeros > 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(derivatives_agree_with_differences),
        cmocka_unit_test(lasso_reaches_its_minimum),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
