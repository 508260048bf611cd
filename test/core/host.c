/* The host of the C tests: one malloc for each allocation, so that sanitizers see every overrun. */
#include "base/host.h"
#include "numeric/simd/vector.h"

#include <stdlib.h>
#include <time.h>

typedef struct Block {
    struct Block *next;
} Block;

struct AfcScope {
    AfcScope *parent, *children, *sibling;
    Block *blocks;
};

static AfcScope root;
static AfcScope *current = &root;

__attribute__((constructor)) static void use_widest_vectors(void)
{
    afc_choose_lanes(AFC_MAX_LANES);
}

static void *zeroed(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

void *afc_alloc(size_t count, size_t size)
{
    Block *block = zeroed(sizeof(Block) + count * size);
    block->next = current->blocks;
    current->blocks = block;
    return block + 1;
}

AfcScope *afc_scope_open(void)
{
    AfcScope *scope = zeroed(sizeof *scope);
    scope->parent = current;
    scope->sibling = current->children;
    current->children = scope;
    return current = scope;
}

void afc_scope_leave(AfcScope *scope)
{
    current = scope->parent;
}

static void free_scope(AfcScope *scope)
{
    for (AfcScope *child = scope->children, *next; child; child = next) {
        next = child->sibling;
        free_scope(child);
    }
    for (Block *block = scope->blocks, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    free(scope);
}

void afc_scope_close(AfcScope *scope)
{
    current = scope->parent;
    AfcScope **link = &current->children;
    while (*link != scope)
        link = &(*link)->sibling;
    *link = scope->sibling;
    free_scope(scope);
}

void afc_check_interrupts(void)
{
}

constexpr int DAYS_FROM_1970_TO_2000 = 10957;
constexpr int SECONDS_PER_DAY = 86400;

int afc_day_of_date(int year, int month, int day)
{
    struct tm date = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
    return (int)(timegm(&date) / SECONDS_PER_DAY) - DAYS_FROM_1970_TO_2000;
}

void afc_date_of_day(int days, int *year, int *month, int *day)
{
    time_t seconds = ((time_t)days + DAYS_FROM_1970_TO_2000) * SECONDS_PER_DAY;
    struct tm date;
    gmtime_r(&seconds, &date);
    *year = date.tm_year + 1900;
    *month = date.tm_mon + 1;
    *day = date.tm_mday;
}
