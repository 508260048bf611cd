#include "check.h"
#include "draws.h"

#include "kinds/ets/ets.h"

constexpr int PERIOD = 4;
constexpr int LENGTH = 40;

enum { ALPHA, BETA, GAMMA, PHI, LEVEL, SLOPE, SEASON, PARAMETERS = SEASON + PERIOD };

static AfcSmoothingSums sums_at(int form, const double *at, const double *y)
{
    AfcSmoothingPass pass = {.parameters = PARAMETERS};
    size_t stride = afc_padded(PARAMETERS);
    pass.smoother =
        (AfcSmoother){form & 1,  form & 2,  form & 4, {at[ALPHA], at[BETA], at[GAMMA]}, at[PHI],
                      at[LEVEL], at[SLOPE], PERIOD,   afc_copy(at + SEASON, PERIOD)};
    pass.gains.alpha[ALPHA] = pass.gains.beta[BETA] = pass.gains.gamma[GAMMA] = 1;
    pass.phi[PHI] = pass.level[LEVEL] = pass.slope[SLOPE] = 1;
    pass.season = AFC_NEW(double, stride *PERIOD);
    for (int i = 0; i < PERIOD; i++)
        pass.season[i * stride + SEASON + i] = 1;
    AfcSmoothingSums sums;
    AFC_DISPATCH(afc_smoothing_pass)(&pass, y, LENGTH, &sums);
    return sums;
}

static void derivatives_agree_with_differences(void **state)
{
    AfcRandom random = {1};
    double y[LENGTH], step = 1e-6;
    for (int t = 0; t < LENGTH; t++)
        y[t] = t % 11 > 8 ? NAN : 10 + t + draw_normal(&random);
    for (int form = 0; form < 8 * 3; form++) {
        afc_choose_lanes(2 << form / 8);
        double at[PARAMETERS] = {0.4, 0.1, 0.2, 0.9, 10, 1.05, 0.9, 1.1, 1.05, 0.95};
        AfcSmoothingSums here = sums_at(form, at, y);
        for (int j = 0; j < PARAMETERS; j++) {
            at[j] += step;
            AfcSmoothingSums above = sums_at(form, at, y);
            at[j] -= 2 * step;
            AfcSmoothingSums below = sums_at(form, at, y);
            at[j] += step;
            assert_close(here.descent[j], (below.squares - above.squares) / (4 * step), 1e-5);
            assert_close(here.log_scale_tangent[j],
                         (above.log_scale - below.log_scale) / (2 * step), 1e-5);
        }
    }
}

/* The Schur-Cohn test on (1 - phi z)(1 - z^m) f(z), with f as in afc_ets_is_stable. */
static bool has_no_root_inside(AfcGains gains, double phi, int period)
{
    double *c = AFC_NEW(double, period + 2);
    c[0] = 1;
    c[1] = -phi;
    c[period] += gains.gamma - 1;
    c[period + 1] += phi * (1 - gains.gamma);
    for (int k = 1; k <= period; k++) {
        c[k] += gains.alpha + gains.beta * phi;
        c[k + 1] -= gains.alpha * phi;
    }
    for (int degree = period + 1; degree > 0; degree--) {
        double reflection = c[degree] / c[0], *before = afc_copy(c, degree + 1);
        if (fabs(reflection) >= 1)
            return false;
        for (int k = 0; k < degree; k++)
            c[k] -= reflection * before[degree - k];
    }
    return true;
}

static void stability_agrees_with_the_roots(void **state)
{
    AfcRandom random = {2};
    int stable = 0, trials = 5000;
    for (int i = 0; i < trials; i++) {
        double alpha = afc_random_uniform(&random);
        AfcGains gains = {alpha, alpha * pow(afc_random_uniform(&random), 3),
                          (1 - alpha) * afc_random_uniform(&random)};
        double phi = i % 2 ? 1 : 0.8 + 0.18 * afc_random_uniform(&random);
        int period = 2 + afc_random_below(&random, 50);
        stable += afc_ets_is_stable(gains, phi, period);
        assert_int_equal(afc_ets_is_stable(gains, phi, period),
                         has_no_root_inside(gains, phi, period));
    }
    assert_in_range(stable, trials / 10, trials * 9 / 10);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(derivatives_agree_with_differences),
        cmocka_unit_test(stability_agrees_with_the_roots),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
