/* Forecasts of how each day's total is spread over its slots. */
#ifndef AFC_BY_DAY_SHAPE_H
#define AFC_BY_DAY_SHAPE_H

#include "kinds/wrappers/by_day/days.h"

/* How fast the shapes change beside their noise, as multiples of what is usual at an airport. */
typedef struct AfcShapeDrift {
    double common;  /* the part that the days of a week share */
    double weekday; /* each weekday's difference from it */
} AfcShapeDrift;

AfcShapeDrift afc_choose_shape_drift(const AfcDays *days);

/* For every day of the table. Days of the history are forecast from the weeks before their own. */
typedef struct AfcShapes {
    double *cells;    /* as AfcDays.shape */
    double *variance; /* by day, as a multiple of an ordinary day's noise; NaN without a forecast */
} AfcShapes;

/* Only the last year of the history gets shapes, unless `whole_history`. */
AfcShapes afc_forecast_shapes(const AfcDays *days, AfcShapeDrift drift, bool whole_history);

#endif
