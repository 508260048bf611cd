/*
 * A bank of structural models (kinds/auto/structural.h). Rather than estimate one setting, it draws
 * many from a prior and averages their forecasts by likelihood, which is steadier on short series.
 */
#ifndef AFC_AUTO_BANK_H
#define AFC_AUTO_BANK_H

#include "model/fields.h"

/* Variances are in the bank's unit, squared. */
typedef struct AfcSetting {
    double weight;
    double noise, level, slope, swing, season; /* of the shocks */
    double damping, persistence, echo;
    double smoothness;     /* the correlation of neighbouring seasons, before any data */
    double fading;         /* of the drift, over the horizon */
    double drift, pattern; /* of the drift and the seasons, before any data */
} AfcSetting;

typedef struct AfcBank {
    int period; /* 1 for no season */
    double unit;
    AFC_LIST_OF(AfcSetting) settings; /* the likeliest first */
} AfcBank;

AFC_DECLARE_RECORD(afc_bank_record, AfcBank);

/* What is plausible depends on how much happens within a step. */
typedef enum AfcPace : int {
    AFC_YEARLY_PACE,
    AFC_QUARTERLY_PACE,
    AFC_MONTHLY_PACE,
    AFC_FINE_PACE,
    AFC_TRENDLESS
} AfcPace;

typedef struct AfcBankInput {
    const double *z; /* NaN is missing; at least one value is known */
    int n;
    const bool *restarts; /* by slot: the level may have jumped just before it */
} AfcBankInput;

/* The slots from the `count`th last known value on. */
AfcBankInput afc_latest_values(AfcBankInput input, int count);

/* Returns the log-likelihood per value, up to a constant. */
double afc_bank_fit(AfcBank *bank, AfcBankInput input, int period, AfcPace pace, int draws);

typedef struct AfcPrediction {
    double *mean, *deviation; /* one step ahead over the history, then over the horizon */
    double *seasonal;         /* the season's part of the mean */
    double *memory;           /* psi weights, for as many steps as afc_memory_length gives */
} AfcPrediction;

AfcPrediction afc_bank_run(const AfcBank *bank, AfcBankInput input, int horizon);

/*
 * Replaces each column of n values by its standardised one-step errors under the likeliest setting,
 * and by 0 where z is missing. Least squares on these is generalised least squares.
 */
void afc_bank_whiten(const AfcBank *bank, AfcBankInput input, double *columns, int count);

#endif
