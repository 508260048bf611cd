/* Estimates the effects by generalised least squares, with a structural model as the error. */
#ifndef AFC_AUTO_REGRESSION_H
#define AFC_AUTO_REGRESSION_H

#include "kinds/auto/effects.h"

/* Also sets the design's zeros aside. The calendar's standard errors are left out unless wanted. */
AfcEffects afc_fit_effects(AfcDesign *design, AfcSeasons seasons, bool wants_errors);

#endif
