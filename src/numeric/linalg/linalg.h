/*
 * Dense linear algebra, and the only door to LAPACKE. Matrices are column-major. LAPACK is
 * given finite values only, and every function can be cancelled at the largest sizes.
 */
#ifndef AFC_LINALG_H
#define AFC_LINALG_H

#include "base/error.h"

#include <stddef.h>

/*
 * Factors the symmetric n by n matrix, given by its lower triangle, as L L' in place. False when it
 * is not finite or not positive definite, which is routine inside an optimiser.
 */
bool afc_cholesky(double *matrix, int n);

/* Overwrites the `columns` right-hand sides with the solutions. */
void afc_cholesky_solve(const double *factor, int n, double *sides, int columns);

/*
 * Ridge regression from its normal equations: solves (gram + diag(ridge)) b = side. The side
 * becomes b, and the gram its factor. False as for afc_cholesky.
 */
bool afc_ridge_solve(double *gram, int n, const double *ridge, double *side);

/* Overwrites the factor with the whole inverse of the matrix. */
void afc_cholesky_invert(double *factor, int n);

/* Eigenvalues in descending order; the matrix is overwritten by their unit vectors. */
AfcStatus afc_symmetric_eigen(double *matrix, int n, double *values);

#endif
