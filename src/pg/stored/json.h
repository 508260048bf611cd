/*
 * JSON values in memory, for JsonbValueToJsonb. They are built directly, since pushJsonbValue
 * differs between PostgreSQL's versions.
 */
#ifndef AFC_JSON_H
#define AFC_JSON_H

#include "postgres.h"

#include "utils/jsonb.h"

JsonbValue afc_json_text(const char *text);
JsonbValue afc_json_real(double value); /* exact, whatever extra_float_digits says */
JsonbValue afc_json_date(int day);

/* An array of this many elements, for the caller to fill. */
JsonbValue afc_json_array(int count);

/* An empty object with room for this many keys. */
JsonbValue afc_json_object(int most);

/* Adds a key that the object doesn't have yet. */
void afc_json_put(JsonbValue *object, const char *key, JsonbValue value);

/* A stored document, in a form that can be nested in the others. */
JsonbValue afc_json_unpack(Jsonb *stored);

#endif
