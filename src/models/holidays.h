/* Holidays: the public calendars, and windows of days as regressors at any step. */
#ifndef AFC_HOLIDAYS_H
#define AFC_HOLIDAYS_H

#include "models/data.h"
#include "models/fields.h"

/* One occurrence. Those with the same name share their effect. */
typedef struct AfcHoliday {
    const char *name;
    int day;              /* since 2000-01-01 */
    int before, after;    /* the window is [day - before, day + after] */
    const char *calendar; /* the public calendar that lists it; NULL for the user's own */
} AfcHoliday;

typedef AFC_LIST_OF(AfcHoliday) AfcHolidays;

extern const AfcRecord afc_holiday_record;

/* The `holidays` option of a model. */
#define AFC_HOLIDAYS_OPTION(owner)                                                                 \
    AFC_RECORD(owner, holidays, &afc_holiday_record, AFC_LIST(0, 20000), AFC_OPTIONAL, AFC_IS_LIMIT)

typedef enum AfcCalendar { AFC_CHINA, AFC_UNITED_STATES, AFC_EUROPE } AfcCalendar;

extern const char *const afc_calendar_names[]; /* CN, US, EU, NULL */

/* A public calendar's holidays in the given years, as far as they lie in 1990 to 2060. */
AfcHolidays afc_public_holidays(AfcCalendar calendar, int first_year, int last_year);

/* The day of Western Easter in any year, and of Spring Festival (AFC_UNSET outside its table). */
int afc_easter(int year);
int afc_spring_festival(int year);

/* The slot that holds the start of the day, kept within one slot of the data's. */
int afc_slot_of_day(const AfcData *data, int day);

typedef struct AfcHolidayColumns {
    int count;
    const char **names;
    double *x; /* n + horizon values to a column, each the share of the slot that is covered */
} AfcHolidayColumns;

/*
 * The holidays as regressors. Which columns there are, and their order, depend only on the holidays
 * and the step, never on the span: a column may be all zero. At a step of a day or less each day of
 * a window has its own column (each block of days, in a long window); at longer steps each name has
 * one. No holidays give no columns. Fails for a series without a calendar, and for one that ends
 * outside the years that are listed of a public calendar.
 */
AFC_CHECKED AfcStatus afc_holiday_columns(AfcHolidays holidays, const AfcData *data,
                                          AfcHolidayColumns *columns);

/* The names of those columns, for a report. */
AfcHolidayColumns afc_holiday_names(AfcHolidays holidays, AfcStep step);

#endif
