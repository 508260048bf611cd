/* A weighted sum of forecasts, whose interval allows for errors that carry over. */
#ifndef AFC_TOTAL_H
#define AFC_TOTAL_H

#include "analysis/forecast.h"

typedef struct AfcTotal {
    const AfcForecast *forecast;
    int origin, lags; /* the slot after the last known y; the psi weights in use */
    double unit;      /* the largest spread: keeps squares in range */
    double *norm;     /* the sum of psi^2 up to each lag */
    double *loading;  /* of the sum on each shock since the origin */
    int reached;      /* shocks that have come in */
    /* The first `old` shocks now load alike, so two sums stand for them. */
    int old;
    double old_sum, old_squares;
    double value, weight;
} AfcTotal;

AfcTotal afc_total_new(const AfcForecast *forecast);

/* Starts a new sum. Slots must go on in order. */
void afc_total_reset(AfcTotal *total);

/* Adds the forecast of slot t, which lies at or after the origin and is not NaN. */
void afc_total_add(AfcTotal *total, int t, double weight);

/* The sum at a deviate, as afc_forecast_at gives one slot. */
double afc_total_at(const AfcTotal *total, double deviate);

/* Fails if a sum has overflowed. */
AfcStatus afc_check_sum(double sum);

#endif
