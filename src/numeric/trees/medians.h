/* Medians in place, which are the leaves' values under absolute loss. */
#ifndef AFC_MEDIANS_H
#define AFC_MEDIANS_H

/* The least value up to which lie half of the values. Reorders the count >= 1 of them. */
double afc_lower_median(double *values, int count);

#endif
