/* Effects that last too long to show against the weeks on either side of a day. */
#include "model/recurring/parts.h"

#include "numeric/stats/summary.h"
#include "time/day_keys.h"
#include "time/feasts.h"

constexpr int MONTH_DAYS = 31;
constexpr int FEWEST_MONTHS = 3;
constexpr int MOST_MONTHS = 24; /* the latest */
/* The F ratio that a monthly pattern needs is this, and more for each month that is lacking. */
constexpr double LEAST_MONTH_RATIO = 3;
constexpr double MEDIAN_VARIANCE = M_PI / 2; /* of a normal sample's median, over its mean's */

constexpr double LEAST_RAMADAN_SQUARES = 9; /* squared standard errors */
constexpr int RAMADAN_DAYS = 29;

constexpr int CHRISTMAS_FIRST = 1219; /* to 6 January */
constexpr int CHRISTMAS_DAYS = 19;
constexpr int BASE_WEEKS = 3;
constexpr double LEAST_CHRISTMAS_RATIO = 2; /* of its residuals to those of the weeks before */

/* The mean of the odd number of values around each; NaN unless five in seven are known. */
static double *centred_means(const double *z, int n, int width)
{
    double *mean = afc_filled(NAN, (size_t)n), sum = 0, count = 0;
    for (int t = 0; t < n; t++) {
        if (!isnan(z[t])) {
            sum += z[t];
            count++;
        }
        if (t >= width && !isnan(z[t - width])) {
            sum -= z[t - width];
            count--;
        }
        if (t >= width - 1 && count >= 0.7 * width)
            mean[t - width / 2] = sum / count;
    }
    return mean;
}

/* The median of the values that have each key, or 0. Subtracts it from them. */
static double *take_out_medians(double *values, const int *keys, int n, int key_count)
{
    double *medians = AFC_NEW(double, key_count), *sample = AFC_NEW(double, n);
    for (int key = 0; key < key_count; key++) {
        int count = 0;
        for (int t = 0; t < n; t++)
            if (keys[t] == key && !isnan(values[t]))
                sample[count++] = values[t];
        medians[key] = count > 0 ? afc_quantile_in_place(sample, count, 0.5) : 0;
    }
    for (int t = 0; t < n; t++)
        values[t] -= medians[keys[t]];
    return medians;
}

static double *less_centred_means(const double *z, int n, int width)
{
    double *rest = centred_means(z, n, width);
    for (int t = 0; t < n; t++)
        rest[t] = z[t] - rest[t];
    return rest;
}

/* The median of each day of the month about the month's mean, if an F test finds them real. */
void afc_add_days_of_month(const AfcDatedSeries *series, double *effect)
{
    int n = afc_min(series->n, MOST_MONTHS * MONTH_DAYS), from = series->n - n;
    if (n < (FEWEST_MONTHS + 1) * MONTH_DAYS - 4)
        return;
    int *weekdays = AFC_NEW(int, n);
    for (int t = 0; t < n; t++)
        weekdays[t] = t % 7;
    double *z = afc_copy(series->z + from, (size_t)n);
    const double *weekly = take_out_medians(less_centred_means(z, n, 7), weekdays, n, 7);
    for (int t = 0; t < n; t++)
        z[t] -= weekly[t % 7];

    AfcDayKeys keys = afc_keys_by_day_of_month(series->first_day, series->length);
    double *rest = less_centred_means(z, n, MONTH_DAYS);
    double months = (double)afc_count_known(rest, n) / MONTH_DAYS;
    const double *pattern = take_out_medians(rest, keys.of_day + from, n, keys.count);
    if (months < FEWEST_MONTHS - 0.5)
        return;
    /* A sample's own median hides about one and a half of its values' worth of noise. */
    double noise = afc_square(afc_size_quantile(rest, n, 0.8) / 1.2816) * months / (months - 1.5);
    double ratio = afc_square(afc_standard_deviation(pattern + 1, MONTH_DAYS)) * months /
                   (MEDIAN_VARIANCE * noise + 1e-18);
    if (!(ratio > LEAST_MONTH_RATIO * (1 + FEWEST_MONTHS / months)))
        return;
    for (int t = 0; t < series->length; t++)
        effect[t] += (1 - 1 / ratio) * pattern[keys.of_day[t]];
}

/*
 * The step down into the month before day t, and up after the feast's week, from weekly means. The
 * weights cancel a trend.
 */
static double ramadan_contrast(const double *weekly, int n, int t)
{
    if (t - RAMADAN_DAYS - 5 < 0 || t + 10 >= n)
        return NAN;
    double into = weekly[t - RAMADAN_DAYS + 3] - weekly[t - RAMADAN_DAYS - 5];
    double out_of = weekly[t - 7] - weekly[t + 10];
    return (17 * into + 8 * out_of) / 25;
}

/* One effect for the whole month of fasting, judged against the same contrast at any other time. */
void afc_add_ramadan(const AfcDatedSeries *series, double *effect)
{
    int n = series->n, count = 0;
    double *z = AFC_NEW(double, n), *contrasts = AFC_NEW(double, n / 3 + 1);
    for (int t = 0; t < n; t++)
        z[t] = series->z[t] - effect[t];
    const double *weekly = centred_means(z, n, 7);
    for (int t = 0; t < n; t += 3)
        contrasts[count++] = ramadan_contrast(weekly, n, t);
    double noise = afc_robust_deviation(contrasts, count);

    AfcInts feasts = afc_feast_days(AFC_EID_AL_FITR, afc_year_of_day(series->first_day),
                                    afc_year_within_range(series->first_day + series->length + 30));
    for (int i = 0; i < feasts.count; i++)
        z[afc_min(i, n - 1)] = ramadan_contrast(weekly, n, feasts.at[i] - series->first_day);
    count = afc_min(feasts.count, n);
    int years = afc_count_known(z, count);
    double size = afc_median(z, count), scatter = afc_standard_deviation(z, count);
    double variance = afc_square(fmax(noise, scatter / 2)) * MEDIAN_VARIANCE / years;
    if (years < 2 || !(size * size > LEAST_RAMADAN_SQUARES * variance))
        return;
    for (int i = 0; i < feasts.count; i++) {
        int end = feasts.at[i] - series->first_day;
        for (int t = afc_max(end - RAMADAN_DAYS, 0); t < afc_min(end, series->length); t++)
            effect[t] += size - variance / size;
    }
}

/* How z departs, from slot `from` to `to`, from the same weekdays just before and their trend. */
static double *residuals_from_before(const AfcDatedSeries *series, const double *effect, int from,
                                     int to)
{
    int week = 7 / series->step, first = afc_max(from - 2 * BASE_WEEKS * week, 0), count = 0;
    double *z = AFC_NEW(double, to), *residuals = afc_filled(NAN, (size_t)(to - from));
    double slopes[2 * BASE_WEEKS * 7];
    for (int t = first; t < to; t++)
        z[t] = series->z[t] - effect[t];
    for (int t = first + 2 * week; t < from; t++)
        slopes[count++] = (z[t] - z[t - 2 * week]) / (2 * week);
    double slope = afc_median(slopes, count);
    for (int t = from; t < to; t++) {
        double guesses[BASE_WEEKS];
        count = 0;
        for (int then = t - week; then >= first && count < BASE_WEEKS; then -= week)
            if (then < from && !isnan(z[then]))
                guesses[count++] = z[then] + (isnan(slope) ? 0 : slope * (t - then));
        residuals[t - from] = z[t] - afc_median(guesses, count);
    }
    return residuals;
}

/*
 * With no earlier year to go by, whatever sets Christmas and New Year apart from the weeks before
 * is taken to be theirs, and so to end with them.
 */
void afc_add_first_christmas(const AfcDatedSeries *series, double *effect)
{
    int last_day = series->first_day + series->n * series->step - 1,
        year = afc_year_of_day(last_day);
    int begins = afc_day_of_code(year, CHRISTMAS_FIRST);
    if (begins > last_day)
        begins = afc_day_of_code(year - 1, CHRISTMAS_FIRST);
    int from = (int)afc_floor_div(begins + series->step / 2 - series->first_day, series->step);
    int span = (CHRISTMAS_DAYS + series->step - 1) / series->step;
    int to = afc_min(from + span, series->n);
    if (from * series->step < 14 || from >= to)
        return;
    const double *residuals = residuals_from_before(series, effect, from, to);
    int earlier = afc_max(from - span, 7 / series->step);
    double usual =
        afc_root_mean_square(residuals_from_before(series, effect, earlier, from), from - earlier);
    if (!(afc_root_mean_square(residuals, to - from) > LEAST_CHRISTMAS_RATIO * usual))
        return;
    for (int t = from; t < to; t++)
        effect[t] += isnan(residuals[t - from]) ? 0 : residuals[t - from];
}
