/*
 * The posterior mode by Gauss-Newton steps. On each linearisation, a lasso for the parameters
 * alternates with the closed form of the noise's variance.
 */
#include "kinds/prophet/curve.h"

#include "numeric/linalg/dense.h"
#include "kinds/prophet/lasso.h"
#include "numeric/stats/summary.h"

#include <float.h>

/* Prophet's priors: standard deviations of the offset and rate, and of the noise's own. */
constexpr double LINE_SCALE = 5.0;
constexpr double NOISE_SCALE = 0.5;

/* The posterior has no upper bound on noiseless data. */
constexpr double LEAST_VARIANCE = 1e-20;

/* A share of the curvature, added so that collinear columns can still be factored. */
constexpr double DAMPING = 1e-11;

constexpr int MAX_STEPS = 100;
constexpr int MAX_ALTERNATIONS = 30;
constexpr int MAX_HALVINGS = 20;
constexpr double TOLERANCE = 1e-5;    /* of the log posterior */
constexpr double SAME_SQUARES = 1e-9; /* as a share */

typedef struct Search {
    const AfcPosterior *posterior;
    int size, smooth;
    double *precisions; /* of the smooth parameters' priors */
    AfcCurveFit fit;
    double squares; /* of the fit's errors */
    double *curvature, *descent;
    double *damped, *target_descent, *move; /* room for one lasso */
} Search;

/* The root of the derivative of n log(sigma) + squares / (2 sigma^2) + sigma^2 / (2 scale^2). */
static double best_variance(double squares, int known)
{
    double root = sqrt(afc_square(known) + 4 * squares / afc_square(NOISE_SCALE));
    return fmax(2 * squares / (known + root), LEAST_VARIANCE);
}

/*
 * Makes the search's fit that of these parameters, and returns the log posterior: normal noise, a
 * half-normal prior on its size, normal priors on the smooth parameters and Laplace's on the
 * changes.
 */
static double evaluate(Search *search, const double *parameters)
{
    const AfcPosterior *posterior = search->posterior;
    const AfcCurve *curve = posterior->curve;
    const AfcCurveFit *fit = &search->fit;
    afc_curve_trend(curve, parameters, fit->trend);
    afc_curve_effect(curve, parameters, 0, curve->columns, fit->effect);
    for (int i = 0; i < curve->slots; i++) {
        double error = posterior->y[i] - afc_curve_value(curve, fit->trend[i], fit->effect[i]);
        fit->error[i] = posterior->weights[i] > 0 ? posterior->weights[i] * error : 0;
    }
    search->squares = afc_dot(fit->error, fit->error, curve->slots);
    double variance = best_variance(search->squares, posterior->known);
    double twice = posterior->known * log(variance) + search->squares / variance +
                   variance / afc_square(NOISE_SCALE);
    for (int j = 0; j < search->size; j++)
        twice += j < search->smooth ? search->precisions[j] * afc_square(parameters[j])
                                    : 2 * fabs(parameters[j]) / posterior->change_scale;
    return -twice / 2;
}

static void linearise(Search *search)
{
    const AfcPosterior *posterior = search->posterior;
    int size = search->size;
    afc_curve_normal_equations(posterior->curve, &search->fit, posterior->weights,
                               search->curvature, search->descent);
    if (posterior->curve->growth != AFC_FLAT_GROWTH)
        return;
    /* Cut off from the data, the rate stays at its prior's zero. */
    search->descent[AFC_CURVE_RATE] = 0;
    for (int j = 0; j < size; j++)
        search->curvature[j * size + AFC_CURVE_RATE] =
            search->curvature[AFC_CURVE_RATE * size + j] = 0;
}

/* By the linearisation: leaves J'e at the target in `target_descent`, and returns the squared
 * errors. */
static double predict_squares(Search *search, const double *start, const double *target)
{
    int size = search->size;
    for (int j = 0; j < size; j++)
        search->move[j] = start[j] - target[j];
    memcpy(search->target_descent, search->descent, (size_t)size * sizeof(double));
    afc_add_product(search->curvature, size, size, size, search->move, search->target_descent);
    return fmax(search->squares + afc_dot(search->move, search->descent, size) +
                    afc_dot(search->move, search->target_descent, size),
                0);
}

static void find_target(Search *search, const double *start, double *target, int alternations)
{
    int size = search->size;
    double variance = INFINITY;
    memcpy(target, start, (size_t)size * sizeof *target);
    memcpy(search->damped, search->curvature, (size_t)size * (size_t)size * sizeof(double));
    for (int round = 0; round < alternations; round++) {
        double before = variance;
        variance = best_variance(predict_squares(search, start, target), search->posterior->known);
        if (fabs(variance - before) < 1e-3 * variance)
            return;
        for (int j = 0; j < size; j++) {
            double prior = j < search->smooth ? variance * search->precisions[j] : 0;
            search->damped[j * size + j] =
                search->curvature[j * size + j] * (1 + DAMPING) + prior + DBL_MIN;
            search->target_descent[j] -= prior * target[j];
        }
        AfcLasso lasso = {.n = size,
                          .smooth = search->smooth,
                          .curvature = search->damped,
                          .descent = search->target_descent,
                          .penalty = variance / search->posterior->change_scale};
        if (!afc_lasso_step(&lasso, target))
            return;
    }
}

/* Halves the way to the target until the posterior is no lower, and returns its value there. */
static double backtrack(Search *search, const double *start, double *target, double least)
{
    double value = evaluate(search, target);
    for (int halving = 0; halving < MAX_HALVINGS && !(value >= least - TOLERANCE); halving++) {
        for (int j = 0; j < search->size; j++)
            target[j] = (start[j] + target[j]) / 2;
        value = evaluate(search, target);
    }
    return value;
}

static Search new_search(const AfcPosterior *posterior)
{
    const AfcCurve *curve = posterior->curve;
    int size = afc_curve_size(curve);
    Search search = {.posterior = posterior,
                     .size = size,
                     .smooth = afc_curve_changes_at(curve),
                     .precisions = afc_filled(1 / afc_square(LINE_SCALE), (size_t)size),
                     .fit = {AFC_NEW(double, curve->slots), AFC_NEW(double, curve->slots),
                             AFC_NEW(double, curve->slots)},
                     .curvature = AFC_NEW(double, size *size),
                     .descent = AFC_NEW(double, size),
                     .damped = AFC_NEW(double, size *size),
                     .target_descent = AFC_NEW(double, size),
                     .move = AFC_NEW(double, size)};
    for (int j = 0; j < curve->columns; j++)
        search.precisions[AFC_CURVE_BETA + j] = 1 / afc_square(posterior->beta_scales[j]);
    return search;
}

double afc_posterior_climb(const AfcPosterior *posterior, double *parameters)
{
    AfcScope *scope = afc_scope_open();
    Search search = new_search(posterior);
    bool is_linear =
        !posterior->curve->multiplicative && posterior->curve->growth != AFC_LOGISTIC_GROWTH;
    double *target = AFC_NEW(double, search.size);
    double value = evaluate(&search, parameters), gain = INFINITY;
    bool is_current = false;
    for (int step = 0; step < MAX_STEPS && gain > TOLERANCE; step++) {
        if (!is_current)
            linearise(&search);
        /* A linearisation that is not exact is trusted for one variance only. */
        find_target(&search, parameters, target, is_linear ? MAX_ALTERNATIONS : 1);
        double predicted = predict_squares(&search, parameters, target);
        double reached = backtrack(&search, parameters, target, value);
        /* A linear curve's linearisation holds at the target too, unless digits were lost. */
        is_current = is_linear && fabs(predicted - search.squares) < SAME_SQUARES * search.squares;
        if (is_current)
            memcpy(search.descent, search.target_descent, (size_t)search.size * sizeof(double));
        gain = reached - value;
        if (!(gain >= -TOLERANCE))
            break;
        value = reached;
        memcpy(parameters, target, (size_t)search.size * sizeof *target);
    }
    afc_scope_close(scope);
    return value;
}

double *afc_posterior_start(const AfcPosterior *posterior)
{
    const AfcCurve *curve = posterior->curve;
    double *parameters = AFC_NEW(double, afc_curve_size(curve));
    AfcScope *scope = afc_scope_open();
    double *line = afc_copy(posterior->y, (size_t)curve->slots);
    for (int i = 0; curve->growth == AFC_LOGISTIC_GROWTH && i < curve->slots; i++) {
        afc_check_interrupts();
        double share = fmin(fmax(line[i], 1e-3) / curve->capacity, 0.99);
        line[i] = isnan(line[i]) ? NAN : log(share / (1 - share));
    }
    double rate =
        curve->growth == AFC_FLAT_GROWTH ? 0 : afc_slope(line, curve->slots) * curve->span;
    for (int i = 0; i < curve->slots; i++)
        line[i] -= rate * afc_curve_time(curve, i);
    parameters[AFC_CURVE_RATE] = rate;
    parameters[AFC_CURVE_OFFSET] = afc_mean(line, curve->slots);
    afc_scope_close(scope);
    return parameters;
}
