/* Between a verb's series and rows, and the analyses that go step by step. */
#ifndef AFC_VERB_STEPS_H
#define AFC_VERB_STEPS_H

#include "pg/verbs/verb.h"

#include "analysis/components.h"
#include "analysis/steps.h"

/* The whole history and the verb's horizon, for a forecast of both. */
AfcSteps afc_verb_steps(AfcVerb *verb, const AfcForecast *forecast);

/* Adds trend, seasonal, holiday and regressors. */
void afc_row_parts(AfcRow *row, AfcComponents parts);

#endif
