/* Sorting rows of numbers. */
#ifndef AFC_SORTING_H
#define AFC_SORTING_H

typedef struct AfcSortedRow {
    double key; /* the row's first value; afterwards, any */
    const double *row;
} AfcSortedRow;

/* Orders them by their first values, then second, and so on; NaN comes first. */
void afc_sort_rows(AfcSortedRow *rows, int count, int width);

#endif
