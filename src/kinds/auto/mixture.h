/*
 * A mixture of structural models (kinds/auto/structural.h). Rather than estimate one setting, it
 * draws many from a prior and averages their forecasts, which is steadier on short series.
 */
#ifndef AFC_AUTO_MIXTURE_H
#define AFC_AUTO_MIXTURE_H

#include "kinds/auto/constants.h"
#include "model/fields.h"

constexpr int AFC_MOST_SETTINGS = 32;
constexpr double AFC_MOST_VARIANCE = 1e14;

/* Variances are in the mixture's unit, squared. */
typedef struct AfcSetting {
    double weight;
    double noise, level, slope, cycle, season; /* of the shocks */
    double damping, persistence, carryover;
    double smoothness;     /* the correlation of neighbouring seasons, before any data */
    double fading, curb;   /* of the drift, over the horizon */
    double drift, pattern; /* of the drift and the seasons, before any data */
} AfcSetting;

typedef struct AfcMixture {
    int period; /* 1 for no season */
    double unit;
    AFC_LIST_OF(AfcSetting) settings; /* the likeliest first */
} AfcMixture;

AFC_DECLARE_RECORD(afc_mixture_record, AfcMixture);

typedef struct AfcMixtureInput {
    const double *z; /* NaN is missing; at least one value is known */
    int n;
    const double *trust, *shift; /* by slot: see AfcExplanation */
    bool logarithmic;
    AfcFrequency frequency;
    double sparseness;      /* see AfcClean */
    const double *recovery; /* see AfcExplanation; may be nullptr */
} AfcMixtureInput;

typedef struct AfcPrediction {
    double *mean, *deviation; /* one step ahead over the history, then over the horizon */
    double *seasonal;         /* the season's part of the mean */
    double *memory;           /* psi weights, for as many steps as afc_memory_length gives */
    double *ahead;            /* from a fit alone: the history as foreseen several steps before */
} AfcPrediction;

/*
 * Fits the latest values, with a multiple of AFC_MAX_LANES draws. Returns the log-likelihood of a
 * value, up to a constant. Unless `fits` is nullptr, sets its mean and ahead, NaN where unfitted.
 */
double afc_mixture_fit(AfcMixture *mixture, AfcMixtureInput input, int period, int draws,
                       AfcPrediction *fits);

AfcPrediction afc_mixture_run(const AfcMixture *mixture, AfcMixtureInput input, int horizon);

/*
 * Replaces each column of n values by its standardised one-step errors under the likeliest setting,
 * and by 0 where z is missing. Least squares on these is generalised least squares.
 */
void afc_mixture_whiten(const AfcMixture *mixture, AfcMixtureInput input, double *columns,
                        int count);

#endif
