/*
 * Non-negative weighted least squares reconciliation. With leaf forecasts f and variances V, total
 * forecasts g and variances W, and S summing leaves into totals:
 *
 *     minimise (x - f)' inv(V) (x - f) + (Sx - g)' inv(W) (Sx - g) over x >= 0.
 *
 * At the minimum x = max(0, f + V S'p), where the totals' pulls p solve g - Sx - Wp = 0. That is
 * piecewise linear in p, so Newton's method ends once it knows which leaves are at 0. Each step
 * solves (W + S V S') d = residual over the other leaves by conjugate gradients, which need only
 * passes over the leaves.
 */
#include "analysis/reconcile.h"

#define TOLERANCE 1e-12
#define STEP_REDUCTION 1e-6
#define MOST_STEPS 200
#define MOST_PASSES 20000

/* Whole steps are quickest, but could go round in a circle; later ones must make progress. */
#define WHOLE_STEPS 20

/* A total's least variance, against its leaves' sum, so that fixed totals may contradict. */
#define LEAST_VARIANCE 1e-9

/* Against the largest value, a spread that is smaller than this is none. */
#define LEAST_SPREAD 1e-30

typedef struct Problem {
    const AfcGrouping *grouping;
    double *unclipped, *leaf_variance; /* f + V S'p; V */
    double *wanted, *total_variance;   /* g - Wp; W, or 0 where no leaf can move */
    double *size;                      /* what a total's rounding errors are in proportion to */
    int passes;
} Problem;

static inline double sum_above(const AfcGrouping *grouping, int leaf, const double *totals)
{
    double sum = 0;
    for (int k = grouping->first[leaf]; k < grouping->first[leaf + 1]; k++)
        sum += totals[grouping->above[k]];
    return sum;
}

static inline void add_above(const AfcGrouping *grouping, int leaf, double value, double *totals)
{
    for (int k = grouping->first[leaf]; k < grouping->first[leaf + 1]; k++)
        totals[grouping->above[k]] += value;
    if ((leaf & 0x3fff) == 0)
        afc_check_interrupts();
}

static inline double clipped(double value)
{
    return value > 0 ? value : 0;
}

static Problem pose(const AfcGrouping *grouping, const double *spread, const double *forecast,
                    double unit)
{
    int leaves = grouping->leaves, rows = leaves + grouping->totals;
    double *value = AFC_NEW(double, rows), *variance = AFC_NEW(double, rows);
    for (int i = 0; i < rows; i++) {
        value[i] = forecast[i] / unit;
        if (!spread)
            variance[i] = 1;
        else if (spread[i] / unit > LEAST_SPREAD)
            variance[i] = afc_square(spread[i] / unit);
    }
    Problem problem = {.grouping = grouping,
                       .unclipped = value,
                       .leaf_variance = variance,
                       .wanted = value + leaves,
                       .total_variance = variance + leaves,
                       .size = AFC_NEW(double, grouping->totals)};
    double *below = AFC_NEW(double, grouping->totals);
    for (int i = 0; i < leaves; i++) {
        add_above(grouping, i, variance[i], below);
        add_above(grouping, i, fabs(value[i]), problem.size);
    }
    for (int j = 0; j < grouping->totals; j++) {
        double *own = &problem.total_variance[j];
        *own = spread && below[j] > 0 ? fmax(*own, LEAST_VARIANCE * below[j]) : below[j];
        problem.size[j] += fabs(problem.wanted[j]);
    }
    return problem;
}

/* Fills g - Sx - Wp, and says whether only rounding is left of it. */
static bool find_residual(const Problem *problem, double *residual)
{
    const AfcGrouping *grouping = problem->grouping;
    double *sums = AFC_NEW(double, grouping->totals), *counts = AFC_NEW(double, grouping->totals);
    for (int i = 0; i < grouping->leaves; i++) {
        add_above(grouping, i, clipped(problem->unclipped[i]), sums);
        add_above(grouping, i, 1, counts);
    }
    bool solved = true;
    for (int j = 0; j < grouping->totals; j++) {
        residual[j] = problem->total_variance[j] > 0 ? problem->wanted[j] - sums[j] : 0;
        solved &= fabs(residual[j]) <= TOLERANCE * sqrt(counts[j]) * (problem->size[j] + sums[j]);
    }
    return solved;
}

/* (W + S V S') times a vector, where V is 0 for the leaves that are held at 0. */
static void multiply(Problem *problem, const double *variance, const double *vector,
                     double *product)
{
    const AfcGrouping *grouping = problem->grouping;
    for (int j = 0; j < grouping->totals; j++)
        product[j] = problem->total_variance[j] * vector[j];
    for (int i = 0; i < grouping->leaves; i++)
        add_above(grouping, i, variance[i] * sum_above(grouping, i, vector), product);
    problem->passes++;
}

static double *newton_step(Problem *problem, const double *residual)
{
    const AfcGrouping *grouping = problem->grouping;
    int n = grouping->totals;
    double *variance = AFC_NEW(double, grouping->leaves);
    double *scaling = afc_copy(problem->total_variance, n);
    for (int i = 0; i < grouping->leaves; i++) {
        variance[i] = problem->unclipped[i] >= 0 ? problem->leaf_variance[i] : 0;
        add_above(grouping, i, variance[i], scaling);
    }
    for (int j = 0; j < n; j++)
        scaling[j] = scaling[j] > 0 ? 1 / scaling[j] : 0;

    double *step = AFC_NEW(double, n), *left = afc_copy(residual, n);
    double *direction = AFC_NEW(double, n), *product = AFC_NEW(double, n);
    double previous = INFINITY, enough = NAN;
    while (problem->passes < MOST_PASSES) {
        double norm = 0, curvature = 0;
        for (int j = 0; j < n; j++)
            norm += scaling[j] * left[j] * left[j];
        if (isnan(enough))
            enough = afc_square(STEP_REDUCTION) * norm;
        if (norm <= enough)
            break;
        for (int j = 0; j < n; j++)
            direction[j] = scaling[j] * left[j] + norm / previous * direction[j];
        multiply(problem, variance, direction, product);
        for (int j = 0; j < n; j++)
            curvature += direction[j] * product[j];
        for (int j = 0; j < n; j++) {
            step[j] += norm / curvature * direction[j];
            left[j] -= norm / curvature * product[j];
        }
        previous = norm;
    }
    return step;
}

/* The longest of 1, 1/2, 1/4... at which the dual objective, which is concave, still rises. */
static double safe_length(const Problem *problem, const double *residual, const double *step)
{
    const AfcGrouping *grouping = problem->grouping;
    double rise = 0, curvature = 0, length = 1;
    for (int j = 0; j < grouping->totals; j++) {
        rise += step[j] * residual[j];
        curvature += problem->total_variance[j] * afc_square(step[j]);
    }
    for (int halvings = 0; halvings < 100; halvings++, length /= 2) {
        double slope = rise - length * curvature;
        for (int i = 0; i < grouping->leaves; i++) {
            double pull = sum_above(grouping, i, step), from = problem->unclipped[i];
            double to = from + length * problem->leaf_variance[i] * pull;
            slope -= pull * (clipped(to) - clipped(from));
        }
        if (slope >= -STEP_REDUCTION * rise)
            break;
        afc_check_interrupts();
    }
    return length;
}

static void take_step(Problem *problem, const double *residual, bool whole)
{
    const AfcGrouping *grouping = problem->grouping;
    double *step = newton_step(problem, residual);
    double length = whole ? 1 : safe_length(problem, residual, step);
    for (int i = 0; i < grouping->leaves; i++)
        problem->unclipped[i] += length * problem->leaf_variance[i] * sum_above(grouping, i, step);
    for (int j = 0; j < grouping->totals; j++)
        problem->wanted[j] -= length * problem->total_variance[j] * step[j];
}

static bool solve(Problem *problem)
{
    double *residual = AFC_NEW(double, problem->grouping->totals);
    bool solved = false;
    for (int steps = 0; !solved && steps < MOST_STEPS && problem->passes < MOST_PASSES; steps++) {
        AfcScope *scope = afc_scope_open();
        solved = find_residual(problem, residual);
        if (!solved)
            take_step(problem, residual, steps < WHOLE_STEPS);
        afc_scope_close(scope);
    }
    return solved;
}

AfcStatus afc_reconcile(const AfcGrouping *grouping, const double *spread, double *forecast)
{
    int leaves = grouping->leaves, rows = leaves + grouping->totals;
    double largest = 0;
    for (int i = 0; i < rows; i++)
        largest = fmax(largest, fmax(fabs(forecast[i]), spread ? spread[i] : 0));
    /* A power of two, so that a forecast that doesn't move keeps its bits. */
    double unit = largest > 0 ? ldexp(1, ilogb(largest)) : 1;

    Problem problem = pose(grouping, spread, forecast, unit);
    if (!solve(&problem))
        return afc_hint(afc_fail(AFC_NUMERICAL, "the forecasts could not be reconciled"),
                        "Totals that contradict each other need intervals of some width.");

    memset(forecast + leaves, 0, grouping->totals * sizeof *forecast);
    for (int i = 0; i < leaves; i++) {
        forecast[i] = unit * clipped(problem.unclipped[i]);
        add_above(grouping, i, forecast[i], forecast + leaves);
    }
    return AFC_OK;
}
