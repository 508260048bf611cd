/* The cycles that auto() models. */
#ifndef AFC_HISTORY_SEASONS_H
#define AFC_HISTORY_SEASONS_H

#include "kinds/auto/constants.h"
#include "model/data.h"
#include "model/fields.h"

typedef struct AfcSeasons {
    int period;      /* the shortest cycle; 1 for none */
    int long_period; /* a multiple of it, such as the week in hourly data; else the same */
    int yearly; /* the step is days or weeks, and earlier years show the way through this one */
} AfcSeasons;

AFC_DECLARE_RECORD(afc_seasons_record, AfcSeasons);

/* Those of the step that the history is long enough for. A positive `chosen` is the user's. */
AfcSeasons afc_choose_seasons(const AfcData *data, int chosen);

AfcFrequency afc_frequency(AfcStep step, AfcSeasons seasons);

/* Steps in 52 weeks, at a step of days or weeks. */
int afc_steps_in_year(AfcStep step);

#endif
