/* What the aggregates with a state of type internal share. */
#ifndef AFC_STATE_H
#define AFC_STATE_H

#include "pg/runtime/call.h"

/* In a transition or combine function: the memory that lasts as long as the group. */
MemoryContext afc_group_memory(FunctionCallInfo fcinfo);

/* What such a function returns when it adds nothing. */
static inline Datum afc_unchanged_state(FunctionCallInfo fcinfo)
{
    fcinfo->isnull = PG_ARGISNULL(0);
    return PG_GETARG_DATUM(0);
}

static inline void afc_require_valid_state(bool valid)
{
    if (!valid)
        elog(ERROR, "invalid aggregate state");
}

/*
 * A state without pointers, to and from a bytea. The bytes go in the machine's order: only this
 * server's own workers read them.
 */
Datum afc_state_bytes(const void *state, size_t size);
void *afc_state_of_bytes(Datum bytes, size_t *size);

#endif
