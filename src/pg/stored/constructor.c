/* Behind every constructor: the SQL function's name is the kind, its arguments the options. */
#include "pg/stored/stored.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "pg/stored/json.h"

/* More than any option takes; a longer array is refused before it is converted. */
constexpr int MOST_ELEMENTS = 100000;

static JsonbValue json_of_datum(Datum value, bool is_null, Oid type);

static JsonbValue json_of_array(ArrayType *array)
{
    int count = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
    if (count > MOST_ELEMENTS)
        afc_raise(afc_fail(AFC_LIMIT, "an option has %d elements, more than any takes", count));
    ArrayIterator elements = array_create_iterator(array, 0, nullptr);
    Datum element;
    bool is_null;
    JsonbValue json = afc_json_array(count);
    for (int i = 0; array_iterate(elements, &element, &is_null); i++)
        json.val.array.elems[i] = json_of_datum(element, is_null, ARR_ELEMTYPE(array));
    return json;
}

static JsonbValue json_of_composite(HeapTupleHeader composite, Oid type)
{
    TupleDesc columns = lookup_rowtype_tupdesc(type, -1);
    JsonbValue json = afc_json_object(columns->natts);
    for (int i = 0; i < columns->natts; i++) {
        Form_pg_attribute column = TupleDescAttr(columns, i);
        bool is_null;
        Datum value = GetAttributeByNum(composite, column->attnum, &is_null);
        afc_json_put(&json, pstrdup(NameStr(column->attname)),
                     json_of_datum(value, is_null, column->atttypid));
    }
    ReleaseTupleDesc(columns);
    return json;
}

/* Not to_jsonb, which would round doubles by extra_float_digits. */
static JsonbValue json_of_datum(Datum value, bool is_null, Oid type)
{
    CHECK_FOR_INTERRUPTS();
    if (is_null)
        return (JsonbValue){.type = jbvNull};
    type = getBaseType(type);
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
    case JSONBOID: {
        Jsonb *stored = DatumGetJsonbP(value);
        afc_check_stored_size(stored);
        return afc_json_unpack(stored);
    }
    default:
        if (type_is_array(type))
            return json_of_array(DatumGetArrayTypeP(value));
        if (type_is_rowtype(type))
            return json_of_composite(DatumGetHeapTupleHeader(value), type);
        elog(ERROR, "a model option cannot be of type %s", format_type_be(type));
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
    JsonbValue options = afc_json_object(PG_NARGS()), model = afc_json_object(2);
    for (int i = 0; i < PG_NARGS(); i++)
        if (!PG_ARGISNULL(i) && !is_listed(others, site->names[i]))
            afc_json_put(&options, site->names[i],
                         json_of_datum(PG_GETARG_DATUM(i), false, site->types[i]));
    afc_json_put(&model, "kind", afc_json_text(kind));
    afc_json_put(&model, "options", options);
    return JsonbValueToJsonb(&model);
}

PG_FUNCTION_INFO_V1(afc_construct);
Datum afc_construct(PG_FUNCTION_ARGS)
{
    static const char *const none[] = {nullptr};
    return afc_model_datum(
        afc_read_model(afc_arguments_json(fcinfo, afc_site(fcinfo)->function, none)));
}
