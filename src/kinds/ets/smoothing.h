/*
 * The recursion of exponential smoothing, and its derivatives. Hyndman, Koehler, Ord and Snyder,
 * "Forecasting with Exponential Smoothing: The State Space Approach". With an additive trend and
 * season, and the error e[t] = y[t] - (level + phi slope + season[t - period]):
 *
 *   level     <- level + phi slope + alpha e
 *   slope     <- phi slope + beta e
 *   season[t] <- season[t - period] + gamma e
 */
#ifndef AFC_SMOOTHING_H
#define AFC_SMOOTHING_H

#include "base/util.h"
#include "numeric/simd/vector.h"

/* The most parameters that can be estimated together; a multiple of AFC_MAX_LANES. */
constexpr int AFC_SMOOTHING_WIDTH = 32;

typedef struct AfcGains {
    double alpha, beta, gamma;
} AfcGains;

/* No trend is a slope and beta of 0; no season is a period of 1 with a season and gamma of 0. */
typedef struct AfcSmoother {
    bool relative_error, ratio_trend, ratio_season;
    AfcGains gains;
    double phi;
    double level, slope;
    int period;
    double *season;
} AfcSmoother;

typedef struct AfcNextStep {
    double slope; /* damped */
    double base;  /* level and slope together */
    double value;
} AfcNextStep;

static inline AfcNextStep afc_smoother_predict(const AfcSmoother *smoother, double season)
{
    AfcNextStep next;
    if (smoother->ratio_trend) {
        next.slope = smoother->phi == 1 ? smoother->slope : pow(smoother->slope, smoother->phi);
        next.base = smoother->level * next.slope;
    } else {
        next.slope = smoother->phi * smoother->slope;
        next.base = smoother->level + next.slope;
    }
    next.value = smoother->ratio_season ? next.base * season : next.base + season;
    return next;
}

/* An error in the units of the level, and in those of the season. */
typedef struct AfcStateErrors {
    double level, season;
} AfcStateErrors;

static inline AfcStateErrors afc_smoother_errors(const AfcSmoother *smoother, AfcNextStep next,
                                                 double season, double y)
{
    if (smoother->ratio_season)
        return (AfcStateErrors){y / season - next.base, y / next.base - season};
    double error = y - season - next.base;
    return (AfcStateErrors){error, error};
}

static inline void afc_smoother_update(AfcSmoother *smoother, AfcNextStep next,
                                       AfcStateErrors errors, AfcGains gains, double *season)
{
    double growth = smoother->ratio_trend ? errors.level / smoother->level : errors.level;
    smoother->level = next.base + gains.alpha * errors.level;
    smoother->slope = next.slope + gains.beta * growth;
    *season += gains.gamma * errors.season;
}

/*
 * Over a gap of g steps the level drifts unseen, so the next error has 1 + g alpha^2 times the
 * usual variance. This is the share of it that is an ordinary error; the rest moves the level.
 */
static inline double afc_share_after_gap(double alpha, int gap)
{
    return 1 / (1 + gap * alpha * alpha);
}

static inline AfcGains afc_gains_after_gap(AfcGains gains, double share)
{
    return (AfcGains){1 - (1 - gains.alpha) * share, gains.beta * share, gains.gamma * share};
}

/* The derivatives of one quantity by each parameter. */
typedef double AfcTangent[AFC_SMOOTHING_WIDTH];

typedef struct AfcGainTangents {
    AfcTangent alpha, beta, gamma;
} AfcGainTangents;

/* A pass over a series. It leaves the smoother's states, and their tangents, as at the end. */
typedef struct AfcSmoothingPass {
    AfcGainTangents gains;
    AfcTangent phi, level, slope;
    double *season; /* a row of afc_padded(parameters) for each season */
    AfcSmoother smoother;
    int parameters;
} AfcSmoothingPass;

/* With r the errors and J = -dr: the likelihood is -n/2 log(squares) - log_scale + a constant. */
typedef struct AfcSmoothingSums {
    AfcTangent gram[AFC_SMOOTHING_WIDTH]; /* J'J, from the diagonal rightward */
    AfcTangent descent;                   /* J'r */
    AfcTangent log_scale_tangent;
    double squares;   /* r'r; infinite if something that must be positive was not */
    double log_scale; /* the sum of the logarithms of what the errors were divided by */
    double least;     /* the least of 1 and of all that must be positive */
} AfcSmoothingSums;

/* The parameters lie in the lanes. NaN in y is a gap. */
AFC_DECLARE_KERNEL(void, afc_smoothing_pass,
                   (AfcSmoothingPass * pass, const double *y, int n, AfcSmoothingSums *sums));

/*
 * Gaussian elimination of the first `count` parameters from gram and descent. The diagonal of each
 * is replaced by its reciprocal, or by 0 if the data doesn't determine that parameter.
 */
AFC_DECLARE_KERNEL(void, afc_smoothing_eliminate,
                   (AfcSmoothingSums * sums, int parameters, int count));

#endif
