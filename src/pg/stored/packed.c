#include "pg/stored/packed.h"

#include "common/base64.h"

/* Turns the machine's byte order into little-endian, or back. */
static void order_bytes(char *values, size_t bytes, size_t size)
{
#ifdef WORDS_BIGENDIAN
    for (char *value = values; value < values + bytes; value += size) {
        for (size_t i = 0; i < size / 2; i++) {
            char byte = value[i];
            value[i] = value[size - 1 - i];
            value[size - 1 - i] = byte;
        }
    }
#endif
}

JsonbValue afc_pack_list(const AfcField *field, AfcList values)
{
    size_t size = afc_field_value_size(field), bytes = size * (size_t)values.count;
    void *ordered = memcpy(palloc(bytes), values.at, bytes);
    order_bytes(ordered, bytes, size);
    int room = pg_b64_enc_len((int)bytes);
    char *text = palloc((size_t)room);
    int length = pg_b64_encode(ordered, (int)bytes, text, room);
    return (JsonbValue){.type = jbvString, .val.string = {.len = length, .val = text}};
}

AfcList afc_unpack_list(const AfcField *field, const JsonbValue *text, const char *where)
{
    int size = (int)afc_field_value_size(field), room = pg_b64_dec_len(text->val.string.len);
    void *values = afc_alloc((size_t)room, 1);
    int bytes = pg_b64_decode(text->val.string.val, text->val.string.len, values, room);
    if (bytes < 0 || bytes % size != 0)
        afc_raise(afc_fail(AFC_ARGUMENT, "%s: %s must be a list of numbers, or base64 of one",
                           where, field->name));
    order_bytes(values, (size_t)bytes, (size_t)size);
    return (AfcList){bytes / size, values};
}
