/* Classical decomposition: each season's mean distance from, or ratio to, a centred average. */
#ifndef AFC_SEASONAL_H
#define AFC_SEASONAL_H

/* The moving average over a cycle. Fills all but half a period at each end. */
void afc_centred_average(const double *y, int n, int period, double *trend);

/*
 * The pattern of n > period values without NaN, in the current scope: y[t] has element t % period.
 * Its mean is 0, or 1 for ratios, which need positive values. Under three cycles, a line stands in
 * for the average. `remainder`, unless NULL, gets the variance that is left unexplained.
 */
double *afc_seasonal_pattern(const double *y, int n, int period, bool ratios, double *remainder);

#endif
