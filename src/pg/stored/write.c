/* Structs to jsonb. */
#include "pg/stored/stored.h"

#include "miscadmin.h"

#include "pg/stored/json.h"
#include "pg/stored/packed.h"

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

/* Each writer adds to `bytes` the size of its numbers, which show early that a model is too large.
 */
static JsonbValue write_model(const AfcModel *model, size_t *bytes);
static JsonbValue write_record(const AfcRecord *record, const void *owner, size_t *bytes);

static JsonbValue write_value(const AfcField *field, const void *value, size_t *bytes)
{
    CHECK_FOR_INTERRUPTS();
    if (field->type == AFC_TYPE_RECORD)
        return write_record(field->record, value, bytes);
    if (field->type == AFC_TYPE_MODEL && !afc_value_is_absent(field, value))
        return write_model(*(const AfcModel *const *)value, bytes);
    JsonbValue written = scalar(field, value);
    if (written.type == jbvNumeric)
        *bytes += sizeof(JEntry) + VARSIZE_ANY(written.val.numeric);
    check_bytes(*bytes);
    return written;
}

static JsonbValue write_list(const AfcField *field, AfcList values, size_t *bytes)
{
    if (field->is_packed) {
        *bytes += afc_field_value_size(field) * (size_t)values.count;
        check_bytes(*bytes);
        return afc_pack_list(field, values);
    }
    JsonbValue array = afc_json_array(values.count);
    for (int k = 0; k < values.count; k++)
        array.val.array.elems[k] = write_value(field, afc_field_value(field, values, k), bytes);
    return array;
}

/* Leaves room for one more key: the format. */
static JsonbValue write_record(const AfcRecord *record, const void *owner, size_t *bytes)
{
    JsonbValue object = afc_json_object(record->count + 1);
    for (int i = 0; i < record->count; i++) {
        const AfcField *field = &record->fields[i];
        AfcList values = afc_field_values(field, owner);
        if (field->is_list && values.at)
            afc_json_put(&object, field->name, write_list(field, values, bytes));
        else if (!field->is_list && !afc_value_is_absent(field, values.at))
            afc_json_put(&object, field->name, write_value(field, values.at, bytes));
    }
    return object;
}

static JsonbValue write_model(const AfcModel *model, size_t *bytes)
{
    const AfcKind *kind = model->kind;
    JsonbValue object = afc_json_object(5);
    afc_json_put(&object, "format", afc_json_real(AFC_FORMAT));
    afc_json_put(&object, "kind", afc_json_text(kind->name));
    afc_json_put(&object, "options", write_record(&kind->options, model->options, bytes));
    if (model->state) {
        afc_json_put(&object, "training",
                     write_record(&afc_training_record, &model->training, bytes));
        afc_json_put(&object, "state", write_record(&kind->state, model->state, bytes));
    }
    return object;
}

void afc_check_stored_size(const Jsonb *stored)
{
    check_bytes(VARSIZE(stored));
}

Datum afc_model_datum(const AfcModel *model)
{
    size_t bytes = 0;
    JsonbValue json = write_model(model, &bytes);
    Jsonb *stored = JsonbValueToJsonb(&json);
    afc_check_stored_size(stored);
    return JsonbPGetDatum(stored);
}

Datum afc_record_datum(const AfcRecord *record, const void *owner)
{
    size_t bytes = 0;
    JsonbValue json = write_record(record, owner, &bytes);
    afc_json_put(&json, "format", afc_json_real(AFC_FORMAT));
    return JsonbPGetDatum(JsonbValueToJsonb(&json));
}
