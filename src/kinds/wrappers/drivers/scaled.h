/* For wrappers in which y is a known factor times what a nested model forecasts. */
#ifndef AFC_SCALED_H
#define AFC_SCALED_H

#include "model/model.h"

/*
 * The data with y divided by the factor of each slot, and missing where that isn't positive. What
 * the series knows beyond its rows is in y's units, so it is left behind.
 */
AfcData afc_divided(const AfcData *data, const double *factors);

/*
 * Turns a path over such data into one over y. In the components, whatever a factor adds beyond
 * the usual one goes to the regressors.
 */
void afc_multiply_path(AfcPath *path, const AfcData *data, const double *factors, double usual);

#endif
