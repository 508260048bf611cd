/*
 * A streaming QR factorisation: rows are folded into the triangle R, a block at a time, so memory
 * doesn't depend on their number. Sums of squares are never formed, which would halve the digits.
 */
#ifndef AFC_QR_H
#define AFC_QR_H

#include "numeric/linalg/linalg.h"

#include <stddef.h>
#include <stdint.h>

/* An odd number of cache lines, so that the block's columns don't share cache sets. */
constexpr int AFC_QR_BLOCK = 136;

/* One allocation without pointers: it can be copied as bytes. */
typedef struct AfcQr {
    int64_t rows;  /* held ones included */
    int width;     /* the intercept's column if there is one, the regressors, then y */
    int intercept; /* 0 or 1. With it, rows are measured from the first, which keeps their digits */
    int held;      /* rows that wait in the block */
    int extended;  /* R is close enough to singular to need extended precision */
    int is_rough;  /* the caller's choice: double precision will do, however singular R is */
    double cells[]; /* the block, the first row, R, and R's rounding errors */
} AfcQr;

size_t afc_qr_size(int width);
AfcQr *afc_qr_new(int regressors, bool intercept);
AfcQr *afc_qr_copy(const AfcQr *qr);

/* Whether bytes from outside are safe to use. */
bool afc_qr_is_valid(const AfcQr *qr, size_t size);

static inline int afc_qr_regressors(const AfcQr *qr)
{
    return qr->width - qr->intercept - 1;
}

/* Folds the held rows into R. */
void afc_qr_flush(AfcQr *qr);

/* Adds a row of finite values. */
static inline void afc_qr_add_row(AfcQr *qr, const double *x, double y)
{
    double *cell = qr->cells + qr->intercept * AFC_QR_BLOCK + qr->held;
    for (int j = 0, count = afc_qr_regressors(qr); j < count; j++, cell += AFC_QR_BLOCK)
        *cell = x[j];
    *cell = y;
    qr->rows++;
    if (++qr->held == AFC_QR_BLOCK)
        afc_qr_flush(qr);
}

/* Adds the rows that have no NaN. Column j starts at x + j * stride. */
void afc_qr_add_rows(AfcQr *qr, const double *x, int stride, const double *y, int rows);

/* Adds all the rows of another factorisation of the same columns. */
void afc_qr_merge(AfcQr *qr, const AfcQr *other);

/*
 * R of all the rows, width by width and column-major, in the current scope. With an intercept, what
 * lies past its first row and column is the R of the centred columns.
 */
const double *afc_qr_triangle(AfcQr *qr);

/* With an intercept and a row: the mean of each regressor, then of y, in the current scope. */
double *afc_qr_means(AfcQr *qr);

/*
 * The factorisation of the same rows and y, with an intercept, whose regressors are
 * (x - centre)' weights. `weights` has a column for each of the `count` new regressors.
 */
AfcQr *afc_qr_transformed(AfcQr *qr, const double *centre, const double *weights, int count);

typedef struct AfcQrSolution {
    int rank;
    bool *redundant;      /* for each column but y's */
    double *coefficients; /* 0 where redundant */
    double *origin;       /* the row that the rest are measured from, y last; 0 without intercept */
    double *inverse;      /* R^-1, column-major and square; redundant rows and columns are 0 */
    double residual_norm;
    double explained_norm; /* of the fitted values, about their mean if there is an intercept */
} AfcQrSolution;

/* Regresses y - origin on x - origin. The arrays lie in the current scope. */
AfcStatus afc_qr_solve(AfcQr *qr, AfcQrSolution *solution);

#endif
