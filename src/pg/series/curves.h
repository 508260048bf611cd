/* Booking curves as the text that a series carries in its meta. */
#ifndef AFC_SERIES_CURVES_H
#define AFC_SERIES_CURVES_H

#include "pg/series/timeline.h"

#include "model/curves.h"

const char *afc_curves_text(const AfcCurves *curves);

/*
 * Reads the text, which anyone may have typed, and places each departure on the timeline. The first
 * `history` steps have happened. A NULL text gives no curves.
 */
AfcStatus afc_read_curves(const char *text, const AfcMeta *meta, AfcTimeline *timeline, int history,
                          const AfcCurves **curves);

#endif
