/* A Newton step on a convex quadratic, for values that keep their sum and stay in a box. */
#ifndef AFC_NEWTON_H
#define AFC_NEWTON_H

typedef struct AfcNewtonProblem {
    int n;
    double *hessian;        /* its lower triangle, of about unit size; overwritten */
    const double *gradient; /* at the starting values */
    const double *floors;   /* each value stays from its floor to its floor + width */
    double width;
} AfcNewtonProblem;

/* Moves the values toward the minimum. One that meets a wall stays there, and the rest go on. */
void afc_newton_in_box(const AfcNewtonProblem *problem, double *values);

#endif
