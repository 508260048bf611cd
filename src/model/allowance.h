/*
 * What a model's own forecast variance leaves out, when its form was chosen from the data that it
 * was fitted to. With n steps of history, the variance h steps ahead becomes
 *
 *   r v(h) (1 + x) + (g h)^2 x,   x = (h - 1) / n
 *
 * - r is the variance of the recent one-step errors over that of them all. Errors grow and shrink
 *   with the traffic. Fewer errors then count, so Student's t has fewer degrees of freedom.
 * - 1 + x is the price of a drift, which n steps can neither measure exactly nor rule out: Sampson,
 *   "The effect of parameter uncertainty on forecast variances and confidence intervals for unit
 *   root and trend stationary time-series models".
 * - g is the history's mean slope. A trend that has lasted n steps ends within the next h with a
 *   chance of about h / n, and the forecast then misses by up to g h.
 */
#ifndef AFC_ALLOWANCE_H
#define AFC_ALLOWANCE_H

#include "model/model.h"

/* Both are NaN for a model that is taken as right, which keeps its textbook interval. */
typedef struct AfcAllowance {
    double variance_ratio; /* r */
    double slope;          /* g, on the scale that is modelled */
} AfcAllowance;

AFC_DECLARE_RECORD(afc_allowance_record, AfcAllowance);

/* r, from errors in the order of time; NaN is skipped. */
double afc_recent_variance_ratio(const double *errors, int n);

/* g, from the first cycle to the last. The first and last y must be known. */
double afc_slope_across_cycles(const double *y, int n, int period);

/* Revises the path's spread over the horizon, and its degrees of freedom. */
void afc_apply_allowance(AfcAllowance allowance, const AfcTraining *training, const AfcData *data,
                         AfcPath *path);

/*
 * What to add to the spread in a season that was never observed, whose forecast rests on its
 * neighbours: it is as uncertain as the values are varied. Notes this on the path.
 */
double afc_unseen_season_spread(const double *values, int n, AfcPath *path);

#endif
