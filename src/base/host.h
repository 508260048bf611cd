/*
 * What the core asks of the program that it runs in. The server (src/pg/runtime/host.c) and the C
 * tests each link their own definitions. Allocation and the interrupt check may longjmp, so the
 * core owns no malloc memory and holds nothing that needs unwinding.
 */
#ifndef AFC_HOST_H
#define AFC_HOST_H

#include <stddef.h>

/* Zeroed memory in the current scope, aligned to 8 bytes. Never NULL, also for a count of 0. */
void *afc_alloc(size_t count, size_t size);

#define AFC_NEW(type, count) ((type *)afc_alloc((size_t)(count), sizeof(type)))

/*
 * Scopes nest. Opening one makes it current. Leaving it makes its parent current again while its
 * memory stays readable, so that results can be copied out. Closing frees it with every scope
 * opened inside it, and makes its parent current.
 */
typedef struct AfcScope AfcScope;

AfcScope *afc_scope_open(void);
void afc_scope_leave(AfcScope *scope);
void afc_scope_close(AfcScope *scope);

/* Call at least every few milliseconds of work; it costs a few nanoseconds. */
void afc_check_interrupts(void);

/* Gregorian dates as days since 2000-01-01, a Saturday. */
int afc_day_of_date(int year, int month, int day);
void afc_date_of_day(int days, int *year, int *month, int *day);

/* The first day of year 1, and the last of 9999. */
constexpr int AFC_FIRST_DAY = -730119;
constexpr int AFC_LAST_DAY = 2921939;

static inline int afc_year_of_day(int days)
{
    int year, month, day;
    afc_date_of_day(days, &year, &month, &day);
    return year;
}

#endif
