/*
 * Explains each change of a series as ordinary, or as part of an event, with probabilities. It is a
 * multi-process model (Harrison and Stevens, "Bayesian Forecasting"), smoothed as by Kim, "Dynamic
 * linear models with Markov-switching". docs/models/auto.md has the equations.
 */
#ifndef AFC_HISTORY_EVENTS_H
#define AFC_HISTORY_EVENTS_H

#include "base/util.h"
#include "kinds/auto/constants.h"

typedef struct AfcEventInput {
    const double *z; /* NaN is missing; at least one value is known */
    int n;
    int period;       /* the cycle across which changes are compared */
    int short_period; /* a shorter one that divides it, or the same */
    int year;         /* a longer one whose turns are no events, in steps; or 0 */
    bool logarithmic; /* z is the logarithm of y, rather than y over its mean size */
    double count;     /* with small counts, the value of y that stands for one; else 0 */
    double least_noise;
    AfcFrequency frequency;
    double extra_gap; /* added to SLUMP_GAP */
} AfcEventInput;

typedef struct AfcExplanation {
    /* By slot. */
    double *trust;    /* the probability that the value is on the series' course; 0 if missing */
    double *shift;    /* that the course moves to a new level here */
    double *jump;     /* the expected size of that move */
    double *course;   /* what z would be without a spike or shock; NaN if missing */
    double *recovery; /* the probability that a deep slump ends here */

    /* The probabilities that the last value is off the course, by cause. */
    double onset; /* an event has just begun */
    double shock; /* one goes on */
    double error; /* it is unfinished, or a slip */
} AfcExplanation;

AfcExplanation afc_explain(AfcEventInput input);

/* A value or an event that is this improbable counts for nothing, so clean data stays as it is. */
constexpr double AFC_NEGLIGIBLE = 0.02;

/* 0 up to a probability of 1/4 and 1 from 3/4: a median's choice between two cases, made smooth. */
static inline double afc_majority(double probability)
{
    return afc_clamp(2 * probability - 0.5, 0, 1);
}

#endif
