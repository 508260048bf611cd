/*
 * Without gaps the Kalman filter's covariance changes by rank one a step, so a step costs O(r):
 * Morf, Sidhu and Kailath, "Some new algorithms for recursive estimation in constant, linear,
 * discrete-time systems". The AR part is applied to the data beforehand, which leaves the gains
 * with the length of the MA part.
 *
 * Gaps add to that covariance. The excess is carried beside it until it has died away, so the
 * filter stays exact, and its cost follows the number of recent gaps.
 */
#include "kinds/sarima/gap_matrix.h"

#include <stdlib.h>

constexpr double DIFFUSE_DEVIATION = 1e5;  /* of an unknown starting value, in shocks */
constexpr int TIDY_EVERY = 32;             /* steps between looks for what has died away */
constexpr int STEPS_BETWEEN_CHECKS = 4096; /* for an interrupt */

typedef struct State {
    int ar_degree, ma_degree, size;
    AfcVector *ar;        /* 1 - ar(B), from lag 0 */
    AfcVector *whole_ar;  /* the same times the differences */
    AfcVector *predicted; /* the coming AR-filtered values */
    AfcVector variance;   /* of the innovation, had there been no gaps */
    AfcVector *gain;      /* times that variance */
    AfcVector *change;    /* the rank-one change of the covariance */
    AfcVector *carry, *scratch;
    Excess excess;
    ExcessMatrix matrix; /* takes the place of `excess` once it has cells */
    int diffuse;         /* starting values that are still unknown */
} State;

static void clear(AfcVector *values, int count)
{
    memset(values, 0, (size_t)count * sizeof *values);
}

/* Adds `terms` lagged terms to each value from `end` - 1 down to `first`. */
AFC_INLINE void add_lags(AfcVector *values, size_t stride, int first, int end, const AfcVector *c,
                         int terms, int lag)
{
    for (int t = end - 1; t >= first; t--) {
        AfcVector sum = values[(size_t)t * stride];
        for (int j = 1; j <= terms; j++)
            sum += c[j - 1] * values[(size_t)(t - j * lag) * stride];
        values[(size_t)t * stride] = sum;
    }
}

/* Multiplies a series in B by 1 + c[0] B^lag + c[1] B^(2 lag) + ..., in place. */
static void multiply(AfcVector *values, size_t stride, int count, const AfcVector *c, int degree,
                     int lag)
{
    for (int end = count; end > lag && degree > 0;) {
        int terms = afc_min(degree, (end - 1) / lag);
        int first = afc_max(terms * lag, end - STEPS_BETWEEN_CHECKS);
        /* The usual degrees are unrolled. */
        if (terms == 1)
            add_lags(values, stride, first, end, c, 1, lag);
        else if (terms == 2)
            add_lags(values, stride, first, end, c, 2, lag);
        else
            add_lags(values, stride, first, end, c, terms, lag);
        end = first;
        afc_check_interrupts();
    }
}

/* One lane group's coefficients, all signed as 1 + c[0] B + ... */
typedef struct Factors {
    AfcVector ar[AFC_MAX_DEGREE], ma[AFC_MAX_DEGREE], sar[AFC_MAX_DEGREE], sma[AFC_MAX_DEGREE];
} Factors;

static void load_factors(const AfcArmaFilter *filter, int lane, Factors *factors)
{
    AfcOrder order = filter->order;
    AfcVector *parts[] = {factors->ar, factors->ma, factors->sar, factors->sma};
    int degrees[] = {order.p, order.q, order.P, order.Q};
    const double *from = filter->coefficients + lane;
    for (int part = 0; part < 4; part++)
        for (int i = 0; i < degrees[part]; i++, from += filter->width)
            parts[part][i] = afc_load(from) * (part % 2 ? 1.0 : -1.0);
}

static inline void apply_ar(AfcOrder order, const Factors *factors, AfcVector *values,
                            size_t stride, int count)
{
    multiply(values, stride, count, factors->ar, order.p, 1);
    multiply(values, stride, count, factors->sar, order.P, order.period);
}

/* Levinson's recursion down to the reflection coefficients, then up for the autocovariances. */
static void ar_autocovariances(const State *state, AfcOrder order, AfcVector *covariance, int count)
{
    int degree = state->ar_degree;
    AfcVector *a = state->carry, variance = afc_splat(1);
    memcpy(a, state->ar, (size_t)(degree + 1) * sizeof *a);
    for (int m = degree; m > 0; m--) {
        AfcVector shrink = 1 - a[m] * a[m];
        AfcVector growth = afc_select(shrink > 0, 1 / shrink, afc_splat(NAN));
        variance *= growth;
        for (int i = 1, j = m - 1; i <= j; i++, j--) {
            AfcVector low = a[i], high = a[j];
            a[i] = (low - a[m] * high) * growth;
            a[j] = (high - a[m] * low) * growth;
        }
    }
    covariance[0] = variance;
    for (int m = 1; m < count; m++) {
        for (int i = 1, j = m - 1; i <= j && m <= degree; i++, j--) {
            AfcVector low = a[i], high = a[j];
            a[i] = low + a[m] * high;
            a[j] = high + a[m] * low;
        }
        AfcVector sum = zero;
        for (int j = m; j > 0 && m <= degree; j--)
            sum -= a[j] * covariance[m - j];
        /* From here on the polynomial is whole, and 0 between its seasonal lags. */
        for (int season = order.P, j = degree; season >= 0 && m > degree; season--)
            for (j = afc_min(j, season * order.period + order.p);
                 j >= afc_max(1, season * order.period); j--)
                sum -= state->ar[j] * covariance[m - j];
        covariance[m] = sum;
    }
}

/* The first `count` autocovariances after one MA factor; degree * lag more are read. */
static void apply_ma(const AfcVector *c, int degree, int lag, const AfcVector *from, AfcVector *to,
                     int count)
{
    for (int k = 0; k <= degree; k++) {
        AfcVector weight = afc_splat(1);
        if (k > 0)
            weight = c[k - 1];
        for (int j = 0; j + k < degree; j++)
            weight += c[j] * c[j + k];
        for (int h = 0; h < count; h++)
            to[h] = k == 0 ? weight * from[h]
                           : to[h] + weight * (from[h + k * lag] + from[abs(h - k * lag)]);
    }
}

/* The first gain and variance, from the process's autocovariances. */
static void start_stationary(State *state, AfcOrder order, const Factors *factors)
{
    int r = afc_max(state->ar_degree, state->ma_degree);
    clear(state->ar, state->size + 2);
    state->ar[0] = afc_splat(1);
    apply_ar(order, factors, state->ar, 1, state->ar_degree + 1);

    AfcVector *covariance = state->scratch, *halfway = covariance + 2 * (state->size + 1);
    ar_autocovariances(state, order, covariance, r + 1 + state->ma_degree);
    apply_ma(factors->sma, order.Q, order.period, covariance, halfway, r + 1 + order.q);
    apply_ma(factors->ma, order.q, 1, halfway, covariance, r + 1);
    state->variance = covariance[0];
    apply_ar(order, factors, covariance, 1, r + 1);
    for (int i = 0; i <= state->size; i++) {
        state->predicted[i] = zero;
        state->gain[i] = zero;
        if (i < r)
            state->gain[i] = covariance[i + 1];
        state->change[i] = state->gain[i] - state->ar[i + 1] * state->variance;
    }
}

/* A missing value among those that the differences use up is unknown altogether. */
static void start_gaps(State *state, const AfcArmaFilter *filter, const Factors *factors)
{
    AfcOrder order = filter->order;
    int lost = afc_order_lost(order);
    AfcVector minus_one = afc_splat(-1), *whole = state->whole_ar;
    clear(whole, state->size + 1);
    whole[0] = afc_splat(1);
    for (int pass = 0; pass < order.d + order.D; pass++)
        multiply(whole, 1, lost + 1, &minus_one, 1, pass < order.d ? 1 : order.period);
    for (int t = 0; t < lost; t++) {
        if (!filter->missing[t])
            continue;
        afc_check_interrupts();
        state->diffuse++;
        AfcVector *column = add_column(&state->excess, state->size);
        clear(column, state->size);
        for (int i = 0; i <= t; i++)
            column[i] = whole[lost - t + i] * DIFFUSE_DEVIATION;
        apply_ar(order, factors, column, 1, state->size);
    }
    apply_ar(order, factors, whole, 1, state->size + 1);
}

/* These three return the innovation's variance. */
static AfcVector step_over_gap(State *state, AfcVector innovation)
{
    const AfcVector *ar = state->whole_ar + 1, *gain = state->gain;
    AfcVector total = state->variance, deviation = root(total), inverse = 1 / deviation;
    AfcVector *predicted = state->predicted;
    int size = state->size;
    if (state->excess.rank > 0) {
        Gathered first = gather_top(&state->excess, state->carry);
        AfcVector *column = add_column(&state->excess, size);
        for (int i = 0; i < size; i++)
            column[i] = first.rest[i] * first.inverse - ar[i] * first.top;
        total += first.squared;
    } else {
        state->excess.spent = zero;
    }
    AfcVector *column = add_column(&state->excess, size);
    for (int i = 0; i < size; i++) {
        predicted[i] = predicted[i + 1] + ar[i] * innovation;
        column[i] = gain[i] * inverse - ar[i] * deviation;
    }
    return total;
}

static AfcVector step_after_gap(State *state, AfcVector innovation, int gain_length)
{
    Gathered first = gather_top(&state->excess, state->carry);
    AfcVector total = state->variance + first.squared, weight = innovation * (1 / total);
    AfcVector scale = 1 / root(state->variance * total);
    AfcVector kept = state->variance * scale * first.inverse, taken = first.top * scale;
    AfcVector *column = add_column(&state->excess, afc_max(first.length, gain_length));
    AfcVector *predicted = state->predicted;
    const AfcVector *gains = state->gain;
    for (int i = 0, size = state->size; i < size; i++) {
        AfcVector gain = gains[i], rest = first.rest[i];
        predicted[i] = predicted[i + 1] + (gain + rest) * weight;
        column[i] = kept * rest - taken * gain;
    }
    return total;
}

static AfcVector step_by_matrix(State *state, AfcVector innovation, bool is_missing)
{
    AfcVector *gain = state->carry, *predicted = state->predicted;
    AfcVector total = advance_matrix(state->matrix, state->gain, state->variance, gain);
    AfcVector inverse = 1 / total;
    if (!is_missing) {
        for (int i = 0; i < state->size; i++)
            predicted[i] = predicted[i + 1] + gain[i] * (innovation * inverse);
        return total;
    }
    /* Nothing is learned, and the value that stands in for this one errs in all that it enters. */
    const AfcVector *ar = state->whole_ar + 1;
    for (int i = 0; i < state->size; i++) {
        predicted[i] = predicted[i + 1] + ar[i] * innovation;
        gain[i] -= total * ar[i];
    }
    add_outer_product(state->matrix, gain, inverse);
    return total;
}

/* A step at or after a gap. The excess moves into a matrix, if there is room, once none is diffuse.
 */
static AfcVector step_with_excess(State *state, const AfcArmaFilter *filter, AfcVector innovation,
                                  bool is_missing, int gain_length)
{
    if (filter->gap_matrix && !state->matrix.cells && state->diffuse == 0) {
        state->matrix = (ExcessMatrix){state->size, (AfcVector *)filter->gap_matrix};
        square_excess(&state->excess, state->matrix);
        state->excess.rank = 0;
    }
    if (state->matrix.cells)
        return step_by_matrix(state, innovation, is_missing);
    if (is_missing)
        return step_over_gap(state, innovation);
    AfcVector total = step_after_gap(state, innovation, gain_length);
    state->diffuse -= total[0] > state->variance[0] * AFC_ARMA_DIFFUSE;
    return total;
}

/* A product kept as a mantissa and a power of two, which spares a logarithm at each step. */
typedef struct Product {
    AfcVector mantissa;
    AfcMask exponent;
} Product;

static inline void include_factor(Product *product, AfcVector factor)
{
    typedef uint64_t Bits __attribute__((vector_size(sizeof(AfcVector))));
    Bits bits = (Bits)(product->mantissa * factor);
    product->exponent += (AfcMask)(bits >> 52) - 1023;
    product->mantissa = (AfcVector)((bits & ((UINT64_C(1) << 52) - 1)) | (Bits)afc_splat(1));
}

/* Inlined once with gaps and once without, where every step is plain. */
AFC_INLINE void run_steps(State *state, const AfcArmaFilter *filter, int lane, bool has_gaps)
{
    const bool *missing = has_gaps ? filter->missing + afc_order_lost(filter->order) : nullptr;
    AfcVector *predicted = state->predicted, *gain = state->gain, *change = state->change;
    AfcVector variance = state->variance, inverse = 1 / variance, scale = root(inverse);
    AfcVector unscored = zero;
    Product determinant = {afc_splat(1)};
    int n = filter->n, ar_degree = state->ar_degree, ma_degree = state->ma_degree;
    int disturbed_until = state->excess.rank > 0 ? state->size : 0;
    size_t width = (size_t)filter->width, at = (size_t)lane;
    double *innovations = filter->innovations, *variances = filter->variances;
    bool settled = false;

    for (int t = 0; t < n; t++, at += width) {
        int length = afc_max(ma_degree, ar_degree - 1 - t);
        if (t < ar_degree)
            gain[length] = zero;
        AfcVector innovation = afc_load(innovations + at) - predicted[0];
        AfcVector total = variance, factor = variance, scaled = innovation * scale;
        bool plain = !has_gaps || (!missing[t] && state->excess.rank == 0 && !state->matrix.cells);
        if (!plain) {
            state->variance = variance;
            total = step_with_excess(state, filter, innovation, missing[t], length);
            AfcMask skipped = total > variance * (missing[t] ? 0 : AFC_ARMA_DIFFUSE);
            factor = afc_select(skipped, afc_splat(1), total);
            scaled = afc_select(skipped, zero, innovation * root(1 / total));
            unscored += afc_select(skipped, afc_splat(1), zero);
            if (missing[t])
                disturbed_until = t + 1 + state->size;
        }
        include_factor(&determinant, factor);
        afc_store(innovations + at, scaled);
        if (variances) {
            afc_store(innovations + at, innovation);
            variances[t] = total[0];
        }

        /* The Chandrasekhar recursions, until the gain has settled. */
        AfcVector weight = innovation * inverse, reflection = change[0] * inverse;
        if (settled) {
            for (int i = 0; i < length && plain; i++)
                predicted[i] = predicted[i + 1] + gain[i] * weight;
        } else {
            variance -= reflection * change[0];
            inverse = 1 / variance;
            scale = root(inverse);
#pragma GCC unroll 4
            for (int i = 0; i < length; i++) {
                AfcVector old_gain = gain[i], old_change = change[i + 1];
                if (plain)
                    predicted[i] = predicted[i + 1] + old_gain * weight;
                gain[i] = old_gain - reflection * old_change;
                change[i] = old_change - reflection * old_gain;
            }
        }
        if (t < ar_degree) {
            change[length] = zero;
            if (plain)
                predicted[length] = zero;
        }
        if (t % TIDY_EVERY == TIDY_EVERY - 1) {
            afc_check_interrupts();
            settled = settled || count_lanes(flush(change, length, zero == 0)) == AFC_LANES;
            if (t >= disturbed_until)
                drop_spent_columns(&state->excess);
        }
    }
    state->variance = variance;
    for (int i = 0; i < AFC_LANES && lane + i < filter->variants + filter->columns; i++) {
        double logarithm = log(determinant.mantissa[i]) + (double)determinant.exponent[i] * M_LN2;
        /* It can't truly fall under the shocks' variance: if it has, the digits are gone. */
        filter->log_determinant[lane + i] = variance[i] > 1 - 1e-4 ? logarithm : NAN;
        filter->scored[lane + i] = n - unscored[i];
    }
}

static void load_inputs(const AfcArmaFilter *filter, int lane)
{
    AfcMask is_variant;
    for (int i = 0; i < AFC_LANES; i++)
        is_variant[i] = -(lane + i < filter->variants);
    int first_column = lane - filter->variants, n = filter->n;
    size_t width = (size_t)filter->width, columns = (size_t)filter->columns;
    bool has_columns = columns > 0 && first_column + AFC_LANES > 0;
    const double *series = filter->series, *rows = filter->rows;
    double *to = filter->innovations + lane;
    for (size_t t = 0; t < (size_t)n; t++) {
        AfcVector value = afc_splat(series[t]);
        if (has_columns)
            value = afc_select(is_variant, value, afc_load(rows + t * columns + first_column));
        afc_store(to + t * width, value);
        if (t % STEPS_BETWEEN_CHECKS == 0)
            afc_check_interrupts();
    }
}

static void write_end(const State *state, AfcArmaEnd *end)
{
    int length = state->size + 1;
    double deviation = sqrt(state->variance[0]);
    end->rank = state->excess.rank;
    end->rows = AFC_NEW(double, (3 + state->excess.rank) * length);
    double *means = end->rows, *u = means + length, *v = u + length, *excess = v + length;
    u[0] = deviation;
    for (int i = 0; i < state->size; i++) {
        means[i] = state->predicted[i][0];
        u[i + 1] = state->gain[i][0] / deviation;
        v[i + 1] = state->change[i][0] / deviation;
        for (int j = 0; j < end->rank; j++)
            excess[j * length + i] = column_at(&state->excess, j)[i][0];
    }
}

void AFC_KERNEL(afc_arma_filter)(const AfcArmaFilter *filter)
{
    AfcOrder order = filter->order;
    int size = afc_order_state_size(order), room = size + 2;
    int lanes = filter->variants + filter->columns;
    assert(lanes <= filter->width && (lanes == 1 || !(filter->variances || filter->end)));
#if AFC_LANES == 8
    if (lanes <= AFC_ARMA_FEW_LANES) {
        afc_arma_filter_4(filter);
        return;
    }
#endif
    AfcVector *work = (AfcVector *)filter->work;
    for (int lane = 0; lane < lanes; lane += AFC_LANES) {
        State state = {.ar_degree = order.p + order.P * order.period,
                       .ma_degree = order.q + order.Q * order.period,
                       .size = size,
                       .ar = work,
                       .whole_ar = work + room,
                       .predicted = work + 2 * room,
                       .gain = work + 3 * room,
                       .change = work + 4 * room,
                       .carry = work + 5 * room,
                       .scratch = work + 6 * room,
                       .excess = {.size = size,
                                  .lengths = filter->lengths,
                                  .rotations = (Rotation *)(work + 10 * room),
                                  .columns = work + 10 * room + 3 * filter->most_columns}};
        Factors factors;
        afc_check_interrupts();
        load_factors(filter, lane, &factors);
        start_stationary(&state, order, &factors);
        if (filter->missing)
            start_gaps(&state, filter, &factors);
        load_inputs(filter, lane);
        apply_ar(order, &factors, (AfcVector *)(filter->innovations + lane),
                 (size_t)filter->width / AFC_LANES, filter->n);
        if (filter->missing)
            run_steps(&state, filter, lane, true);
        else
            run_steps(&state, filter, lane, false);
        if (filter->end)
            write_end(&state, filter->end);
    }
}

void AFC_KERNEL(afc_arma_cross_products)(const AfcArmaFilter *filter, const double *scale,
                                         const double *shift, double *products)
{
    enum { BLOCK = 128, TOGETHER = 4 };
    int lanes = filter->variants + filter->columns, width = filter->width;
#if AFC_LANES == 8
    if (lanes <= AFC_ARMA_FEW_LANES) {
        afc_arma_cross_products_4(filter, scale, shift, products);
        return;
    }
#endif
    memset(products, 0, (size_t)width * (size_t)width * sizeof *products);
    for (int start = 0; start < filter->n; start += BLOCK) {
        double *first = filter->innovations + (size_t)start * (size_t)width;
        const double *end = first + afc_min(BLOCK, filter->n - start) * width;
        afc_check_interrupts();
        for (double *row = first; row < end; row += width) {
            double base = row[0];
            for (int i = 0; i < lanes; i += AFC_LANES)
                afc_store(row + i,
                          afc_load(row + i) * afc_load(scale + i) - base * afc_load(shift + i));
        }
        for (int j = 0; j < lanes; j += TOGETHER)
            for (int i = j / AFC_LANES * AFC_LANES; i < lanes; i += AFC_LANES) {
                AfcVector sums[TOGETHER] = {};
                for (const double *row = first; row < end; row += width)
                    for (int k = 0; k < TOGETHER; k++)
                        sums[k] += afc_load(row + i) * row[j + k];
                for (int k = 0; k < TOGETHER; k++)
                    *(AfcVector *)(products + (j + k) * width + i) += sums[k];
            }
    }
}
