#include "kinds/auto/structural.h"

#include <math.h>

#define LANES(array) (*(AfcVector *)((array) + lane))
#define P(row, column) LANES(filter->covariance[afc_triangle_index(row, column)])

/* The covariance of each state with the observation. */
static inline void observe(AfcStructuralFilter *filter, int lane, AfcVector *link)
{
    int states = AFC_TREND_STATES + filter->period, now = AFC_TREND_STATES + filter->phase;
    for (int i = 0; i < AFC_SWING; i++)
        link[i] = P(i, AFC_LEVEL) + P(AFC_SWING, i);
    for (int i = AFC_SWING; i < states; i++)
        link[i] = P(i, AFC_LEVEL) + P(i, AFC_SWING);
    for (int i = 0; filter->period > 0 && i < states; i++)
        link[i] += i < now ? P(now, i) : P(i, now);
}

static inline void update(AfcStructuralFilter *filter, int lane, const AfcVector *link,
                          AfcVector error, AfcVector variance)
{
    int states = AFC_TREND_STATES + filter->period;
    AfcVector precision = 1 / variance;
    AfcLanes *row = filter->covariance;
    for (int i = 0; i < states; row += ++i) {
        AfcVector gain = link[i] * precision;
        LANES(filter->state[i]) += gain * error;
        for (int j = 0; j <= i; j++)
            LANES(row[j]) -= gain * link[j];
    }
}

static inline AfcVector centred_season(AfcStructuralFilter *filter, int lane)
{
    AfcVector sum = afc_splat(0);
    for (int i = 0; i < filter->period; i++)
        sum += LANES(filter->state[AFC_TREND_STATES + i]);
    return LANES(filter->state[AFC_TREND_STATES + filter->phase]) - sum * (1.0 / filter->period);
}

static inline void advance_season(AfcStructuralFilter *filter, int lane)
{
    int now = AFC_TREND_STATES + filter->phase;
    AfcVector echo = LANES(filter->echo);
    LANES(filter->state[now]) += echo * LANES(filter->state[AFC_SWING]);
    P(now, now) +=
        echo * (2 * P(now, AFC_SWING) + echo * P(AFC_SWING, AFC_SWING)) + LANES(filter->season);
    for (int j = 0; j <= AFC_SWING; j++)
        P(now, j) += echo * P(AFC_SWING, j);
    for (int j = AFC_TREND_STATES; j < now; j++)
        P(now, j) += echo * P(j, AFC_SWING);
    for (int i = now + 1; i < AFC_TREND_STATES + filter->period; i++)
        P(i, now) += echo * P(i, AFC_SWING);
    filter->phase = filter->phase + 1 < filter->period ? filter->phase + 1 : 0;
}

static inline void advance_trend(AfcStructuralFilter *filter, int lane)
{
    AfcVector damping = LANES(filter->damping), persistence = LANES(filter->persistence);
    LANES(filter->state[AFC_LEVEL]) +=
        LANES(filter->state[AFC_SLOPE]) + LANES(filter->state[AFC_DRIFT]);
    LANES(filter->state[AFC_SLOPE]) *= damping;
    LANES(filter->state[AFC_DRIFT]) *= 1 - LANES(filter->fading);
    LANES(filter->state[AFC_SWING]) *= persistence;

    AfcVector with_slope = P(1, 0) + P(1, 1) + P(2, 1), with_drift = P(2, 0) + P(2, 1) + P(2, 2);
    P(0, 0) += P(1, 0) + P(2, 0) + with_slope + with_drift + LANES(filter->level);
    P(1, 0) = damping * with_slope;
    P(2, 0) = with_drift;
    P(1, 1) = damping * damping * P(1, 1) + LANES(filter->slope);
    P(2, 1) *= damping;
    for (int i = AFC_SWING; i < AFC_TREND_STATES + filter->period; i++) {
        P(i, AFC_LEVEL) += P(i, AFC_SLOPE) + P(i, AFC_DRIFT);
        P(i, AFC_SLOPE) *= damping;
        P(i, AFC_SWING) *= persistence;
    }
    for (int j = 0; j <= AFC_SWING; j++)
        P(AFC_SWING, j) *= persistence;
    P(AFC_SWING, AFC_SWING) += LANES(filter->swing);
}

void AFC_KERNEL(afc_structural_steps)(AfcStructuralFilter *filter, const AfcLanes *y, int count,
                                      AfcLanes *mean, AfcLanes *variance, AfcLanes *seasonal)
{
    int first_phase = filter->phase;
    AfcVector link[AFC_MAX_STATES];
    for (int lane = 0; lane < AFC_MAX_LANES; lane += AFC_LANES) {
        filter->phase = first_phase;
        for (int t = 0; t < count; t++) {
            observe(filter, lane, link);
            AfcVector centre = LANES(filter->state[AFC_LEVEL]) + LANES(filter->state[AFC_SWING]);
            AfcVector spread = link[AFC_LEVEL] + link[AFC_SWING];
            if (filter->period > 0) {
                centre += LANES(filter->state[AFC_TREND_STATES + filter->phase]);
                spread += link[AFC_TREND_STATES + filter->phase];
                if (seasonal)
                    LANES(seasonal[t]) = centred_season(filter, lane);
            }
            spread = afc_select(spread > 0, spread, afc_splat(0)) + LANES(filter->noise);
            LANES(mean[t]) = centre;
            LANES(variance[t]) = spread;
            if (!isnan(y[t][0]))
                update(filter, lane, link, afc_load(y[t] + lane) - centre, spread);
            if (filter->period > 0)
                advance_season(filter, lane);
            advance_trend(filter, lane);
        }
    }
}

/* Factors of the likelihood are multiplied over this many steps, which can't overflow. */
constexpr int STEPS_TO_A_LOGARITHM = 12;
constexpr double LEAST_SCALE = 1e-12;

void AFC_KERNEL(afc_score_errors)(AfcErrorScore *score, const AfcLanes *y, int count,
                                  const AfcLanes *mean, const AfcLanes *variance, AfcLanes *scales)
{
    double weight = 0, freedom = score->freedom;
    for (int lane = 0; lane < AFC_MAX_LANES; lane += AFC_LANES) {
        weight = score->weight;
        AfcVector squares = LANES(score->squares);
        for (int t = 0; t < count;) {
            AfcVector widths = afc_splat(1), tails = afc_splat(1);
            for (int taken = 0; taken < STEPS_TO_A_LOGARITHM && t < count; t++) {
                AfcVector scale = squares * (1 / weight) + LEAST_SCALE;
                if (scales)
                    LANES(scales[t]) = scale;
                if (isnan(y[t][0]))
                    continue;
                AfcVector width = scale * afc_load(variance[t] + lane);
                AfcVector error = afc_load(y[t] + lane) - afc_load(mean[t] + lane);
                AfcVector surprise = error * error / width;
                surprise = afc_select(surprise < 1e12, surprise, afc_splat(1e12));
                widths *= width;
                tails *= 1 + surprise * (1 / freedom);
                /* One wild error may widen the scale only so far. */
                surprise = afc_select(surprise < 16, surprise, afc_splat(16));
                squares = score->discount * squares + scale * surprise;
                weight = score->discount * weight + 1;
                taken++;
            }
            for (int i = 0; i < AFC_LANES; i++)
                score->log_likelihood[lane + i] -=
                    (log(widths[i]) + (freedom + 1) * log(tails[i])) / 2;
        }
        LANES(score->squares) = squares;
    }
    score->weight = weight;
}
