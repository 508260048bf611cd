#include "kinds/auto/structural.h"

#include <math.h>

#define LANES(array) (*(AfcVector *)((array) + lane))
#define STATE(i) LANES(filter->state[i])
#define P(row, column) LANES(filter->covariance[afc_triangle_index(row, column)])
#define EITHER_WAY(i, j)                                                                           \
    LANES(filter->covariance[(i) < (j) ? afc_triangle_index(j, i) : afc_triangle_index(i, j)])
#define UNROLLED _Pragma("GCC unroll 16")

/* The covariance of each state with the observation. `now` is the state of the current season. */
AFC_INLINE void observe(AfcStructuralFilter *filter, int lane, int states, int now,
                        AfcVector *restrict link)
{
    UNROLLED for (int i = 0; i < states; i++)
    {
        link[i] = P(i, AFC_LEVEL) + EITHER_WAY(i, AFC_CYCLE);
        if (states > AFC_TREND_STATES)
            link[i] += EITHER_WAY(i, now);
    }
}

AFC_INLINE void update(AfcStructuralFilter *filter, int lane, int states,
                       const AfcVector *restrict link, AfcVector error, AfcVector precision)
{
    UNROLLED for (int i = 0; i < states; i++)
    {
        AfcVector gain = link[i] * precision;
        STATE(i) += gain * error;
        UNROLLED for (int j = 0; j <= i; j++) P(i, j) -= gain * link[j];
    }
}

AFC_INLINE void advance_season(AfcStructuralFilter *filter, int lane, int states, int now)
{
    AfcVector carryover = LANES(filter->carryover);
    STATE(now) += carryover * STATE(AFC_CYCLE);
    UNROLLED for (int i = 0; i < states; i++) if (i != AFC_CYCLE) EITHER_WAY(i, now) +=
        carryover * EITHER_WAY(i, AFC_CYCLE);
    P(now, AFC_CYCLE) += carryover * P(AFC_CYCLE, AFC_CYCLE);
    P(now, now) += carryover * P(now, AFC_CYCLE) + LANES(filter->season);
}

AFC_INLINE void advance_trend(AfcStructuralFilter *filter, int lane, int states)
{
    AfcVector damping = LANES(filter->damping), persistence = LANES(filter->persistence);
    AfcVector drift = STATE(AFC_DRIFT);
    STATE(AFC_LEVEL) += STATE(AFC_SLOPE) + drift;
    STATE(AFC_SLOPE) *= damping;
    STATE(AFC_DRIFT) /=
        1 + LANES(filter->fading) + LANES(filter->curb) * afc_greater(drift, -drift);
    STATE(AFC_CYCLE) *= persistence;

    AfcVector with_slope = P(1, 0) + P(1, 1) + P(2, 1), with_drift = P(2, 0) + P(2, 1) + P(2, 2);
    P(0, 0) += P(1, 0) + P(2, 0) + with_slope + with_drift + LANES(filter->level);
    P(1, 0) = damping * with_slope;
    P(2, 0) = with_drift;
    P(1, 1) = damping * damping * P(1, 1) + LANES(filter->slope);
    P(2, 1) *= damping;
    UNROLLED for (int i = AFC_CYCLE; i < states; i++)
    {
        P(i, AFC_LEVEL) += P(i, AFC_SLOPE) + P(i, AFC_DRIFT);
        P(i, AFC_SLOPE) *= damping;
        P(i, AFC_CYCLE) *= persistence;
    }
    for (int j = 0; j <= AFC_CYCLE; j++)
        P(AFC_CYCLE, j) *= persistence;
    P(AFC_CYCLE, AFC_CYCLE) += LANES(filter->cycle);
}

/* Inlined for the usual periods, whose loops then unroll. */
AFC_INLINE void take_steps(AfcStructuralFilter *restrict filter, int lane, int period,
                           AfcFilterSlots slots, int from, int end)
{
    /* The weights of the slope and the cycle in a prediction for lead - 1 steps past the next. */
    AfcVector of_slope = afc_splat(0), of_cycle = afc_splat(1), link[AFC_MAX_STATES];
    for (int step = 1; step < slots.lead; step++) {
        of_slope = 1 + LANES(filter->damping) * of_slope;
        of_cycle *= LANES(filter->persistence);
    }
    int states = AFC_TREND_STATES + period;
    for (int t = from; t < end; t++) {
        int now = AFC_TREND_STATES + (period > 0 ? t % period : 0);
        P(AFC_LEVEL, AFC_LEVEL) += slots.extra_level[t];
        P(AFC_SLOPE, AFC_SLOPE) += slots.extra_slope[t];
        observe(filter, lane, states, now, link);
        AfcVector mean = STATE(AFC_LEVEL) + STATE(AFC_CYCLE),
                  variance = link[AFC_LEVEL] + link[AFC_CYCLE];
        if (period > 0) {
            mean += STATE(now);
            variance += P(now, AFC_LEVEL) + P(now, AFC_CYCLE) + P(now, now);
        }
        if (period > 0 && slots.seasonal) {
            AfcVector sum = afc_splat(0);
            for (int i = AFC_TREND_STATES; i < states; i++)
                sum += STATE(i);
            LANES(slots.seasonal[t]) = STATE(now) - sum * (1.0 / period);
        }
        LANES(slots.mean[t]) = mean;
        LANES(slots.variance[t]) = variance =
            afc_greater(variance, afc_splat(0)) + LANES(filter->noise);
        if (!isnan(slots.y[t][0]))
            update(filter, lane, states, link, LANES(slots.y[t]) - mean,
                   1 / (variance + slots.extra_noise[t]));
        if (period > 0)
            advance_season(filter, lane, states, now);
        advance_trend(filter, lane, states);
        if (!slots.ahead)
            continue;
        AfcVector ahead = STATE(AFC_LEVEL) + of_slope * STATE(AFC_SLOPE) +
                          (double)(slots.lead - 1) * STATE(AFC_DRIFT) + of_cycle * STATE(AFC_CYCLE);
        if (period > 0)
            ahead += STATE(AFC_TREND_STATES + (t + slots.lead) % period);
        LANES(slots.ahead[t + slots.lead]) = ahead;
    }
}

void AFC_KERNEL(afc_structural_steps)(AfcStructuralFilter *filter, const AfcFilterSlots *slots,
                                      int from, int end)
{
    for (int lane = 0; lane < AFC_MAX_LANES; lane += AFC_LANES) {
        if (filter->period == 12)
            take_steps(filter, lane, 12, *slots, from, end);
        else if (filter->period == 7)
            take_steps(filter, lane, 7, *slots, from, end);
        else
            take_steps(filter, lane, filter->period, *slots, from, end);
    }
}

constexpr int STEPS_TO_A_LOGARITHM = 12; /* so many factors of the likelihood can't overflow */
constexpr double LEAST_SCALE = 1e-12;
constexpr double MOST_SURPRISE = 16; /* the squared error, in scales, that may widen the scale */

void AFC_KERNEL(afc_score_errors)(AfcErrorScore *score, const AfcFilterSlots *slots, int from,
                                  int end)
{
    for (int lane = 0; lane < AFC_MAX_LANES; lane += AFC_LANES) {
        double weight = score->prior_weight;
        AfcVector squares = afc_splat(weight);
        for (int t = from; t < end;) {
            AfcVector widths = afc_splat(1), tails = afc_splat(1);
            for (int taken = 0; taken < STEPS_TO_A_LOGARITHM && t < end; t++) {
                AfcVector scale = squares * (1 / weight) + LEAST_SCALE;
                AfcVector width = LANES(slots->variance[t]) *= scale;
                if (isnan(slots->y[t][0]))
                    continue;
                width += slots->extra_noise[t];
                AfcVector error = LANES(slots->y[t]) - LANES(slots->mean[t]);
                AfcVector surprise = afc_lesser(error * error / width, afc_splat(1 / LEAST_SCALE));
                widths *= width;
                tails *= 1 + surprise * (1 / score->freedom);
                /* An error tells of the scale only as far as it is no event's. */
                double share = 1 / (1 + slots->extra_noise[t] + slots->extra_level[t]);
                double kept = 1 - share * (1 - score->discount);
                squares = kept * squares +
                          share * afc_lesser(scale * surprise,
                                             MOST_SURPRISE * afc_greater(scale, afc_splat(1)));
                weight = kept * weight + share;
                taken++;
            }
            for (int i = 0; i < AFC_LANES; i++)
                score->log_likelihood[lane + i] -=
                    (log(widths[i]) + (score->freedom + 1) * log(tails[i])) / 2;
        }
    }
}
