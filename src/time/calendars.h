/* The public calendars. */
#ifndef AFC_CALENDARS_H
#define AFC_CALENDARS_H

#include "base/util.h"

/* One occurrence. Those with the same name share their effect. */
typedef struct AfcHoliday {
    const char *name;
    int day;              /* since 2000-01-01 */
    int before, after;    /* the window is [day - before, day + after] */
    const char *calendar; /* the public calendar that lists it; NULL for the user's own */
} AfcHoliday;

typedef AFC_LIST_OF(AfcHoliday) AfcHolidays;

typedef enum AfcCalendar : int {
    AFC_CN,
    AFC_US,
    AFC_EU,
    AFC_GB,
    AFC_DE,
    AFC_FR,
    AFC_ES,
    AFC_IT,
    AFC_TR,
    AFC_IN,
    AFC_JP,
    AFC_BR,
    AFC_AU,
    AFC_CALENDARS
} AfcCalendar;

extern const char *const afc_calendar_names[AFC_CALENDARS + 1]; /* ends with nullptr */

/*
 * A public calendar's holidays in the given years, year by year, as far as it is known: 1990 to
 * 2060, or 2001 to 2035 for India.
 */
AfcHolidays afc_public_holidays(AfcCalendar calendar, int first_year, int last_year);

#endif
