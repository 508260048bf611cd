/* Summaries of a sample. NaN is a missing value and is skipped; no values give NaN. */
#ifndef AFC_SUMMARY_H
#define AFC_SUMMARY_H

#include <stddef.h>

int afc_count_known(const double *values, int n);

/* The place of the first known value, n if there is none; and the one after the last, or 0. */
int afc_first_known(const double *values, int n);
int afc_known_end(const double *values, int n);

double afc_mean(const double *values, int n);
double afc_root_mean_square(const double *values, int n);
double afc_standard_deviation(const double *values, int n); /* divides by count - 1 */
void afc_range(const double *values, int n, double *least, double *greatest);

/* The largest absolute value, but at least DBL_MIN: a unit that is safe to divide by. */
double afc_magnitude(const double *values, int n);

bool afc_all_finite(const double *values, size_t count);

/* The least-squares slope of the values against their places. Needs two. */
double afc_slope(const double *values, int n);

/* R's type 7, in expected linear time. */
double afc_quantile(const double *values, int n, double probability);
double afc_median(const double *values, int n);

/* The median of a few values without NaN, which it sorts. */
double afc_small_median(double *values, int count);

/* A quantile of the absolute values. */
double afc_size_quantile(const double *values, int n, double probability);

/* The standard deviation of normal errors about 0, from their median size. */
double afc_robust_deviation(const double *errors, int n);

/* A quantile of n >= 1 values without NaN, which it reorders; allocates nothing. */
double afc_quantile_in_place(double *values, int n, double probability);

/* Ascending; no NaN. Can be cancelled. */
void afc_sort(double *values, int n);

#endif
