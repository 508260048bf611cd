/* A model's path, made fit to show: checked, bounded, and NULL where nothing can be said. */
#ifndef AFC_FORECAST_H
#define AFC_FORECAST_H

#include "models/model.h"

typedef struct AfcBounds {
    double lower, upper; /* NaN for both: 0 and infinity, unless the history has a negative value */
} AfcBounds;

#define AFC_DEFAULT_BOUNDS ((AfcBounds){NAN, NAN})

typedef struct AfcForecast {
    AfcData data;
    AfcPath *path;
    AfcBounds bounds;
    const bool *unobserved; /* by slot: its place in a cycle never has a value; NULL if none is */
} AfcForecast;

/* Applies a fitted model, or fits one first. Every slot of the horizon is finite or unobserved. */
AFC_CHECKED AfcStatus afc_forecast(const AfcModel *model, const AfcData *data, AfcBounds bounds,
                                   AfcWant want, AfcForecast *forecast);

/* The same when the horizon is past: a slot that lacks a regressor is NaN, rather than an error. */
AFC_CHECKED AfcStatus afc_replay(const AfcModel *model, const AfcData *data, AfcBounds bounds,
                                 AfcWant want, AfcForecast *forecast);

/* A copy of a model without its fitted state, for the verbs that always estimate. */
const AfcModel *afc_unfitted(const AfcModel *model);

static inline bool afc_is_unobserved(const AfcForecast *forecast, int t)
{
    return forecast->unobserved && forecast->unobserved[t];
}

/* The number of standard errors that leaves this probability below it. */
double afc_deviate(const AfcForecast *forecast, double probability);

/* Slot t at a deviate, within the bounds: 0 gives the forecast. NaN if unobserved. */
double afc_forecast_at(const AfcForecast *forecast, int t, double deviate);

/* What the reader should know of slot t alone, or NULL. */
const char *afc_slot_note(const AfcForecast *forecast, int t);

#endif
