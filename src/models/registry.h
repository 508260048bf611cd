/* Every model kind. */
#ifndef AFC_REGISTRY_H
#define AFC_REGISTRY_H

#include "models/model.h"

#define AFC_KIND(name) extern const AfcKind afc_##name##_kind;
#include "models/kinds.def"
#undef AFC_KIND

/* Both end with NULL. */
extern const AfcKind *const afc_kinds[];
extern const char *const afc_kind_names[];

/* What a verb uses when it is given no model. */
const AfcModel *afc_default_model(void);

#endif
