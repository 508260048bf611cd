#include "kinds/prophet/ar_net.h"

#include "numeric/linalg/dense.h"
#include "numeric/optimize/training.h"

/*
 * Training reads the latest rows only, once all of them would cost more than MAX_PRODUCTS a pass,
 * or be more than the weights need: with ROWS_PER_WEIGHT, their errors add 0.5% to the variance.
 */
constexpr int MAX_PRODUCTS = 50000000;
constexpr int ROWS_PER_WEIGHT = 200;
constexpr int MIN_ROWS = 4000;

constexpr double WEIGHT_SCALE = 0.3;     /* of the weights' normal prior */
constexpr double VALIDATION_SHARE = 0.2; /* of the rows, which stop a hidden layer's training */
constexpr int MAX_DAMPINGS = 50;         /* one is enough, unless the response overflowed */
constexpr double HUGE_RESPONSE = 1e100;  /* keeps an unstable one finite */

static AfcExamples make_examples(const AfcArNet *net, double *const *series, const double *targets,
                                 int n)
{
    int inputs = net->network.width[0], steps = net->network.width[net->network.layers];
    int weights = afc_weight_count(&net->network);
    int affordable = afc_min(MAX_PRODUCTS / weights, AFC_MAX_CELLS / afc_max(inputs, 1));
    int wanted = afc_max(afc_min(affordable, ROWS_PER_WEIGHT * weights), MIN_ROWS);
    int rows = afc_min(n - afc_ar_net_reach(net), wanted), first = n - rows;
    double *y = afc_filled(NAN, (size_t)rows + (size_t)steps);
    memcpy(y, targets + first, (size_t)rows * sizeof *y);
    afc_round_for_training(y, (size_t)rows);
    AfcExamples examples = {.n = rows, .y = y, .y_stride = 1};
    if (net->others == 0) {
        /* The lags of one series are read in place, and so stay in the cache. */
        size_t count = (size_t)rows + (size_t)net->lags;
        double *x = afc_copy(series[0] + first - net->lags, count);
        afc_round_for_training(x, count);
        examples.x = x + net->lags - 1;
        examples.x_stride = -1;
        return examples;
    }
    size_t cells = (size_t)rows * (size_t)inputs;
    double *x = AFC_NEW(double, cells), *column = x;
    for (int s = 0; s <= net->others; s++) {
        for (int lag = 1; lag <= afc_ar_net_lags(net, s); lag++, column += rows) {
            afc_check_interrupts();
            memcpy(column, series[s] + first - lag, (size_t)rows * sizeof *x);
        }
    }
    afc_round_for_training(x, cells);
    examples.x = x;
    examples.x_stride = rows;
    return examples;
}

/* For a linear map: the largest of the last `lags` values, `length` slots after a unit impulse. */
static double late_response(const AfcArNet *net, int length)
{
    int inputs = net->network.width[0], steps = net->network.width[1];
    AfcScope *scope = afc_scope_open();
    /* Time runs backward, so that a slot's lags follow it. */
    double *values = AFC_NEW(double, length + net->lags), largest = 0;
    values[length] = 1;
    for (int done = 0; done < length; done++) {
        int h = done % steps, at = length - 1 - done;
        afc_check_interrupts();
        double value =
            afc_dot(net->weights + (ptrdiff_t)h * (inputs + 1), values + at + h + 1, net->lags);
        values[at] = afc_clamp(value, -HUGE_RESPONSE, HUGE_RESPONSE);
        largest = at < net->lags ? fmax(largest, fabs(values[at])) : 0;
    }
    afc_scope_close(scope);
    return largest;
}

/*
 * What a trend leaves must die away, but a linear map fitted to a short or shocked series may not.
 * Multiplying each weight by a factor to the power of the time that it spans shrinks all its roots.
 */
static void make_stable(const AfcArNet *net)
{
    int inputs = net->network.width[0], steps = net->network.width[1];
    int length = 10 * (net->lags + steps) + 100;
    for (int round = 0; round < MAX_DAMPINGS; round++) {
        double left = late_response(net, length);
        if (left < 0.5)
            return;
        double factor = pow(0.25 / left, 1.0 / length);
        for (int h = 0; h < steps; h++)
            for (int lag = 1; lag <= net->lags; lag++)
                net->weights[h * (inputs + 1) + lag - 1] *= pow(factor, lag + h);
    }
}

void afc_ar_net_train(const AfcArNet *net, double *const *series, const double *targets, int n,
                      AfcLoss loss, double noise, int seed)
{
    AfcScope *scope = afc_scope_open();
    afc_round_for_training(&noise, 1);
    AfcExamples examples = make_examples(net, series, targets, n), validation;
    examples.loss = loss;
    examples.threshold = AFC_HUBER_THRESHOLD * noise;
    AfcDescent descent = {.decay = (loss == AFC_ABSOLUTE_LOSS ? noise : noise * noise) /
                                   afc_square(WEIGHT_SCALE),
                          .iterations = 300,
                          .tolerance = 1e-5};
    if (net->network.layers > 1) {
        int held = (int)(examples.n * VALIDATION_SHARE);
        validation = afc_examples_slice(&examples, examples.n - held, held);
        examples.n -= held;
        descent.validation = held > 0 ? &validation : nullptr;
        afc_random_weights(&net->network, &(AfcRandom){(uint64_t)seed}, net->weights);
    }
    afc_train_by_descent(&net->network, &examples, &descent, net->weights);
    if (net->network.layers == 1 && net->lags > 0)
        make_stable(net);
    afc_scope_close(scope);
}

static void predict(const AfcArNet *net, double *const *series, int t, double *outputs)
{
    double x[AFC_MAX_AR_INPUTS], *input = x;
    afc_check_interrupts();
    for (int s = 0; s <= net->others; s++)
        for (int lag = 1; lag <= afc_ar_net_lags(net, s); lag++)
            *input++ = lag <= t ? series[s][t - lag] : 0;
    afc_network_predict(&net->network, net->weights, x, outputs);
}

double afc_ar_net_next(const AfcArNet *net, double *const *series, int t)
{
    /* The first output's weights come first, so the others can be left off. */
    AfcArNet first = *net;
    first.network.width[first.network.layers] = 1;
    double value;
    predict(&first, series, t, &value);
    return value;
}

void afc_ar_net_extend(const AfcArNet *net, double *const *series, int from, int to, double bound)
{
    int steps = net->network.width[net->network.layers];
    double *outputs = AFC_NEW(double, steps);
    for (int t = from; t < to; t += steps) {
        predict(net, series, t, outputs);
        for (int h = 0; h < afc_min(steps, to - t); h++)
            series[0][t + h] = afc_clamp(outputs[h], -bound, bound);
    }
}
