/* A weighted sum of forecasts, whose interval allows for errors that carry over. */
#ifndef AFC_TOTAL_H
#define AFC_TOTAL_H

#include "analysis/forecast.h"

typedef struct AfcTotal AfcTotal;

/* An empty sum of at most `terms` terms. Use it only in the scope that made it. */
AfcTotal *afc_total_new(const AfcForecast *forecast, int terms);

/* Starts a new sum. Slots must go on in order. */
void afc_total_reset(AfcTotal *total);

/* Adds the forecast of slot t, which lies after the last known y and is not NaN. */
void afc_total_add(AfcTotal *total, int t, double weight);

/* Adds what the last known y lacks of its whole period, as far as it may be unfinished. */
void afc_total_add_remainder(AfcTotal *total, double weight);

/* Whether the model takes the last known y for only a part of its period. */
static inline bool afc_holds_unfinished(const AfcForecast *forecast)
{
    return forecast->path->unfinished.probability > 0.5;
}

/* The sum of the point forecasts. */
double afc_total_value(const AfcTotal *total);

/* The sum's interval, as afc_forecast_interval gives one slot's. */
AfcBounds afc_total_interval(AfcTotal *total, double deviate);

/* Fails if a sum has overflowed. */
AfcStatus afc_check_sum(double sum);

#endif
