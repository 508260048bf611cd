/*
 * Courses: the way that earlier cycles went, for cycles too long to be a filter's states. A course
 * has n + horizon slots, and is NaN until a cycle has passed. z has no gaps; `known` is NaN where
 * z was filled in.
 */
#ifndef AFC_AUTO_COURSE_H
#define AFC_AUTO_COURSE_H

#include "model/data.h"

double *afc_cycle_course(const double *z, int n, int horizon, int period);

/* At a step of a day or of weeks: earlier years, weekday for weekday. */
double *afc_year_course(const double *z, const double *known, const AfcData *data);

#endif
