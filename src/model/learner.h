/* What the models that learn y from x share. */
#ifndef AFC_LEARNER_H
#define AFC_LEARNER_H

#include "model/model.h"

/* Copies of the given slots as plain rows, whose x_stride is their count. */
AfcData afc_take_rows(const AfcData *data, const int *slots, int count);

/* The same for every slot of the history that has y and all of x, in order. */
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

/* Sets value[t] for t in [from, to) by the kind's `predict`; NaN where an x is missing. */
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

/* The same for a learner that levels off, whose `sigma` is its error on held-out rows. */
void afc_run_scaled_learner(const AfcModel *fitted, const AfcData *data, const AfcScaling *scaling,
                            double sigma, AfcPath *path);

#endif
