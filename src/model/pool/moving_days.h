/* What makes a period differ from the same one of another year, for a whole pool alike. */
#ifndef AFC_POOL_MOVING_DAYS_H
#define AFC_POOL_MOVING_DAYS_H

#include "time/step.h"

constexpr int AFC_MOVING_FEASTS = 3; /* Easter, the lunar new year and Diwali */

typedef struct AfcMovingDays {
    double log_days;
    double feasts[AFC_MOVING_FEASTS]; /* the share of each one's travel that falls in the period */
} AfcMovingDays;

/* For `count` periods from a position on. All is 0 unless the step is from a week to a quarter. */
const AfcMovingDays *afc_moving_days(AfcStep step, int64_t first, int count);

#endif
