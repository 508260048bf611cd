#include "numeric/stats/interpolate.h"

#include "base/util.h"

/* Straight lines across the gaps, flat beyond the ends. False when no value is known. */
static bool join_known(double *values, int n)
{
    int previous = -1;
    for (int t = 0; t < n; t++) {
        if (isnan(values[t]))
            continue;
        double from = values[previous < 0 ? t : previous];
        for (int gap = previous + 1; gap < t; gap++)
            values[gap] = from + (values[t] - from) * (gap - previous) / (t - previous);
        previous = t;
    }
    for (int t = previous + 1; previous >= 0 && t < n; t++)
        values[t] = values[previous];
    return previous >= 0;
}

/* The mean of the values a cycle before and after slot t, or whichever there is, or its own. */
static double neighbouring_cycles(const double *values, int n, int t, int period)
{
    bool has_before = t >= period, has_after = t + period < n;
    if (has_before && has_after)
        return (values[t - period] + values[t + period]) / 2;
    if (has_before)
        return values[t - period];
    return has_after ? values[t + period] : values[t];
}

double *afc_interpolate(const double *y, int n, int period)
{
    double *filled = afc_copy(y, (size_t)n);
    if (period < 2 || n <= period) {
        join_known(filled, n);
        return filled;
    }

    /* A guess from the same season in the cycles around, then a line through the guess's errors. */
    int cycles = (n + period - 1) / period;
    double *guess = AFC_NEW(double, n), *season = AFC_NEW(double, cycles);
    for (int phase = 0; phase < period; phase++) {
        int count = 0;
        for (int t = phase; t < n; t += period)
            season[count++] = y[t];
        join_known(season, count);
        for (int i = 0; i < count; i++)
            guess[phase + i * period] = season[i];
    }
    join_known(guess, n);
    for (int t = 0; t < n; t++) {
        filled[t] = y[t] - neighbouring_cycles(guess, n, t, period);
    }
    join_known(filled, n);
    for (int t = 0; t < n; t++)
        filled[t] = isnan(y[t]) ? guess[t] + filled[t] : y[t];
    return filled;
}
