/* The core's host hooks. A scope is a memory context, so an error frees it like any other. */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/datetime.h"
#include "utils/memutils.h"

#include "base/host.h"
#include "base/limits.h"

#include <stdckdint.h>
#include <sys/mman.h>

/* Zeroing maps pages at about a gigabyte a second, so a large block is done in pieces. */
constexpr size_t ZEROED_AT_ONCE = (size_t)4 << 20;
constexpr size_t KEPT_BLOCK = (size_t)16 << 20;
constexpr size_t HUGE_PAGE = (size_t)2 << 20;
constexpr size_t LARGE_ARRAY = (size_t)1 << 20;
#define SCOPE_NAME "aviafc"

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

[[noreturn]] static void refuse(const char *what, size_t limit)
{
    ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
            errmsg("the call needs %s of more than %zu MB for this data", what, limit >> 20),
            errhint("Use a shorter history, fewer regressors or a smaller model."));
}

static size_t held_by_scopes(void)
{
    MemoryContext outermost = nullptr;
    for (MemoryContext at = CurrentMemoryContext; strcmp(at->name, SCOPE_NAME) == 0;
         at = at->parent)
        outermost = at;
    return outermost ? MemoryContextMemAllocated(outermost, true) : 0;
}

/* Freeing can't be cancelled, and takes 80 ms a gigabyte in small pages. */
static void prefer_huge_pages(char *memory, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE;
    if (bytes >= 32 * HUGE_PAGE)
        madvise(memory + skipped, (bytes - skipped) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
#endif
}

void *afc_alloc(size_t count, size_t size)
{
    size_t bytes;
    if (ckd_mul(&bytes, count, size) || !AllocSizeIsValid(bytes))
        refuse("an array", MaxAllocSize + 1);
    /* The kernel's answer to a backend that outgrows the machine restarts the whole server. */
    if (bytes >= LARGE_ARRAY && held_by_scopes() + bytes > AFC_MAX_WORKING_BYTES)
        refuse("a working memory", AFC_MAX_WORKING_BYTES);
    char *memory = allocate(bytes);
    prefer_huge_pages(memory, bytes);
    for (size_t done = 0; done < bytes; done += ZEROED_AT_ONCE) {
        memset(memory + done, 0, Min(bytes - done, ZEROED_AT_ONCE));
        CHECK_FOR_INTERRUPTS();
    }
    return memory;
}

/*
 * glibc gives freed memory back to the system above 128 kB, and mapping it again for each series
 * can double the time of a fit. Freeing one larger block raises that threshold to twice its size,
 * as it does after any sort: see M_MMAP_THRESHOLD in mallopt(3).
 */
static void keep_freed_memory(void)
{
    static bool done;
    if (!done)
        pfree(palloc(KEPT_BLOCK));
    done = true;
}

AfcScope *afc_scope_open(void)
{
    keep_freed_memory();
    MemoryContext scope =
        AllocSetContextCreate(CurrentMemoryContext, SCOPE_NAME, ALLOCSET_DEFAULT_SIZES);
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
