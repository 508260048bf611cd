/*
 * Dense linear algebra, and the only door to LAPACKE. Matrices are column-major. LAPACK is
 * given finite values only, and every function can be cancelled at the largest sizes.
 */
#ifndef AFC_LINALG_H
#define AFC_LINALG_H

#include "base/error.h"

#include <stdbool.h>
#include <stddef.h>

/*
 * Factors the symmetric n by n matrix, given by its lower triangle, as L L' in place. False when it
 * is not finite or not positive definite, which is routine inside an optimiser.
 */
AFC_CHECKED bool afc_cholesky(double *matrix, int n);

/* Overwrites the `columns` right-hand sides with the solutions. */
void afc_cholesky_solve(const double *factor, int n, double *sides, int columns);

/* Overwrites the factor with the whole inverse of the matrix. */
void afc_cholesky_invert(double *factor, int n);

/* Eigenvalues in descending order; the matrix is overwritten by their unit vectors. */
AFC_CHECKED AfcStatus afc_symmetric_eigen(double *matrix, int n, double *values);

typedef struct AfcLeastSquares {
    int rows;             /* those used */
    int rank;             /* the columns kept */
    double *coefficients; /* 0 for a redundant column */
    bool *redundant;      /* depends on the columns before it, as in R's lm */
    double *covariance;   /* (X'X)^-1, columns by columns; 0 where redundant */
    double residual_sum_of_squares;
} AfcLeastSquares;

/*
 * Least squares by QR, with no implied intercept. Column j starts at x + j * stride. A row with a
 * NaN in y or x is skipped. The result's arrays are allocated in the current scope.
 */
AFC_CHECKED AfcStatus afc_least_squares(const double *x, int stride, const double *y, int rows,
                                        int columns, AfcLeastSquares *result);

#endif
