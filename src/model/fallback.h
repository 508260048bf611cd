/* The parts of a path that a kind may leave to shared code. */
#ifndef AFC_FALLBACK_H
#define AFC_FALLBACK_H

#include "model/model.h"

/* Fills in the spread, the error weights and the seasonal part, where the run left them out. */
void afc_complete_path(const AfcModel *fitted, const AfcData *data, AfcPath *path);

#endif
