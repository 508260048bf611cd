/*
 * Minimisation of a smooth function of many variables: Liu and Nocedal, "On the limited memory BFGS
 * method for large scale optimization".
 */
#ifndef AFC_LBFGS_H
#define AFC_LBFGS_H

/* Returns the value at x and fills the gradient. */
typedef double (*AfcSmoothFunction)(void *context, const double *x, double *gradient);

typedef struct AfcLbfgs AfcLbfgs;

/* Starts at x, which the steps then update. Allocated in the current scope. */
AfcLbfgs *afc_lbfgs_start(AfcSmoothFunction function, void *context, double *x, int n);

/* One step downhill; false when none can be found. */
bool afc_lbfgs_step(AfcLbfgs *search);

double afc_lbfgs_value(const AfcLbfgs *search);

#endif
