/*
 * What gaps add to the covariance of an ARMA filter's state, as a square root: E E'. Each gap adds
 * a column. A step rotates the top row into one column, which the filter takes out and adds anew,
 * and all move up a row. So the oldest columns are the shortest, and none outlives the state's size
 * in steps. The rotations follow from running sums of squares, and don't wait for each other:
 * Carlson, "Fast triangular formulation of the square root filter".
 */
#ifndef AFC_GAP_COVARIANCE_H
#define AFC_GAP_COVARIANCE_H

#include "kinds/sarima/arma.h"

constexpr double LEAST_PIVOT = 1e-30; /* stands in for 0, so that every rotation is defined */
constexpr int COLUMNS_TOGETHER = 3;   /* as many as their rotations stay in registers */

typedef struct Rotation {
    AfcVector top, cosine, sine;
} Rotation;

typedef struct Excess {
    int size, rank;
    AfcVector *columns; /* oldest first, each of size + 1 values that are 0 past its length */
    int *lengths;
    Rotation *rotations;
    /*
     * In each lane, how many of the oldest columns are 0 and stay only for another lane's sake.
     * They count as none, so a lane's bits don't depend on its neighbours.
     */
    AfcVector spent;
} Excess;

/* The only column with a value in the top row. */
typedef struct Gathered {
    AfcVector top, squared, inverse;
    AfcVector *rest; /* the `size` rows below, times the top */
    int length;      /* of the rest */
} Gathered;

static const AfcVector zero = {};

static inline AfcVector root(AfcVector value)
{
    for (int lane = 0; lane < AFC_LANES; lane++)
        value[lane] = sqrt(value[lane]);
    return value;
}

static inline AfcVector *column_at(const Excess *excess, int index)
{
    return excess->columns + (ptrdiff_t)index * (excess->size + 1);
}

/* The caller writes `size` values. No column may be longer than this one. */
static inline AfcVector *add_column(Excess *excess, int length)
{
    AfcVector *column = column_at(excess, excess->rank);
    column[excess->size] = zero;
    excess->lengths[excess->rank] = length;
    excess->rank += length > 0;
    return column;
}

static inline void plan_rotations(Excess *excess, Gathered *gathered)
{
    AfcVector squared = zero, length = zero, inverse = zero, to_pivot = excess->spent;
    for (int k = 0; k < excess->rank; k++, to_pivot -= 1) {
        AfcVector top = column_at(excess, k)[0], shorter = length, former = inverse;
        AfcMask too_small = (to_pivot == 0) & (top * top < LEAST_PIVOT * LEAST_PIVOT);
        top = afc_select(too_small, afc_splat(LEAST_PIVOT), top);
        squared += top * top;
        length = root(squared);
        inverse = 1 / afc_greater(afc_splat(LEAST_PIVOT / 2), length);
        excess->rotations[k] = (Rotation){top, shorter * inverse, top * inverse * former};
    }
    gathered->top = length;
    gathered->squared = squared;
    gathered->inverse = inverse;
}

/* Rotates some columns against the running sum, and moves them up a row and `dropped` places. */
AFC_INLINE void rotate(Excess *excess, int first, int count, int dropped, AfcVector *sum)
{
    Rotation held[COLUMNS_TOGETHER];
    int length = excess->lengths[first + count - 1] - 1;
    ptrdiff_t stride = excess->size + 1;
    const AfcVector *from = column_at(excess, first) + 1;
    AfcVector *to = column_at(excess, first - dropped);
    for (int k = 0; k < count; k++) {
        held[k] = excess->rotations[first + k];
        excess->lengths[first + k - dropped] = excess->lengths[first + k] - 1;
    }
    for (int i = 0; i < length; i++) {
        AfcVector total = sum[i], values[COLUMNS_TOGETHER];
        for (int k = 0; k < count; k++)
            values[k] = from[k * stride + i];
        for (int k = 0; k < count; k++) {
            to[k * stride + i] = held[k].cosine * values[k] - held[k].sine * total;
            total += held[k].top * values[k];
        }
        sum[i] = total;
    }
    for (int k = 0; k < count; k++)
        to[k * stride + length] = zero;
}

/* Takes out the top row. The rank must not be 0. */
static inline Gathered gather_top(Excess *excess, AfcVector *room)
{
    int rank = excess->rank, dropped = 1;
    Gathered gathered = {.rest = room, .length = excess->lengths[rank - 1] - 1};
    plan_rotations(excess, &gathered);
    AfcVector pivot = excess->rotations[0].top;
    const AfcVector *oldest = excess->columns;
    for (int i = 0, size = excess->size; i < size; i++)
        room[i] = pivot * oldest[i + 1];
    while (dropped < rank && excess->lengths[dropped] == 1)
        dropped++;
    int k = dropped;
    for (; (rank - k) % COLUMNS_TOGETHER != 0; k++)
        rotate(excess, k, 1, dropped, room);
    for (; k < rank; k += COLUMNS_TOGETHER)
        rotate(excess, k, COLUMNS_TOGETHER, dropped, room);
    excess->rank -= dropped;
    excess->spent = afc_greater(excess->spent - (double)(dropped - 1), zero);
    return gathered;
}

/* Zeroes the allowed lanes whose squared length is under 1e-16, and tells which they are. */
static inline AfcMask flush(AfcVector *values, int count, AfcMask allowed)
{
    AfcVector squares = zero;
    for (int i = 0; i < count; i++)
        squares += values[i] * values[i];
    AfcMask small = allowed & (squares < 1e-16);
    for (int i = 0; i < count; i++)
        values[i] = afc_select(small, zero, values[i]);
    return small;
}

static inline int count_lanes(AfcMask mask)
{
    int lanes = 0;
    for (int lane = 0; lane < AFC_LANES; lane++)
        lanes += mask[lane] != 0;
    return lanes;
}

/* Drops the oldest columns if they have died away. */
static void drop_spent_columns(Excess *excess)
{
    int dropped = 0;
    for (int k = 0; k < excess->rank && count_lanes(excess->spent >= (double)k) > 0; k++) {
        AfcMask small = flush(column_at(excess, k), excess->lengths[k], excess->spent == (double)k);
        excess->spent += afc_select(small, afc_splat(1), zero);
        dropped += count_lanes(excess->spent > (double)k) == AFC_LANES;
    }
    if (dropped == 0)
        return;
    excess->rank -= dropped;
    excess->spent -= (double)dropped;
    size_t kept = (size_t)excess->rank;
    memmove(excess->lengths, excess->lengths + dropped, kept * sizeof *excess->lengths);
    memmove(excess->columns, column_at(excess, dropped),
            kept * (size_t)(excess->size + 1) * sizeof *excess->columns);
}

#endif
