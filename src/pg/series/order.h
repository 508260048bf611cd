/* Sorting rows by time. */
#ifndef AFC_ORDER_H
#define AFC_ORDER_H

#include "postgres.h"

/* A time and the place of its row. */
typedef struct AfcTimedRow {
    int64 time;
    int64 row;
} AfcTimedRow;

/* Returns the same array if it is in order, and otherwise perhaps a new one. */
const AfcTimedRow *afc_sort_by_time(AfcTimedRow *rows, int count);

#endif
