/* Quadratic programmes whose only constraints are bounds. */
#ifndef AFC_BOX_H
#define AFC_BOX_H

constexpr int AFC_MAX_BOX_SIZE = 256;

typedef struct AfcBox {
    int size;
    const double *hessian;    /* positive definite; both triangles */
    const double *descent;    /* minus the gradient at 0 */
    const double *low, *high; /* low <= 0 <= high; may be infinite */
    double *scratch;          /* as large as the hessian */
} AfcBox;

/* Minimises x' hessian x / 2 - descent' x by an active set. Allocates nothing. */
void afc_solve_in_box(const AfcBox *box, double *x);

#endif
