/*
 * The four time types as int64: a whole number, or microseconds since 2000-01-01. A timestamptz is
 * an instant, and its zone gives the wall clock; for the others the two are the same.
 */
#ifndef AFC_CLOCK_H
#define AFC_CLOCK_H

#include "pg/runtime/raise.h"

#include "catalog/pg_type.h"
#include "datatype/timestamp.h"
#include "pgtime.h"

typedef struct AfcClock {
    Oid type;                                /* DATEOID, TIMESTAMPOID, TIMESTAMPTZOID or INT8OID */
    pg_tz *zone;                             /* for timestamptz, unless the server lacks it */
    int64 offset, offset_from, offset_until; /* the zone's offset, and the instants it holds for */
} AfcClock;

/* A date beyond the range of timestamps becomes infinite. */
int64 afc_time_of_datum(Oid type, Datum value);
Datum afc_time_datum(Oid type, int64 time);

/* Years 1 to 9999; numbers that a double holds exactly. */
bool afc_time_is_plausible(Oid type, int64 time);

int64 afc_wall_time(AfcClock *clock, int64 instant);
int64 afc_instant(const AfcClock *clock, int64 wall);

/* ISO text, whatever DateStyle says. */
const char *afc_time_text(const AfcClock *clock, int64 time);

#endif
