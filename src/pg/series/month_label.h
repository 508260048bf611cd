/* The day that stands for each month of a monthly series. */
#ifndef AFC_MONTH_LABEL_H
#define AFC_MONTH_LABEL_H

#include "postgres.h"

/* The day that stands for any month's last. */
constexpr int AFC_LAST_OF_MONTH = 31;

/* The nearest allowed weekday to a day of the month: the last business day, or the first Monday. */
typedef struct AfcMonthLabel {
    int day;
    int direction;     /* in which to look from it: -1, 1, or 0 if every weekday is allowed */
    unsigned weekdays; /* a bit for each that is allowed, from Monday */
} AfcMonthLabel;

/* A wall-clock time as months since 2000-01, the day of the month, and whether that is its last. */
typedef struct AfcMonthDay {
    int month, day;
    bool is_last;
} AfcMonthDay;

AfcMonthDay afc_month_day(int64 wall);

/* The wall-clock time at which a day of such a month begins; a day past its end gives the last. */
int64 afc_month_time(int64 month, int day);

/* The same for the day that labels the month. */
int64 afc_label_time(AfcMonthLabel label, int64 month);

/* Whether times in distinct months follow a rule of weekdays, and if so, which. */
bool afc_find_weekday_label(const int64 *wall, int rows, AfcMonthLabel *label);

#endif
