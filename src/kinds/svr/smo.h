/*
 * Epsilon support vector regression by sequential minimal optimisation. It minimises
 *   b'Kb / 2 - y'b + epsilon * sum |b|,  with sum b = 0 and |b| <= cost,
 * choosing pairs as in Fan, Chen and Lin, "Working set selection using second order information for
 * training support vector machines".
 */
#ifndef AFC_SMO_H
#define AFC_SMO_H

#include "kinds/svr/rbf.h"

constexpr int AFC_MAX_SVR_ROWS = 100000;

typedef struct AfcSvrProblem {
    int n;
    AfcRbf *kernel;
    const double *y;      /* of about unit size */
    const bool *left_out; /* optional: rows that are only predicted */
    double cost, epsilon;
    double tolerance; /* on the greatest violation of optimality, in y's units */
    int64_t most_steps;
} AfcSvrProblem;

typedef struct AfcSvrSolution {
    double *coefficients; /* on entry: zeros, or a solution for the same rows at other settings */
    double *errors;       /* the prediction minus y, for every row */
    double bias;
    bool converged;
} AfcSvrSolution;

void afc_solve_svr(const AfcSvrProblem *problem, AfcSvrSolution *solution);

#endif
