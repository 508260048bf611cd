/* Whether, at a step under a day, the days of the week differ, and by how much. */
#ifndef AFC_WEEKDAYS_H
#define AFC_WEEKDAYS_H

#include "model/model.h"

typedef struct AfcWeekdays {
    int period; /* steps in a week; 0 if the days are alike, or the history can't tell */
    int day;    /* steps in a day */

    /* What each step of the week adds to the mean day. Position p has element p mod period. */
    double *effects;
    double weeks;           /* that each effect is a mean of */
    double signal;          /* the effects' mean square, in some unit */
    double chance_variance; /* what noise alone adds to that for each effect that is free */
} AfcWeekdays;

/* From the last weeks of y, which stands in for the data's. It takes two to tell. */
AfcWeekdays afc_weekdays(const AfcData *data, const double *y);

/* Whether the effects hold more than noise and the week's first `order` harmonics. */
bool afc_weekdays_exceed_harmonics(const AfcWeekdays *weekdays, int order);

/* For a model with one season: afc_main_period, but the week if its days differ. */
int afc_fitting_period(const AfcData *data, int chosen);

/* For a model that chose its own period: notes a history too short to tell the days apart. */
void afc_note_short_of_weeks(const AfcTraining *training, AfcPath *path);

#endif
