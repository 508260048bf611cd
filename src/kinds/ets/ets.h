/* What the files of ETS share. */
#ifndef AFC_ETS_H
#define AFC_ETS_H

#include "model/allowance.h"
#include "kinds/ets/smoothing.h"

constexpr int AFC_ETS_STARTS = 5; /* starting points of the optimiser, listed in search.c */

typedef enum AfcEtsError : int {
    AFC_ETS_ADDITIVE_ERROR,
    AFC_ETS_MULTIPLICATIVE_ERROR,
    AFC_ETS_ERRORS,
} AfcEtsError;

typedef enum AfcEtsTrend : int {
    AFC_ETS_NO_TREND,
    AFC_ETS_ADDITIVE_TREND,
    AFC_ETS_DAMPED_TREND,
    AFC_ETS_MULTIPLICATIVE_TREND, /* this and the next are never chosen unasked */
    AFC_ETS_MULTIPLICATIVE_DAMPED_TREND,
    AFC_ETS_TRENDS,
} AfcEtsTrend;

typedef enum AfcEtsSeason : int {
    AFC_ETS_NO_SEASON,
    AFC_ETS_ADDITIVE_SEASON,
    AFC_ETS_MULTIPLICATIVE_SEASON,
    AFC_ETS_SEASONS,
} AfcEtsSeason;

/* Longer seasons take their first values from a decomposition, not from the likelihood. */
constexpr int AFC_ETS_MAX_FREE_SEASONS = 24;

typedef struct AfcEtsForm {
    int error, trend, season;
} AfcEtsForm;

/* Seasons are indexed by the training slot modulo the period. */
typedef struct AfcEtsStates {
    double level, slope;
    AfcReals season;
} AfcEtsStates;

/*
 * What the estimates' own errors add to the variance of the last level and slope, and their
 * covariance, as multiples of the variance of an error one step ahead.
 */
typedef struct AfcEtsCovariance {
    double level, cross, slope;
} AfcEtsCovariance;

typedef struct AfcEtsState {
    AfcEtsForm form;
    double alpha, beta, gamma, phi;
    AfcEtsStates first, last; /* before and after the training series */
    AfcEtsCovariance estimation;
    AfcAllowance allowance;
    double sigma, log_likelihood;
    int parameters;    /* with the variance */
    int unused_period; /* a season that the series was too short to try, or 0 */
} AfcEtsState;

static inline bool afc_ets_is_damped(AfcEtsForm form)
{
    return form.trend == AFC_ETS_DAMPED_TREND || form.trend == AFC_ETS_MULTIPLICATIVE_DAMPED_TREND;
}

static inline bool afc_ets_has_ratio_trend(AfcEtsForm form)
{
    return form.trend >= AFC_ETS_MULTIPLICATIVE_TREND;
}

/* A smoother of this form, without gains or states. */
static inline AfcSmoother afc_ets_smoother(AfcEtsForm form)
{
    return (AfcSmoother){.relative_error = form.error == AFC_ETS_MULTIPLICATIVE_ERROR,
                         .ratio_trend = afc_ets_has_ratio_trend(form),
                         .ratio_season = form.season == AFC_ETS_MULTIPLICATIVE_SEASON};
}

/* Such as "ETS(M,Ad,M)", in the current scope. */
const char *afc_ets_name(AfcEtsForm form);

/* Beta is a share of alpha, and gamma of 1 - alpha, so that the usual region is a box. */
enum { AFC_ALPHA, AFC_BETA_SHARE, AFC_GAMMA_SHARE, AFC_PHI, AFC_ETS_RATES };

/* A point in the search. */
typedef struct AfcEtsPoint {
    double rate[AFC_ETS_RATES];
    double level, slope;
    double season_shift[AFC_ETS_MAX_FREE_SEASONS]; /* from the problem's pattern */
    double deviance;                               /* -2 log-likelihood, less a constant */
    double squares;
    double least_prediction; /* under a relative error; at most 1 */
} AfcEtsPoint;

typedef struct AfcEtsWorkspace AfcEtsWorkspace;

/* One form on one series, which is scaled to a mean size of 1. */
typedef struct AfcEtsProblem {
    const double *y;
    int n, known;
    AfcEtsForm form;
    int period; /* 1 without a season */
    const double *pattern;
    AfcEtsWorkspace *workspace;
} AfcEtsProblem;

AfcEtsWorkspace *afc_ets_workspace(int period);

/* The smoother at a point. Its seasons are written to `season`. */
AfcSmoother afc_ets_smoother_at(const AfcEtsProblem *problem, const AfcEtsPoint *point,
                                double *season);

/*
 * Moves the point to a maximum of the likelihood, or stops once its deviance is plainly not going
 * to fall below `to_beat`. The deviance is infinite if the point can't be started from.
 */
void afc_ets_estimate(const AfcEtsProblem *problem, double to_beat, AfcEtsPoint *point);

/*
 * The same for a relative error with an additive trend and season, from a point that predicts
 * values near or below 0.
 */
void afc_ets_estimate_from_outside(const AfcEtsProblem *problem, AfcEtsPoint *point);

/* Whether a relative error's own forecasts stay positive for this many steps, as it assumes. */
bool afc_ets_stays_positive(const AfcEtsProblem *problem, AfcEtsPoint point, int steps);

/*
 * An additive error doesn't mind a level that nears 0, but a season that is a ratio to it then
 * explodes, unseen by the likelihood if that happens in the last cycle.
 */
bool afc_ets_season_explodes(const AfcEtsProblem *problem, AfcEtsPoint point);

AfcEtsCovariance afc_ets_estimation_covariance(const AfcEtsProblem *problem, AfcEtsPoint point);

/* Whether the weight of old observations dies away. */
bool afc_ets_is_stable(AfcGains gains, double phi, int period);

typedef struct AfcEtsRequest {
    AfcEtsForm form; /* AFC_UNSET leaves a part open */
    int period, starts;
    bool keeps_season; /* an open season is dropped only if the series is too short for one */
} AfcEtsRequest;

/* Chooses among the forms that are left open, and fills all the state but `last`. */
AfcStatus afc_ets_search(AfcEtsRequest request, const AfcData *data, AfcEtsState *state);

/* Fills in the last states, and returns the one-step errors in the model's own terms. */
double *afc_ets_record_last_states(AfcEtsState *state, const AfcData *data);
AfcStatus afc_ets_run(const AfcModel *model, const AfcData *data, AfcPath *path);
bool afc_ets_simulate(const AfcModel *model, double *shocks, int steps);

#endif
