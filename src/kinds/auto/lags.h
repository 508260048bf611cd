/*
 * An autoregression on the last steps and on the same time of the last short and long cycles, after
 * Doornik, Castle and Hendry, "Card forecasts for M4". It suits hourly and finer series.
 */
#ifndef AFC_AUTO_LAGS_H
#define AFC_AUTO_LAGS_H

#include "kinds/auto/mixture.h"
#include "kinds/auto/history/seasons.h"

typedef struct AfcLags {
    AfcInts lags; /* ascending */
    AfcReals weights;
    double constant; /* beside the series' mean */
    double sigma;
} AfcLags;

AFC_DECLARE_RECORD(afc_lags_record, AfcLags);

/* z has no gaps; `known` is NaN where it was filled in. False if the history is too short. */
bool afc_lags_fit(AfcLags *model, const double *z, const double *known, int n, AfcSeasons seasons);

/* The mean is NaN wherever a lag reaches before the data. */
AfcPrediction afc_lags_run(const AfcLags *model, const double *z, int n, int horizon);

#endif
