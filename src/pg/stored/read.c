/* jsonb to structs. Anyone can type a model, so nothing is trusted. */
#include "pg/stored/stored.h"

#include "miscadmin.h"
#include "utils/datetime.h"
#include "utils/numeric.h"

#include "kinds/registry.h"
#include "pg/stored/packed.h"

/* A fitted state nests deeper than its options, since some kinds hold models of their own. */
constexpr int MAX_STORED_DEPTH = 4 * AFC_MAX_MODEL_DEPTH;

static const AfcModel *read_model(const JsonbValue *json, int depth);

static bool is_object(const JsonbValue *json)
{
    return json->type == jbvBinary && JsonContainerIsObject(json->val.binary.data);
}

static bool is_array(const JsonbValue *json)
{
    return json->type == jbvBinary && JsonContainerIsArray(json->val.binary.data);
}

static void expect(bool holds, const char *where, const char *name, const char *type)
{
    if (!holds)
        afc_raise(afc_fail(AFC_ARGUMENT, "%s: %s must be %s", where, name, type));
}

static char *text_of(const JsonbValue *json)
{
    return pnstrdup(json->val.string.val, (Size)json->val.string.len);
}

static double real_of(const JsonbValue *json)
{
    return DatumGetFloat8(
        DirectFunctionCall1(numeric_float8_no_overflow, NumericGetDatum(json->val.numeric)));
}

static int read_date(const JsonbValue *json, const char *where, const char *name)
{
    /* Not date_in, which would read 'today' from the clock and '01-02-03' by DateStyle. */
    char *text = json->type == jbvString ? text_of(json) : "";
    bool iso =
        strlen(text) == 10 && strspn(text, "0123456789-") == 10 && strspn(text, "0123456789") == 4;
    expect(iso, where, name, "a date such as 2024-12-31");
    return DatumGetInt32(DirectFunctionCall1(date_in, CStringGetDatum(text)));
}

static void read_fields(const JsonbValue *json, const AfcRecord *record, void *owner,
                        const char *where, const char *skipped, int depth);

static void read_value(const JsonbValue *json, const AfcField *field, void *value,
                       const char *where, int depth)
{
    CHECK_FOR_INTERRUPTS();
    afc_value_clear(field, value);
    if (json->type == jbvNull)
        return;
    switch (field->type) {
    case AFC_TYPE_FLAG:
        expect(json->type == jbvBool, where, field->name, "true or false");
        *(int *)value = json->val.boolean;
        break;
    case AFC_TYPE_INT: {
        double number = json->type == jbvNumeric ? real_of(json) : NAN;
        expect(number == floor(number) && fabs(number) <= INT_MAX, where, field->name,
               "a whole number");
        *(int *)value = (int)number;
        break;
    }
    case AFC_TYPE_REAL:
        expect(json->type == jbvNumeric, where, field->name, "a finite number");
        *(double *)value = real_of(json);
        break;
    case AFC_TYPE_CHOICE:
        expect(json->type == jbvString, where, field->name, "text");
        afc_raise_if(afc_find_choice(field->name, field->choices, text_of(json), value));
        break;
    case AFC_TYPE_DATE:
        *(int *)value = read_date(json, where, field->name);
        break;
    case AFC_TYPE_TEXT:
        expect(json->type == jbvString, where, field->name, "text");
        *(const char **)value = text_of(json);
        break;
    case AFC_TYPE_MODEL:
        expect(is_object(json), where, field->name, "a model");
        *(const AfcModel **)value = read_model(json, depth + 1);
        break;
    case AFC_TYPE_RECORD:
        expect(is_object(json), where, field->name, "an object");
        read_fields(json, field->record, value, where, nullptr, depth);
        break;
    }
}

/* A single value stands for a list of one. */
static void read_list(const JsonbValue *json, const AfcField *field, void *member,
                      const char *where, int depth)
{
    if (json->type == jbvNull)
        return;
    if (field->is_packed && json->type == jbvString) {
        AfcList unpacked = afc_unpack_list(field, json, where);
        memcpy(member, &unpacked, sizeof unpacked);
        return;
    }
    AfcList list = {.count = is_array(json) ? (int)JsonContainerSize(json->val.binary.data) : 1};
    afc_raise_if(afc_field_check_count(field, list.count, where));
    list.at = afc_alloc((size_t)list.count, afc_field_value_size(field));
    memcpy(member, &list, sizeof list);
    if (!is_array(json)) {
        read_value(json, field, list.at, where, depth);
        return;
    }
    JsonbIterator *elements = JsonbIteratorInit(json->val.binary.data);
    JsonbValue element;
    JsonbIteratorNext(&elements, &element, true);
    for (int i = 0; JsonbIteratorNext(&elements, &element, true) == WJB_ELEM; i++)
        read_value(&element, field, afc_field_value(field, list, i), where, depth);
}

static bool is_key(const JsonbValue *key, const char *name)
{
    return strlen(name) == (size_t)key->val.string.len &&
           memcmp(key->val.string.val, name, (size_t)key->val.string.len) == 0;
}

static const AfcField *find_field(const AfcRecord *record, const JsonbValue *key, const char *where)
{
    for (int i = 0; i < record->count; i++)
        if (is_key(key, record->fields[i].name))
            return &record->fields[i];
    char allowed[450] = "";
    for (int i = 0; i < record->count; i++)
        afc_append(allowed, sizeof allowed, ", ", record->fields[i].name);
    afc_raise(afc_hint(afc_fail(AFC_ARGUMENT, "%s: unknown key \"%.100s\"", where, text_of(key)),
                       "Allowed keys are: %s.", record->count > 0 ? allowed : "none"));
}

static void read_fields(const JsonbValue *json, const AfcRecord *record, void *owner,
                        const char *where, const char *skipped, int depth)
{
    JsonbIterator *pairs = JsonbIteratorInit(json->val.binary.data);
    JsonbValue key, value;
    JsonbIteratorNext(&pairs, &key, true);
    while (JsonbIteratorNext(&pairs, &key, true) == WJB_KEY) {
        JsonbIteratorNext(&pairs, &value, true);
        if (skipped && is_key(&key, skipped))
            continue;
        const AfcField *field = find_field(record, &key, where);
        (field->is_list ? read_list : read_value)(&value, field, (char *)owner + field->offset,
                                                  where, depth);
    }
}

static bool find_key(const JsonbValue *object, const char *key, JsonbValue *value)
{
    return getKeyJsonValueFromContainer(object->val.binary.data, key, (int)strlen(key), value) &&
           value->type != jbvNull;
}

/* A model that was typed without a format is taken to be of today's. */
static int read_format(const JsonbValue *json, const char *what)
{
    JsonbValue format;
    if (!find_key(json, "format", &format))
        return AFC_FORMAT;
    double number = format.type == jbvNumeric ? real_of(&format) : NAN;
    if (number > AFC_FORMAT)
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("the %s has format %.15g, which is newer than this aviafc's format %d", what,
                       number, AFC_FORMAT),
                errhint("Upgrade aviafc on this server, or make the %s again here.", what));
    expect(number >= 1 && number == floor(number), what, "format", "a whole number from 1");
    return (int)number;
}

static void check_model_keys(const JsonbValue *json)
{
    static const char *const keys[] = {"format", "kind", "options", "training", "state", nullptr};
    JsonbIterator *pairs = JsonbIteratorInit(json->val.binary.data);
    JsonbValue item;
    int index;
    for (JsonbIteratorToken token; (token = JsonbIteratorNext(&pairs, &item, true)) != WJB_DONE;)
        if (token == WJB_KEY)
            afc_raise_if(afc_find_choice("model key", keys, text_of(&item), &index));
}

static bool read_part(const JsonbValue *json, const char *key, const AfcRecord *record, void *owner,
                      const char *where, int depth)
{
    JsonbValue part;
    if (!find_key(json, key, &part))
        return false;
    expect(is_object(&part), where, key, "an object");
    read_fields(&part, record, owner, where, nullptr, depth);
    return true;
}

static void migrate_state(const JsonbValue *json, const AfcMigration *migration, AfcModel *model,
                          int depth)
{
    const AfcKind *kind = model->kind;
    const AfcRecord *record = &migration->former_state;
    void *former = afc_alloc(record->size, 1);
    afc_record_reset(record, former);
    read_part(json, "state", record, former, kind->name, depth);
    afc_raise_if(afc_record_check(&kind->options, model->options, kind->name));
    afc_raise_if(afc_record_check(&afc_training_record, &model->training, kind->name));
    afc_raise_if(afc_record_check(record, former, kind->name));
    afc_raise_if(migration->migrate(model, former));
}

static const AfcModel *read_model(const JsonbValue *json, int depth)
{
    if (depth > MAX_STORED_DEPTH)
        afc_raise(
            afc_fail(AFC_LIMIT, "models are nested past the limit of %d", AFC_MAX_MODEL_DEPTH));
    int format = read_format(json, "model");
    check_model_keys(json);
    JsonbValue name, state;
    expect(find_key(json, "kind", &name) && name.type == jbvString, "model", "kind",
           "the name of a model, such as \"auto\"");
    int index;
    afc_raise_if(afc_find_choice("model kind", afc_kind_names, text_of(&name), &index));

    const AfcKind *kind = afc_kinds[index];
    AfcModel *model = afc_model_new(kind);
    read_part(json, "options", &kind->options, model->options, kind->name, depth);
    AfcTraining training;
    afc_record_reset(&afc_training_record, &training);
    if (read_part(json, "training", &afc_training_record, &training, kind->name, depth) ||
        find_key(json, "state", &state)) {
        afc_model_begin_fit(model, training);
        if (format == 1 && kind->from_format_1)
            migrate_state(json, kind->from_format_1, model, depth);
        else
            read_part(json, "state", &kind->state, model->state, kind->name, depth);
    }
    afc_raise_if(afc_model_check(model));
    return model;
}

const AfcModel *afc_read_model(Jsonb *stored)
{
    afc_check_stored_size(stored);
    JsonbValue json;
    JsonbToJsonbValue(stored, &json);
    if (!is_object(&json))
        afc_raise(afc_hint(afc_fail(AFC_ARGUMENT, "a model must be a JSON object"),
                           "Call a constructor, such as auto() or sarima()."));
    const AfcModel *model = read_model(&json, 1);
    /* Fitting may wrap a model, so a fitted one is measured only if it is fitted again. */
    if (!model->state)
        afc_raise_if(afc_model_check_size(model, 1));
    return model;
}

void afc_read_record(Jsonb *stored, const AfcRecord *record, void *owner, const char *what)
{
    JsonbValue json;
    JsonbToJsonbValue(stored, &json);
    expect(is_object(&json), what, "meta", "an object");
    read_format(&json, what);
    afc_record_reset(record, owner);
    read_fields(&json, record, owner, what, "format", 1);
    afc_raise_if(afc_record_check(record, owner, what));
}
