/*
 * Deng, "Introduction to Grey System Theory". Each sequence is divided by its first value. With d a
 * regressor's distance from y in one row, its grade is the mean of
 * (min d + rho max d) / (d + rho max d), over all regressors and rows. The first row makes min d 0.
 */
#include "analysis/grey_relation.h"

constexpr double RHO = 0.5;
/* Sequences in proportion differ by no more than this share, through rounding. */
constexpr double ROUNDING = 1e-14;

static AfcStatus check_first_value(const double *values, const char *name)
{
    if (values[0] != 0)
        return AFC_OK;
    return afc_hint(afc_fail(AFC_DATA, "%s is 0 at the first time", name),
                    "Each sequence is divided by its first value. Start later, or leave it out.");
}

static double distance(const double *y, const double *x, int t)
{
    double reference = y[t] / y[0], gap = fabs(x[t] / x[0] - reference);
    return gap < ROUNDING * fabs(reference) ? 0 : gap;
}

AfcStatus afc_grey_relation(const AfcData *rows, double *grades)
{
    AFC_TRY(check_first_value(rows->y, "y"));
    double farthest = 0;
    for (int j = 0; j < rows->regressors; j++) {
        afc_check_interrupts();
        const double *x = afc_regressor(rows, j);
        AFC_TRY(check_first_value(x, afc_format("x[%d]", j + 1)));
        for (int t = 0; t < rows->n; t++) {
            double gap = distance(rows->y, x, t);
            if (!isfinite(gap))
                return afc_fail(AFC_NUMERICAL, "y or x[%d] is too large beside its first value",
                                j + 1);
            farthest = fmax(farthest, gap);
        }
    }
    for (int j = 0; j < rows->regressors; j++) {
        afc_check_interrupts();
        double sum = 0;
        for (int t = 0; t < rows->n; t++) {
            double gap = distance(rows->y, afc_regressor(rows, j), t);
            sum += gap > 0 ? RHO / (gap / farthest + RHO) : 1;
        }
        grades[j] = sum / rows->n;
    }
    return AFC_OK;
}
