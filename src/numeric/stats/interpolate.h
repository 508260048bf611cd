/* Filling the gaps of a series. */
#ifndef AFC_INTERPOLATE_H
#define AFC_INTERPOLATE_H

/*
 * A copy of y with every gap filled: by a straight line, plus the seasonal pattern when the period
 * is over 1. Needs one known value.
 */
double *afc_interpolate(const double *y, int n, int period);

#endif
