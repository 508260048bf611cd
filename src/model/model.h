/* The one model interface. A kind is a table; verbs and wrappers use only afc_fit and afc_run. */
#ifndef AFC_MODEL_H
#define AFC_MODEL_H

#include "model/data.h"
#include "model/fields.h"
#include "model/path.h"
#include "model/report.h"

typedef enum AfcKindFlag : unsigned {
    /* Uses x. Otherwise x is refused, unless the kind nests a model that uses it. */
    AFC_USES_REGRESSORS = 1 << 0,
    /* Takes NaN inside y. Otherwise gaps are interpolated first, with a note. */
    AFC_TAKES_GAPS = 1 << 1,
    /* Works without time, if all its nested models do, and has `predict`. */
    AFC_TAKES_ROWS = 1 << 2,
    /* With AFC_TAKES_ROWS: on a series without regressors it is given the series' own lags. */
    AFC_NEEDS_REGRESSORS = 1 << 3,
    /*
     * Deals with missing x itself, or hands x on. Otherwise y is made NaN wherever an x is, and the
     * kind must not let that x reach its sums.
     */
    AFC_TAKES_MISSING_X = 1 << 4,
    /* Makes its nested models' regressors itself, and takes none. */
    AFC_MAKES_REGRESSORS = 1 << 5,
    /* Its predictions don't follow x beyond the range that it was trained on. */
    AFC_LEVELS_OFF = 1 << 6,
    /* Sees the data as it was given: untrimmed, with missing x, and perhaps with no y at all. */
    AFC_TAKES_ANY_DATA = 1 << 7,
    /* Its options are in y's units, so a wrapper that rescales y must go inside it. */
    AFC_NEEDS_OWN_UNITS = 1 << 8,
    /* Gives its nested models y and x as they are, so each can heed a capacity and a pool. */
    AFC_HANDS_DATA_ON = 1 << 9,
    /* Learns from missing x and from labels as they are, and `predict` takes NaN. */
    AFC_TAKES_ANY_X = 1 << 10,
    /* Forecasts from booking curves. */
    AFC_READS_CURVES = 1 << 11,
} AfcKindFlag;

/* Why a model is fitted. A wrapper hands it on to the models that it nests. */
typedef enum AfcPurpose : int {
    AFC_TO_KEEP, /* it may be stored and described */
    AFC_TO_RUN,  /* it is run and dropped, so it needs no standard errors */
} AfcPurpose;

/* How a kind whose state has changed since format 1 opens what was stored then. */
typedef struct AfcMigration {
    AfcRecord former_state;
    /*
     * Fills model->state, which starts at its defaults, from a former state that has passed its
     * table but is otherwise untrusted. The options and the training record are already read.
     */
    AfcStatus (*migrate)(AfcModel *model, const void *former_state);
} AfcMigration;

struct AfcQr;

typedef struct AfcKind {
    const char *name; /* of the SQL constructor too */
    unsigned flags;
    AfcRecord options, state;

    /*
     * Optional. Rules that span fields, after the tables' own have passed: on the options, and on
     * the state if there is one. Anyone can type a model, so whatever passes must be safe to run.
     */
    AfcStatus (*check)(const AfcModel *model);

    const AfcMigration *from_format_1; /* nullptr while the state's table reads it as it is */

    /*
     * Optional, for a wrapper that the data calls for rather than the user, such as own_lags: this
     * kind around a copy of the model, or nullptr if it isn't needed. Before each fit the driver
     * asks the kinds in the registry's order, and takes the first answer. The wrapper must hand the
     * nested model data that no longer calls for it.
     */
    AfcModel *(*wrap)(const AfcModel *model, const AfcData *data);

    /* Optional. How many times one fit may fit each nested model; otherwise once. */
    int (*refits)(const AfcModel *model);

    /*
     * Fills model->state, which starts with every field at its default or absent. It may point into
     * memory allocated here: what the table lists is copied out, and the rest is freed.
     * On a series, the first and last y are known, here and in run.
     */
    AfcStatus (*fit)(AfcModel *model, const AfcData *data, AfcPurpose purpose);

    /*
     * Fills the path, and never estimates. The series has the step and regressors of the fit, but
     * may start and end elsewhere (afc_training_offset) and be as short as one value. A missing
     * future x leaves NaN in the forecasts that need it. Memory allocated here is freed afterwards.
     */
    AfcStatus (*run)(const AfcModel *model, const AfcData *data, AfcPath *path);

    /*
     * Optional, where errors carry over for longer than a path keeps psi weights, with which it
     * must agree. Turns independent standard normal shocks, one for each step after the last known
     * y, into that many errors, each standard normal too. False, with the shocks untouched, leaves
     * it to the psi weights; a call with 0 steps asks only that.
     */
    bool (*simulate)(const AfcModel *model, double *shocks, int steps);

    /* Optional, with AFC_TAKES_ROWS. Whether these options need a series all the same. */
    bool (*needs_time)(const AfcModel *model);

    /* With AFC_TAKES_ROWS. One row; called for each row of a table, so it allocates nothing. */
    double (*predict)(const AfcModel *model, const double *x);

    /* Optional. Whether these options take y for a count or a probability, which can't be shifted.
     */
    bool (*bounds_y)(const AfcModel *model);

    /* Optional, together. Whether a factorisation of plain rows is enough, and `fit` from that. */
    bool (*takes_factors)(const AfcModel *model);
    AfcStatus (*fit_factored)(AfcModel *model, struct AfcQr *qr);

    /* Only for the kind that holds a fitted model's labels (model/labels.h). */
    const struct AfcLabelled *(*labelled)(const AfcModel *model);

    void (*describe)(const AfcModel *model, AfcReport *report);
} AfcKind;

/* Every kind, and its name; both end with nullptr. src/kinds/registry.c defines them. */
extern const AfcKind *const afc_kinds[];
extern const char *const afc_kind_names[];

/* What every fitted model records of its data. Whole numbers are doubles to fit a field table. */
typedef struct AfcTraining {
    int unit; /* AfcStepUnit */
    double step;
    double start;     /* the position of the first slot that the kind's fit saw */
    int length;       /* slots */
    int observations; /* known y among them */
    int regressors;
} AfcTraining;

AFC_DECLARE_RECORD(afc_training_record, AfcTraining);

struct AfcModel {
    const AfcKind *kind;
    void *options;
    void *state; /* NULL until fitted */
    AfcTraining training;
};

/* A model with default options, for the caller to change. */
AfcModel *afc_model_new(const AfcKind *kind);

/* Adds an empty state and records the training data, for a fit that is made outside afc_fit. */
void afc_model_begin_fit(AfcModel *model, AfcTraining training);

/* A deep copy in the current scope. */
AfcModel *afc_model_copy(const AfcModel *model);

/* The tables' rules and the kind's own, for this node alone. */
AfcStatus afc_model_check(const AfcModel *model);

/* The same on a model that was just fitted, where a fault is a numerical failure. */
AfcStatus afc_check_fit(const AfcModel *model);

/* The limits on depth and nodes, and on fits when the model is fitted `times` times. */
AfcStatus afc_model_check_size(const AfcModel *model, int times);

/*
 * The one step before a verb fits a model `times` times, whatever state it came with: leaves its
 * options alone in *model, in the current scope, and checks their size.
 */
AfcStatus afc_prepare_refit(const AfcModel **model, int times);

/* The limit on those fits times the steps or rows that each of them reads. */
AfcStatus afc_model_check_work(const AfcModel *model, int times, int length);

/* Whether the model's kind has the flag, or that of any model nested in its options. */
bool afc_has_flag(const AfcModel *model, AfcKindFlag flag);

bool afc_uses_regressors(const AfcModel *model);
bool afc_takes_rows(const AfcModel *model);
AfcStatus afc_require_rows(const AfcModel *model);

/* Fits from the options, whatever state the model has. The result lies in the current scope. */
AfcStatus afc_fit(const AfcModel *model, const AfcData *data, AfcPurpose purpose,
                  const AfcModel **fitted);

/* Applies a fitted model to a series. The path comes from afc_path_new for the same data. */
AfcStatus afc_run(const AfcModel *fitted, const AfcData *data, AfcPath *path);

/* Both, for a caller that wants only the path. */
AfcStatus afc_fit_and_run(const AfcModel *model, const AfcData *data, AfcPath *path);

/* A fitted model that takes rows, on one row in which no x is missing. It allocates nothing. */
static inline double afc_predict_row(const AfcModel *fitted, const double *x)
{
    assert(fitted->state && fitted->kind->predict);
    return fitted->kind->predict(fitted, x);
}

/* A fitted model's `simulate`; false if it has none. */
static inline bool afc_simulate_errors(const AfcModel *fitted, double *shocks, int steps)
{
    return fitted->kind->simulate && fitted->kind->simulate(fitted, shocks, steps);
}

/* In a kind's run: slot t of the data is slot t + offset of the training series. */
static inline int64_t afc_training_offset(const AfcModel *fitted, const AfcData *data)
{
    return data->start - (int64_t)fitted->training.start;
}

/* The step that a model was fitted at, without its phase. */
static inline AfcStep afc_training_step(const AfcTraining *training)
{
    return (AfcStep){.unit = training->unit, .size = (int64_t)fmin(training->step, 0x1p62)};
}

/* The data for a nested model: with no regressor but a capacity, unless that model can use them. */
static inline AfcData afc_data_for(const AfcModel *nested, const AfcData *data)
{
    return afc_uses_regressors(nested) ? *data : afc_only_capacity(data);
}

/* The usual refusal of a fit: "sarima needs at least 14 observations, but has 5". */
AfcStatus afc_require_observations(const char *what, int known, int needed);

#endif
