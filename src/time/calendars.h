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

typedef enum AfcCalendar { AFC_CHINA, AFC_UNITED_STATES, AFC_EUROPE } AfcCalendar;

extern const char *const afc_calendar_names[]; /* CN, US, EU, NULL */

/* A public calendar's holidays in the given years, as far as they lie in 1990 to 2060. */
AfcHolidays afc_public_holidays(AfcCalendar calendar, int first_year, int last_year);

/* The day of Western Easter in any year, and of Spring Festival (AFC_UNSET outside its table). */
int afc_easter(int year);
int afc_spring_festival(int year);

#endif
