/* What the calendar does to totals over weeks, months and quarters, as candidate regressors. */
#ifndef AFC_AUTO_CALENDAR_H
#define AFC_AUTO_CALENDAR_H

#include "model/data.h"

/* Columns come in groups, which are kept or dropped whole. */
typedef struct AfcCalendarGroup {
    const char *name;
    int first, count;
    double size; /* the prior standard deviation of each effect, in one-step errors */
    double odds; /* of an effect against none, before any data */
} AfcCalendarGroup;

/* The leap day and the weekday mix come first; the feasts follow, from Easter on. */
enum { AFC_LEAP_DAY, AFC_WEEKDAY_MIX, AFC_EASTER, AFC_SPRING_FESTIVAL, AFC_CALENDAR_GROUPS = 9 };

/* Stored models hold the effects by place, so a new column goes at the end. */
constexpr int AFC_CALENDAR_COLUMNS = 24;

extern const AfcCalendarGroup afc_calendar_groups[AFC_CALENDAR_GROUPS];
extern const char *const afc_calendar_terms[AFC_CALENDAR_COLUMNS];

bool afc_calendar_applies(AfcStep step);

/* n + horizon values to a column. */
double *afc_calendar_columns(const AfcData *data);

/* Whether monthly logarithms are higher in the longer months, as totals are and averages aren't. */
bool afc_follows_month_length(const double *z, const AfcData *data);

#endif
