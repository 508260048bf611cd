/* Times that could be read as a regular series, but almost surely don't mean it. */
#ifndef AFC_SUSPICION_H
#define AFC_SUSPICION_H

#include "pg/series/timeline.h"

/* Numbers that spell dates, such as 202401. */
AfcStatus afc_suspect_spelling(const AfcSeriesValue *value);

/* Month starts of another zone. `timeline` is NULL if the times fit none. */
AfcStatus afc_suspect_zone(const AfcSeriesValue *value, const AfcTimeline *timeline);

/* A timestamptz series whose zone was hidden by postgres_fdw, and isn't stated. */
AfcStatus afc_require_known_zone(const AfcSeriesValue *value);

/* For times that fit no step: fiscal months, half months and other periods of unequal length. */
AfcStatus afc_suspect_uneven_periods(const AfcSeriesValue *value, const int64 *wall);

/* A first or last time far from the rest. */
AfcStatus afc_suspect_ends(const AfcSeriesValue *value, const int64 *steps);

#endif
