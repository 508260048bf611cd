/* Behind every constructor: the SQL function's name is the kind, its arguments the options. */
#include "pg/stored/stored.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

/* More than any option takes; a longer array is refused before it is converted. */
constexpr int MOST_ELEMENTS = 100000;

static void write_datum(JsonbParseState **json, JsonbIteratorToken place, Datum value, bool is_null,
                        Oid type);

static void write_array(JsonbParseState **json, ArrayType *array)
{
    int count = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
    if (count > MOST_ELEMENTS)
        afc_raise(afc_fail(AFC_LIMIT, "an option has %d elements, more than any takes", count));
    ArrayIterator elements = array_create_iterator(array, 0, nullptr);
    Datum element;
    bool is_null;
    pushJsonbValue(json, WJB_BEGIN_ARRAY, nullptr);
    while (array_iterate(elements, &element, &is_null))
        write_datum(json, WJB_ELEM, element, is_null, ARR_ELEMTYPE(array));
    pushJsonbValue(json, WJB_END_ARRAY, nullptr);
}

static void write_composite(JsonbParseState **json, HeapTupleHeader composite, Oid type)
{
    TupleDesc columns = lookup_rowtype_tupdesc(type, -1);
    pushJsonbValue(json, WJB_BEGIN_OBJECT, nullptr);
    for (int i = 0; i < columns->natts; i++) {
        bool is_null;
        Datum value = GetAttributeByNum(composite, (AttrNumber)(i + 1), &is_null);
        afc_json_key(json, pstrdup(NameStr(TupleDescAttr(columns, i)->attname)));
        write_datum(json, WJB_VALUE, value, is_null, TupleDescAttr(columns, i)->atttypid);
    }
    pushJsonbValue(json, WJB_END_OBJECT, nullptr);
    ReleaseTupleDesc(columns);
}

static JsonbValue plain_value(Datum value, Oid type)
{
    JsonbValue json;
    switch (type) {
    case BOOLOID:
        return (JsonbValue){.type = jbvBool, .val.boolean = DatumGetBool(value)};
    case INT4OID:
        return afc_json_real(DatumGetInt32(value));
    case FLOAT8OID:
        return afc_json_real(DatumGetFloat8(value));
    case DATEOID:
        return afc_json_date(DatumGetInt32(value));
    case TEXTOID:
        return afc_json_text(TextDatumGetCString(value));
    case JSONBOID:
        JsonbToJsonbValue(DatumGetJsonbP(value), &json);
        return json;
    default:
        elog(ERROR, "a model option cannot be of type %s", format_type_be(type));
    }
}

/* Not to_jsonb, which would round doubles by extra_float_digits. */
static void write_datum(JsonbParseState **json, JsonbIteratorToken place, Datum value, bool is_null,
                        Oid type)
{
    CHECK_FOR_INTERRUPTS();
    type = getBaseType(type);
    if (!is_null && type_is_array(type)) {
        write_array(json, DatumGetArrayTypeP(value));
    } else if (!is_null && type_is_rowtype(type)) {
        write_composite(json, DatumGetHeapTupleHeader(value), type);
    } else {
        JsonbValue plain = is_null ? (JsonbValue){.type = jbvNull} : plain_value(value, type);
        pushJsonbValue(json, place, &plain);
    }
}

static bool is_listed(const char *const *names, const char *name)
{
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != nullptr;
}

Jsonb *afc_arguments_json(FunctionCallInfo fcinfo, const char *kind, const char *const *others)
{
    const AfcSite *site = afc_site(fcinfo);
    JsonbParseState *json = nullptr;
    JsonbValue name = afc_json_text(kind);
    pushJsonbValue(&json, WJB_BEGIN_OBJECT, nullptr);
    afc_json_key(&json, "kind");
    pushJsonbValue(&json, WJB_VALUE, &name);
    afc_json_key(&json, "options");
    pushJsonbValue(&json, WJB_BEGIN_OBJECT, nullptr);
    for (int i = 0; i < PG_NARGS(); i++) {
        if (PG_ARGISNULL(i) || is_listed(others, site->names[i]))
            continue;
        afc_json_key(&json, site->names[i]);
        write_datum(&json, WJB_VALUE, PG_GETARG_DATUM(i), false, site->types[i]);
    }
    pushJsonbValue(&json, WJB_END_OBJECT, nullptr);
    return JsonbValueToJsonb(pushJsonbValue(&json, WJB_END_OBJECT, nullptr));
}

PG_FUNCTION_INFO_V1(afc_construct);
Datum afc_construct(PG_FUNCTION_ARGS)
{
    static const char *const none[] = {nullptr};
    return afc_model_datum(
        afc_read_model(afc_arguments_json(fcinfo, afc_site(fcinfo)->function, none)));
}
