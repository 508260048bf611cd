#include "numeric/stats/distributions.h"

#include <math.h>

/* Beyond this, Student's t is the normal to about seven digits. */
constexpr double MANY_DEGREES = 1e8;
constexpr int MOST_TERMS = 100000;

double afc_normal_cdf(double z)
{
    return 0.5 * erfc(-z * M_SQRT1_2);
}

double afc_normal_quantile(double probability)
{
    double tail = fmin(probability, 1 - probability);
    if (!(tail > 0))
        return tail == 0 ? copysign(INFINITY, probability - 0.5) : NAN;
    if (tail == 0.5)
        return 0;
    /* Abramowitz and Stegun 26.2.22, then Halley's steps, each of which triples the digits. */
    double t = sqrt(-2 * log(tail));
    double z = (2.30753 + 0.27061 * t) / (1 + t * (0.99229 + 0.04481 * t)) - t;
    for (int i = 0; i < 3; i++) {
        double density = exp(-z * z / 2) / sqrt(2 * M_PI);
        double newton = density > 0 ? (afc_normal_cdf(z) - tail) / density : 0;
        z -= newton / (1 + z * newton / 2);
    }
    return probability < 0.5 ? z : -z;
}

/* A continued fraction b0 + a1 / (b1 + a2 / (b2 + ...)), by the modified Lentz method. */
typedef struct Fraction {
    double value, upper, lower;
} Fraction;

static double away_from_zero(double value)
{
    return fabs(value) < 1e-300 ? 1e-300 : value;
}

static Fraction begin_fraction(double b0)
{
    return (Fraction){.value = away_from_zero(b0), .upper = away_from_zero(b0)};
}

/* Takes in one more term; returns the relative change. */
static double extend_fraction(Fraction *fraction, double a, double b)
{
    fraction->lower = 1 / away_from_zero(b + a * fraction->lower);
    fraction->upper = away_from_zero(b + a / fraction->upper);
    fraction->value *= fraction->upper * fraction->lower;
    return fabs(fraction->upper * fraction->lower - 1);
}

/* I_x(a, b), given x and 1 - x so that neither loses digits: Abramowitz and Stegun 26.5.8. */
static double incomplete_beta(double a, double b, double x, double rest)
{
    if (x > (a + 1) / (a + b + 2) && rest < (b + 1) / (a + b + 2))
        return 1 - incomplete_beta(b, a, rest, x);
    Fraction fraction = begin_fraction(1);
    for (int m = 0; m < MOST_TERMS; m++) {
        double c = a + 2 * m;
        double change = extend_fraction(&fraction, -(a + m) * (a + b + m) * x / (c * (c + 1)), 1);
        change += extend_fraction(&fraction, (m + 1) * (b - m - 1) * x / ((c + 1) * (c + 2)), 1);
        if (!(change > 1e-15))
            break;
    }
    double log_front = a * log(x) + b * log(rest) + lgamma(a + b) - lgamma(a) - lgamma(b);
    return exp(log_front) / (a * fraction.value);
}

double afc_fisher_upper_p(double f, double numerator_freedom, double denominator_freedom)
{
    if (denominator_freedom > MANY_DEGREES)
        return afc_chi_square_upper_p(f * numerator_freedom, numerator_freedom);
    double ratio = f * numerator_freedom / denominator_freedom;
    if (ratio <= 0)
        return 1;
    return incomplete_beta(denominator_freedom / 2, numerator_freedom / 2, 1 / (1 + ratio),
                           1 / (1 + 1 / ratio));
}

double afc_student_two_sided_p(double t, double freedom)
{
    return afc_fisher_upper_p(t * t, 1, freedom);
}

/* Q(a, x): Abramowitz and Stegun 6.5.29 for small x, and 6.5.31 contracted for large. */
double afc_chi_square_upper_p(double x, double freedom)
{
    if (x <= 0 || isinf(x))
        return x <= 0;
    double a = freedom / 2, half = x / 2;
    double front = exp(a * log(half) - half - lgamma(a));
    if (half < a + 1) {
        double term = 1 / a, sum = term;
        for (int i = 1; i < MOST_TERMS && term > sum * 1e-17; i++) {
            term *= half / (a + i);
            sum += term;
        }
        return 1 - front * sum;
    }
    Fraction fraction = begin_fraction(half + 1 - a);
    for (int i = 1; i < MOST_TERMS; i++)
        if (!(extend_fraction(&fraction, i * (a - i), half + 1 - a + 2 * i) > 1e-15))
            break;
    return front / fraction.value;
}

double afc_student_quantile(double probability, double freedom)
{
    double z = afc_normal_quantile(probability);
    if (freedom > MANY_DEGREES || z == 0 || !isfinite(z))
        return z;
    /* Newton's method on log p against log t, which is nearly straight in the tail. */
    double target = 2 * fmin(probability, 1 - probability);
    double log_scale = lgamma((freedom + 1) / 2) - lgamma(freedom / 2) - log(freedom * M_PI) / 2;
    double t = fabs(z) * (1 + (z * z + 1) / (4 * freedom));
    for (int i = 0; i < 100; i++) {
        double p = afc_student_two_sided_p(t, freedom);
        double density = exp(log_scale - (freedom + 1) / 2 * log1p(t * t / freedom));
        double step = log(p / target) * p / (2 * density * t);
        if (!isfinite(step))
            break;
        t *= exp(step);
        if (fabs(step) < 1e-8)
            break;
    }
    return copysign(t, z);
}
