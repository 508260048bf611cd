/*
 * The Kalman filter of a structural model (Harvey, "Forecasting, Structural Time Series Models and
 * the Kalman Filter"), for AFC_MAX_LANES settings or series at once:
 *
 *   y = level + swing + season[t mod period] + noise
 *   level += slope + drift + shock;  slope = damping * slope + shock;  drift is constant
 *   swing = persistence * swing + shock;  each season takes echo * swing + shock once a cycle
 */
#ifndef AFC_STRUCTURAL_H
#define AFC_STRUCTURAL_H

#include "numeric/simd/vector.h"

constexpr int AFC_MAX_STRUCTURAL_PERIOD = 24;
constexpr int AFC_TREND_STATES = 4;
#define AFC_MAX_STATES (AFC_TREND_STATES + AFC_MAX_STRUCTURAL_PERIOD)

enum { AFC_LEVEL, AFC_SLOPE, AFC_DRIFT, AFC_SWING };

typedef double AfcLanes[AFC_MAX_LANES];

/* Keep it on the stack: vectors that straddle cache lines halve the speed. */
typedef struct AfcStructuralFilter {
    int period;                                               /* 0 for no season */
    int phase;                                                /* of the next step */
    _Alignas(64) AfcLanes noise, level, slope, swing, season; /* the variances of the shocks */
    AfcLanes damping, persistence, echo;
    AfcLanes
        fading; /* the share of the drift's estimate, but not of its variance, lost each step */
    AfcLanes state[AFC_MAX_STATES];
    AfcLanes
        covariance[AFC_MAX_STATES * (AFC_MAX_STATES + 1) / 2]; /* the lower triangle, by rows */
} AfcStructuralFilter;

static inline int afc_triangle_index(int row, int column)
{
    return row * (row + 1) / 2 + column;
}

/*
 * Takes `count` steps,  and writes the prediction of each, its variance and its season's distance
 * from the mean season (unless `seasonal` is NULL). A step is missing in all lanes if it is NaN in
 * the first.
 */
AFC_DECLARE_KERNEL(void, afc_structural_steps,
                   (AfcStructuralFilter * filter, const AfcLanes *y, int count, AfcLanes *mean,
                    AfcLanes *variance, AfcLanes *seasonal));

/* A running Student's t likelihood of prediction errors whose scale drifts. */
typedef struct AfcErrorScore {
    double freedom, discount; /* of the t distribution; of earlier errors in the scale */

    double weight;           /* of the errors in the scale so far */
    AfcLanes squares;        /* their discounted sum: the scale is squares / weight */
    AfcLanes log_likelihood; /* up to a constant */
} AfcErrorScore;

/* Unless `scales` is NULL, writes the scale that stood before each step. */
AFC_DECLARE_KERNEL(void, afc_score_errors,
                   (AfcErrorScore * score, const AfcLanes *y, int count, const AfcLanes *mean,
                    const AfcLanes *variance, AfcLanes *scales));

#endif
