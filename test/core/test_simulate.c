/* Draws against their known moments, and the quantile table against the function that it stands
 * for. */
#include "check.h"

#include "analysis/quantile_table.h"
#include "numeric/stats/random.h"
#include "numeric/stats/summary.h"

constexpr int DRAWS = 100'000;

/* Tolerances are four standard errors of the moment. */
static void normals_have_their_moments(void **unused)
{
    double *draws = AFC_NEW(double, DRAWS), fourth = 0;
    afc_random_normals(&(AfcRandom){1}, draws, DRAWS);
    for (int i = 0; i < DRAWS; i++)
        fourth += pow(draws[i], 4) / DRAWS;
    assert_close(afc_mean(draws, DRAWS), 0, 4 / sqrt(DRAWS));
    assert_close(afc_standard_deviation(draws, DRAWS), 1, 4 / sqrt(2.0 * DRAWS));
    assert_close(fourth, 3, 4 * sqrt(96.0 / DRAWS));
}

/* Chi-square has mean k, variance 2k and a fourth central moment of 12k(k + 4). */
static void chi_squares_have_their_moments(void **unused)
{
    const double freedoms[] = {1, 4.5, 200};
    double *draws = AFC_NEW(double, DRAWS);
    AfcRandom random = {2};
    for (int f = 0; f < AFC_COUNT(freedoms); f++) {
        double k = freedoms[f];
        for (int i = 0; i < DRAWS; i++)
            draws[i] = afc_random_chi_square(&random, k);
        assert_close(afc_mean(draws, DRAWS), k, 4 * sqrt(2 * k / DRAWS));
        assert_close(afc_square(afc_standard_deviation(draws, DRAWS)), 2 * k,
                     4 * sqrt(8 * k * (k + 6) / DRAWS));
    }
}

static void table_follows_zeros_bounds_and_counts(void **unused)
{
    AfcData data = {.n = 1, .horizon = 1, .y = (const double[]){10}};
    AfcForecast forecast = {
        .data = data, .path = afc_path_new(&data, AFC_WANT_FORECASTS), .bounds = {0, 15.5}};
    AfcPath *path = forecast.path;
    path->value[1] = 10;
    path->spread[1] = 2;
    path->zero[1] = 0.3;
    path->skew[1] = 0.4;
    path->power = 0;
    path->freedom = 5;
    for (int is_count = 0; is_count <= 1; is_count++) {
        path->is_count = is_count;
        AfcQuantileTable table = {.forecast = &forecast, .slot = 1};
        for (int i = -5000; i <= 5000; i++) {
            double exact = afc_forecast_at(&forecast, 1, i / 1000.0);
            double tabled = afc_table_quantile(&table, i / 1000.0);
            assert_close(tabled, exact, is_count || exact == 0 ? 0 : 0.02);
            assert_true(tabled >= 0 && tabled <= 15.5);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(normals_have_their_moments),
        cmocka_unit_test(chi_squares_have_their_moments),
        cmocka_unit_test(table_follows_zeros_bounds_and_counts),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
