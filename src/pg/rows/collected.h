/* Plain rows that an aggregate keeps, and their one order, whatever order they came in. */
#ifndef AFC_COLLECTED_H
#define AFC_COLLECTED_H

#include "pg/rows/row.h"
#include "pg/rows/sorting.h"
#include "pg/runtime/cells.h"

#include "model/data.h"

/* NaN in x is a missing value. `labels` may be nullptr. */
void afc_collect_row(AfcCells *cells, const AfcInputs *x, const AfcRowLabels *labels, double y);

/* The length of the first row's x. */
int afc_collected_numbers(const AfcCells *cells);

typedef struct AfcCollected {
    int n, regressors;      /* the numbers of x, then the labels' indices */
    AfcSortedRow *rows;     /* each is its regressors, then y; they are in the order of those */
    const AfcRole *roles;   /* as in AfcData */
    const AfcTexts *levels; /* as in AfcData, each in the order of its bytes */
} AfcCollected;

/* It may point into the cells, which stay as they are. */
AfcCollected afc_collected(const AfcCells *cells);

/* The same rows as columns. */
AfcData afc_collected_columns(const AfcCollected *collected);

/* The same rows as a factorisation with an intercept. None may have a missing value. */
struct AfcQr *afc_collected_factors(const AfcCollected *collected);

#endif
