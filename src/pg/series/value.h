/* A series as SQL holds it: (ts[], y[], x[], meta), taken apart but not yet judged. */
#ifndef AFC_VALUE_H
#define AFC_VALUE_H

#include "pg/runtime/call.h"
#include "pg/series/clock.h"

#include "model/pool/pool.h"

/* The keys of `meta`. Absent numbers are NaN or AFC_UNSET. */
typedef struct AfcMeta {
    const char *time_zone;
    int time_zone_stated;  /* by align, rather than taken from the session */
    int time_zone_unknown; /* the session was postgres_fdw's, which hides the user's zone */
    int step_months;
    double step; /* microseconds, or the difference between numbers */
    double through;
    double fill;
    const char *fault, *hint; /* what was wrong with rows that the arrays can't show */
    const char *note;
    const char *curves; /* from bookings(), packed by curves.c */
    int capacity;       /* which regressor it is, from 1 */
    double most;        /* y for each unit of it; absent for no ceiling */
    AfcPools pool;      /* one, from pool() */
    /* From residuals(): each step's error over its spread, on the model's scale. */
    AfcReals innovations;
    int arma_terms;
} AfcMeta;

AFC_DECLARE_RECORD(afc_meta_record, AfcMeta);

/* NULL flags are NULL when no element is. */
typedef struct AfcSeriesValue {
    Oid row_type;
    AfcClock clock;
    AfcMeta meta;
    int rows, regressors;
    int64 *ts;
    double *y, *x; /* x is row by row */
    bool *ts_nulls, *y_nulls, *x_nulls;
} AfcSeriesValue;

/* The time type of one of the four series types. */
Oid afc_series_time_type(TupleDesc series_type);

/* The limits on length, regressors and cells, as a failure of the given class. */
AfcStatus afc_check_series_size(int64 length, int regressors, AfcStatus class);

/* Arrays that don't match each other come back as a fault in meta, with no rows. */
AfcSeriesValue afc_read_series(Datum series);
Datum afc_series_datum(const AfcSeriesValue *value);

/* The same series with other meta. */
Datum afc_with_meta(Datum series, const AfcMeta *meta);

/* Whether what align states suits the time type. */
AfcStatus afc_check_alignment(const AfcMeta *meta, Oid type);

/* Records a data failure for the verb to report, unless there is one already. */
void afc_meta_add_fault(AfcMeta *meta, AfcStatus failure);

#endif
