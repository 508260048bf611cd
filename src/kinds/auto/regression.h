/* Estimates the effects by generalised least squares, with a structural model as the error. */
#ifndef AFC_AUTO_REGRESSION_H
#define AFC_AUTO_REGRESSION_H

#include "kinds/auto/effects.h"
#include "kinds/auto/history/clean.h"

/* Chooses the scale, and makes a first estimate of the regressors' and holidays' effects. */
AfcEffects afc_first_effects(const AfcDesign *design, AfcSeasons seasons);

/* Estimates them all again, given the history as it was cleaned without them. */
void afc_refine_effects(AfcEffects *effects, const AfcDesign *design, const AfcClean *clean,
                        AfcSeasons seasons);

#endif
