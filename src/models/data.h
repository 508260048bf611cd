/* What a model sees: a regular series, or plain rows, as arrays. */
#ifndef AFC_DATA_H
#define AFC_DATA_H

#include "base/util.h"

#define AFC_MICROSECONDS_PER_DAY INT64_C(86400000000)
#define AFC_DAYS_PER_YEAR 365.25
#define AFC_MAX_SEASONS 3

typedef enum AfcStepUnit {
    AFC_NO_TIME, /* plain rows */
    AFC_NUMBERS,
    AFC_MICROSECONDS, /* of the wall clock; days and weeks too */
    AFC_MONTHS,
} AfcStepUnit;

/*
 * Position p begins p * size + phase units after zero, which is 2000-01-01 00:00 for the calendar
 * units. A position means the same time in every series of that step and phase.
 */
typedef struct AfcStep {
    AfcStepUnit unit;
    int64_t size;
    int64_t phase; /* in [0, size) */
} AfcStep;

/* Writes a position as the user knows it, in the current scope. */
typedef struct AfcLabeller {
    const char *(*label)(const struct AfcLabeller *self, int64_t position);
} AfcLabeller;

typedef struct AfcData {
    int n;           /* slots of history, or rows */
    int horizon;     /* slots after them; 0 while fitting */
    const double *y; /* n values; NaN is missing */
    int regressors;
    const double *x;     /* a column of n + horizon values per regressor; NaN is missing */
    int x_stride;        /* from one column to the next */
    bool had_regressors; /* a wrapper chose among them: if none is left, no lags stand in */
    bool is_trial;       /* run only for its errors: nested models needn't estimate a spread */
    bool is_unreported;  /* the fit is run and dropped: it needs no standard errors */
    AfcStep step;
    int64_t start;               /* the position of slot 0 */
    const AfcLabeller *labeller; /* may be NULL */
} AfcData;

static inline const double *afc_regressor(const AfcData *data, int column)
{
    return data->x + (size_t)column * (size_t)data->x_stride;
}

static inline bool afc_is_series(const AfcData *data)
{
    return data->step.unit != AFC_NO_TIME;
}

static inline bool afc_has_calendar(const AfcData *data)
{
    return data->step.unit == AFC_MICROSECONDS || data->step.unit == AFC_MONTHS;
}

/* A view of n slots starting at `from`, then `horizon` more. No y after those n can be reached. */
AfcData afc_slice(const AfcData *data, int from, int n, int horizon);
AfcData afc_without_regressors(const AfcData *data);

/* The first regressor that is missing in slot t, or -1. */
int afc_missing_regressor(const AfcData *data, int t);

/*
 * With a calendar: when slot t begins, in days since 2000-01-01 on the wall clock. It ends where
 * t + 1 begins. Any t may be asked for. A month begins on its 1st, whatever day labels it.
 */
double afc_slot_day(const AfcData *data, int t);

/* The mean length of a step in days; NaN without a calendar. */
double afc_step_days(AfcStep step);

/*
 * The seasonal periods that follow from the step, in steps, shortest first: month 12; week 52.18;
 * day 7 and 365.25; hour 24 and 168. Returns how many there are.
 */
int afc_seasonal_periods(AfcStep step, double periods[AFC_MAX_SEASONS]);

/* For a model with one season: `chosen` if positive, else the shortest period rounded, else 1. */
int afc_main_period(AfcStep step, int chosen);

/* For notes and errors: the time of slot t, and a step in words. In the current scope. */
const char *afc_label(const AfcData *data, int t);
const char *afc_step_name(AfcStep step);

/* Mean |y[t] - y[t - period]|, the scale of MASE; by lag 1 when there is no such pair. */
double afc_naive_error(const double *y, int n, int period);

#endif
