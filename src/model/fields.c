#include "model/fields.h"

#include "model/model.h"

#include <inttypes.h>

AfcList afc_field_values(const AfcField *field, const void *owner)
{
    AfcList values = {1, (char *)owner + field->offset};
    if (field->is_list)
        memcpy(&values, (const char *)owner + field->offset, sizeof values);
    return values;
}

size_t afc_field_value_size(const AfcField *field)
{
    switch (field->type) {
    case AFC_TYPE_REAL:
        return sizeof(double);
    case AFC_TYPE_TEXT:
    case AFC_TYPE_MODEL:
        return sizeof(void *);
    case AFC_TYPE_RECORD:
        return field->record->size;
    default:
        return sizeof(int);
    }
}

void *afc_field_value(const AfcField *field, AfcList values, int index)
{
    return (char *)values.at + (size_t)index * afc_field_value_size(field);
}

bool afc_value_is_absent(const AfcField *field, const void *value)
{
    switch (field->type) {
    case AFC_TYPE_REAL:
        return isnan(*(const double *)value);
    case AFC_TYPE_TEXT:
    case AFC_TYPE_MODEL:
        return *(void *const *)value == nullptr;
    case AFC_TYPE_RECORD:
        return false;
    default:
        return *(const int *)value == AFC_UNSET;
    }
}

void afc_value_clear(const AfcField *field, void *value)
{
    switch (field->type) {
    case AFC_TYPE_REAL:
        *(double *)value = field->has_default ? field->default_value : NAN;
        break;
    case AFC_TYPE_TEXT:
    case AFC_TYPE_MODEL:
        *(void **)value = nullptr;
        break;
    case AFC_TYPE_RECORD:
        afc_record_reset(field->record, value);
        break;
    default:
        *(int *)value = field->has_default ? (int)field->default_value : AFC_UNSET;
    }
}

void afc_record_reset(const AfcRecord *record, void *owner)
{
    for (int i = 0; i < record->count; i++) {
        const AfcField *field = &record->fields[i];
        void *member = (char *)owner + field->offset;
        if (field->is_list)
            memset(member, 0, sizeof(AfcList));
        else
            afc_value_clear(field, member);
    }
}

static void detach_value(const AfcField *field, void *value)
{
    if (afc_value_is_absent(field, value))
        return;
    if (field->type == AFC_TYPE_TEXT) {
        const char **text = value;
        size_t size = strlen(*text) + 1;
        *text = memcpy(AFC_NEW(char, size), *text, size);
    } else if (field->type == AFC_TYPE_MODEL) {
        *(const AfcModel **)value = afc_model_copy(*(const AfcModel **)value);
    } else {
        afc_record_detach(field->record, value);
    }
}

void afc_record_detach(const AfcRecord *record, void *owner)
{
    for (int i = 0; i < record->count; i++) {
        const AfcField *field = &record->fields[i];
        AfcList values = afc_field_values(field, owner);
        if (field->is_list && values.at) {
            size_t size = afc_field_value_size(field) * (size_t)values.count;
            values.at = memcpy(AFC_NEW(char, size), values.at, size);
            memcpy((char *)owner + field->offset, &values, sizeof values);
        }
        for (int k = 0; field->type >= AFC_TYPE_TEXT && k < values.count; k++)
            detach_value(field, afc_field_value(field, values, k));
    }
}

static AfcStatus check_value(const AfcField *field, const void *value, const char *where)
{
    if (afc_value_is_absent(field, value)) {
        if (field->is_list ? field->holes : field->optional)
            return AFC_OK;
        return afc_fail(AFC_ARGUMENT, "%s: %s must not %s NULL or NaN", where, field->name,
                        field->is_list ? "contain" : "be");
    }
    if (field->type == AFC_TYPE_RECORD)
        return afc_record_check(field->record, value, where);
    if (field->type == AFC_TYPE_CHOICE || field->type >= AFC_TYPE_TEXT)
        return AFC_OK;

    double number = field->type == AFC_TYPE_REAL ? *(const double *)value : *(const int *)value;
    if (number >= field->min && number <= field->max)
        return AFC_OK;
    AfcStatus failure = afc_fail(field->is_limit && number > field->max ? AFC_LIMIT : AFC_ARGUMENT,
                                 "%s: %s is out of range: %.15g", where, field->name, number);
    if (field->min == -DBL_MAX)
        return afc_hint(failure, "It must be finite.");
    if (field->max == DBL_MAX)
        return afc_hint(failure, "It must be finite and at least %.15g.", field->min);
    return afc_hint(failure, "It must be from %.15g to %.15g.", field->min, field->max);
}

AfcStatus afc_field_check_count(const AfcField *field, int count, const char *where)
{
    if (count >= field->min_count && count <= field->max_count)
        return AFC_OK;
    bool past_limit =
        field->is_limit && field->min_count < field->max_count && count > field->max_count;
    AfcStatus failure = afc_fail(past_limit ? AFC_LIMIT : AFC_ARGUMENT, "%s: %s has %d elements",
                                 where, field->name, count);
    if (field->min_count == field->max_count)
        return afc_hint(failure, "It must have %d.", field->min_count);
    return afc_hint(failure, "It must have from %d to %d.", field->min_count, field->max_count);
}

AfcStatus afc_record_check(const AfcRecord *record, const void *owner, const char *where)
{
    for (int i = 0; i < record->count; i++) {
        const AfcField *field = &record->fields[i];
        AfcList values = afc_field_values(field, owner);
        if (!values.at && !field->optional)
            return afc_fail(AFC_ARGUMENT, "%s: %s must not be NULL", where, field->name);
        if (values.at && field->is_list)
            AFC_TRY(afc_field_check_count(field, values.count, where));
        for (int k = 0; k < values.count; k++)
            AFC_TRY(check_value(field, afc_field_value(field, values, k), where));
    }
    return AFC_OK;
}

AfcStatus afc_find_choice(const char *what, const char *const *choices, const char *name,
                          int *index)
{
    for (*index = 0; choices[*index]; ++*index)
        if (strcmp(choices[*index], name) == 0)
            return AFC_OK;
    char allowed[400] = "";
    for (int i = 0; choices[i]; i++)
        afc_append(allowed, sizeof allowed, ", ", choices[i]);
    return afc_hint(afc_fail(AFC_ARGUMENT, "unknown %s \"%.100s\"", what, name),
                    "Allowed values are: %s.", allowed);
}

AfcStatus afc_expect_count(const char *name, int count, int64_t expected)
{
    if (count == expected)
        return AFC_OK;
    return afc_fail(AFC_ARGUMENT, "%s has %d elements where the model needs %" PRId64, name, count,
                    expected);
}
