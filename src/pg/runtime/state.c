#include "pg/runtime/state.h"

#include "utils/builtins.h"

MemoryContext afc_group_memory(FunctionCallInfo fcinfo)
{
    MemoryContext group;
    if (!AggCheckCallContext(fcinfo, &group))
        elog(ERROR, "aggregate function called in non-aggregate context");
    return group;
}

Datum afc_state_bytes(const void *state, size_t size)
{
    PG_RETURN_BYTEA_P(cstring_to_text_with_len(state, (int)size));
}

void *afc_state_of_bytes(Datum bytes, size_t *size)
{
    const bytea *sent = DatumGetByteaPP(bytes);
    *size = VARSIZE_ANY_EXHDR(sent);
    return memcpy(afc_alloc(*size, 1), VARDATA_ANY(sent), *size);
}
