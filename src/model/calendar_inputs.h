/* Where a slot lies in the day, the week and the year, as inputs for a learner that can split them.
 */
#ifndef AFC_CALENDAR_INPUTS_H
#define AFC_CALENDAR_INPUTS_H

#include "model/data.h"

/* By AfcCycleKind; ends with nullptr. */
extern const char *const afc_calendar_input_names[];

/* The kinds of cycle that the history covers at least twice. Empty without a calendar. */
AfcInts afc_calendar_cycles(const AfcData *data);

/* The hour from 0, the weekday from Monday's 0, or the month from 0 with its fraction. */
double afc_calendar_input(const AfcData *data, AfcCycleKind cycle, int t);

#endif
