/* Forecasts from earlier origins: where those lie, and what a failure at one of them costs. */
#ifndef AFC_BACKTEST_H
#define AFC_BACKTEST_H

#include "analysis/forecast.h"

typedef struct AfcBacktest {
    int horizon;
    int origins, stride;
    int latest;       /* the steps of history at the last origin */
    const char *note; /* for every origin; may be empty */
} AfcBacktest;

/* Places up to `origins` origins in the history, the last of them a horizon before its end. */
AfcStatus afc_plan_backtest(const AfcModel *model, const double *y, int history, int horizon,
                            int origins, int stride, AfcBacktest *backtest);

/* What the caller does at an origin, which is given as the steps of history up to it. */
typedef struct AfcOriginVisitor {
    AfcStatus (*score)(void *context, const AfcBacktest *backtest, int history);
    const char *(*label)(void *context, int history);
    /* Optional. Takes an origin at which the data can't serve; afc_error() says why. */
    void (*skip)(void *context, int history);
    void *context;
} AfcOriginVisitor;

/*
 * Scores each origin, oldest first, in a scope of its own. Without `skip`, one failure ends it all.
 * With it, the backtest fails only if no origin can be scored.
 */
AfcStatus afc_run_backtest(const AfcBacktest *backtest, AfcOriginVisitor visitor);

/* MASE's divisor at an origin: the mean absolute seasonal difference up to it. */
double afc_backtest_scale(const AfcForecast *forecast);

#endif
