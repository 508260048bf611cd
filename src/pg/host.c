/* The core's host hooks. A scope is a memory context, so an error frees it like any other. */
#include "postgres.h"

#include "common/int.h"
#include "miscadmin.h"
#include "utils/datetime.h"
#include "utils/memutils.h"

#include "base/host.h"

/* Zeroing maps pages at about a gigabyte a second, so a large block is done in pieces. */
#define ZEROED_AT_ONCE ((size_t)4 << 20)

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>

/* AddressSanitizer can't see into a memory context, so each array gets a block, fenced in. */
static void *allocate(size_t bytes)
{
    size_t padded = Max(bytes, ALLOCSET_SEPARATE_THRESHOLD + 8);
    char *memory = palloc(padded);
    ASAN_POISON_MEMORY_REGION(memory - 8, 8);
    ASAN_POISON_MEMORY_REGION(memory + bytes, padded - bytes);
    return memory;
}
#else
#define allocate palloc
#endif

void *afc_alloc(size_t count, size_t size)
{
    uint64 bytes;
    if (pg_mul_u64_overflow(count, size, &bytes) || !AllocSizeIsValid(bytes))
        ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
                errmsg("the model needs an array of more than 1 GB for this data"),
                errhint("Use a shorter history, fewer regressors or a smaller model."));
    char *memory = allocate(bytes);
    for (size_t done = 0; done < bytes; done += ZEROED_AT_ONCE) {
        memset(memory + done, 0, Min(bytes - done, ZEROED_AT_ONCE));
        CHECK_FOR_INTERRUPTS();
    }
    return memory;
}

AfcScope *afc_scope_open(void)
{
    MemoryContext scope =
        AllocSetContextCreate(CurrentMemoryContext, "aviafc", ALLOCSET_DEFAULT_SIZES);
    MemoryContextSwitchTo(scope);
    return (AfcScope *)scope;
}

void afc_scope_leave(AfcScope *scope)
{
    MemoryContextSwitchTo(MemoryContextGetParent((MemoryContext)scope));
}

void afc_scope_close(AfcScope *scope)
{
    afc_scope_leave(scope);
    MemoryContextDelete((MemoryContext)scope);
}

void afc_check_interrupts(void)
{
    CHECK_FOR_INTERRUPTS();
}

int afc_day_of_date(int year, int month, int day)
{
    return date2j(year, month, day) - POSTGRES_EPOCH_JDATE;
}

void afc_date_of_day(int days, int *year, int *month, int *day)
{
    j2date(days + POSTGRES_EPOCH_JDATE, year, month, day);
}
