/* A series whose data has passed every check, laid out on its timeline. */
#ifndef AFC_SERIES_H
#define AFC_SERIES_H

#include "pg/series/timeline.h"

typedef struct AfcSeries {
    AfcSeriesValue value;
    AfcTimeline timeline;
    int history;         /* steps up to `through`, or else to the last known y */
    int length;          /* with the later rows, which carry future regressors */
    double *y, *x;       /* by step, NaN where missing; a column of `length` for each regressor */
    int *row_at, placed; /* the row, or -1, of each of the first `placed` steps */
    char note[512];      /* what the reader of any result should know */
    const AfcCurves *curves; /* nullptr unless bookings() made it */
} AfcSeries;

/* Takes series->value, which it sorts, and fills in the rest. */
AfcStatus afc_lay_out_series(AfcSeries *series);

/* The time of any step, as its row spells it if it has one. */
int64 afc_series_time(const AfcSeries *series, int step);
Datum afc_series_time_datum(const AfcSeries *series, int step);
const char *afc_series_time_text(const AfcSeries *series, int step);

/* What a model sees of the first `history` steps, with room to forecast `horizon` more. */
AfcStatus afc_series_data(AfcSeries *series, int history, int horizon, AfcData *data);

/* Where that data, and a path over it, hold a step of the horizon. */
int afc_forecast_slot(AfcSeries *series, const AfcData *data, int step);

/* The same for any step, past or future, when the data has the whole history. */
int afc_series_slot(AfcSeries *series, const AfcData *data, int step);

/* The series from step `first` on as a SQL value, with its present y, x, length and meta. */
Datum afc_laid_out_datum(const AfcSeries *series, int first);

#endif
