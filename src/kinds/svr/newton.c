/*
 * The range-space method of Nocedal and Wright, "Numerical Optimization". Each constraint a'd = 0
 * takes a multiple of u = P a from the direction, where P is the inverse Hessian less u u' for each
 * earlier constraint, and u is scaled so that a'u = sqrt(a'Pa). One factorisation serves them all.
 */
#include "kinds/svr/newton.h"

#include "base/util.h"
#include "numeric/linalg/dense.h"
#include "numeric/linalg/linalg.h"

constexpr double RIDGE = 1e-7; /* shortens the step where the Hessian is singular */

typedef struct Walk {
    const AfcNewtonProblem *problem;
    double *direction;
    double *constraints; /* a column u for each */
    double *overlaps;
    int count;
    bool *stopped;
} Walk;

/* Keeps the direction at right angles to `normal`; false if rounding has left no room. */
static bool constrain(Walk *walk, const double *normal)
{
    int n = walk->problem->n;
    double *u = walk->constraints + (ptrdiff_t)walk->count * n;
    for (int i = 0; i < n; i++)
        u[i] = -normal[i];
    afc_column_dots(walk->constraints, n, n, walk->count, u, walk->overlaps);
    memcpy(u, normal, (size_t)n * sizeof *u);
    afc_cholesky_solve(walk->problem->hessian, n, u, 1);
    afc_add_product(walk->constraints, n, n, walk->count, walk->overlaps, u);
    double square = afc_dot(normal, u, n);
    if (!(square > 0))
        return false;
    afc_axpy(-afc_dot(normal, walk->direction, n) / square, u, walk->direction, n);
    double scale = 1 / sqrt(square), sum = 0;
    walk->count++;
    for (int i = 0; i < n; i++) {
        u[i] *= scale;
        sum += walk->stopped[i] ? 0 : walk->direction[i];
    }
    /* The constraints hold only to rounding, which the inverse magnifies. */
    double excess = sum / (n + 1 - walk->count);
    for (int i = 0; i < n; i++)
        walk->direction[i] = walk->stopped[i] ? 0 : walk->direction[i] - excess;
    return true;
}

static double wall(const Walk *walk, int i)
{
    return walk->problem->floors[i] + (walk->direction[i] > 0 ? walk->problem->width : 0);
}

/* Goes the whole way and returns -1, or as far as the first wall and returns who met it. */
static int advance(Walk *walk, double *values)
{
    const AfcNewtonProblem *problem = walk->problem;
    double share = 1;
    int first = -1;
    for (int i = 0; i < problem->n; i++) {
        double room = fabs(wall(walk, i) - values[i]);
        if (room < share * fabs(walk->direction[i])) {
            share = room / fabs(walk->direction[i]);
            first = i;
        }
    }
    for (int i = 0; i < problem->n; i++) {
        values[i] = i == first ? wall(walk, i)
                               : afc_clamp(values[i] + share * walk->direction[i],
                                           problem->floors[i], problem->floors[i] + problem->width);
        walk->direction[i] *= 1 - share;
    }
    return first;
}

void afc_newton_in_box(const AfcNewtonProblem *problem, double *values)
{
    int n = problem->n;
    for (int i = 0; i < n; i++)
        problem->hessian[i * n + i] += RIDGE;
    if (!afc_cholesky(problem->hessian, n))
        return;
    Walk walk = {.problem = problem,
                 .direction = AFC_NEW(double, n),
                 .constraints = AFC_NEW(double, n *n),
                 .overlaps = AFC_NEW(double, n),
                 .stopped = AFC_NEW(bool, n)};
    afc_axpy(-1, problem->gradient, walk.direction, n);
    afc_cholesky_solve(problem->hessian, n, walk.direction, 1);
    double *normal = afc_filled(1, (size_t)n);
    while (walk.count + 1 < n && constrain(&walk, normal)) {
        int stopped = advance(&walk, values);
        if (stopped < 0)
            break;
        walk.stopped[stopped] = true;
        memset(normal, 0, (size_t)n * sizeof *normal);
        normal[stopped] = 1;
    }
}
