/* Every model kind. */
#ifndef AFC_REGISTRY_H
#define AFC_REGISTRY_H

#include "model/model.h"

#define AFC_KIND(name) extern const AfcKind afc_##name##_kind;
#include "kinds/kinds.def"
#undef AFC_KIND

/* What a verb uses when it is given no model. */
const AfcModel *afc_default_model(void);

#endif
