/* What regressors, the user's holidays and the calendar do to a series. */
#ifndef AFC_AUTO_EFFECTS_H
#define AFC_AUTO_EFFECTS_H

#include "kinds/auto/history/clean.h"
#include "model/holidays.h"

/* What a regressor or holiday says of zeros. */
typedef enum AfcClosing : int {
    AFC_NEVER_CLOSES,
    AFC_CLOSES_AT_ZERO,
    AFC_CLOSES_OTHERWISE
} AfcClosing;

typedef struct AfcEffects {
    AfcScale scale;      /* on which they add */
    AfcReals regressors; /* NaN for a redundant one */
    AfcReals centres;    /* the means of the regressors, as they enter */
    AfcReals least;      /* of a regressor that enters by its logarithm; NaN for the others */
    AfcReals holidays;
    AfcReals calendar; /* up to AFC_CALENDAR_COLUMNS of them */
    AfcReals errors;   /* the standard errors of those three in turn; NaN or absent if unknown */
    AfcReals correlations; /* of the regressors' estimates, a square; may be absent */
    AfcInts closings;      /* AfcClosing, of the regressors and then the holidays; may be absent */
    int keeps_zeros;       /* scattered zeros are values for the regressors to explain */
} AfcEffects;

AFC_DECLARE_RECORD(afc_effects_record, AfcEffects);

/* The columns that go with the effects, over a series' n + horizon slots. */
typedef struct AfcDesign {
    AfcData data; /* after afc_set_zeros_aside, y is NaN where there was no traffic */
    AfcHolidayColumns holidays;
    const double *calendar; /* nullptr if it doesn't apply */
    double count;           /* see afc_count_size */
    AfcOperating operating;
} AfcDesign;

/* The data's y has been divided by `unit`. */
AfcStatus afc_design(const AfcData *data, double unit, AfcHolidays holidays, AfcDesign *design);

/* Column j of the regressors and then the holidays, as given. */
const double *afc_given_column(const AfcDesign *design, int j);

/* Finds the columns that account for zeros, and whether the rest are the regressors' to explain. */
void afc_find_closings(AfcEffects *effects, const AfcDesign *design, AfcSeasons seasons);

/* Fills `operating`, and takes out of the design's y the zeros that it accounts for. */
void afc_set_zeros_aside(const AfcEffects *effects, AfcDesign *design, AfcSeasons seasons);

/* Regressor j as it enters, about its centre. */
double afc_entering(const AfcEffects *effects, int j, double x);

/* By slot, on the effects' scale. */
typedef struct AfcEffectSums {
    double *regressors; /* NaN where one is missing */
    double *holidays;   /* with the calendar's feasts */
    double *calendar;   /* the leap day and the weekday mix */
} AfcEffectSums;

AfcEffectSums afc_sum_effects(const AfcEffects *effects, const AfcDesign *design);

/* The design's series with the effects taken out of y. */
AfcData afc_without_effects(const AfcEffects *effects, const AfcDesign *design, AfcEffectSums sums);

/* Over the horizon, on the effects' scale: the deviation that their estimates add to a forecast. */
double *afc_effect_deviations(const AfcEffects *effects, const AfcDesign *design);

#endif
