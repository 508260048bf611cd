/* A model's path, made fit to show: checked, bounded, and NULL where nothing can be said. */
#ifndef AFC_FORECAST_H
#define AFC_FORECAST_H

#include "model/model.h"

typedef struct AfcBounds {
    double lower, upper; /* NaN for both: 0 and infinity, unless the history has a negative value */
} AfcBounds;

#define AFC_DEFAULT_BOUNDS ((AfcBounds){NAN, NAN})

typedef struct AfcForecast {
    AfcData data;
    const AfcModel *fitted;
    AfcPath *path;
    AfcBounds bounds;
    const double *ceiling;  /* by slot: the most that the capacity allows; nullptr without one */
    const bool *unobserved; /* by slot: its time of a cycle seldom has a value; may be nullptr */
} AfcForecast;

/* Applies a fitted model, or fits one first. Every slot of the horizon is finite or unobserved. */
AfcStatus afc_forecast(const AfcModel *model, const AfcData *data, AfcBounds bounds, AfcWant want,
                       AfcForecast *forecast);

/* The same when the horizon is past: a slot that lacks a regressor is NaN, rather than an error. */
AfcStatus afc_replay(const AfcModel *model, const AfcData *data, AfcBounds bounds, AfcWant want,
                     AfcForecast *forecast);

static inline bool afc_is_unobserved(const AfcForecast *forecast, int t)
{
    return forecast->unobserved && forecast->unobserved[t];
}

/* The number of standard errors that leaves this probability below it. */
double afc_deviate(const AfcForecast *forecast, double probability);

/* The caller's bounds, and the capacity's, in slot t. */
AfcBounds afc_bounds_at(const AfcForecast *forecast, int t);

/* The forecast of slot t, within the bounds. NaN if unobserved. */
double afc_forecast_value(const AfcForecast *forecast, int t);

/* The quantile of slot t at a deviate, within the bounds; monotone. NaN if unobserved. */
double afc_forecast_at(const AfcForecast *forecast, int t, double deviate);

/* The quantiles of slot t at a deviate and at its negative, widened to hold the forecast. */
AfcBounds afc_forecast_interval(const AfcForecast *forecast, int t, double deviate);

/* What the reader should know of slot t alone, or NULL. */
const char *afc_slot_note(const AfcForecast *forecast, int t);

#endif
