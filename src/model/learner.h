/* What the models that learn y from x share. */
#ifndef AFC_LEARNER_H
#define AFC_LEARNER_H

#include "model/model.h"

/* The model itself, or the learner inside one that was trained with labels. */
const AfcModel *afc_learner_of(const AfcModel *model);

/* Whether a row with a missing x is learned from, and gets a prediction. */
bool afc_takes_missing_x(const AfcModel *model);

/* Whether the model needs no more of its rows than a factorisation. */
bool afc_fits_factored(const AfcModel *model);

/* Fits such a model to a factorisation with an intercept, which it may change. */
AfcStatus afc_fit_factored(const AfcModel *model, struct AfcQr *qr, const AfcModel **fitted);

/* Fails unless every known y lies from 0 to `most`. */
AfcStatus afc_require_y_within(const char *what, const AfcData *data, double most);

/* Copies of the given slots as plain rows, whose x_stride is their count. */
AfcData afc_take_rows(const AfcData *data, const int *slots, int count);

/* The same for each slot of the history that has y and all of x; the data's own if all do. */
AfcData afc_complete_rows(const AfcData *data);

/* Flags the regressors that are constant, or follow from those before them, on those rows. */
AfcStatus afc_find_redundant(const AfcData *data, const bool **redundant);

typedef enum AfcScalingMethod : int {
    AFC_STANDARD_SCALING, /* mean 0 and standard deviation 1 */
    AFC_RANGE_SCALING,    /* from 0 to 1 */
    AFC_NO_SCALING,
} AfcScalingMethod;

extern const char *const afc_scaling_names[];

/* value = centre + unit * scaled. What was constant in training has unit 0, and is scaled to 0. */
typedef struct AfcScaling {
    AfcReals x_centre, x_unit;
    double y_centre, y_unit;
} AfcScaling;

/* For a state's table: AFC_RECORD(State, scaling, afc_scaling_record). */
AFC_DECLARE_RECORD(afc_scaling_record, AfcScaling);

/* For a kind's check. */
AfcStatus afc_scaling_check(const AfcScaling *scaling, int regressors);

/* Both take complete rows. The scaled rows are rounded by afc_round_for_training. */
AfcScaling afc_learn_scaling(const AfcData *rows, AfcScalingMethod method);
AfcData afc_scale_rows(const AfcScaling *scaling, const AfcData *rows);

static inline double afc_in_unit(double value, double centre, double unit)
{
    return unit > 0 ? (value - centre) / unit : 0;
}

/* One row's x; allocates nothing. */
void afc_scale_x(const AfcScaling *scaling, const double *x, double *scaled);

static inline double afc_unscale_y(const AfcScaling *scaling, double scaled)
{
    return scaling->y_centre + scaling->y_unit * scaled;
}

/* Sets value[t] for t in [from, to) by the kind's `predict`; NaN where it lacks an x. */
void afc_predict_slots(const AfcModel *fitted, const AfcData *data, int from, int to,
                       double *value);

/* The root mean square error of `predict` on complete rows. */
double afc_training_error(const AfcModel *fitted, const AfcData *rows);

/*
 * The body of a learner's `run`: `predict` in each slot, and independent errors of spread `sigma`
 * (NaN leaves it to be estimated). What a value has beyond `baseline` is the regressors' component.
 */
void afc_run_learner(const AfcModel *fitted, const AfcData *data, double baseline, double sigma,
                     AfcPath *path);

/* For a learner that levels off: sets the freedom, and notes an x beyond the range that it knows.
 */
void afc_finish_level_learner(const AfcModel *fitted, const AfcData *data, AfcPath *path);

/* If every known y is 0 or 1, so is each future one, with the value as its probability. */
void afc_spread_if_binary(const AfcData *data, AfcPath *path);

/* afc_run_learner for a learner that levels off, whose `sigma` is its error on held-out rows. */
void afc_run_scaled_learner(const AfcModel *fitted, const AfcData *data, const AfcScaling *scaling,
                            double sigma, AfcPath *path);

#endif
