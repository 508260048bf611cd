/* Out-of-sample predictions of any model's options, for weights, tuning and intervals. */
#ifndef AFC_HOLDOUT_H
#define AFC_HOLDOUT_H

#include "model/model.h"

/* afc_holdout fits the model at most this often. With the final fit, `refits` is one more. */
constexpr int AFC_HOLDOUT_FITS = 5;

/*
 * Arrays have the data's n slots. Which slots are held out depends only on the data and `steps`, so
 * the predictions of several models line up.
 */
typedef struct AfcHoldout {
    double *value; /* NaN where the slot is not held out, or its fit or run failed */
    int *ahead;    /* steps from the origin, 1 for plain rows; 0 where it is not held out */
    int count;     /* slots with both a value and a known y; 0 if the data is too short */
    double root_mean_square; /* of their errors; NaN if there are none */
} AfcHoldout;

/*
 * Plain rows are split into folds. A series is forecast `steps` ahead from rolling origins in its
 * later half, with realised regressors; no y after an origin reaches its fit or run. `steps` is cut
 * to suit short data, and 0 asks for a season. Only a fault in the model's options is an error.
 */
AfcStatus afc_holdout(const AfcModel *model, const AfcData *data, int steps, AfcHoldout *holdout);

/* The absolute errors of one trial: a forecast from one origin, or all the folds of plain rows. */
typedef struct AfcTrialError {
    double error; /* their sum */
    int values;   /* 0 if the model failed there, or nothing was known */
} AfcTrialError;

typedef struct AfcTrialErrors {
    int count, scored; /* the trials, and those with any values */
    AfcTrialError *at;
} AfcTrialErrors;

/*
 * A backtest: the model is fitted again at each of up to `origins` origins in the later half of the
 * series, and forecasts `steps` ahead, cut as for afc_holdout. Origins lie that far apart where
 * there is room. They depend only on the data, so the trials of several models line up.
 */
AfcStatus afc_trial_errors(const AfcModel *model, const AfcData *data, int origins, int steps,
                           AfcTrialErrors *trials);

/*
 * The fold of each of n rows. Rows in time form consecutive blocks. Other rows may be sorted by
 * value, so each run of `folds` rows is dealt to all the folds.
 */
int *afc_assign_folds(int n, int folds, bool in_time);

#endif
