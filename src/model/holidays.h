/* Holidays in a model: windows of days as regressors at any step. */
#ifndef AFC_HOLIDAYS_H
#define AFC_HOLIDAYS_H

#include "model/model.h"
#include "time/calendars.h"

AFC_DECLARE_RECORD(afc_holiday_record, AfcHoliday);

/* The `holidays` option of a model. */
#define AFC_HOLIDAYS_OPTION(owner)                                                                 \
    AFC_RECORDS(owner, holidays, afc_holiday_record, AFC_LIST(0, 20000), AFC_OPTIONAL, AFC_IS_LIMIT)

/* That option of any model; none if its kind has no such option. */
AfcHolidays afc_holidays_of(const AfcModel *model);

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
AfcStatus afc_holiday_columns(AfcHolidays holidays, const AfcData *data,
                              AfcHolidayColumns *columns);

/* The names of those columns, for a report. */
AfcHolidayColumns afc_holiday_names(AfcHolidays holidays, AfcStep step);

/*
 * If the model has a `holidays` option: notes those in the horizon whose names its training never
 * met, since their effects were not estimated.
 */
void afc_note_unmet_holidays(const AfcModel *fitted, const AfcData *data, AfcPath *path);

#endif
