/* Turns nearly dependent columns into nearly orthogonal ones, without losing their digits. */
#ifndef AFC_DECORRELATE_H
#define AFC_DECORRELATE_H

/* Columns of `rows` values. Each value is the sum of its two parts, of which `low` is tiny. */
typedef struct AfcSplitColumns {
    int rows, width;
    double *high, *low;
} AfcSplitColumns;

/*
 * Gives a unit upper triangle T for which R T is nearly diagonal, and writes the columns times T
 * over zeros. R's columns marked as empty explain no other. The parts are overwritten.
 */
double *afc_decorrelate(const double *r, const bool *empty, AfcSplitColumns columns,
                        double *product);

#endif
