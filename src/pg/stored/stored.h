/* Models and other records as jsonb, by their field tables (docs/models.md gives the format). */
#ifndef AFC_STORED_H
#define AFC_STORED_H

#include "pg/runtime/call.h"

#include "utils/jsonb.h"

#include "model/model.h"

/* What is written. Every earlier format is read too. */
constexpr int AFC_FORMAT = 2;

/* The one reader: it raises unless the model is valid. The result lies in the current scope. */
const AfcModel *afc_read_model(Jsonb *stored);

/*
 * The model in a non-NULL argument, decoded once for as long as the same values keep coming.
 * It is good until the next call.
 */
const AfcModel *afc_model_argument(FunctionCallInfo fcinfo, int index);

/* The same, but it raises unless the model is fitted. */
const AfcModel *afc_fitted_argument(FunctionCallInfo fcinfo, int index);

/*
 * A model of this kind whose options are the call's arguments, apart from those named in `others`
 * (which ends with NULL). Cached in the same way.
 */
const AfcModel *afc_model_of_arguments(FunctionCallInfo fcinfo, const char *kind,
                                       const char *const *others);

Datum afc_model_datum(const AfcModel *model);
void afc_check_stored_size(const Jsonb *stored);

/* A JSON object with a format number and the record's fields. Reading raises unless it is valid. */
void afc_read_record(Jsonb *stored, const AfcRecord *record, void *owner, const char *what);
Datum afc_record_datum(const AfcRecord *record, const void *owner);

/* The call's arguments as a model in JSON, not yet validated. */
Jsonb *afc_arguments_json(FunctionCallInfo fcinfo, const char *kind, const char *const *others);

#endif
