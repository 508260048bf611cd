/* What regressors, the user's holidays and the calendar add to a series. */
#ifndef AFC_AUTO_EFFECTS_H
#define AFC_AUTO_EFFECTS_H

#include "kinds/auto/history/scale.h"
#include "model/holidays.h"

typedef struct AfcEffects {
    AfcScale scale;      /* on which they add */
    AfcReals regressors; /* NaN for a redundant one */
    AfcReals centres;    /* the regressors' means */
    AfcReals holidays;
    AfcReals calendar; /* AFC_CALENDAR_COLUMNS of them, or none */
} AfcEffects;

AFC_DECLARE_RECORD(afc_effects_record, AfcEffects);

/* The columns that go with the effects, over a series' n + horizon slots. */
typedef struct AfcDesign {
    AfcData data;
    AfcHolidayColumns holidays;
    const double *calendar; /* NULL if it doesn't apply */
} AfcDesign;

AfcStatus afc_design(const AfcData *data, AfcHolidays holidays, AfcDesign *design);

/* By slot, on the effects' scale. */
typedef struct AfcEffectSums {
    double *regressors; /* NaN where one is missing */
    double *holidays;
    double *calendar;
} AfcEffectSums;

AfcEffectSums afc_sum_effects(const AfcEffects *effects, const AfcDesign *design);

/* The design's series with the effects taken out of y. */
AfcData afc_without_effects(const AfcEffects *effects, const AfcDesign *design);

#endif
