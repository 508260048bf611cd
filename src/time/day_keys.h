/* Ways to tell which days of different years are the same day. */
#ifndef AFC_DAY_KEYS_H
#define AFC_DAY_KEYS_H

#include "time/calendars.h"

/* A key for each day of a span, below `count`. Days share a key if they are alike; 0 is no key. */
typedef struct AfcDayKeys {
    int count;
    int *of_day;
} AfcDayKeys;

/* 32 * month + day. */
AfcDayKeys afc_keys_by_date(int first_day, int days);

/* The day of the month, but 29 to 31 for the last three days of any month. */
AfcDayKeys afc_keys_by_day_of_month(int first_day, int days);

/* A key for each name and distance from its day. Where windows overlap, the nearer holiday wins. */
AfcDayKeys afc_keys_by_holiday(AfcHolidays holidays, int first_day, int days);

/* The feasts that move through the calendar and change travel in some large market. */
constexpr int AFC_MOVING_FEASTS = 8;

AfcDayKeys afc_keys_by_feast(int feast, int first_day, int days);

#endif
