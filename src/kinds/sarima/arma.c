/* Room for the filter, and the algebra of lag polynomials. */
#include "kinds/sarima/arma.h"

#include <complex.h>

/* On a cache line, since the filter is bound by its loads and stores. */
static double *new_rows(size_t rows, int width)
{
    return afc_aligned(rows * (size_t)width);
}

/* Whether gaps keep the filter from settling nearly throughout, and none of them is long. */
static bool has_frequent_short_gaps(const bool *missing, int n, int size)
{
    constexpr int LONGEST_GAP = 12; /* under two differences, the variance grows 650 times */
    int unsettled = 0;
    for (int t = 0, run = 0, until = 0; t < n; t++) {
        run = missing[t] ? run + 1 : 0;
        if (run > LONGEST_GAP)
            return false;
        if (missing[t])
            until = t + 2 * size;
        unsettled += t < until;
    }
    return unsettled > 0.75 * n;
}

void afc_arma_filter_prepare(AfcArmaFilter *filter)
{
    int lanes = filter->variants + filter->columns;
    size_t size = (size_t)afc_order_state_size(filter->order) + 2;
    filter->width = lanes <= AFC_ARMA_FEW_LANES ? AFC_ARMA_FEW_LANES : afc_padded(lanes);
    filter->coefficients = new_rows((size_t)afc_order_coefficients(filter->order), filter->width);
    filter->innovations = new_rows((size_t)filter->n, filter->width);
    filter->log_determinant = new_rows(2, filter->width);
    filter->scored = filter->log_determinant + filter->width;
    int gaps = 0;
    for (int t = 0; filter->missing && t < filter->n + afc_order_lost(filter->order); t++)
        gaps += filter->missing[t];
    filter->most_columns = afc_min(gaps, 2 * (int)size);
    filter->lengths = AFC_NEW(int, filter->most_columns);
    filter->work = new_rows(10 * size + (size + 2) * (size_t)filter->most_columns, AFC_MAX_LANES);
    int slots = filter->n + afc_order_lost(filter->order);
    /* The end is handed on as a square root. */
    if (gaps > (int)size / 2 && !filter->end &&
        has_frequent_short_gaps(filter->missing, slots, (int)size))
        filter->gap_matrix = new_rows(size * size, AFC_MAX_LANES);
}

void afc_order_difference(AfcOrder order, double *values, int n)
{
    int first = 0;
    for (int pass = 0; pass < order.D + order.d; pass++) {
        int lag = pass < order.D ? order.period : 1;
        first += lag;
        for (int t = n - 1; t >= first; t--)
            values[t] -= values[t - lag];
    }
}

/* The Schur-Cohn test: all reflection coefficients of the rescaled polynomial are under 1. */
bool afc_roots_beyond(const double *c, int degree, double sign, double radius)
{
    assert(degree <= AFC_MAX_DEGREE);
    double a[AFC_MAX_DEGREE], power = sign;
    for (int i = 0; i < degree; i++) {
        power *= radius;
        a[i] = c[i] * power;
    }
    for (int last = degree - 1; last >= 0; last--) {
        double reflection = a[last], shrink = 1 - reflection * reflection;
        if (!(shrink > 0))
            return false;
        for (int i = 0, j = last - 1; i <= j; i++, j--) {
            double low = a[i], high = a[j];
            a[i] = (low - reflection * high) / shrink;
            a[j] = (high - reflection * low) / shrink;
        }
    }
    return true;
}

static double squared_modulus(double complex z)
{
    return afc_square(creal(z)) + afc_square(cimag(z));
}

/* The roots of z^degree + c[0] z^(degree - 1) + ..., by Durand and Kerner's iteration. */
static void find_roots(const double *c, int degree, double complex *roots)
{
    for (int i = 0; i < degree; i++)
        roots[i] = i == 0 ? 0.4 + 0.9 * I : roots[i - 1] * roots[0];
    double moved = 1;
    for (int sweep = 0; sweep < 500 && moved > 1e-26; sweep++) {
        moved = 0;
        for (int i = 0; i < degree; i++) {
            double complex value = 1, others = 1;
            for (int j = 0; j < degree; j++) {
                value = value * roots[i] + c[j];
                if (j != i)
                    others *= roots[i] - roots[j];
            }
            double complex step = value * conj(others) / (squared_modulus(others) + 1e-300);
            roots[i] -= step;
            moved += squared_modulus(step);
        }
    }
}

/* Replaces each root inside the unit circle with the reciprocal of its conjugate. */
static void make_invertible(double *ma, int degree)
{
    if (afc_roots_beyond(ma, degree, 1, 1))
        return;
    double complex inverse_roots[AFC_MAX_DEGREE], product[AFC_MAX_DEGREE + 1] = {1};
    find_roots(ma, degree, inverse_roots);
    for (int i = 0; i < degree; i++) {
        double complex root = inverse_roots[i] / fmax(1, squared_modulus(inverse_roots[i]));
        for (int j = i + 1; j > 0; j--)
            product[j] -= root * product[j - 1];
    }
    for (int i = 0; i < degree; i++)
        ma[i] = creal(product[i + 1]);
}

/* Jones, "Maximum likelihood fitting of ARMA models to time series with missing observations". */
void afc_partials_to_ar(double *c, int degree)
{
    for (int m = 0; m < degree; m++) {
        c[m] = tanh(c[m]);
        for (int i = 0, j = m - 1; i <= j; i++, j--) {
            double low = c[i], high = c[j];
            c[i] = low - c[m] * high;
            c[j] = high - c[m] * low;
        }
    }
}

void afc_ar_to_partials(double *c, int degree)
{
    for (int m = degree - 1; m >= 0; m--) {
        double partial = afc_clamp(c[m], -1 + 1e-8, 1 - 1e-8), shrink = 1 - partial * partial;
        for (int i = 0, j = m - 1; i <= j; i++, j--) {
            double low = c[i], high = c[j];
            c[i] = (low + partial * high) / shrink;
            c[j] = (high + partial * low) / shrink;
        }
        c[m] = atanh(partial);
    }
}

bool afc_reflect_ma(AfcOrder order, double *x, double radius)
{
    double *factors[] = {x + order.p, x + order.p + order.q + order.P};
    int degrees[] = {order.q, order.Q};
    bool any = false;
    for (int i = 0; i < 2; i++)
        if (!afc_roots_beyond(factors[i], degrees[i], 1, radius)) {
            make_invertible(factors[i], degrees[i]);
            any = true;
        }
    return any;
}
