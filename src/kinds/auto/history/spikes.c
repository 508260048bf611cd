/* Single values far from what both their neighbours and their season in other cycles suggest. */
#include "kinds/auto/history/events.h"

#include "numeric/stats/interpolate.h"
#include "numeric/stats/summary.h"

constexpr double SPIKE_DEVIATIONS = 6.0;
constexpr double LAST_DEVIATIONS = 5.0;
constexpr double LEAST_SPIKE = 0.15; /* in logarithms */
constexpr double LEAST_SHORTFALL = 0.08;
constexpr double LEAST_LAST_YEAR = 0.4;
constexpr int OTHER_CYCLES = 4;

/* Up to `most` of the known values nearest to t at multiples of the lag, without t itself. */
static int gather(const double *values, int n, int t, int lag, int most, double *near)
{
    int count = 0;
    for (int k = 1; k <= most && count < most; k++) {
        if (t - k * lag >= 0 && !isnan(values[t - k * lag]))
            near[count++] = values[t - k * lag];
        if (t + k * lag < n && count < most && !isnan(values[t + k * lag]))
            near[count++] = values[t + k * lag];
    }
    return count;
}

/* z less a trend: the running median, over three cycles, of the mean of the cycle around t. */
static double *detrend(const double *z, int n, int period)
{
    const double *whole = afc_interpolate(z, n, period);
    double *sums = AFC_NEW(double, n + 1), *detrended = AFC_NEW(double, n);
    for (int t = 0; t < n; t++)
        sums[t + 1] = sums[t] + whole[t];
    for (int t = 0; t < n; t++) {
        double means[3];
        for (int k = 0; k < 3; k++) {
            int from = afc_max(0, afc_min(t - period / 2 + (k - 1) * period, n - period));
            means[k] = (sums[from + period] - sums[from]) / period;
        }
        detrended[t] = z[t] - afc_small_median(means, 3);
    }
    return detrended;
}

static double typical_size(double *sizes, int n)
{
    return afc_quantile(sizes, n, n < 20 ? 0.6 : 0.8) / (n < 20 ? 0.8416 : 1.2816);
}

/* The last value has neighbours on one side only, from which a wandering series strays further. */
static double one_sided_noise(const double *adjusted, int n)
{
    double *sizes = afc_filled(NAN, (size_t)n), near[3];
    for (int t = 1; t < n - 1; t++)
        sizes[t] =
            fabs(adjusted[t] - afc_small_median(near, gather(adjusted, t + 1, t, 1, 3, near)));
    return typical_size(sizes, n);
}

/* Each value's distance from its neighbours, with the season and the usual slope taken out. */
static double *surprises(const double *z, const double *detrended, int n, int period,
                         double *last_noise)
{
    double *adjusted = afc_copy(z, (size_t)n), *surprise = AFC_NEW(double, n), near[OTHER_CYCLES];
    for (int t = 0; t < n; t++)
        surprise[t] = t >= period ? (z[t] - z[t - period]) / period : NAN;
    double slope = afc_median(surprise, n);
    for (int t = 0; t < n; t++) {
        adjusted[t] -= isnan(slope) ? 0 : slope * t;
        if (period > 1)
            adjusted[t] -=
                afc_small_median(near, gather(detrended, n, t, period, OTHER_CYCLES, near));
        if (t % 4096 == 0)
            afc_check_interrupts();
    }
    *last_noise = one_sided_noise(adjusted, n);
    for (int t = 0; t < n; t++) {
        int most = t == 0 || t == n - 1 ? 3 : 4;
        surprise[t] = adjusted[t] - afc_small_median(near, gather(adjusted, n, t, 1, most, near));
        if (t % 4096 == 0)
            afc_check_interrupts();
    }
    return surprise;
}

/* Some seasons are always more erratic than others, as the night is beside the day. */
static double *noise_by_season(const double *surprise, int n, int period)
{
    double *sizes = AFC_NEW(double, n), *noise = AFC_NEW(double, period);
    for (int t = 0; t < n; t++)
        sizes[t] = fabs(surprise[t]);
    double overall = typical_size(sizes, n);
    for (int phase = 0; phase < period; phase++) {
        int count = 0;
        for (int t = phase; t < n; t += period)
            sizes[count++] = fabs(surprise[t]);
        noise[phase] = count >= 5 ? fmax(overall, afc_median(sizes, count) / 0.6745) : overall;
    }
    return noise;
}

/* A value that its season has reached in another cycle is no spike. */
static bool stands_alone(const double *detrended, int n, int t, int period, double surprise)
{
    double near[OTHER_CYCLES];
    int count = period > 1 ? gather(detrended, n, t, period, OTHER_CYCLES, near) : 0;
    for (int i = 0; i < count; i++)
        if ((detrended[t] - near[i]) / surprise < 0.3)
            return false;
    return true;
}

void afc_find_spikes(double *z, const AfcData *data, AfcSeasons seasons, bool logarithmic,
                     double smallest, AfcEvents *events)
{
    int n = data->n, period = n >= 3 * seasons.long_period ? seasons.long_period : seasons.period;
    if (n < 2 * period)
        period = 1;
    if (afc_count_known(z, n) < 8)
        return;
    const double *detrended = period > 1 ? detrend(z, n, period) : z;
    double last_noise;
    const double *surprise = surprises(z, detrended, n, period, &last_noise);
    const double *noise = noise_by_season(surprise, n, seasons.period);
    for (int t = 0; t < n; t++) {
        /* An unfinished last period is common, so `smallest` doesn't shield it. */
        double least = !logarithmic                    ? 1e-6
                       : t == n - 1 && surprise[t] < 0 ? LEAST_SHORTFALL
                                                       : fmax(LEAST_SPIKE, smallest);
        least = fmax(least, SPIKE_DEVIATIONS * noise[t % seasons.period]);
        if (t == n - 1)
            least = fmax(least, LAST_DEVIATIONS * last_noise);
        /* A bad year is more often the start of something than a slip. */
        if (t == n - 1 && logarithmic && seasons.period == 1 &&
            afc_step_class(data->step) >= AFC_YEARLY)
            least = fmax(least, LEAST_LAST_YEAR);
        if (isnan(data->y[t]) || !(fabs(surprise[t]) > least) ||
            !stands_alone(detrended, n, t, period, surprise[t]))
            continue;
        afc_add_event(events, (AfcEvent){AFC_SPIKE, t, t + 1, surprise[t]});
        z[t] -= surprise[t];
    }
}
