/* Sorting rows of numbers. */
#ifndef AFC_SORTING_H
#define AFC_SORTING_H

typedef struct AfcKeyedRow {
    double key; /* the row's first value; afterwards, any */
    const double *row;
} AfcKeyedRow;

/* Orders them by their first values, then second, and so on; NaN comes first. */
void afc_sort_rows(AfcKeyedRow *rows, int count, int width);

#endif
