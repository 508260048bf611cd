/* Plain rows that an aggregate keeps, and their one order, whatever order they came in. */
#ifndef AFC_COLLECTED_H
#define AFC_COLLECTED_H

#include "pg/runtime/cells.h"
#include "pg/rows/row.h"

#include "model/data.h"

/* The key is what rows are sorted by first. */
void afc_collect_row(AfcCells *cells, double key, const AfcInputs *x, double y);

/* The rows in order of key, x and y. `keys`, unless NULL, receives their keys. */
AfcData afc_collected_rows(const AfcCells *cells, double *keys);

#endif
