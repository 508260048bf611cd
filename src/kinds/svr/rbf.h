/* The radial basis kernel exp(-gamma |a - b|^2) among rows, computed on demand and cached. */
#ifndef AFC_RBF_H
#define AFC_RBF_H

#include "base/util.h"

/* Column j starts at x + j * n. */
typedef struct AfcPoints {
    int n, columns;
    const double *x;
} AfcPoints;

typedef struct AfcRbf AfcRbf;

/* In the current scope. With its subsets it caches at most 128 MB. */
AfcRbf *afc_rbf_new(AfcPoints points, double gamma);

/* Stores all the distances, so that each further gamma costs only the exponentials. */
void afc_rbf_keep_distances(AfcRbf *rbf);
void afc_rbf_set_gamma(AfcRbf *rbf, double gamma);

/* The kernel among some of the rows, at most half. It must not outlive its parent's gamma. */
AfcRbf *afc_rbf_subset(AfcRbf *parent, const int *rows, int count);

/* Row i, padded with finite values. It stays valid until two other rows have been asked for. */
const double *afc_rbf_row(AfcRbf *rbf, int i);

/* The sum over rows of coefficient * kernel(row, point); allocates nothing. */
double afc_rbf_expansion(AfcPoints points, double gamma, const double *coefficients,
                         const double *point);

#endif
