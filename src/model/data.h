/* What a model sees: a regular series, or plain rows, as arrays. */
#ifndef AFC_DATA_H
#define AFC_DATA_H

#include "time/step.h"

/* What a regressor is to y. */
typedef enum AfcRole : int {
    AFC_PLAIN,    /* a number whose effect is estimated */
    AFC_CAPACITY, /* y is 0 where it is 0, and at most `most` times it */
    AFC_LABEL,    /* the index of a category; the order means nothing */
} AfcRole;

/*
 * What a series may know beyond its own rows. Both are indexed by position, and may reach past the
 * data's last slot: a reader must stop at position start + n, which keeps a backtest honest.
 */
typedef struct AfcPool AfcPool;     /* what its siblings teach */
typedef struct AfcCurves AfcCurves; /* the bookings of each departure, snapshot by snapshot */

/* Writes a position as the user knows it, in the current scope. */
typedef struct AfcLabeller {
    const char *(*label)(const struct AfcLabeller *self, int64_t position);
} AfcLabeller;

typedef struct AfcData {
    int n;           /* slots of history, or rows */
    int horizon;     /* slots after them; 0 while fitting */
    const double *y; /* n values; NaN is missing */
    int regressors;
    const double *x;      /* a column of n + horizon values per regressor; NaN is missing */
    int x_stride;         /* from one column to the next */
    const AfcRole *roles; /* one for each regressor; nullptr if all are plain */
    const AfcTexts
        *levels;         /* if plain rows end with labels: the text of each index, by regressor */
    double most;         /* with a capacity: the highest y for each unit of it, or infinity */
    const AfcPool *pool; /* may be nullptr */
    const AfcCurves *curves; /* may be nullptr */
    bool had_regressors;     /* a wrapper chose among them: if none is left, no lags stand in */
    AfcStep step;
    int64_t start;               /* the position of slot 0 */
    const AfcLabeller *labeller; /* may be NULL */
} AfcData;

static inline const double *afc_regressor(const AfcData *data, int column)
{
    return data->x + (size_t)column * (size_t)data->x_stride;
}

static inline AfcRole afc_role(const AfcData *data, int column)
{
    return data->roles ? data->roles[column] : AFC_PLAIN;
}

/* The first regressor in this role, or -1. */
int afc_find_role(const AfcData *data, AfcRole role);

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
AfcData afc_only_capacity(const AfcData *data); /* without the other regressors */

/* By slot, the most that y can be; infinite where that is unknown. nullptr without a capacity. */
const double *afc_ceiling(const AfcData *data);

/* The first regressor that is missing in slot t, or -1. */
int afc_missing_regressor(const AfcData *data, int t);

/* With a calendar: the day on which slot t begins, and t - 1 ends. Any t may be asked for. */
static inline double afc_slot_day(const AfcData *data, int t)
{
    return afc_position_day(data->step, data->start + t);
}

/* For notes and errors: the time of slot t, in the current scope. */
const char *afc_label(const AfcData *data, int t);

/* Mean |y[t] - y[t - period]|, the scale of MASE; by lag 1 when there is no such pair. */
double afc_naive_error(const double *y, int n, int period);

#endif
