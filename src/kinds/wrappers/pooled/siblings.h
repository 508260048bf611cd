/*
 * The user's model on an index of the siblings. It has seen holidays and times of year that a young
 * series has not, and the series follows it: y = index ^ response * what its own model forecasts.
 */
#ifndef AFC_POOLED_SIBLINGS_H
#define AFC_POOLED_SIBLINGS_H

#include "model/model.h"
#include "model/pool/pool.h"

typedef struct AfcSiblingModel {
    const AfcModel *fitted; /* absent unless the series is young and its siblings are older */
    int group;
    double response, response_error;
} AfcSiblingModel;

AFC_DECLARE_RECORD(afc_sibling_model_record, AfcSiblingModel);

/* Whether the series is too young to know its year, holidays included. */
bool afc_is_young(const AfcData *data);

/* Leaves the model absent if there is nothing to follow, or the fit fails on the data. */
AfcStatus afc_fit_siblings(const AfcModel *model, const AfcPoolAtOrigin *known, const AfcData *data,
                           AfcPurpose purpose, AfcSiblingModel *siblings);

/* Its path by slot of the pool, with the known index as the values of the history. */
AfcStatus afc_run_siblings(const AfcSiblingModel *siblings, const AfcPoolAtOrigin *known,
                           const AfcData *data, AfcPath **path);

/* By slot of the data, index ^ response, which is about 1 at the end of the history. */
const double *afc_sibling_factors(const AfcSiblingModel *siblings, const AfcPoolAtOrigin *known,
                                  const AfcData *data, const AfcPath *index);

#endif
