/* Sorting rows of numbers. */
#ifndef AFC_SORTING_H
#define AFC_SORTING_H

/* Orders the pointers by their rows' first values, then second, and so on; NaN comes first. */
void afc_sort_rows(const double **rows, int count, int width);

#endif
