/*
 * Whether a series operates: the probability that y is not 0. It is a hidden Markov model, open or
 * stopped. While it is open, discounted shares of zeros, overall and by season, are averaged by how
 * well each has predicted (Herbster and Warmuth, "Tracking the best expert").
 */
#ifndef AFC_HISTORY_OPERATING_H
#define AFC_HISTORY_OPERATING_H

#include "kinds/auto/history/seasons.h"

constexpr double AFC_SMALL_COUNT = 20.5;
constexpr double AFC_NEARLY_WHOLE = 0.005; /* a share, so that a trace of noise changes no model */

/* The slots before an opening: a first run of zeros longer than any later one. */
int afc_zeros_before_opening(const AfcData *data);

typedef struct AfcOperating {
    /* One step ahead over the history, then over the horizon. */
    double *chance; /* that y is not 0 */
    double *share;  /* the point forecast, over that of a period with traffic */

    bool *stopped;   /* by slot of the history: a zero that is no season's, nor one of many */
    int closed_from; /* where a stop that hasn't ended began; else INT_MAX */
    bool is_seasonal, is_intermittent;
} AfcOperating;

/* Where y is never 0, always 0 or ever negative, a zero is a value like any other: chance is 1. */
AfcOperating afc_read_operating(const AfcData *data, AfcSeasons seasons, bool is_count);

#endif
