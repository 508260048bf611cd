/* A model that a verb is given in quotes. */
#ifndef AFC_MODEL_TEXT_H
#define AFC_MODEL_TEXT_H

#include "pg/stored/stored.h"

/* The model in a non-NULL argument of type text. Anything but its JSON gets an error that helps. */
const AfcModel *afc_model_of_text(FunctionCallInfo fcinfo, int index);

#endif
