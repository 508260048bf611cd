/* The exact innovations of a seasonal ARIMA process, for many coefficients or series at once. */
#ifndef AFC_ARMA_H
#define AFC_ARMA_H

#include "base/util.h"
#include "numeric/simd/vector.h"

constexpr int AFC_MAX_DEGREE = 24; /* of each factor: a stated limit */

/* This many filters run in vectors of their own width, which divide and store faster. */
constexpr int AFC_ARMA_FEW_LANES = 4;

/* Coefficients come in R's order and signs: ar, ma, sar, sma. */
typedef struct AfcOrder {
    int p, d, q;
    int P, D, Q;
    int period;
} AfcOrder;

static inline int afc_order_coefficients(AfcOrder order)
{
    return order.p + order.q + order.P + order.Q;
}

/* How many values the differences use up. */
static inline int afc_order_lost(AfcOrder order)
{
    return order.d + order.D * order.period;
}

static inline int afc_order_state_size(AfcOrder order)
{
    return afc_max(order.p + order.P * order.period + afc_order_lost(order),
                   order.q + order.Q * order.period);
}

/*
 * What is known at the end about the coming values of z, the series after its differences and AR
 * factors. Their covariance is E E' + C, where C[i][j] - C[i-1][j-1] = u[i] u[j] - v[i] v[j].
 */
typedef struct AfcArmaEnd {
    int rank;     /* of E */
    double *rows; /* the means, u, v, then E's columns; each has the state's size + 1 values */
} AfcArmaEnd;

/*
 * Each lane is one filter. The first `variants` lanes take the series, and the next take one column
 * each. Inputs are already differenced; a gap may have been filled with any finite value first.
 */
typedef struct AfcArmaFilter {
    AfcOrder order;
    int n;               /* steps, after differencing */
    const bool *missing; /* for the slots before differencing; NULL without gaps */
    int variants, columns;
    const double *series;
    const double *rows; /* n rows of the columns, with AFC_MAX_LANES readable values either side */

    /* What follows has rows of `width` lanes, and is allocated by afc_arma_filter_prepare. */
    int width;
    double *coefficients; /* the caller fills a row for each */
    double *innovations;  /* n rows, of unit variance; 0 where there is no observation to score */
    double *log_determinant, *scored;
    double *work;
    int most_columns, *lengths; /* of the square root of the covariance that gaps add */
    double *gap_matrix;         /* room for that covariance itself, if the gaps suit it; or NULL */

    /* Optional, with one lane: n values. Then innovations are left unscaled, and given at gaps. */
    double *variances;
    AfcArmaEnd *end; /* optional, with one lane */
} AfcArmaFilter;

/* Above this multiple of the shocks' variance, a step only fixes an unknown starting value. */
constexpr double AFC_ARMA_DIFFUSE = 1e7;

void afc_arma_filter_prepare(AfcArmaFilter *filter);

/* A lane whose AR part isn't stationary gets NaN. */
AFC_DECLARE_KERNEL(void, afc_arma_filter, (const AfcArmaFilter *filter));

/*
 * Replaces each row of innovations by row * scale - row[0] * shift, and gives the lower triangle of
 * the lanes' cross products, in columns of `width`.
 */
AFC_DECLARE_KERNEL(void, afc_arma_cross_products,
                   (const AfcArmaFilter *filter, const double *scale, const double *shift,
                    double *products));

/* Applies the order's differences in place; the result starts at afc_order_lost(order). */
void afc_order_difference(AfcOrder order, double *values, int n);

/* Whether every root of 1 + sign * (c[0] z + c[1] z^2 + ...) lies beyond the radius. */
bool afc_roots_beyond(const double *c, int degree, double sign, double radius);

/* In place, between an AR factor and the inverse tanh of its partial autocorrelations. */
void afc_partials_to_ar(double *c, int degree);
void afc_ar_to_partials(double *c, int degree);

/*
 * Reflects out of the unit circle the roots of each MA factor that has one inside the radius, which
 * leaves the likelihood the same. True if there was such a factor.
 */
bool afc_reflect_ma(AfcOrder order, double *x, double radius);

#endif
