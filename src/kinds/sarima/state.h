/* A SARIMA model's options and state, and the steps that make and apply it. */
#ifndef AFC_SARIMA_STATE_H
#define AFC_SARIMA_STATE_H

#include "model/allowance.h"
#include "model/holidays.h"
#include "model/model.h"
#include "kinds/sarima/arma.h"

constexpr int AFC_SARIMA_MAX_STATE = 800;
constexpr int AFC_SARIMA_MAX_HARMONICS = 100;

typedef enum AfcSarimaTransform : int {
    AFC_SARIMA_NO_TRANSFORM,
    AFC_SARIMA_LOG,
    AFC_SARIMA_AUTO_TRANSFORM,
} AfcSarimaTransform;

typedef struct AfcSarimaOptions {
    AfcInts pdq, seasonal; /* three orders each; any of them may be AFC_UNSET */
    int period;
    int constant;
    int transform; /* AfcSarimaTransform */
    int criterion; /* AfcCriterion */
    AfcHolidays holidays;
} AfcSarimaOptions;

typedef struct AfcSarimaState {
    int p, d, q, P, D, Q, period;
    int constant, log;
    int harmonics;
    double fourier_period;

    /* The order's coefficients, the differences' mean, then the columns. NaN is redundant. */
    AfcReals estimates, errors;
    double sigma;
    double log_likelihood; /* absent for a perfect fit */
    int scored;            /* observations in the likelihood */
    AfcAllowance allowance;

    /* At a step under a day, what each step of the week adds: see AfcWeekdays. May be empty. */
    AfcReals weekday_effects;
} AfcSarimaState;

static inline AfcOrder afc_sarima_order(const AfcSarimaState *state)
{
    return (AfcOrder){state->p, state->d, state->q, state->P, state->D, state->Q, state->period};
}

/* The regressors, then the holidays, then the Fourier terms; each has n + horizon values. */
typedef struct AfcSarimaColumns {
    int count, first_holiday, first_fourier;
    const double **at;
} AfcSarimaColumns;

AfcStatus afc_sarima_columns(const AfcModel *model, const AfcData *data, AfcSarimaColumns *columns);

/* The logarithms of the history, which must be positive. */
AfcStatus afc_sarima_logarithms(const AfcData *data, const double **y);

/* The weekday effects over the data's n + horizon slots, or NULL if the model has none. */
double *afc_sarima_weekday_column(const AfcSarimaState *state, const AfcData *data);

/* A flag for each missing value, or NULL if there is none. */
const bool *afc_sarima_gaps(const double *y, int n);

/* Refuses an order that is too large, by itself or for this many passes over the data. */
AfcStatus afc_sarima_check_order(AfcOrder order, AfcStatus class);
bool afc_sarima_is_affordable(AfcOrder order, int n, int gaps, int columns);
AfcStatus afc_sarima_check_work(AfcOrder order, const AfcData *data, int columns);

AfcStatus afc_sarima_fit(AfcModel *model, const AfcData *data, AfcPurpose purpose);
AfcStatus afc_sarima_run(const AfcModel *model, const AfcData *data, AfcPath *path);

#endif
