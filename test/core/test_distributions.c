/* Expected values are from R 4.2: qnorm, qt, pt, pf and pchisq. */
#include "check.h"

#include "numeric/stats/distributions.h"

static void quantiles_agree_with_r(void **unused)
{
    assert_close(afc_normal_quantile(0.975), 1.9599639845400536, 1e-14);
    assert_close(afc_normal_quantile(1e-20), -9.2623400897984052, 1e-13);
    assert_close(afc_student_quantile(0.975, 1), 12.706204736174694, 1e-11);
    assert_close(afc_student_quantile(0.001, 2.5), -13.822193110865999, 1e-11);
    assert_close(afc_student_quantile(0.6, 130), 0.25386620818484301, 1e-11);
}

static void tails_agree_with_r(void **unused)
{
    assert_close(afc_student_two_sided_p(2.1, 9), 0.065118282412151923, 1e-13);
    assert_close(afc_student_two_sided_p(40, 30) / 1.3726045194406362e-27, 1, 1e-11);
    assert_close(afc_fisher_upper_p(0.7, 3, 200), 0.55307511974652113, 1e-12);
    assert_close(afc_chi_square_upper_p(17.5, 24), 0.82656861952085847, 1e-13);
    assert_close(afc_chi_square_upper_p(300, 10) / 1.5546747543803181e-58, 1, 1e-11);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantiles_agree_with_r),
        cmocka_unit_test(tails_agree_with_r),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
