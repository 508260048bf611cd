/* How a learner forecasts a series that has no regressors. */
#ifndef AFC_OWN_LAGS_H
#define AFC_OWN_LAGS_H

#include "models/model.h"

/* own_lags(learner), with a copy of the learner in the current scope. */
AfcModel *afc_on_own_lags(const AfcModel *learner);

#endif
