/* What predict() keeps of a model from row to row. stored.h has the cache's other entry points. */
#ifndef AFC_MODEL_CACHE_H
#define AFC_MODEL_CACHE_H

#include "pg/stored/stored.h"

#include "model/labels.h"

typedef struct AfcPredictor {
    const AfcModel *model;
    bool takes_missing_x;
    int labels;
    const AfcDictionary *dictionaries; /* of each label's levels */
} AfcPredictor;

/* Raises unless the argument is a fitted model that takes rows. It is good until the next call. */
const AfcPredictor *afc_predictor(FunctionCallInfo fcinfo, int index);

#endif
