/* What the models share that hand other regressors to a nested model. */
#ifndef AFC_REDUCED_H
#define AFC_REDUCED_H

#include "model/model.h"

constexpr unsigned AFC_REDUCING_FLAGS =
    AFC_TAKES_GAPS | AFC_TAKES_ROWS | AFC_NEEDS_REGRESSORS | AFC_TAKES_MISSING_X;

/* The data with `count` other, plain regressors, all 0, which are returned for the caller to fill.
 */
double *afc_replace_regressors(const AfcData *data, int count, AfcData *reduced);

/* The same with `count` more after its own, which keep their roles. */
double *afc_add_regressors(const AfcData *data, int count, AfcData *widened);

/* Runs the nested fit, and titles the path "OLS on 2 of 5 <what>". */
AfcStatus afc_run_reduced(const AfcModel *model, const AfcModel *fitted, const AfcData *reduced,
                          const char *what, AfcPath *path);

#endif
