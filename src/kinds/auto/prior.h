/* The settings that a bank tries. */
#ifndef AFC_AUTO_PRIOR_H
#define AFC_AUTO_PRIOR_H

#include "kinds/auto/bank.h"

/* Rough sizes, which put the prior on the series' own scale. */
typedef struct AfcSizes {
    double unit;    /* of a one-step error */
    double drift;   /* the mean step, in units */
    double pattern; /* the variance of the seasons, in units squared */
} AfcSizes;

AfcSizes afc_measure_sizes(AfcBankInput input, int period);

/* The same index always gives the same setting. */
AfcSetting afc_draw_setting(AfcPace pace, int period, AfcSizes sizes, int index);

#endif
