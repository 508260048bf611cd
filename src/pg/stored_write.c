/* Structs to jsonb. */
#include "pg/stored.h"

#include "catalog/pg_type.h"
#include "common/shortest_dec.h"
#include "miscadmin.h"
#include "utils/date.h"
#include "utils/json.h"
#include "utils/numeric.h"

/* In jsonb: an entry, a length word and a numeric's header. */
#define LEAST_NUMBER_BYTES 10

JsonbValue afc_json_text(const char *text)
{
    return (JsonbValue){.type = jbvString,
                        .val.string = {.len = (int)strlen(text), .val = (char *)text}};
}

JsonbValue afc_json_real(double value)
{
    if (value == floor(value) && fabs(value) < 0x1p53)
        return (JsonbValue){.type = jbvNumeric, .val.numeric = int64_to_numeric((int64)value)};
    char digits[DOUBLE_SHORTEST_DECIMAL_LEN];
    double_to_shortest_decimal_buf(value, digits);
    if (!isfinite(value))
        return afc_json_text(pstrdup(digits));
    Datum number = DirectFunctionCall3(numeric_in, CStringGetDatum(digits),
                                       ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1));
    return (JsonbValue){.type = jbvNumeric, .val.numeric = DatumGetNumeric(number)};
}

JsonbValue afc_json_date(int day)
{
    return afc_json_text(JsonEncodeDateTime(NULL, DateADTGetDatum(day), DATEOID, NULL));
}

void afc_json_key(JsonbParseState **json, const char *key)
{
    JsonbValue text = afc_json_text(key);
    pushJsonbValue(json, WJB_KEY, &text);
}

static void write_pair(JsonbParseState **json, const char *key, JsonbValue value)
{
    afc_json_key(json, key);
    pushJsonbValue(json, WJB_VALUE, &value);
}

static JsonbValue scalar(const AfcField *field, const void *value)
{
    if (afc_value_is_absent(field, value))
        return (JsonbValue){.type = jbvNull};
    switch (field->type) {
    case AFC_TYPE_FLAG:
        return (JsonbValue){.type = jbvBool, .val.boolean = *(const int *)value != 0};
    case AFC_TYPE_INT:
        return afc_json_real(*(const int *)value);
    case AFC_TYPE_CHOICE:
        return afc_json_text(field->choices[*(const int *)value]);
    case AFC_TYPE_DATE:
        return afc_json_date(*(const int *)value);
    case AFC_TYPE_TEXT:
        return afc_json_text(afc_whole_characters(*(const char *const *)value));
    default:
        return afc_json_real(*(const double *)value);
    }
}

static JsonbValue *write_model(JsonbParseState **json, const AfcModel *model);
static void write_object(JsonbParseState **json, const AfcRecord *record, const void *owner);

static void write_value(JsonbParseState **json, const AfcField *field, const void *value)
{
    CHECK_FOR_INTERRUPTS();
    if (field->type == AFC_TYPE_RECORD) {
        write_object(json, field->record, value);
    } else if (field->type == AFC_TYPE_MODEL && !afc_value_is_absent(field, value)) {
        write_model(json, *(const AfcModel *const *)value);
    } else {
        JsonbValue written = scalar(field, value);
        pushJsonbValue(json, field->is_list ? WJB_ELEM : WJB_VALUE, &written);
    }
}

static void write_fields(JsonbParseState **json, const AfcRecord *record, const void *owner)
{
    for (int i = 0; i < record->count; i++) {
        const AfcField *field = &record->fields[i];
        AfcList values = afc_field_values(field, owner);
        if (field->is_list ? !values.at : afc_value_is_absent(field, values.at))
            continue;
        afc_json_key(json, field->name);
        if (field->is_list)
            pushJsonbValue(json, WJB_BEGIN_ARRAY, NULL);
        for (int k = 0; k < values.count; k++)
            write_value(json, field, afc_field_value(field, values, k));
        if (field->is_list)
            pushJsonbValue(json, WJB_END_ARRAY, NULL);
    }
}

static void write_object(JsonbParseState **json, const AfcRecord *record, const void *owner)
{
    pushJsonbValue(json, WJB_BEGIN_OBJECT, NULL);
    write_fields(json, record, owner);
    pushJsonbValue(json, WJB_END_OBJECT, NULL);
}

static void begin_with_format(JsonbParseState **json)
{
    pushJsonbValue(json, WJB_BEGIN_OBJECT, NULL);
    write_pair(json, "format", afc_json_real(AFC_FORMAT));
}

static JsonbValue *write_model(JsonbParseState **json, const AfcModel *model)
{
    begin_with_format(json);
    write_pair(json, "kind", afc_json_text(model->kind->name));
    afc_json_key(json, "options");
    write_object(json, &model->kind->options, model->options);
    if (model->state) {
        afc_json_key(json, "training");
        write_object(json, &afc_training_record, &model->training);
        afc_json_key(json, "state");
        write_object(json, &model->kind->state, model->state);
    }
    return pushJsonbValue(json, WJB_END_OBJECT, NULL);
}

static void check_bytes(size_t bytes)
{
    if (bytes > AFC_MAX_MODEL_BYTES)
        afc_raise(
            afc_hint(afc_fail(AFC_LIMIT, "the model takes at least %zu bytes, past the limit of %d",
                              bytes, AFC_MAX_MODEL_BYTES),
                     "Use fewer members, rows or regressors."));
}

void afc_check_stored_size(const Jsonb *stored)
{
    check_bytes(VARSIZE(stored));
}

/* The reals in the lists of a fitted state, which are the bulk of any large model. */
static size_t count_reals(const AfcRecord *record, const void *owner)
{
    size_t count = 0;
    for (int i = 0; owner && i < record->count; i++) {
        const AfcField *field = &record->fields[i];
        AfcList values = afc_field_values(field, owner);
        if (field->type == AFC_TYPE_REAL && field->is_list && !field->holes)
            count += (size_t)values.count;
        for (int k = 0; field->type >= AFC_TYPE_MODEL && k < values.count; k++) {
            const void *value = afc_field_value(field, values, k);
            if (field->type == AFC_TYPE_RECORD) {
                count += count_reals(field->record, value);
            } else if (!afc_value_is_absent(field, value)) {
                const AfcModel *part = *(const AfcModel *const *)value;
                count += count_reals(&part->kind->state, part->state);
            }
        }
    }
    return count;
}

Datum afc_model_datum(const AfcModel *model)
{
    check_bytes(count_reals(&model->kind->state, model->state) * LEAST_NUMBER_BYTES);
    JsonbParseState *json = NULL;
    Jsonb *stored = JsonbValueToJsonb(write_model(&json, model));
    afc_check_stored_size(stored);
    return JsonbPGetDatum(stored);
}

Datum afc_record_datum(const AfcRecord *record, const void *owner)
{
    JsonbParseState *json = NULL;
    begin_with_format(&json);
    write_fields(&json, record, owner);
    return JsonbPGetDatum(JsonbValueToJsonb(pushJsonbValue(&json, WJB_END_OBJECT, NULL)));
}
