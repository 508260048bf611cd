/* A small dense quadratic with an absolute penalty on its last variables. */
#ifndef AFC_LASSO_H
#define AFC_LASSO_H

#include "base/util.h"

typedef struct AfcLasso {
    int n;
    int smooth;              /* the first variables, which have no penalty; at least one */
    const double *curvature; /* A: n by n, both triangles */
    const double *descent;   /* g: minus the quadratic's gradient at the start */
    double penalty;
} AfcLasso;

/*
 * Moves x by the d that minimises d'Ad / 2 - g'd + penalty * sum |x[j] + d[j]| over j >= smooth.
 * Variables that belong at zero become exactly zero. False when A is not positive definite.
 */
bool afc_lasso_step(const AfcLasso *problem, double *x);

#endif
