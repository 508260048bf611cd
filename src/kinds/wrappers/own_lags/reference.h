/*
 * What a series' lags are measured from, so that a learner sees the same kind of values in the
 * future as in the past: a seasonal pattern, and a smoothed level that drifts.
 */
#ifndef AFC_REFERENCE_H
#define AFC_REFERENCE_H

#include "model/data.h"
#include "model/fields.h"

typedef struct AfcReference {
    AfcReals pattern; /* from the first slot of the fit; a single 0 without seasons */
    int multiplicative;
    double smoothing; /* 0 for a series that keeps returning to its mean */
    double drift;
    double mean, deviation; /* of the seasonally adjusted values */
} AfcReference;

AFC_DECLARE_RECORD(afc_reference_record, AfcReference);

AfcStatus afc_reference_check(const AfcReference *reference);

/* `period` may be AFC_UNSET. Returns the root mean square of the reference's one-step errors. */
double afc_learn_reference(const AfcData *data, int period, AfcReference *reference);

/* The mean alone. Its pattern is all 0, and only says how long the longest season is. */
AfcReference afc_flat_reference(const AfcData *data, int period);

/* Arrays of n + horizon slots, filled over the history. The level also has slot n. */
typedef struct AfcTrack {
    double *adjusted; /* y without its season; the level where y is missing */
    double *level;    /* what the slots before lead one to expect of `adjusted` */
    double *season;
} AfcTrack;

/* Slot 0 of the data is slot `offset` of the fit. */
AfcTrack afc_track(const AfcReference *reference, const AfcData *data, int64_t offset);

static inline double afc_next_level(const AfcReference *reference, double level, double adjusted)
{
    return level + reference->drift + reference->smoothing * (adjusted - level);
}

#endif
