/*
 * The Kalman filter of a structural model (Harvey, "Forecasting, Structural Time Series Models and
 * the Kalman Filter"), for AFC_MAX_LANES settings or series at once:
 *
 *   y = level + cycle + season[t mod period] + noise
 *   level += slope + drift + shock;  slope = damping * slope + shock;  drift is constant
 *   cycle = persistence * cycle + shock;  each season takes carryover * cycle + shock in its turn
 */
#ifndef AFC_STRUCTURAL_H
#define AFC_STRUCTURAL_H

#include "numeric/simd/vector.h"

constexpr int AFC_MAX_STRUCTURAL_PERIOD = 24;
enum { AFC_LEVEL, AFC_SLOPE, AFC_DRIFT, AFC_CYCLE, AFC_TREND_STATES };
constexpr int AFC_MAX_STATES = AFC_TREND_STATES + AFC_MAX_STRUCTURAL_PERIOD;

typedef double AfcLanes[AFC_MAX_LANES];

/* Keep it on the stack: vectors that straddle cache lines halve the speed. */
typedef struct AfcStructuralFilter {
    int period;                                              /* 0 for no season */
    alignas(64) AfcLanes noise, level, slope, cycle, season; /* the variances of the shocks */
    AfcLanes damping, persistence, carryover;
    AfcLanes fading, curb; /* the drift's estimate is divided by 1 + fading + curb * |drift| */
    AfcLanes state[AFC_MAX_STATES];
    AfcLanes covariance[AFC_MAX_STATES * (AFC_MAX_STATES + 1) / 2]; /* the lower triangle */
} AfcStructuralFilter;

static inline int afc_triangle_index(int row, int column)
{
    return row * (row + 1) / 2 + column;
}

/* What a filter reads and writes, by slot. */
typedef struct AfcFilterSlots {
    AfcLanes *y;                       /* missing in all lanes if NaN in the first */
    double *extra_noise, *extra_level; /* variances that a possible event adds */
    AfcLanes *mean, *variance;         /* of the one-step prediction */
    AfcLanes *seasonal;                /* its season, less the mean season; may be nullptr */
    AfcLanes *ahead; /* the prediction from `lead` steps before; may be nullptr, or `lead` longer */
    int lead;
    double *extra_slope; /* the variance that the end of a slump adds */
} AfcFilterSlots;

AFC_DECLARE_KERNEL(void, afc_structural_steps,
                   (AfcStructuralFilter * filter, const AfcFilterSlots *slots, int from, int end));

/* A running Student's t likelihood of prediction errors whose scale drifts. */
typedef struct AfcErrorScore {
    double freedom, discount; /* of the t distribution; of earlier errors in the scale */
    double prior_weight;      /* of a scale of 1, in errors */
    AfcLanes log_likelihood;  /* up to a constant */
} AfcErrorScore;

/* Also multiplies each variance by the scale that stood before its step. */
AFC_DECLARE_KERNEL(void, afc_score_errors,
                   (AfcErrorScore * score, const AfcFilterSlots *slots, int from, int end));

#endif
