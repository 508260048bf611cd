/*
 * The smooth variables are eliminated, and the rest found by an active set: Osborne, Presnell and
 * Turlach, "A new approach to variable selection in least squares problems".
 */
#include "kinds/prophet/lasso.h"

#include "numeric/linalg/dense.h"
#include "numeric/linalg/linalg.h"

/* The problem in the penalised variables alone. */
typedef struct Reduced {
    int n;
    double *curvature, *descent, *x;
    double penalty;
    int *sign; /* 0 outside the active set */
    int *active;
    double *factor, *step;
} Reduced;

/* Toward the minimum for the present signs; stops where a variable reaches zero, and drops it. */
static bool advance(Reduced *reduced, bool *dropped)
{
    int n = reduced->n, count = 0, *active = reduced->active;
    for (int j = 0; j < n; j++)
        if (reduced->sign[j])
            active[count++] = j;
    *dropped = false;
    if (count == 0)
        return true;
    for (int a = 0; a < count; a++) {
        reduced->step[a] =
            reduced->descent[active[a]] - reduced->penalty * reduced->sign[active[a]];
        for (int b = a; b < count; b++)
            reduced->factor[a * count + b] = reduced->curvature[active[a] * n + active[b]];
    }
    if (!afc_cholesky(reduced->factor, count))
        return false;
    afc_cholesky_solve(reduced->factor, count, reduced->step, 1);

    double share = 1;
    int blocking = -1;
    for (int a = 0; a < count; a++) {
        double x = reduced->x[active[a]];
        if ((x + share * reduced->step[a]) * reduced->sign[active[a]] < 0) {
            share = -x / reduced->step[a];
            blocking = active[a];
        }
    }
    for (int a = 0; a < count; a++) {
        double move = share * reduced->step[a];
        reduced->x[active[a]] += move;
        afc_axpy(-move, reduced->curvature + (size_t)active[a] * (size_t)n, reduced->descent, n);
    }
    if (blocking >= 0) {
        reduced->x[blocking] = 0;
        reduced->sign[blocking] = 0;
        *dropped = true;
    }
    return true;
}

/* Activates the variable whose slope exceeds the penalty most; false if there is none. */
static bool admit(Reduced *reduced)
{
    int best = -1;
    double steepest = reduced->penalty * (1 + 1e-7);
    for (int j = 0; j < reduced->n; j++)
        if (!reduced->sign[j] && fabs(reduced->descent[j]) > steepest) {
            steepest = fabs(reduced->descent[j]);
            best = j;
        }
    if (best >= 0)
        reduced->sign[best] = reduced->descent[best] > 0 ? 1 : -1;
    return best >= 0;
}

static bool solve_reduced(Reduced *reduced)
{
    for (int j = 0; j < reduced->n; j++)
        reduced->sign[j] = (reduced->x[j] > 0) - (reduced->x[j] < 0);
    /* Every round goes downhill; the bound only ends a cycle of rounding errors. */
    for (int round = 0; round < 10 * reduced->n; round++) {
        bool dropped;
        afc_check_interrupts();
        if (!advance(reduced, &dropped))
            return false;
        if (!dropped && !admit(reduced))
            break;
    }
    return true;
}

static bool step_in_scope(const AfcLasso *problem, double *x)
{
    size_t n = (size_t)problem->n, smooth = (size_t)problem->smooth, rest = n - smooth;
    const double *coupling = problem->curvature + smooth * n;
    double *factor = AFC_NEW(double, smooth *smooth);
    for (size_t j = 0; j < smooth; j++)
        memcpy(factor + j * smooth, problem->curvature + j * n, smooth * sizeof *factor);
    if (!afc_cholesky(factor, problem->smooth))
        return false;

    /* How the smooth variables follow each penalised one, then their step while those stay. */
    double *response = AFC_NEW(double, (rest + 1) * smooth), *step = response + rest * smooth;
    for (size_t j = 0; j < rest; j++)
        memcpy(response + j * smooth, coupling + j * n, smooth * sizeof *response);
    memcpy(step, problem->descent, smooth * sizeof *step);
    afc_cholesky_solve(factor, problem->smooth, response, (int)rest + 1);

    double *schur = AFC_NEW(double, (rest + 1) * rest);
    for (size_t j = 0; j <= rest; j++) {
        const double *whole = (j < rest ? coupling + j * n : problem->descent) + smooth;
        double *column = schur + j * rest;
        afc_column_dots(coupling, problem->n, problem->smooth, (int)rest, response + j * smooth,
                        column);
        for (size_t i = 0; i < rest; i++)
            column[i] = whole[i] - column[i];
    }
    Reduced reduced = {.n = (int)rest,
                       .curvature = schur,
                       .descent = schur + rest * rest,
                       .x = afc_copy(x + smooth, rest),
                       .penalty = problem->penalty,
                       .sign = AFC_NEW(int, rest),
                       .active = AFC_NEW(int, rest),
                       .factor = AFC_NEW(double, rest *rest),
                       .step = AFC_NEW(double, rest)};
    if (!solve_reduced(&reduced))
        return false;
    for (size_t j = 0; j < rest; j++) {
        afc_axpy(x[smooth + j] - reduced.x[j], response + j * smooth, step, problem->smooth);
        x[smooth + j] = reduced.x[j];
    }
    afc_axpy(1, step, x, problem->smooth);
    return true;
}

bool afc_lasso_step(const AfcLasso *problem, double *x)
{
    AfcScope *scope = afc_scope_open();
    bool solved = step_in_scope(problem, x);
    afc_scope_close(scope);
    return solved;
}
