/* What capacity means to the models that heed it. */
#ifndef AFC_CAPACITY_H
#define AFC_CAPACITY_H

#include "model/data.h"

/* The data without its capacity among the regressors. */
AfcData afc_without_capacity(const AfcData *data);

/* The same, with y for each unit of the capacity, if there is one. */
AfcData afc_as_load_factors(const AfcData *data);

/* Fails for a capacity that is negative, or that y is mostly over: it can't be the right column. */
AfcStatus afc_check_capacity(const AfcData *data);

#endif
