/*
 * With the variance concentrated out, the likelihood is a sum of squares of innovations scaled by
 * the 2n-th root of their determinant: Ansley, "An algorithm for the exact likelihood of a mixed
 * autoregressive-moving average process". Levenberg-Marquardt minimises it, and the filter's lanes
 * give the whole Jacobian in one pass. Gauss-Newton's curvature vanishes at an MA unit root, so a
 * secant term makes up the rest: Dennis, Gay and Welsch, "An adaptive nonlinear least-squares
 * algorithm".
 *
 * AR factors move as the inverse tanh of their partial autocorrelations, and so stay stationary. MA
 * factors move freely, and are reflected when they stray.
 */
#include "kinds/sarima/arma_fit.h"

#include "numeric/linalg/dense.h"
#include "numeric/linalg/linalg.h"
#include "numeric/stats/summary.h"

/* Of the finite differences: far above the filter's rounding, and exact in binary. */
constexpr double JACOBIAN_STEP = 0x1p-22;
constexpr double HESSIAN_STEP = 0x1p-13;

constexpr int MOST_STEPS = 200;
constexpr double LONGEST_STEP = 0.4; /* in any coefficient, so that a climb keeps to its own peak */
constexpr double SAFE_STEP = 1e-3;   /* the last one is taken unseen, if far from AR unit roots */
constexpr double SAME_PEAK = 0.25;   /* a climb this near a known peak would end on it */
constexpr double FIRST_DAMPING = 0.1; /* for each step of the series */
constexpr double GREATEST_DAMPING = 1e12;
constexpr double STRAY_RADIUS = 0.9; /* an MA root this far inside the unit circle is reflected */

typedef struct Point {
    double *x;
    double cost; /* minus the log-likelihood */
    double variance;
    double *gradient, *curvature;
} Point;

typedef struct Optimiser {
    const AfcArmaSample *sample;
    AfcArmaFilter filter;
    int coefficients, size;
    double *series, *scale, *shift, *products;
    Point here, trial;
    double *secant, *factor, *step, *mismatch;
    const double *known_peak; /* a climb that comes near it ends; may be NULL */
} Optimiser;

static void convert(AfcOrder order, void (*ar_factor)(double *, int), const double *from,
                    double *to, int count)
{
    memcpy(to, from, (size_t)count * sizeof *to);
    ar_factor(to, order.p);
    ar_factor(to + order.p + order.q, order.P);
}

static double *take(double **memory, int count)
{
    *memory += count;
    return *memory - count;
}

static Optimiser new_optimiser(const AfcArmaSample *sample, AfcOrder order)
{
    int coefficients = afc_order_coefficients(order), size = coefficients + sample->columns;
    Optimiser c = {.sample = sample,
                   .filter = {.order = order,
                              .n = sample->n,
                              .missing = sample->missing,
                              .variants = 1 + coefficients,
                              .columns = sample->columns,
                              .series = sample->series,
                              .rows = sample->rows},
                   .coefficients = coefficients,
                   .size = size};
    afc_arma_filter_prepare(&c.filter);
    int width = c.filter.width;
    double *memory = AFC_NEW(double, width *(width + 2) + size * (4 * size + 6));
    c.scale = take(&memory, width);
    c.shift = take(&memory, width);
    c.products = take(&memory, width * width);
    for (int i = 0; i < 2; i++) {
        Point *point = i ? &c.here : &c.trial;
        point->x = take(&memory, size);
        point->gradient = take(&memory, size);
        point->curvature = take(&memory, size * size);
    }
    c.secant = take(&memory, size * size);
    c.factor = take(&memory, size * size);
    c.step = take(&memory, size);
    c.mismatch = take(&memory, size);
    if (sample->columns > 0)
        c.filter.series = c.series = AFC_NEW(double, sample->n);
    return c;
}

/* Lane 0 is the point itself, and lane i + 1 has coefficient i moved a little. */
static void load_lanes(Optimiser *c, const double *x)
{
    AfcOrder order = c->filter.order;
    int width = c->filter.width, count = c->coefficients;
    assert(count <= 4 * AFC_MAX_DEGREE && count < width);
    double moved[4 * AFC_MAX_DEGREE], *rows = c->filter.coefficients;
    convert(order, afc_partials_to_ar, x, moved, count);
    for (int i = 0; i < count; i++)
        for (int lane = 0; lane < width; lane++)
            rows[i * width + lane] = moved[i];
    for (int i = 0; i < count; i++) {
        int first = i < order.p ? 0 : order.p + order.q, degree = i < order.p ? order.p : order.P;
        if (i < first || i >= first + degree) {
            rows[i * width + i + 1] += JACOBIAN_STEP;
            continue;
        }
        memcpy(moved, x + first, (size_t)degree * sizeof *moved);
        moved[i - first] += JACOBIAN_STEP;
        afc_partials_to_ar(moved, degree);
        for (int j = 0; j < degree; j++)
            rows[(first + j) * width + i + 1] = moved[j];
    }
}

void afc_arma_subtract_columns(const AfcArmaSample *sample, const double *weights, double *series)
{
    const double *row = sample->rows;
    for (int t = 0; t < sample->n; t++, row += sample->columns) {
        double rest = sample->series[t];
        for (int j = 0; j < sample->columns; j++)
            rest -= weights[j] * row[j];
        series[t] = rest;
        if (t % 1024 == 0)
            afc_check_interrupts();
    }
}

/* The cost is n (log(2 pi variance) + 1) / 2 + log(determinant) / 2; the curvature is J'J /
 * variance. */
static void evaluate(Optimiser *c, Point *point)
{
    const AfcArmaFilter *filter = &c->filter;
    load_lanes(c, point->x);
    if (c->series)
        afc_arma_subtract_columns(c->sample, point->x + c->coefficients, c->series);
    AFC_DISPATCH(afc_arma_filter)(filter);

    double n = filter->scored[0];
    c->scale[0] = 1;
    for (int lane = 1; lane <= c->size; lane++) {
        bool is_variant = lane < filter->variants;
        double growth = (filter->log_determinant[lane] - filter->log_determinant[0]) / (2 * n);
        c->scale[lane] = is_variant ? (1 + growth) / JACOBIAN_STEP : -1;
        c->shift[lane] = is_variant ? 1 / JACOBIAN_STEP : 0;
    }
    AFC_DISPATCH(afc_arma_cross_products)(filter, c->scale, c->shift, c->products);

    point->variance = c->products[0] / n;
    point->cost = (n * (log(2 * M_PI * point->variance) + 1) + filter->log_determinant[0]) / 2;
    double precision = 1 / point->variance;
    for (int j = 0; j < c->size; j++) {
        point->gradient[j] = c->products[j + 1] * precision;
        for (int i = j; i < c->size; i++)
            point->curvature[j * c->size + i] = point->curvature[i * c->size + j] =
                c->products[(j + 1) * filter->width + i + 1] * precision;
    }
    if (!isfinite(point->cost) || !afc_all_finite(point->gradient, (size_t)c->size))
        point->cost = INFINITY;
}

/* Evaluates the optimiser's point. Too near a unit root for the filter's digits, it backs away. */
static void evaluate_here(Optimiser *c)
{
    evaluate(c, &c->here);
    double kept = 0.99;
    while (isinf(c->here.cost) && kept > 1e-9) {
        for (int i = 0; i < c->coefficients; i++)
            c->here.x[i] *= kept;
        evaluate(c, &c->here);
        kept *= kept;
    }
}

static double dot(const double *a, const double *b, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

/* Solves for the damped step, and gives the gain that it promises; NaN if there is no minimum. */
static double propose(Optimiser *c, double damping)
{
    int size = c->size;
    for (int i = 0; i < size * size; i++)
        c->factor[i] = c->here.curvature[i] + c->secant[i];
    for (int i = 0; i < size; i++) {
        c->factor[i * size + i] += i < c->coefficients ? damping : 0;
        c->step[i] = -c->here.gradient[i];
    }
    if (!afc_cholesky(c->factor, size))
        return NAN;
    afc_cholesky_solve(c->factor, size, c->step, 1);
    return (damping * dot(c->step, c->step, c->coefficients) -
            dot(c->step, c->here.gradient, size)) /
           2;
}

static void forget_secant(Optimiser *c)
{
    memset(c->secant, 0, (size_t)c->size * (size_t)c->size * sizeof *c->secant);
}

/* Updates the coefficients' secant term, so that the last step explains the gradient's change. */
static void learn_secant(Optimiser *c)
{
    int size = c->size, count = c->coefficients;
    double *wanted = c->mismatch, *direction = c->factor, explained = 0;
    for (int i = 0; i < count; i++) {
        direction[i] = c->trial.gradient[i] - c->here.gradient[i];
        wanted[i] = direction[i] - (dot(c->trial.curvature + i * size, c->step, size) +
                                    dot(c->here.curvature + i * size, c->step, size)) /
                                       2;
        explained += c->step[i] * dot(c->secant + i * size, c->step, count);
    }
    double sizing = fmin(1, fabs(dot(wanted, c->step, count) / explained));
    for (int i = 0; i < count; i++) {
        for (int j = 0; j < count; j++)
            c->secant[i * size + j] *= sizing;
        wanted[i] -= dot(c->secant + i * size, c->step, count);
    }
    double along = dot(direction, c->step, count);
    if (!(along > 0))
        return;
    double excess = dot(wanted, c->step, count) / along;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < count; j++)
            c->secant[i * size + j] += (wanted[i] * direction[j] + direction[i] * wanted[j] -
                                        excess * direction[i] * direction[j]) /
                                       along;
}

/* The largest size among the coefficients' values. */
static double longest(const Optimiser *c, const double *values)
{
    double largest = 0;
    for (int i = 0; i < c->coefficients; i++)
        largest = fabs(values[i]) > largest ? fabs(values[i]) : largest;
    return largest;
}

static bool is_near_known_peak(const Optimiser *c)
{
    for (int i = 0; i < c->coefficients && c->known_peak; i++)
        if (fabs(c->trial.x[i] - c->known_peak[i]) > SAME_PEAK)
            return false;
    return c->known_peak;
}

/* Marquardt's rule: the more of its promised gain a step made, the less the next is damped. */
static double damping_factor(double share_gained)
{
    if (share_gained > 0.75)
        return 0.1;
    return share_gained > 0.25 ? 0.5 : 2;
}

static void climb(Optimiser *c, double tolerance)
{
    AfcOrder order = c->filter.order;
    double damping = FIRST_DAMPING * c->filter.n, growth = 2;
    forget_secant(c);
    evaluate_here(c);
    for (int steps = 0;
         steps < MOST_STEPS && isfinite(c->here.cost) && damping < GREATEST_DAMPING;) {
        double promised = propose(c, damping);
        if (isnan(promised) && c->secant[0] != 0) {
            forget_secant(c);
            continue;
        }
        if (isnan(promised) || longest(c, c->step) > LONGEST_STEP) {
            damping = 3 * damping + 1e-3;
            continue;
        }
        for (int i = 0; i < c->size; i++)
            c->trial.x[i] = c->here.x[i] + c->step[i];
        if (promised < tolerance && longest(c, c->step) < SAFE_STEP && longest(c, c->here.x) < 2)
            memcpy(c->here.x, c->trial.x, (size_t)c->size * sizeof *c->here.x);
        if (promised < tolerance || is_near_known_peak(c))
            return;
        steps++;
        evaluate(c, &c->trial);
        double ratio = (c->here.cost - c->trial.cost) / promised;
        if (isfinite(ratio))
            learn_secant(c);
        if (!(ratio > 0)) {
            damping = growth * (damping + 0.5 * promised / dot(c->step, c->step, c->size));
            growth *= 2;
            continue;
        }
        damping *= damping_factor(ratio);
        growth = 2;
        Point left = c->here;
        c->here = c->trial;
        c->trial = left;
        if (afc_reflect_ma(order, c->here.x, STRAY_RADIUS)) {
            forget_secant(c);
            evaluate_here(c);
        }
    }
}

/* Replaces the fit with the optimiser's point. */
static void settle(Optimiser *c, AfcArmaFit *fit)
{
    if (afc_reflect_ma(fit->order, c->here.x, 1))
        evaluate_here(c);
    convert(fit->order, afc_partials_to_ar, c->here.x, fit->parameters, c->size);
    fit->log_likelihood = -c->here.cost;
    fit->variance = c->here.variance;
    fit->scored = (int)c->filter.scored[0];
}

AfcArmaFit afc_arma_fit_new(AfcOrder order, int columns)
{
    return (AfcArmaFit){.order = order,
                        .parameters = AFC_NEW(double, afc_order_coefficients(order) + columns),
                        .log_likelihood = -INFINITY};
}

void afc_arma_climb(const AfcArmaSample *sample, double tolerance, const AfcArmaFit *rival,
                    AfcArmaFit *fit)
{
    AfcScope *scope = afc_scope_open();
    Optimiser c = new_optimiser(sample, fit->order);
    if (rival) {
        double *peak = AFC_NEW(double, c.coefficients);
        convert(fit->order, afc_ar_to_partials, rival->parameters, peak, c.coefficients);
        c.known_peak = peak;
    }
    convert(fit->order, afc_ar_to_partials, fit->parameters, c.here.x, c.size);
    climb(&c, tolerance);
    settle(&c, fit);
    afc_scope_close(scope);
}

/* Multiplies each column of the matrix by the derivative of the parameters by x, and transposes. */
static void apply_derivative(const Optimiser *c, const double *from, double *to)
{
    const double *rows = c->filter.coefficients;
    int size = c->size, width = c->filter.width;
    for (int j = 0; j < size; j++)
        for (int i = 0; i < size; i++) {
            double sum = i < c->coefficients ? 0 : from[j * size + i];
            for (int k = 0; k < c->coefficients && i < c->coefficients; k++)
                sum += (rows[i * width + k + 1] - rows[i * width]) / JACOBIAN_STEP *
                       from[j * size + k];
            to[i * size + j] = sum;
        }
}

double *afc_arma_covariance(const AfcArmaSample *sample, const AfcArmaFit *fit)
{
    Optimiser c = new_optimiser(sample, fit->order);
    int size = c.size;
    convert(fit->order, afc_ar_to_partials, fit->parameters, c.here.x, size);
    evaluate(&c, &c.here);
    double *hessian = afc_copy(c.here.curvature, (size_t)size * (size_t)size);
    for (int j = 0; j < c.coefficients; j++) {
        memcpy(c.trial.x, c.here.x, (size_t)size * sizeof *c.here.x);
        c.trial.x[j] += HESSIAN_STEP;
        evaluate(&c, &c.trial);
        for (int i = j; i < size; i++)
            hessian[j * size + i] = (c.trial.gradient[i] - c.here.gradient[i]) / HESSIAN_STEP;
    }
    if (!afc_cholesky(hessian, size)) {
        hessian = c.here.curvature;
        if (!afc_cholesky(hessian, size))
            return nullptr;
    }
    afc_cholesky_invert(hessian, size);
    load_lanes(&c, c.here.x);
    apply_derivative(&c, hessian, c.factor);
    apply_derivative(&c, c.factor, hessian);
    return hessian;
}
