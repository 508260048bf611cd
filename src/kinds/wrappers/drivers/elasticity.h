#ifndef AFC_ELASTICITY_H
#define AFC_ELASTICITY_H

#include "model/growth.h"
#include "model/model.h"

/* elasticity() around a model, with this prior. */
AfcModel *afc_elasticity_around(const AfcModel *nested, const AfcDriverEffects *prior);

#endif
