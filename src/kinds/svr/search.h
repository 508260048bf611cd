/* Chooses the settings of support vector regression by k-fold cross-validation. */
#ifndef AFC_SVR_SEARCH_H
#define AFC_SVR_SEARCH_H

#include "model/data.h"
#include "model/fields.h"

constexpr int AFC_MAX_SVR_CANDIDATES = 20; /* of each setting */

typedef enum AfcSvrSetting : int {
    AFC_COST,
    AFC_GAMMA,
    AFC_EPSILON,
    AFC_SVR_SETTINGS
} AfcSvrSetting;

typedef struct AfcSvrSearch {
    AfcReals candidates[AFC_SVR_SETTINGS]; /* an absent list is the search's to choose */
    int folds;                             /* or AFC_UNSET */
    bool in_time;
} AfcSvrSearch;

typedef struct AfcSvrChoice {
    double settings[AFC_SVR_SETTINGS];
    double error; /* the root mean square over the rows held out */
} AfcSvrChoice;

/* The rows are complete, two or more; y has variance 1, and so have the columns of x in sum. */
AfcSvrChoice afc_search_svr(const AfcData *rows, const AfcSvrSearch *request);

#endif
