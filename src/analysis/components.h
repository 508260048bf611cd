/* A fit or forecast as the sum of its parts, and the revision from one forecast to another. */
#ifndef AFC_COMPONENTS_H
#define AFC_COMPONENTS_H

#include "analysis/forecast.h"

/* value = trend + seasonal + holiday + regressors. The parts are NaN together. */
typedef struct AfcComponents {
    double value;
    double trend, seasonal, holiday, regressors;
    double calendar; /* the part of `seasonal` that is owed to month length and weekday mix */
} AfcComponents;

/* Slot t of a forecast made with AFC_WANT_COMPONENTS: a one-step fit in the history. */
AfcComponents afc_components_at(const AfcForecast *forecast, int t);

/*
 * The one-step error of y in slot t over its spread, on the scale that was modelled: R's innovation
 * residual. It is 0 where y only starts the differences. The path has its past spread.
 */
double afc_innovation(const AfcPath *path, int t, double y);

/* The later less the earlier, part by part. */
AfcComponents afc_components_change(AfcComponents earlier, AfcComponents later);

/* Fails unless two states of a series lie on one grid of times, in that order, and not far apart.
 */
AfcStatus afc_check_revision(const AfcData *earlier, const AfcData *later);

/* How many steps of the data's horizon, from the first on, have all their regressors. */
int afc_steps_with_regressors(const AfcData *data);

#endif
