/* A series of hours or minutes as a table, with a row for each day. */
#ifndef AFC_BY_DAY_DAYS_H
#define AFC_BY_DAY_DAYS_H

#include "model/data.h"

/* The table holds whole weeks from Sunday on, as schedules do, and reaches past the horizon. */
typedef struct AfcDays {
    int per_day;   /* slots */
    int first_day; /* since 2000-01-01 */
    int count;
    int known_end; /* the day after the last that has a total */
    int offset;    /* slot t of the series is cell t + offset of the table */
    bool is_signed;
    double *total; /* NaN unless most of the day is known */
    /*
     * By cell, before known_end: how far y lies from its day's mean, as a share of that mean or, if
     * is_signed, in y's units.
     */
    double *shape;
    bool *has_shape; /* by day: it has a total, which is positive unless is_signed */
} AfcDays;

/* The step must divide a day. */
AfcDays afc_days(const AfcData *data, bool is_signed);

static inline double *afc_day_row(const AfcDays *days, double *cells, int day)
{
    return cells + (size_t)day * (size_t)days->per_day;
}

/* The totals as a daily series. */
AfcData afc_daily_totals(const AfcDays *days);

#endif
