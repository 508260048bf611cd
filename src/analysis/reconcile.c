/*
 * Non-negative weighted least squares reconciliation. With leaf forecasts f and variances V, total
 * forecasts g and variances W, and S summing leaves into totals:
 *
 *     minimise (x - f)' inv(V) (x - f) + (Sx - g)' inv(W) (Sx - g) over x >= 0.
 *
 * At the minimum x = max(0, f + V S'p), where the totals' pulls p solve g - Sx - Wp = 0. That is
 * piecewise linear in p, so Newton's method ends once it knows which leaves are at 0. Each step
 * solves (W + S V S') d = residual over the other leaves by conjugate gradients, which need only
 * passes over the leaves. They crawl when crossed totals are far surer than their leaves; then a
 * Cholesky factor takes over.
 */
#include "analysis/reconcile.h"

#include "numeric/linalg/linalg.h"

constexpr double TOLERANCE = 1e-12;
constexpr double STEP_REDUCTION = 1e-6;
constexpr int MOST_STEPS = 500;
constexpr int MOST_PASSES = 20000;
constexpr int MOST_FACTORED = 4000;

/*
 * A total's variance is at least this share of its leaves' sum, so that fixed totals may contradict
 * each other. Each floor's solution is the start for the next, which moves few leaves to or from 0.
 */
static const double variance_floors[] = {1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9};

/* Against the largest value, a spread that is smaller than this is none. */
constexpr double LEAST_SPREAD = 1e-30;

typedef struct Problem {
    const AfcGrouping *grouping;
    double *unclipped, *leaf_variance; /* f + V S'p; V */
    double *wanted, *total_variance;   /* g - Wp; W, or 0 where no leaf can move */
    double *given, *given_variance;    /* g; W before its floor */
    double *variance_below;            /* S V 1 */
    double *size;                      /* what a total's rounding errors are in proportion to */
    int passes_left;                   /* for conjugate gradients */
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
                       .wanted = afc_copy(value + leaves, grouping->totals),
                       .total_variance = AFC_NEW(double, grouping->totals),
                       .given = value + leaves,
                       .given_variance = variance + leaves,
                       .variance_below = AFC_NEW(double, grouping->totals),
                       .size = AFC_NEW(double, grouping->totals)};
    for (int i = 0; i < leaves; i++) {
        add_above(grouping, i, variance[i], problem.variance_below);
        add_above(grouping, i, fabs(value[i]), problem.size);
    }
    for (int j = 0; j < grouping->totals; j++)
        problem.size[j] += fabs(problem.given[j]);
    if (!spread)
        problem.given_variance = problem.variance_below;

    /* About as many passes as cost the same as a few factors. */
    double passes = 300 + pow(grouping->totals, 3) / (10.0 * grouping->first[leaves] + 1);
    problem.passes_left = (int)fmin(passes, MOST_PASSES);
    return problem;
}

/* Keeps the pulls as they are. */
static void set_floor(Problem *problem, double share)
{
    for (int j = 0; j < problem->grouping->totals; j++) {
        double before = problem->total_variance[j], below = problem->variance_below[j];
        double now = below > 0 ? fmax(problem->given_variance[j], share * below) : 0;
        if (now < before)
            problem->wanted[j] += (1 - now / before) * (problem->given[j] - problem->wanted[j]);
        problem->total_variance[j] = now;
    }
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
    problem->passes_left--;
}

static double *iterated_step(Problem *problem, const double *variance, const double *residual)
{
    const AfcGrouping *grouping = problem->grouping;
    int n = grouping->totals;
    double *scaling = afc_copy(problem->total_variance, n);
    for (int i = 0; i < grouping->leaves; i++)
        add_above(grouping, i, variance[i], scaling);
    for (int j = 0; j < n; j++)
        scaling[j] = scaling[j] > 0 ? 1 / scaling[j] : 0;

    double *step = AFC_NEW(double, n), *left = afc_copy(residual, n);
    double *direction = AFC_NEW(double, n), *product = AFC_NEW(double, n);
    double previous = INFINITY, enough = NAN;
    while (problem->passes_left > 0) {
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

/* NULL if it can't be had. */
static double *factored_step(const Problem *problem, const double *variance, const double *residual)
{
    const AfcGrouping *grouping = problem->grouping;
    int n = grouping->totals;
    if (n > MOST_FACTORED)
        return nullptr;
    double *matrix = AFC_NEW(double, n *n), *step = afc_copy(residual, n);
    for (int j = 0; j < n; j++)
        matrix[j * n + j] = problem->total_variance[j] > 0 ? problem->total_variance[j] : 1;
    for (int i = 0; i < grouping->leaves; i++) {
        afc_check_interrupts();
        for (int k = grouping->first[i]; k < grouping->first[i + 1]; k++)
            add_above(grouping, i, variance[i], matrix + (size_t)grouping->above[k] * n);
    }
    if (!afc_cholesky(matrix, n))
        return nullptr;
    afc_cholesky_solve(matrix, n, step, 1);
    return step;
}

/* Bisects for the top of the dual objective, which is concave, along the step. */
static double best_length(const Problem *problem, const double *residual, const double *step)
{
    const AfcGrouping *grouping = problem->grouping;
    double rise = 0, curvature = 0, low = 0, high = 1, length = 1;
    for (int j = 0; j < grouping->totals; j++) {
        rise += step[j] * residual[j];
        curvature += problem->total_variance[j] * afc_square(step[j]);
    }
    for (int halvings = 0; halvings < 100; halvings++) {
        double slope = rise - length * curvature;
        for (int i = 0; i < grouping->leaves; i++) {
            double pull = sum_above(grouping, i, step), from = problem->unclipped[i];
            double to = from + length * problem->leaf_variance[i] * pull;
            slope -= pull * (clipped(to) - clipped(from));
        }
        *(slope > 0 ? &low : &high) = length;
        if (low == high || fabs(slope) <= rise / 100)
            break;
        length = (low + high) / 2;
        afc_check_interrupts();
    }
    return length;
}

static int count_crossings(const Problem *problem, const double *step)
{
    int crossings = 0;
    for (int i = 0; i < problem->grouping->leaves; i++) {
        double move = problem->leaf_variance[i] * sum_above(problem->grouping, i, step);
        crossings += (problem->unclipped[i] < 0) != (problem->unclipped[i] + move < 0);
    }
    return crossings;
}

static bool take_step(Problem *problem, const double *residual, int *fewest_crossings)
{
    const AfcGrouping *grouping = problem->grouping;
    double *variance = AFC_NEW(double, grouping->leaves);
    for (int i = 0; i < grouping->leaves; i++)
        variance[i] = problem->unclipped[i] >= 0 ? problem->leaf_variance[i] : 0;
    double *step = iterated_step(problem, variance, residual);
    if (problem->passes_left == 0)
        step = factored_step(problem, variance, residual);
    if (!step)
        return false;
    /* Whole steps are quickest, but may go round in a circle unless ever fewer leaves cross 0. */
    int crossings = count_crossings(problem, step);
    double length = crossings < *fewest_crossings ? 1 : best_length(problem, residual, step);
    *fewest_crossings = afc_min(*fewest_crossings, crossings);
    for (int i = 0; i < grouping->leaves; i++)
        problem->unclipped[i] += length * problem->leaf_variance[i] * sum_above(grouping, i, step);
    for (int j = 0; j < grouping->totals; j++)
        problem->wanted[j] -= length * problem->total_variance[j] * step[j];
    return true;
}

static bool solve(Problem *problem)
{
    double *residual = AFC_NEW(double, problem->grouping->totals);
    bool solved = false, stuck = false;
    int fewest_crossings = problem->grouping->leaves + 1;
    for (int steps = 0; !solved && !stuck && steps < MOST_STEPS; steps++) {
        AfcScope *scope = afc_scope_open();
        solved = find_residual(problem, residual);
        stuck = !solved && !take_step(problem, residual, &fewest_crossings);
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
    for (int stage = 0; stage < AFC_COUNT(variance_floors); stage++) {
        set_floor(&problem, variance_floors[stage]);
        if (!solve(&problem))
            return afc_hint(afc_fail(AFC_NUMERICAL, "the forecasts could not be reconciled"),
                            "Crossed totals contradict each other, yet their intervals are far "
                            "narrower than those of their parts. Widen them.");
    }

    memset(forecast + leaves, 0, grouping->totals * sizeof *forecast);
    for (int i = 0; i < leaves; i++) {
        forecast[i] = unit * clipped(problem.unclipped[i]);
        add_above(grouping, i, forecast[i], forecast + leaves);
    }
    return AFC_OK;
}
