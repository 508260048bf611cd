/* Networks against finite differences, and SVR against its own conditions for an optimum. */
#include "check.h"
#include "draws.h"

#include "kinds/svr/smo.h"
#include "numeric/optimize/training.h"
#include "numeric/simd/vector.h"

constexpr int ROWS = 301; /* more than a block, and no multiple of a vector */
constexpr int INPUTS = 3;
constexpr double NUDGE = 1e-6;

static void check_gradient(const AfcNetwork *network, AfcLoss loss)
{
    AfcRandom random = {1};
    int count = afc_weight_count(network);
    double *weights = draw(&random, count, 1), *gradient = AFC_NEW(double, count);
    double *y = draw(&random, 2 * ROWS, 1);
    y[7] = NAN;
    AfcExamples examples = {ROWS, draw(&random, INPUTS * ROWS, 1), y, ROWS, ROWS, loss, 0.5};
    AfcNetworkWork *work = afc_network_work(network);
    afc_network_loss(work, weights, &examples, gradient);
    for (int k = 0; k < count; k++) {
        weights[k] += NUDGE;
        double above = afc_network_loss(work, weights, &examples, nullptr);
        weights[k] -= 2 * NUDGE;
        double below = afc_network_loss(work, weights, &examples, nullptr);
        weights[k] += NUDGE;
        assert_close(gradient[k], (above - below) / (2 * NUDGE), 1e-5);
    }
}

static void gradients_match_central_differences(void **state)
{
    for (int layers = 0; layers <= 2; layers++) {
        for (AfcActivation activation = 0; afc_activation_names[activation]; activation++) {
            AfcNetwork network = afc_network(INPUTS, (int[]){5, 3}, layers, 2, activation);
            for (AfcLoss loss = 0; afc_loss_names[loss]; loss++)
                check_gradient(&network, loss);
        }
    }
}

static double slope_of_output(const AfcNetwork *network, double *weights, int k, const double *x)
{
    double above, below;
    weights[k] += NUDGE;
    afc_network_predict(network, weights, x, &above);
    weights[k] -= 2 * NUDGE;
    afc_network_predict(network, weights, x, &below);
    weights[k] += NUDGE;
    return (above - below) / (2 * NUDGE);
}

static void curvature_matches_central_differences(void **state)
{
    AfcRandom random = {2};
    AfcNetwork network = afc_network(INPUTS, (int[]){3}, 1, 1, AFC_TANH);
    int count = afc_weight_count(&network);
    double *weights = draw(&random, count, 1), *x = draw(&random, INPUTS * ROWS, 1);
    double *matrix = AFC_NEW(double, count *count);
    AfcExamples examples = {ROWS, x, draw(&random, ROWS, 1), ROWS};
    afc_network_curvature(afc_network_work(&network), weights, &examples, matrix);
    for (int j = 0; j < count; j++) {
        for (int k = j; k < count; k++) {
            double sum = 0;
            for (int i = 0; i < ROWS; i++) {
                double row[INPUTS] = {x[i], x[ROWS + i], x[2 * ROWS + i]};
                sum += slope_of_output(&network, weights, j, row) *
                       slope_of_output(&network, weights, k, row);
            }
            assert_close(matrix[j * count + k], sum, 1e-5);
        }
    }
}

/* The Karush-Kuhn-Tucker conditions, with the kernel from libm. */
static void check_optimum(const AfcSvrProblem *problem, const double *x, double gamma,
                          const AfcSvrSolution *solution)
{
    int n = problem->n;
    double sum = 0, slack = problem->tolerance * 1.001;
    assert_true(solution->converged);
    for (int i = 0; i < n; i++) {
        double own = solution->coefficients[i], error = solution->bias - problem->y[i];
        for (int j = 0; j < n; j++)
            if (solution->coefficients[j] != 0)
                error += solution->coefficients[j] *
                         exp(-gamma * (afc_square(x[i] - x[j]) + afc_square(x[n + i] - x[n + j])));
        assert_close(solution->errors[i], error, 1e-7);
        sum += own;
        if (problem->left_out[i]) {
            assert_true(own == 0);
            continue;
        }
        assert_true(fabs(own) <= problem->cost);
        if (own != 0)
            assert_true((own > 0 ? -error : error) >= problem->epsilon - slack);
        if (fabs(own) < problem->cost)
            assert_true(fabs(error) <= problem->epsilon + slack);
    }
    assert_close(sum, 0, 1e-7);
}

/* Each cost starts from the one before. Some rows repeat, so the kernel is singular. */
static const double *solve_at_costs(int n, const double *costs, int count)
{
    AfcRandom random = {3};
    double *x = draw(&random, 2 * n, 1), *y = draw(&random, n, 1), gamma = 0.3;
    bool *left_out = AFC_NEW(bool, n);
    for (int i = 0; i < n; i++) {
        if (i % 10 == 9) {
            x[i] = x[i - 1];
            x[n + i] = x[n + i - 1];
        }
        y[i] = sin(x[i]) * x[n + i] + y[i] / 10;
        left_out[i] = i % 7 == 0;
    }
    AfcRbf *kernel = afc_rbf_new((AfcPoints){n, 2, x}, gamma);
    AfcSvrSolution solution = {AFC_NEW(double, n), AFC_NEW(double, n)};
    for (int k = 0; k < count; k++) {
        AfcSvrProblem problem = {n, kernel, y, left_out, costs[k], 0.15, 1e-4, 10000000};
        afc_solve_svr(&problem, &solution);
        check_optimum(&problem, x, gamma, &solution);
    }
    return solution.coefficients;
}

static void svr_is_optimal_and_the_same_at_every_width(void **state)
{
    const double costs[] = {0.01, 1, 1000, 3};
    const double *widest = solve_at_costs(ROWS, costs, AFC_COUNT(costs));
    for (int lanes = 2; lanes <= AFC_MAX_LANES; lanes *= 2) {
        afc_choose_lanes(lanes);
        assert_memory_equal(solve_at_costs(ROWS, costs, AFC_COUNT(costs)), widest,
                            ROWS * sizeof *widest);
    }
}

static void svr_is_optimal_when_the_kernel_outgrows_the_cache(void **state)
{
    solve_at_costs(12001, (double[]){2}, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(gradients_match_central_differences),
        cmocka_unit_test(curvature_matches_central_differences),
        cmocka_unit_test(svr_is_optimal_and_the_same_at_every_width),
        cmocka_unit_test(svr_is_optimal_when_the_kernel_outgrows_the_cache),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
