/* Days of a daily series that stand out every year: public holidays, and dates of its own. */
#ifndef AFC_HISTORY_RECURRING_H
#define AFC_HISTORY_RECURRING_H

#include "model/data.h"

/* Their effect on z, which has n values with NaN for gaps, over the data's n + horizon slots. */
double *afc_recurring_days(const double *z, const AfcData *data);

#endif
