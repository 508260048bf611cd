/* What a run gives back: one-step fits over the history, then forecasts and their spread. */
#ifndef AFC_PATH_H
#define AFC_PATH_H

#include "model/data.h"

/* Error weights are kept for this many lags, and taken as constant beyond. */
constexpr int AFC_MAX_MEMORY = 1024;

typedef enum AfcWant : int {
    AFC_WANT_FORECASTS = 0,
    AFC_WANT_FITS = 1,       /* otherwise a model may leave the history's values out */
    AFC_WANT_COMPONENTS = 3, /* includes the fits */
} AfcWant;

/* The last period of the history may be one whose rows are not all in yet. */
typedef struct AfcUnfinished {
    double probability;   /* 0 at first */
    double value, spread; /* of the whole period, if so */
} AfcUnfinished;

/* Arrays have n + horizon slots, like the data. */
typedef struct AfcPath {
    AfcWant want;
    bool is_trial; /* it is run only for its errors, so no spread need be estimated */

    /* The point forecast: NaN at first, and where there is no fit or an x is missing. */
    double *value;

    /*
     * The error's standard deviation in y's units, over the horizon. Left NaN, it is estimated from
     * the model's errors at earlier origins. Under a transform it is the spread on that scale times
     * the slope of the inverse: value * sd for a logarithm.
     */
    double *spread;
    double power;   /* errors are symmetric on this Box-Cox scale: 1 at first, 0 for a logarithm */
    double freedom; /* of their Student's t distribution: infinite at first */

    /*
     * The rest of the distribution, which most kinds leave alone. y is exactly 0 with probability
     * `zero`. Otherwise its median is `centre`, and its spread is (1 + skew) * spread above that
     * and (1 - skew) * spread below.
     */
    double *zero;   /* 0 at first */
    double *centre; /* NaN at first, which stands for the value */
    double *skew;   /* between -1 and 1; 0 at first */
    bool is_count;  /* y is a small whole number, and so are its quantiles */

    /* What y is sure to reach, such as bookings that can't be cancelled; NaN at first. */
    double *least;

    AfcUnfinished unfinished;

    /*
     * For tests on the residuals, with AFC_WANT_FITS. If true, `spread` covers the history too, and
     * is infinite where a value only starts the differences.
     */
    bool has_past_spread;
    int arma_terms; /* the degrees of freedom that a test of autocorrelation loses */

    /* With AFC_WANT_FITS: a known y that the model mostly disregarded, as a spike or a shock. */
    bool *set_aside;

    /*
     * How errors carry over, for totals: the error h steps ahead is proportional to the sum of
     * memory[j] * shock[h - j] (the psi weights). afc_memory_length(data) of them. Left 0, they are
     * estimated from the growth of the spread.
     */
    double *memory;

    /* With AFC_WANT_COMPONENTS: additive, in y's units, 0 at first. The trend is what remains. */
    double *seasonal, *holiday, *regressors;
    double *calendar; /* the part of `seasonal` that is owed to the leap day and the weekday mix */
    double *adjustment; /* what known events add to the value; the other parts include it */
    bool has_seasonal;  /* left false, the seasonal part is estimated from the values */

    char title[256]; /* what ran; the kind's name at first */
    char note[1024]; /* what the reader should know; empty at first */
} AfcPath;

AfcPath *afc_path_new(const AfcData *data, AfcWant want);

/* A path for a nested model, which is run for the same reason as the outer one. */
AfcPath *afc_nested_path(const AfcPath *outer, const AfcData *data, AfcWant want);

/* Moves the arrays along, so that slot 0 is that of a slice; a negative count undoes it. */
void afc_path_shift(AfcPath *path, int slots);

static inline int afc_memory_length(const AfcData *data)
{
    return afc_min(data->horizon, AFC_MAX_MEMORY);
}

AFC_PRINTF(2) void afc_path_title(AfcPath *path, const char *format, ...);

/* Adds a clause in lower case, unless the note already has it or it is empty. */
AFC_PRINTF(2) void afc_path_note(AfcPath *path, const char *format, ...);

/* For a wrapper: gives slot t the value and distribution that it has in the nested path. */
void afc_path_copy_slot(AfcPath *path, const AfcPath *nested, int t);

/* For a wrapper: y in slot t becomes factor * y + amount, with factor >= 0. Zeros stay zeros. */
void afc_path_move_slot(AfcPath *path, int t, double factor, double amount);

/* The value that lies `deviate` standard errors from a centre, on a Box-Cox scale. */
double afc_box_cox_quantile(double centre, double spread, double power, double deviate);

/*
 * The quantile of slot t at the probability that Student's t leaves below `deviate`. It never
 * falls as the deviate rises.
 */
double afc_path_quantile(const AfcPath *path, int t, double deviate);

#endif
