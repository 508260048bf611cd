#include "numeric/stats/seasonal.h"

#include "base/util.h"
#include "numeric/stats/summary.h"

void afc_centred_average(const double *y, int n, int period, double *trend)
{
    int half = period / 2;
    double window = 0, share = 1.0 / period;
    for (int t = 0; t < 2 * half; t++)
        window += y[t];
    for (int t = half; t + half < n; t++) {
        double ends = period % 2 ? 0 : (y[t - half] + y[t + half]) / 2;
        trend[t] = (window + y[t + half] - ends) * share;
        window += y[t + half] - y[t - half];
    }
}

static void line_through_cycles(const double *y, int n, int period, double *trend)
{
    double first = afc_mean(y, period), last = afc_mean(y + n - period, period);
    for (int t = 0; t < n; t++)
        trend[t] = first + (last - first) * (t - (period - 1) / 2.0) / (n - period);
}

double *afc_seasonal_pattern(const double *y, int n, int period, bool ratios, double *remainder)
{
    double *pattern = AFC_NEW(double, period), *trend = AFC_NEW(double, n);
    int edge = n >= 3 * period ? period / 2 : 0;
    if (edge > 0)
        afc_centred_average(y, n, period, trend);
    else
        line_through_cycles(y, n, period, trend);

    for (int first = edge; first < edge + period; first++) {
        double sum = 0;
        int count = 0;
        afc_check_interrupts();
        for (int t = first; t < n - edge; t += period, count++)
            sum += !ratios ? y[t] - trend[t] : trend[t] > 0 ? y[t] / trend[t] : 1;
        pattern[first % period] = sum / count;
    }
    double mean = afc_mean(pattern, period), squares = 0;
    for (int phase = 0; phase < period; phase++)
        pattern[phase] = ratios ? pattern[phase] / mean : pattern[phase] - mean;
    if (!remainder)
        return pattern;
    for (int t = edge, phase = edge; t < n - edge; t++, phase = phase + 1 < period ? phase + 1 : 0)
        squares +=
            afc_square(y[t] - (ratios ? trend[t] * pattern[phase] : trend[t] + pattern[phase]));
    *remainder = squares / afc_max(n - 2 * edge - period - 1, 1);
    return pattern;
}
