#include "kinds/registry.h"

#define AFC_KIND(name) &afc_##name##_kind,
const AfcKind *const afc_kinds[] = {
#include "kinds/kinds.def"
    nullptr};
#undef AFC_KIND

#define AFC_KIND(name) #name,
const char *const afc_kind_names[] = {
#include "kinds/kinds.def"
    nullptr};
#undef AFC_KIND

const AfcModel *afc_default_model(void)
{
    return afc_model_new(&afc_auto_kind);
}
