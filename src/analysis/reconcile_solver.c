/*
 * Non-negative weighted least squares reconciliation. With leaf forecasts f and variances V, total
 * forecasts g and variances W, and S summing leaves into totals:
 *
 *     minimise (x - f)' inv(V) (x - f) + (Sx - g)' inv(W) (Sx - g) over x >= 0,
 *
 * where a signed leaf is free of that bound.
 *
 * At the minimum x = max(0, f + V S'p), where the totals' pulls p solve g - Sx - Wp = 0. That is
 * piecewise linear in p, so Newton's method ends once it knows which leaves are at 0. Each step
 * solves (W + S V S') d = residual over the other leaves by conjugate gradients, which need only
 * passes over the leaves. They crawl when crossed totals are far surer than their leaves; then a
 * Cholesky factor takes over.
 */
#include "analysis/reconcile_solver.h"

#include "numeric/linalg/linalg.h"

/* A total is solved to this share of its size, or of a millionth of the largest value. */
constexpr double TOLERANCE = 1e-12;
constexpr double LEAST_SIZE = 1e-6;

/* Conjugate gradients shrink the residual of one Newton step by this factor. */
constexpr double STEP_REDUCTION = 1e-6;

/* Bounds on the work: Newton steps for each floor, passes in all, and totals in a dense factor. */
constexpr int MOST_STEPS = 500;
constexpr int MOST_PASSES = 20000;
constexpr int MOST_FACTORED = 4000;

/*
 * A total's variance is at least this share of its leaves' sum, so that fixed totals may contradict
 * each other. Each floor's solution is the start for the next, which moves few leaves to or from 0.
 * The floor also bounds the condition number, so if one is too low, the one before gives the
 * answer.
 */
static const double variance_floors[] = {1e-3, 1e-4, 1e-5, 1e-6, 1e-7, 1e-8, 1e-9};

typedef struct Problem {
    const AfcGrouping *grouping;
    const bool *is_signed;                /* by leaf */
    const double *leaf_variance;          /* V */
    const double *given, *given_variance; /* g; W before its floor */
    double *unclipped;                    /* f + V S'p */
    double *wanted, *total_variance;      /* g - Wp; W, or 0 where the total takes no part */
    double *variance_below;               /* S V 1 */
    double *size;                         /* what a total's rounding errors are in proportion to */
    double *leaves_below;
    int passes_left; /* for conjugate gradients */
} Problem;

static inline bool is_held_at_zero(const Problem *problem, int leaf, double unclipped)
{
    return unclipped < 0 && !problem->is_signed[leaf];
}

static inline double clipped(const Problem *problem, int leaf, double unclipped)
{
    return is_held_at_zero(problem, leaf, unclipped) ? 0 : unclipped;
}

static Problem pose(const AfcGrouping *grouping, AfcTargets targets)
{
    int leaves = grouping->leaves, totals = grouping->totals;
    Problem problem = {.grouping = grouping,
                       .is_signed = targets.is_signed,
                       .leaf_variance = targets.variance,
                       .given = targets.value + leaves,
                       .given_variance = targets.variance + leaves,
                       .unclipped = afc_copy(targets.value, leaves),
                       .wanted = afc_copy(targets.value + leaves, totals),
                       .total_variance = AFC_NEW(double, totals),
                       .variance_below = AFC_NEW(double, totals),
                       .size = afc_filled(LEAST_SIZE, totals),
                       .leaves_below = AFC_NEW(double, totals)};
    for (int i = 0; i < leaves; i++) {
        afc_add_above(grouping, i, targets.variance[i], problem.variance_below);
        afc_add_above(grouping, i, fabs(targets.value[i]), problem.size);
        afc_add_above(grouping, i, 1, problem.leaves_below);
    }
    for (int j = 0; j < totals; j++)
        problem.size[j] += fabs(problem.given[j]);

    /* About as many passes as cost the same as a few factors. */
    double passes = 300 + pow(totals, 3) / (10.0 * grouping->first[leaves] + 1);
    problem.passes_left = (int)fmin(passes, MOST_PASSES);
    return problem;
}

/* Keeps the pulls as they are. */
static void set_floor(Problem *problem, double share)
{
    for (int j = 0; j < problem->grouping->totals; j++) {
        double before = problem->total_variance[j], below = problem->variance_below[j];
        bool takes_part = below > 0 && !isnan(problem->given[j]);
        double now = takes_part ? fmax(problem->given_variance[j], share * below) : 0;
        if (now < before)
            problem->wanted[j] += (1 - now / before) * (problem->given[j] - problem->wanted[j]);
        problem->total_variance[j] = now;
    }
}

/*
 * Fills g - Sx - Wp, and returns the total where it is largest for its size, or -1 if only rounding
 * is left. Rounding is set to 0, since that of a large total would hide a small one's residual.
 */
static int find_residual(const Problem *problem, double *residual)
{
    const AfcGrouping *grouping = problem->grouping;
    double *sums = AFC_NEW(double, grouping->totals);
    for (int i = 0; i < grouping->leaves; i++)
        afc_add_above(grouping, i, clipped(problem, i, problem->unclipped[i]), sums);
    int worst = -1;
    double largest = TOLERANCE;
    for (int j = 0; j < grouping->totals; j++) {
        residual[j] = 0;
        if (problem->total_variance[j] == 0)
            continue;
        double gap = problem->wanted[j] - sums[j];
        double share =
            fabs(gap) / (sqrt(problem->leaves_below[j]) * (problem->size[j] + fabs(sums[j])));
        if (share > TOLERANCE / 100)
            residual[j] = gap;
        if (!(share <= largest)) {
            largest = share;
            worst = j;
        }
    }
    return worst;
}

/* (W + S V S') times a vector, where V is 0 for the leaves that are held at 0. */
static void multiply(Problem *problem, const double *variance, const double *vector,
                     double *product)
{
    const AfcGrouping *grouping = problem->grouping;
    for (int j = 0; j < grouping->totals; j++)
        product[j] = problem->total_variance[j] * vector[j];
    for (int i = 0; i < grouping->leaves; i++)
        afc_add_above(grouping, i, variance[i] * afc_sum_above(grouping, i, vector), product);
    problem->passes_left--;
}

/* Conjugate gradients, preconditioned by the diagonal. */
static double *iterated_step(Problem *problem, const double *variance, const double *residual)
{
    const AfcGrouping *grouping = problem->grouping;
    int n = grouping->totals;
    double *scaling = afc_copy(problem->total_variance, n);
    for (int i = 0; i < grouping->leaves; i++)
        afc_add_above(grouping, i, variance[i], scaling);
    for (int j = 0; j < n; j++)
        scaling[j] = problem->total_variance[j] > 0 ? 1 / scaling[j] : 0;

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

/* The same step by a Cholesky factor; nullptr if it can't be had. */
static double *factored_step(const Problem *problem, const double *variance, const double *residual)
{
    const AfcGrouping *grouping = problem->grouping;
    int n = grouping->totals;
    if (n > MOST_FACTORED)
        return nullptr;
    double *matrix = AFC_NEW(double, n *n), *step = afc_copy(residual, n);
    for (int i = 0; i < grouping->leaves; i++) {
        afc_check_interrupts();
        for (int k = grouping->first[i]; k < grouping->first[i + 1]; k++)
            afc_add_above(grouping, i, variance[i], matrix + (size_t)grouping->above[k] * n);
    }
    for (int j = 0; j < n; j++) {
        matrix[j * n + j] += problem->total_variance[j];
        /* A total that takes no part gets a row of the identity, and so no pull. */
        for (int k = 0; k < n && problem->total_variance[j] == 0; k++)
            matrix[j * n + k] = matrix[k * n + j] = j == k;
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
            double pull = afc_sum_above(grouping, i, step), from = problem->unclipped[i];
            double to = from + length * problem->leaf_variance[i] * pull;
            slope -= pull * (clipped(problem, i, to) - clipped(problem, i, from));
        }
        if (slope > 0)
            low = length;
        else
            high = length;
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
        double move = problem->leaf_variance[i] * afc_sum_above(problem->grouping, i, step);
        crossings += is_held_at_zero(problem, i, problem->unclipped[i]) !=
                     is_held_at_zero(problem, i, problem->unclipped[i] + move);
    }
    return crossings;
}

static bool take_step(Problem *problem, const double *residual, int *fewest_crossings)
{
    const AfcGrouping *grouping = problem->grouping;
    double *variance = AFC_NEW(double, grouping->leaves);
    for (int i = 0; i < grouping->leaves; i++)
        variance[i] =
            is_held_at_zero(problem, i, problem->unclipped[i]) ? 0 : problem->leaf_variance[i];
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
        problem->unclipped[i] +=
            length * problem->leaf_variance[i] * afc_sum_above(grouping, i, step);
    for (int j = 0; j < grouping->totals; j++)
        problem->wanted[j] -= length * problem->total_variance[j] * step[j];
    return true;
}

/* Returns -1, or else the total that is furthest from a solution. */
static int solve(Problem *problem)
{
    double *residual = AFC_NEW(double, problem->grouping->totals);
    int worst = -1, fewest_crossings = problem->grouping->leaves + 1;
    bool goes_on = true;
    for (int steps = 0; goes_on && steps < MOST_STEPS; steps++) {
        AfcScope *scope = afc_scope_open();
        worst = find_residual(problem, residual);
        goes_on = worst >= 0 && take_step(problem, residual, &fewest_crossings);
        afc_scope_close(scope);
    }
    return worst;
}

int afc_nearest_coherent(const AfcGrouping *grouping, AfcTargets targets, double *solution)
{
    int leaves = grouping->leaves;
    Problem problem = pose(grouping, targets);
    for (int stage = 0; stage < AFC_COUNT(variance_floors); stage++) {
        set_floor(&problem, variance_floors[stage]);
        int worst = solve(&problem);
        if (worst >= 0 && stage == 0)
            return leaves + worst;
        if (worst >= 0)
            break;
        for (int i = 0; i < leaves; i++)
            solution[i] = clipped(&problem, i, problem.unclipped[i]) + 0.0;
    }
    memset(solution + leaves, 0, grouping->totals * sizeof *solution);
    for (int i = 0; i < leaves; i++)
        afc_add_above(grouping, i, solution[i], solution + leaves);
    return -1;
}
