/*
 * The product cancels most of its digits. So T and the columns' high parts are rounded to so few
 * bits that their products and sums are exact, and only the low parts' product is rounded: Ozaki,
 * Ogita, Oishi and Rump, "Error-free transformations of matrix multiplication by using fast
 * routines of matrix multiplication and its applications".
 */
#include "numeric/linalg/decorrelate.h"

#include "base/util.h"
#include "numeric/linalg/dense.h"

/* Adding one of these times a power of two, and taking it away, leaves 18 or 33 bits below it. */
constexpr double COLUMN_SHIFT = 0x1.8p34;
constexpr double WEIGHT_SHIFT = 0x1.8p19;

static double power_of_two_above(double value)
{
    int exponent;
    frexp(value, &exponent);
    return value > 0 ? ldexp(1, exponent) : 0;
}

/* Returns a bound on the column's values. */
static double shorten(double *high, double *low, int rows)
{
    double bound = power_of_two_above(sqrt(afc_dot(high, high, rows)));
    double shift = COLUMN_SHIFT * bound;
    for (int i = 0; i < rows; i++) {
        double rounded = (high[i] + shift) - shift;
        low[i] += high[i] - rounded;
        high[i] = rounded;
    }
    return bound;
}

double *afc_decorrelate(const double *r, const bool *empty, AfcSplitColumns columns,
                        double *product)
{
    int width = columns.width, rows = columns.rows;
    size_t size = (size_t)width;
    double *t = AFC_NEW(double, size *(size + 2)), *weights = t + size * size;
    double *bounds = weights + size;
    for (int j = 0; j < width; j++) {
        afc_check_interrupts();
        for (int k = 0; k < j; k++)
            weights[k] = empty[k] ? 0 : -r[j * size + k] / r[k * size + k];
        afc_add_product(t, width, j, j, weights, t + j * size);
        t[j * size + j] = 1;
        bounds[j] = shorten(columns.high + (size_t)j * rows, columns.low + (size_t)j * rows, rows);
    }
    for (int j = 0; j < width; j++) {
        afc_check_interrupts();
        double *column = t + j * size, *to = product + (size_t)j * rows, reach = 0;
        for (int k = 0; k <= j; k++)
            reach += bounds[k] * fabs(column[k]);
        reach = power_of_two_above(reach);
        for (int k = 0; k < j; k++) {
            double shift = bounds[k] > 0 ? WEIGHT_SHIFT * reach / bounds[k] : 0;
            column[k] = (column[k] + shift) - shift;
        }
        afc_add_product(columns.high, rows, rows, j + 1, column, to);
        afc_add_product(columns.low, rows, rows, j + 1, column, to);
    }
    return t;
}
