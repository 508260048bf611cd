#include "kinds/sarima/arma_predict.h"

/* 1 + sign * (c[0] B^lag + c[1] B^(2 lag) + ...) */
typedef struct Factor {
    const double *c;
    int degree, lag;
    double sign;
} Factor;

static double lagged_terms(Factor factor, const double *values, int t)
{
    double sum = 0;
    for (int j = 1; j <= factor.degree && j * factor.lag <= t; j++)
        sum += factor.c[j - 1] * values[t - j * factor.lag];
    return factor.sign * sum;
}

static void multiply(Factor factor, double *values, int count)
{
    for (int t = count - 1; t >= factor.lag && factor.degree > 0; t--)
        values[t] += lagged_terms(factor, values, t);
}

/* Undoes the factor from `first` on; the values before it are already undone. */
static void divide(Factor factor, double *values, int first, int count)
{
    afc_check_interrupts();
    for (int t = first; t < count && factor.degree > 0; t++) {
        double value = values[t] - lagged_terms(factor, values, t);
        values[t] = fabs(value) < 1e-150 ? 0 : value; /* subnormal numbers are slow */
    }
}

static Factor factor_of(const AfcArmaProcess *process, bool seasonal, bool moving_average)
{
    AfcOrder order = process->order;
    int ar = seasonal ? order.P : order.p, ma = seasonal ? order.Q : order.q;
    const double *c = process->coefficients + (seasonal ? order.p + order.q : 0);
    int lag = seasonal ? order.period : 1;
    return moving_average ? (Factor){c + ar, ma, lag, 1} : (Factor){c, ar, lag, -1};
}

static Factor differences(int count, int lag)
{
    static const double once[] = {1}, twice[] = {2, -1};
    return (Factor){count == 2 ? twice : once, count, lag, -1};
}

/* Turns the filter's z back into the series, given zeros before it. */
static void integrate(const AfcArmaProcess *process, double *values, int count)
{
    AfcOrder order = process->order;
    divide(factor_of(process, false, false), values, 0, count);
    divide(factor_of(process, true, false), values, 0, count);
    divide(differences(order.d, 1), values, 0, count);
    divide(differences(order.D, order.period), values, 0, count);
}

/* Appends the horizon to the n values, given what the two factors make of it. */
static void continue_series(Factor first, Factor second, double *values, int n, int horizon)
{
    int kept = afc_min(n, first.degree * first.lag + second.degree * second.lag);
    double *recent = values + n - kept, *halfway = afc_copy(recent, (size_t)kept + (size_t)horizon);
    multiply(first, halfway, kept);
    divide(second, halfway, kept, kept + horizon);
    memcpy(values + n, halfway + kept, (size_t)horizon * sizeof *values);
    divide(first, recent, kept, kept + horizon);
}

/* Integrates each row of the end: u and v add and take away running sums of squares, E its own. */
static void forecast_variances(const AfcArmaProcess *process, const AfcArmaEnd *end, int horizon,
                               double *variances)
{
    int length = afc_order_state_size(process->order) + 1;
    double *response = AFC_NEW(double, horizon);
    memset(variances, 0, (size_t)horizon * sizeof *variances);
    for (int row = 1; row < 3 + end->rank; row++) {
        for (int h = 0; h < horizon; h++)
            response[h] = h < length ? end->rows[row * length + h] : 0;
        integrate(process, response, horizon);
        double sum = 0;
        for (int h = 0; h < horizon; h++) {
            sum = (row < 3 ? sum : 0) + afc_square(response[h]);
            variances[h] += row == 2 ? -sum : sum;
        }
    }
}

/* Returns the width of the filter's rows. */
static size_t prepare_filter(const AfcArmaProcess *process, AfcArmaFilter *filter)
{
    filter->order = process->order;
    filter->variants = 1;
    afc_arma_filter_prepare(filter);
    size_t width = (size_t)filter->width;
    for (size_t i = 0; i < (size_t)afc_order_coefficients(filter->order) * width; i++)
        filter->coefficients[i] = process->coefficients[i / width];
    return width;
}

bool afc_arma_predict(const AfcArmaProcess *process, const double *y, const bool *missing, int n,
                      int horizon, double *values, double *variances)
{
    AfcOrder order = process->order;
    int lost = afc_order_lost(order), size = afc_order_state_size(order);
    assert(n >= lost);
    double *changes = AFC_NEW(double, n + horizon);
    memcpy(changes, y, (size_t)n * sizeof *y);
    afc_order_difference(order, changes, n);
    for (int t = lost; t < n; t++)
        changes[t] -= process->mean;

    AfcArmaEnd end;
    AfcArmaFilter filter = {
        .n = n - lost, .missing = missing, .series = changes + lost, .end = &end};
    size_t width = prepare_filter(process, &filter);
    filter.variances = variances + lost;
    AFC_DISPATCH(afc_arma_filter)(&filter);
    if (!isfinite(filter.log_determinant[0]))
        return false;

    memcpy(changes + n, end.rows, (size_t)afc_min(size, horizon) * sizeof *changes);
    continue_series(factor_of(process, false, false), factor_of(process, true, false),
                    changes + lost, n - lost, horizon);
    for (int t = 0; t < n + horizon; t++)
        values[t] = t < n ? y[t] : changes[t] + process->mean;
    continue_series(differences(order.d, 1), differences(order.D, order.period), values, n,
                    horizon);
    forecast_variances(process, &end, horizon, variances + n);
    for (int t = 0; t < n; t++) {
        if (t < lost)
            variances[t] = INFINITY;
        else
            values[t] -= filter.innovations[(size_t)(t - lost) * width];
    }
    return true;
}

/* Turns shocks into the series. */
static void respond(const AfcArmaProcess *process, double *values, int count)
{
    multiply(factor_of(process, false, true), values, count);
    multiply(factor_of(process, true, true), values, count);
    integrate(process, values, count);
}

void afc_arma_whiten(const AfcArmaProcess *process, const bool *missing, double *changes, int n)
{
    AfcArmaFilter filter = {.n = n, .missing = missing, .series = changes};
    size_t width = prepare_filter(process, &filter);
    AFC_DISPATCH(afc_arma_filter)(&filter);
    for (size_t t = 0; t < (size_t)n; t++)
        changes[t] = filter.innovations[t * width];
}

void afc_arma_bridge_gaps(const AfcArmaProcess *process, const bool *missing, double *changes,
                          int n)
{
    afc_arma_whiten(process, missing, changes, n);
    AfcArmaProcess stationary = *process;
    stationary.order.d = stationary.order.D = 0;
    respond(&stationary, changes, n);
}

void afc_arma_psi_weights(const AfcArmaProcess *process, double *weights, int count)
{
    for (int j = 0; j < count; j++)
        weights[j] = j == 0;
    respond(process, weights, count);
}
