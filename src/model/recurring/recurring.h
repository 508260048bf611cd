/* What the calendar does to a series of days or weeks time after time, found from the series. */
#ifndef AFC_RECURRING_H
#define AFC_RECURRING_H

#include "model/data.h"

/* The step is a day or a week. */
bool afc_has_recurring_days(AfcStep step);

/*
 * The effect on z, over the data's n + horizon slots, of holidays, feasts, dates of its own and
 * days of the month. z has n values, with NaN for gaps; it may hold spikes and shifts.
 */
double *afc_recurring_days(const double *z, const AfcData *data);

#endif
