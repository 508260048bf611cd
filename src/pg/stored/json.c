#include "pg/stored/json.h"

#include "catalog/pg_type.h"
#include "common/shortest_dec.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/json.h"
#include "utils/numeric.h"

#include "base/util.h"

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

JsonbValue afc_json_array(int count)
{
    return (JsonbValue){.type = jbvArray,
                        .val.array = {.nElems = count, .elems = AFC_NEW(JsonbValue, count)}};
}

JsonbValue afc_json_object(int most)
{
    return (JsonbValue){.type = jbvObject, .val.object.pairs = AFC_NEW(JsonbPair, most)};
}

/* jsonb keeps its keys by length, and then by bytes. */
static bool comes_before(const JsonbValue *key, const JsonbValue *other)
{
    if (key->val.string.len != other->val.string.len)
        return key->val.string.len < other->val.string.len;
    return memcmp(key->val.string.val, other->val.string.val, (size_t)key->val.string.len) < 0;
}

void afc_json_put(JsonbValue *object, const char *key, JsonbValue value)
{
    JsonbPair pair = {.key = afc_json_text(key), .value = value}, *pairs = object->val.object.pairs;
    int place = object->val.object.nPairs++;
    for (; place > 0 && comes_before(&pair.key, &pairs[place - 1].key); place--)
        pairs[place] = pairs[place - 1];
    pairs[place] = pair;
}

static JsonbValue unpack(JsonbValue packed)
{
    if (packed.type != jbvBinary)
        return packed;
    check_stack_depth();
    JsonbContainer *container = packed.val.binary.data;
    JsonbIterator *items = JsonbIteratorInit(container);
    int count = (int)JsonContainerSize(container);
    bool is_object = JsonContainerIsObject(container);
    JsonbValue whole = is_object ? afc_json_object(count) : afc_json_array(count), item;
    JsonbIteratorNext(&items, &item, true);
    for (int i = 0; i < count; i++) {
        CHECK_FOR_INTERRUPTS();
        JsonbIteratorNext(&items, &item, true);
        if (is_object) {
            JsonbPair *pair = &whole.val.object.pairs[whole.val.object.nPairs++];
            pair->key = item;
            JsonbIteratorNext(&items, &item, true);
            pair->value = unpack(item);
        } else {
            whole.val.array.elems[i] = unpack(item);
        }
    }
    return JsonContainerIsScalar(container) ? whole.val.array.elems[0] : whole;
}

JsonbValue afc_json_unpack(Jsonb *stored)
{
    JsonbValue packed;
    JsonbToJsonbValue(stored, &packed);
    return unpack(packed);
}
