/* Structs to jsonb. */
#include "pg/stored/stored.h"

#include "catalog/pg_type.h"
#include "common/shortest_dec.h"
#include "miscadmin.h"
#include "utils/date.h"
#include "utils/json.h"
#include "utils/numeric.h"

/* Numbers are the bulk of a large model, so their bytes show early when it is too large. */
typedef struct Writer {
    JsonbParseState *json;
    size_t bytes;
} Writer;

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
    return afc_json_text(JsonEncodeDateTime(nullptr, DateADTGetDatum(day), DATEOID, nullptr));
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

static void check_bytes(size_t bytes)
{
    if (bytes > AFC_MAX_MODEL_BYTES)
        afc_raise(
            afc_hint(afc_fail(AFC_LIMIT, "the model takes at least %zu bytes, past the limit of %d",
                              bytes, AFC_MAX_MODEL_BYTES),
                     "Use fewer members, rows or regressors."));
}

static JsonbValue *write_model(Writer *writer, const AfcModel *model);
static void write_object(Writer *writer, const AfcRecord *record, const void *owner);

static void write_value(Writer *writer, const AfcField *field, const void *value)
{
    CHECK_FOR_INTERRUPTS();
    if (field->type == AFC_TYPE_RECORD) {
        write_object(writer, field->record, value);
    } else if (field->type == AFC_TYPE_MODEL && !afc_value_is_absent(field, value)) {
        write_model(writer, *(const AfcModel *const *)value);
    } else {
        JsonbValue written = scalar(field, value);
        if (written.type == jbvNumeric)
            writer->bytes += sizeof(JEntry) + VARSIZE_ANY(written.val.numeric);
        check_bytes(writer->bytes);
        pushJsonbValue(&writer->json, field->is_list ? WJB_ELEM : WJB_VALUE, &written);
    }
}

static void write_fields(Writer *writer, const AfcRecord *record, const void *owner)
{
    for (int i = 0; i < record->count; i++) {
        const AfcField *field = &record->fields[i];
        AfcList values = afc_field_values(field, owner);
        if (field->is_list ? !values.at : afc_value_is_absent(field, values.at))
            continue;
        afc_json_key(&writer->json, field->name);
        if (field->is_list)
            pushJsonbValue(&writer->json, WJB_BEGIN_ARRAY, nullptr);
        for (int k = 0; k < values.count; k++)
            write_value(writer, field, afc_field_value(field, values, k));
        if (field->is_list)
            pushJsonbValue(&writer->json, WJB_END_ARRAY, nullptr);
    }
}

static void write_object(Writer *writer, const AfcRecord *record, const void *owner)
{
    pushJsonbValue(&writer->json, WJB_BEGIN_OBJECT, nullptr);
    write_fields(writer, record, owner);
    pushJsonbValue(&writer->json, WJB_END_OBJECT, nullptr);
}

static void begin_with_format(Writer *writer)
{
    pushJsonbValue(&writer->json, WJB_BEGIN_OBJECT, nullptr);
    write_pair(&writer->json, "format", afc_json_real(AFC_FORMAT));
}

static JsonbValue *write_model(Writer *writer, const AfcModel *model)
{
    begin_with_format(writer);
    write_pair(&writer->json, "kind", afc_json_text(model->kind->name));
    afc_json_key(&writer->json, "options");
    write_object(writer, &model->kind->options, model->options);
    if (model->state) {
        afc_json_key(&writer->json, "training");
        write_object(writer, &afc_training_record, &model->training);
        afc_json_key(&writer->json, "state");
        write_object(writer, &model->kind->state, model->state);
    }
    return pushJsonbValue(&writer->json, WJB_END_OBJECT, nullptr);
}

void afc_check_stored_size(const Jsonb *stored)
{
    check_bytes(VARSIZE(stored));
}

Datum afc_model_datum(const AfcModel *model)
{
    Writer writer = {};
    Jsonb *stored = JsonbValueToJsonb(write_model(&writer, model));
    afc_check_stored_size(stored);
    return JsonbPGetDatum(stored);
}

Datum afc_record_datum(const AfcRecord *record, const void *owner)
{
    Writer writer = {};
    begin_with_format(&writer);
    write_fields(&writer, record, owner);
    return JsonbPGetDatum(JsonbValueToJsonb(pushJsonbValue(&writer.json, WJB_END_OBJECT, nullptr)));
}
