/* The options of afc_recent_kind, for models that nest it. */
#ifndef AFC_RECENT_H
#define AFC_RECENT_H

#include "models/fields.h"

typedef struct AfcRecentOptions {
    const AfcModel *model;
    int n; /* steps, up to the last known y */
} AfcRecentOptions;

#endif
