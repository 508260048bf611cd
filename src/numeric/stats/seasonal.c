#include "numeric/stats/seasonal.h"

#include "base/util.h"
#include "numeric/stats/summary.h"

static double *line_through_cycles(const double *y, int n, int period)
{
    double *trend = AFC_NEW(double, n);
    double first = afc_mean(y, period), last = afc_mean(y + n - period, period);
    for (int t = 0; t < n; t++)
        trend[t] = first + (last - first) * (t - (period - 1) / 2.0) / afc_max(n - period, 1);
    return trend;
}

double *afc_centred_average(const double *y, int n, int period)
{
    assert(period >= 1 && n >= period);
    int half = period / 2, last = n - 1 - half;
    if (last <= half)
        return line_through_cycles(y, n, period);

    double *trend = AFC_NEW(double, n);
    double window = 0, share = 1.0 / period;
    for (int t = 0; t < 2 * half; t++)
        window += y[t];
    for (int t = half; t <= last; t++) {
        /* An even period spans period + 1 values, of which the two at the ends count half. */
        double ends = period % 2 ? 0 : (y[t - half] + y[t + half]) / 2;
        trend[t] = (window + y[t + half] - ends) * share;
        window += y[t + half] - y[t - half];
    }
    double slope = (trend[last] - trend[half]) / (last - half);
    for (int k = 1; k <= half; k++) {
        trend[half - k] = trend[half] - k * slope;
        trend[last + k] = trend[last] + k * slope;
    }
    return trend;
}

double *afc_seasonal_means(const double *values, int n, int period)
{
    double *means = AFC_NEW(double, period);
    for (int phase = 0; phase < period; phase++) {
        double sum = 0;
        int count = 0;
        afc_check_interrupts();
        for (int t = phase; t < n; t += period) {
            if (!isnan(values[t])) {
                sum += values[t];
                count++;
            }
        }
        means[phase] = sum / afc_max(count, 1);
    }
    return means;
}

double *afc_local_seasonal_means(const double *values, int n, int period, const double *weights,
                                 int reach)
{
    double *means = AFC_NEW(double, n), *totals = AFC_NEW(double, n);
    for (int k = -reach; k <= reach; k++) {
        int lead = k * period;
        double weight = weights[k < 0 ? -k : k];
        afc_check_interrupts();
        for (int t = afc_max(0, -lead); t < afc_min(n, n - lead); t++) {
            means[t] += weight * values[t + lead];
            totals[t] += weight;
        }
    }
    for (int t = 0; t < n; t++)
        means[t] /= totals[t];
    return means;
}

double *afc_seasonal_pattern(const double *y, int n, int period, bool ratios, double *remainder)
{
    assert(n > period);
    /* The average's ends are guesses, so they are left out. */
    int edge = n >= 3 * period ? period / 2 : 0;
    const double *trend =
        edge > 0 ? afc_centred_average(y, n, period) : line_through_cycles(y, n, period);
    double *detrended = afc_filled(NAN, (size_t)n);
    for (int t = edge; t < n - edge; t++) {
        if (ratios)
            detrended[t] = trend[t] > 0 ? y[t] / trend[t] : 1;
        else
            detrended[t] = y[t] - trend[t];
    }
    double *pattern = afc_seasonal_means(detrended, n, period), mean = afc_mean(pattern, period);
    for (int phase = 0; phase < period; phase++)
        pattern[phase] = ratios ? pattern[phase] / mean : pattern[phase] - mean;
    if (!remainder)
        return pattern;

    double squares = 0;
    for (int t = edge, phase = edge; t < n - edge; t++, phase = afc_next_phase(phase, period)) {
        double fitted = ratios ? trend[t] * pattern[phase] : trend[t] + pattern[phase];
        squares += afc_square(y[t] - fitted);
    }
    *remainder = squares / afc_max(n - 2 * edge - period - 1, 1);
    return pattern;
}
