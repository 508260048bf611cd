#include "numeric/stats/diagnostics.h"

#include "numeric/linalg/dense.h"
#include "numeric/stats/distributions.h"
#include "numeric/linalg/qr.h"
#include "numeric/stats/stationarity.h"
#include "numeric/stats/summary.h"

/* With gaps, a sum over p pairs is divided by p + lag, as in R. */
double *afc_autocorrelations(const double *y, int n, int lags)
{
    assert(lags < n);
    double mean = afc_mean(y, n), *centred = AFC_NEW(double, n), *present = AFC_NEW(double, n);
    for (int t = 0; t < n; t++) {
        present[t] = !isnan(y[t]);
        centred[t] = isnan(y[t]) ? 0 : y[t] - mean;
    }
    int known = afc_count_known(y, n);
    double variance = afc_dot(centred, centred, n) / known;
    double *correlations = AFC_NEW(double, lags + 1);
    for (int lag = 0; lag <= lags; lag++) {
        afc_check_interrupts();
        double pairs = known < n ? afc_dot(present, present + lag, n - lag) : n - lag;
        double covariance = afc_dot(centred, centred + lag, n - lag) / (pairs + lag);
        correlations[lag] = pairs > 0 ? afc_clamp(covariance / variance, -1, 1) : NAN;
    }
    return correlations;
}

/* Durbin and Levinson's recursion. */
double *afc_partial_autocorrelations(const double *correlations, int lags)
{
    double *partials = afc_filled(NAN, (size_t)lags + 1), *ar = AFC_NEW(double, lags + 1);
    double variance = 1;
    for (int lag = 1; lag <= lags; lag++) {
        afc_check_interrupts();
        double partial = correlations[lag];
        for (int j = 1; j < lag; j++)
            partial -= ar[j] * correlations[lag - j];
        partial /= variance;
        if (!(fabs(partial) <= 1))
            break;
        for (int i = 1, j = lag - 1; i <= j; i++, j--) {
            double low = ar[i], high = ar[j];
            ar[i] = low - partial * high;
            ar[j] = high - partial * low;
        }
        partials[lag] = ar[lag] = partial;
        variance *= 1 - partial * partial;
    }
    return partials;
}

/*
 * Ljung and Box, "On a measure of lack of fit in time series models": n (n + 2) times the sum of
 * r[k]^2 / (n - k) is chi-squared.
 */
AfcTest afc_ljung_box(const double *y, int n, int lags, int fitted_parameters)
{
    const double *correlations = afc_autocorrelations(y, n, lags);
    double known = afc_count_known(y, n), sum = 0;
    int freedom = -fitted_parameters;
    for (int lag = 1; lag <= lags; lag++)
        if (!isnan(correlations[lag])) {
            sum += afc_square(correlations[lag]) / (known - lag);
            freedom++;
        }
    double statistic = known * (known + 2) * sum;
    return (AfcTest){statistic, freedom > 0 ? afc_chi_square_upper_p(statistic, freedom) : NAN};
}

/* Linear between the points, whose x ascend, and constant beyond them. */
static double look_up(const double *xs, const double *ys, int count, double x)
{
    int i = 1;
    while (i < count - 1 && xs[i] < x)
        i++;
    return ys[i - 1] + (ys[i] - ys[i - 1]) * afc_clamp((x - xs[i - 1]) / (xs[i] - xs[i - 1]), 0, 1);
}

static AfcTest test_by_table(double statistic, const double *critical, const double *p, int count)
{
    int side = (statistic > critical[count - 1]) - (statistic < critical[0]);
    return (AfcTest){statistic, look_up(critical, p, count, statistic), p[0] < p[1] ? side : -side};
}

/* Fuller, "Introduction to Statistical Time Series", table 8.5.2, with a constant and a trend. */
static AfcTest dickey_fuller_test(double statistic, int changes)
{
    static const double sizes[] = {25, 50, 100, 250, 500, 100000};
    static const double p[] = {0.01, 0.025, 0.05, 0.1, 0.9, 0.95, 0.975, 0.99};
    static const double table[AFC_COUNT(p)][AFC_COUNT(sizes)] = {
        {-4.38, -4.15, -4.04, -3.99, -3.98, -3.96}, {-3.95, -3.80, -3.73, -3.69, -3.68, -3.66},
        {-3.60, -3.50, -3.45, -3.43, -3.42, -3.41}, {-3.24, -3.18, -3.15, -3.13, -3.13, -3.12},
        {-1.14, -1.19, -1.22, -1.23, -1.24, -1.25}, {-0.80, -0.87, -0.90, -0.92, -0.93, -0.94},
        {-0.50, -0.58, -0.62, -0.64, -0.65, -0.66}, {-0.15, -0.24, -0.28, -0.31, -0.32, -0.33}};
    double critical[AFC_COUNT(p)];
    for (int i = 0; i < AFC_COUNT(p); i++)
        critical[i] = look_up(sizes, table[i], AFC_COUNT(sizes), changes);
    return test_by_table(statistic, critical, p, AFC_COUNT(p));
}

/*
 * Said and Dickey, "Testing for unit roots in autoregressive-moving average models": the t ratio of
 * y[t - 1] in a regression of the change on it, on a line and on the earlier changes.
 */
AfcStatus afc_dickey_fuller(const double *y, int n, int lags, AfcTest *test)
{
    /* The level comes last, so that its standard error is the last cell of the inverse of R. */
    int regressors = lags + 2, columns = regressors + 1;
    AfcQr *qr = afc_qr_new(regressors, true);
    double *row = AFC_NEW(double, regressors);
    for (int t = 0, run = 0; t < n; t++) {
        run = isnan(y[t]) ? 0 : run + 1;
        if (run < lags + 2)
            continue;
        row[0] = t;
        for (int lag = 1; lag <= lags; lag++)
            row[lag] = y[t - lag] - y[t - lag - 1];
        row[lags + 1] = y[t - 1];
        afc_qr_add_row(qr, row, y[t] - y[t - 1]);
    }
    int rows = (int)qr->rows;
    if (rows <= columns)
        return afc_hint(afc_fail(AFC_DATA,
                                 "adf_test with %d lags needs %d values that each follow %d known "
                                 "ones, but has %d",
                                 lags, columns + 1, lags + 1, rows),
                        "Use fewer lags or a longer series.");
    AfcQrSolution solution;
    AFC_TRY(afc_qr_solve(qr, &solution));
    double sigma = solution.residual_norm / sqrt(rows - solution.rank);
    if (solution.redundant[regressors] || sigma <= 1e-12 * afc_root_mean_square(y, n))
        return afc_hint(afc_fail(AFC_DATA, "the series follows its trend and its past exactly"),
                        "The test needs a series with some noise.");
    double error = sigma * fabs(solution.inverse[columns * columns - 1]);
    *test =
        dickey_fuller_test(solution.coefficients[regressors] / error, afc_count_known(y, n) - 1);
    return AFC_OK;
}

AfcTest afc_kpss(const double *y, int n, int lags)
{
    static const double critical[] = {0.347, AFC_KPSS_AT_5_PERCENT, 0.574, 0.739};
    static const double p[] = {0.1, 0.05, 0.025, 0.01};
    return test_by_table(afc_kpss_statistic(y, n, lags), critical, p, AFC_COUNT(p));
}

static double polynomial(const double *coefficients, int count, double x)
{
    double value = 0;
    while (count-- > 0)
        value = value * x + coefficients[count];
    return value;
}

#define POLYNOMIAL(x, ...)                                                                         \
    polynomial((const double[]){__VA_ARGS__}, AFC_COUNT(((const double[]){__VA_ARGS__})), x)

/*
 * The weights of the upper half of the order statistics, largest first. They and the p-value are
 * from Royston, "A remark on algorithm AS 181: the W-test for normality".
 */
static double *shapiro_wilk_weights(int n)
{
    int half = n / 2, corrected = n > 5 ? 2 : 1;
    double *weights = afc_filled(M_SQRT1_2, (size_t)half), squares = 0, u = 1 / sqrt(n), rest = 1;
    if (n == 3)
        return weights;
    for (int i = 0; i < half; i++) {
        afc_check_interrupts();
        weights[i] = -afc_normal_quantile((i + 0.625) / (n + 0.25));
        squares += 2 * afc_square(weights[i]);
    }
    double corrections[] = {POLYNOMIAL(u, 0, 0.221157, -0.147981, -2.07119, 4.434685, -2.706056),
                            POLYNOMIAL(u, 0, 0.042981, -0.293762, -1.752461, 5.682633, -3.582633)};
    double norm = sqrt(squares);
    for (int i = 0; i < corrected; i++) {
        squares -= 2 * afc_square(weights[i]);
        weights[i] = weights[i] / norm + corrections[i];
        rest -= 2 * afc_square(weights[i]);
    }
    for (int i = corrected; i < half; i++)
        weights[i] *= sqrt(rest / squares);
    return weights;
}

static double shapiro_wilk_p(double w, int n)
{
    if (n == 3)
        return afc_clamp(6 / M_PI * (asin(sqrt(w)) - M_PI / 3), 0, 1);
    double z = log1p(-w);
    if (n > 11)
        return afc_normal_cdf((POLYNOMIAL(log(n), -1.5861, -0.31082, -0.083751, 0.0038915) - z) /
                              exp(POLYNOMIAL(log(n), -0.4803, -0.082676, 0.0030302)));
    double room = POLYNOMIAL(n, -2.273, 0.459) - z;
    if (room <= 0)
        return 0;
    return afc_normal_cdf((POLYNOMIAL(n, 0.544, -0.39978, 0.025054, -6.714e-4) + log(room)) /
                          exp(POLYNOMIAL(n, 1.3822, -0.77857, 0.062767, -0.0020322)));
}

AfcTest afc_shapiro_wilk(const double *y, int n)
{
    double *sorted = AFC_NEW(double, n), sum = 0;
    int known = 0;
    for (int t = 0; t < n; t++)
        if (!isnan(y[t]))
            sorted[known++] = y[t];
    afc_sort(sorted, known);
    const double *weights = shapiro_wilk_weights(known);
    for (int i = 0; i < known / 2; i++)
        sum += weights[i] * (sorted[known - 1 - i] - sorted[i]);
    double w = fmin(1, afc_square(sum / afc_standard_deviation(sorted, known)) / (known - 1));
    return (AfcTest){w, shapiro_wilk_p(w, known)};
}
