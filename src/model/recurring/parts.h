/* The parts of afc_recurring_days. Each adds to `effect` what it finds in z less that effect. */
#ifndef AFC_RECURRING_PARTS_H
#define AFC_RECURRING_PARTS_H

#include "base/util.h"

typedef struct AfcDatedSeries {
    const double *z; /* n values; NaN is missing */
    int n, length;   /* length includes the horizon */
    int first_day;
    int step; /* days: 1 or 7 */
} AfcDatedSeries;

void afc_add_days_of_month(const AfcDatedSeries *series, double *effect);
void afc_add_ramadan(const AfcDatedSeries *series, double *effect);
void afc_add_first_christmas(const AfcDatedSeries *series, double *effect);

/* Both need more than a year. */
void afc_add_yearly_days(const AfcDatedSeries *series, double *effect);
void afc_add_yearly_weeks(const AfcDatedSeries *series, double *effect);

#endif
