/* What happened after a time, against the forecast of the history before it. */
#ifndef AFC_IMPACT_H
#define AFC_IMPACT_H

#include "analysis/total.h"

/* The running sums over the steps compared so far. */
typedef struct AfcImpact {
    const AfcForecast *forecast;
    double deviate;
    double actual;
    AfcTotal *expected;
} AfcImpact;

typedef struct AfcImpactStep {
    double difference, ratio;
    double cumulative;
    AfcBounds interval; /* of the cumulative difference */
    bool is_left_out;   /* of the cumulative figures, since only one side of it is known */
} AfcImpactStep;

/* Fails unless `first`, the step that holds the time `since`, has history on both sides. */
AfcStatus afc_check_impact_start(int64_t first, int history, const char *since);

AfcImpact afc_impact_new(const AfcForecast *forecast, int steps, double deviate);

/* Compares the next step, which lies in slot t. */
AfcStatus afc_impact_add(AfcImpact *impact, int t, double actual, AfcImpactStep *step);

#endif
