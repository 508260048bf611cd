/* The settings that a mixture tries. */
#ifndef AFC_AUTO_PRIOR_H
#define AFC_AUTO_PRIOR_H

#include "kinds/auto/mixture.h"

/* Nothing in them is random. `unit` gets the rough size of a one-step error, which scales them. */
AfcSetting *afc_draw_settings(AfcMixtureInput input, int period, int count, double *unit);

#endif
