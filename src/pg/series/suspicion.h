/* Times that could be read as a regular series, but almost surely don't mean it. */
#ifndef AFC_SUSPICION_H
#define AFC_SUSPICION_H

#include "pg/series/timeline.h"

/* Numbers that spell dates, such as 202401. */
AfcStatus afc_suspect_spelling(const AfcSeriesValue *value);

/* Month starts of another zone. `timeline` is NULL if the times fit none. */
AfcStatus afc_suspect_zone(const AfcSeriesValue *value, const AfcTimeline *timeline);

/* A first or last time far from the rest. */
AfcStatus afc_suspect_ends(const AfcSeriesValue *value, const int64 *steps);

#endif
