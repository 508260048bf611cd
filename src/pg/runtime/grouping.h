/* Finds which rows of a ROLLUP, a CUBE or other grouping sets add up to which. */
#ifndef AFC_GROUPING_H
#define AFC_GROUPING_H

#include "pg/runtime/call.h"

#include "analysis/reconcile.h"

constexpr int AFC_MAX_KEYS = 32;

typedef struct AfcKeyedRow {
    const char **keys; /* NULL where the row is a total over that key */
    uint32 given;      /* a bit for each key that isn't NULL */
    int position;      /* the caller's own */
    int place;         /* its number in the grouping */
} AfcKeyedRow;

/* Copies the keys. `width` is their number, or negative before the first row. */
AfcKeyedRow afc_keyed_row(ArrayType *keys, int position, int *width);

/* Sorts the rows and gives each its place, which doesn't depend on the order that they came in. */
AfcGrouping afc_find_grouping(AfcKeyedRow *rows, int count, int width);

#endif
