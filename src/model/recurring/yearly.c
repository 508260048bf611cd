/*
 * Days and weeks that stand out every year. Each is compared with its like in the weeks around it.
 * The residuals are averaged by holiday and by date, and each average is shrunk by its standard
 * error (the positive-part James-Stein rule), so that what happened only once is not expected
 * again.
 */
#include "model/recurring/parts.h"

#include "numeric/stats/summary.h"
#include "time/day_keys.h"

/* The bars had the least error for European airports and states at origins in 2023. */
constexpr double YEAR_DISCOUNT = 0.85; /* of a residual's weight, for each year back */
constexpr double HOLIDAY_BAR = 1.5;    /* squared standard errors that an effect must exceed */
constexpr double DATE_BAR = 16;
constexpr double WEEK_BAR = 60; /* a lesser peak is no spike, and earlier years show it anyway */

/* What a feast needs that the best calendar lacks: see years_agree. */
constexpr double LEAST_AGREEMENT = 5; /* standard errors */
constexpr double LEAST_CORRELATION = 0.5;
constexpr double LARGEST_RESIDUAL = 4; /* standard deviations; a larger one counts as this */

/* In logarithms, or as a share of the mean. A day that soared just once was more likely an event.
 */
constexpr double MOST_LONE_RISE = 0.3;
constexpr int ROUNDS = 2;
constexpr int MOST_PEAKS = 12; /* in a year of weeks */

typedef struct Residuals {
    const AfcDatedSeries *series;
    double *weight;
    double *size; /* from the weeks around; NaN if unknown */
    double noise;
    int fewest; /* occurrences that a holiday needs: two, if the history could hold two */
} Residuals;

static Residuals new_residuals(const AfcDatedSeries *series)
{
    int n = series->n;
    Residuals residuals = {series, afc_filled(1, (size_t)n), AFC_NEW(double, n)};
    residuals.fewest = n * series->step >= 2 * 365 ? 2 : 1;
    double discount = pow(YEAR_DISCOUNT, series->step / 365.25);
    for (int t = n - 2; t >= 0; t--)
        residuals.weight[t] = fmax(residuals.weight[t + 1] * discount, 1e-6);
    return residuals;
}

/* From z less the effects so far. Only pairs of weeks on either side count: they cancel a trend. */
static void measure(Residuals *residuals, const double *z, const double *effect)
{
    int n = residuals->series->n, week = 7 / residuals->series->step;
    double *sizes = AFC_NEW(double, n);
    for (int t = 0; t < n; t++) {
        double near[5];
        int count = 0;
        for (int lag = week; lag <= 3 * week; lag += week) {
            double before = t >= lag ? z[t - lag] - effect[t - lag] : NAN;
            double after = t + lag < n ? z[t + lag] - effect[t + lag] : NAN;
            if (isnan(before + after))
                continue;
            near[count++] = (before + after) / 2;
            if (count == 1) {
                near[count++] = before;
                near[count++] = after;
            }
        }
        residuals->size[t] = count > 0 ? z[t] - afc_small_median(near, count) : NAN;
        sizes[t] = residuals->size[t] - effect[t];
    }
    residuals->noise = afc_size_quantile(sizes, n, 0.68);
}

/* The weighted sums of the residuals that share a key. */
typedef struct Sums {
    double weight, squared_weight, sum, squares;
    int count;
} Sums;

static void include(Sums *sums, double value, double weight)
{
    sums->weight += weight;
    sums->squared_weight += weight * weight;
    sums->sum += weight * value;
    sums->squares += weight * value * value;
    sums->count++;
}

static double shrunk_mean(const Sums *sums, double noise, double bar, int fewest)
{
    if (sums->count < fewest)
        return 0;
    double mean = sums->sum / sums->weight;
    double years = afc_square(sums->weight) / sums->squared_weight;
    double scatter = fmax(sums->squares / sums->weight - mean * mean, 0);
    double least = bar * (scatter + 2 * noise * noise / years) / years + 1e-18;
    double shrunk = mean * mean > least ? mean - least / mean : 0;
    return sums->count > 1 ? shrunk : fmin(shrunk, MOST_LONE_RISE);
}

/* Adds the keys' effects, estimated from what `effect` leaves. Returns the squares explained. */
static double add_effects(const Residuals *residuals, AfcDayKeys keys, double bar, int fewest,
                          double *effect)
{
    afc_check_interrupts();
    Sums *sums = AFC_NEW(Sums, keys.count);
    for (int t = 0; t < residuals->series->n; t++)
        if (keys.of_day[t] && !isnan(residuals->size[t]))
            include(&sums[keys.of_day[t]], residuals->size[t] - effect[t], residuals->weight[t]);
    double *by_key = AFC_NEW(double, keys.count), explained = 0;
    for (int key = 1; key < keys.count; key++) {
        by_key[key] = shrunk_mean(&sums[key], residuals->noise, bar, fewest);
        explained += sums[key].weight * afc_square(by_key[key]);
    }
    for (int t = 0; t < residuals->series->length; t++)
        effect[t] += by_key[keys.of_day[t]];
    return explained;
}

/*
 * Whether the years agree on what `effect` leaves of these keys' days: the products of two
 * residuals with the same key must be large beside both chance and the residuals' squares.
 */
static bool years_agree(const Residuals *residuals, AfcDayKeys keys, const double *effect)
{
    Sums *sums = AFC_NEW(Sums, keys.count);
    for (int t = 0; t < residuals->series->n; t++) {
        if (!keys.of_day[t] || isnan(residuals->size[t]))
            continue;
        double size = (residuals->size[t] - effect[t]) / (residuals->noise + 1e-9);
        include(&sums[keys.of_day[t]], afc_clamp(size, -LARGEST_RESIDUAL, LARGEST_RESIDUAL), 1);
    }
    double products = 0, pairs = 0, squares = 0, count = 0;
    for (int key = 1; key < keys.count; key++) {
        products += (afc_square(sums[key].sum) - sums[key].squares) / 2;
        pairs += sums[key].count * (sums[key].count - 1) / 2.0;
        squares += sums[key].squares;
        count += sums[key].count;
    }
    return products / sqrt(fmax(pairs, 1)) > LEAST_AGREEMENT &&
           products / pairs > LEAST_CORRELATION * squares / count;
}

/* The public calendar whose days stand out most. */
static AfcDayKeys best_calendar(const Residuals *residuals)
{
    const AfcDatedSeries *series = residuals->series;
    int first_year = afc_year_of_day(series->first_day) - 1;
    int last_year = afc_year_of_day(series->first_day + series->length) + 1;
    AfcDayKeys best = {};
    double most = -INFINITY, *effect = AFC_NEW(double, series->length);
    for (AfcCalendar calendar = 0; calendar < AFC_CALENDARS; calendar++) {
        AfcDayKeys keys = afc_keys_by_holiday(afc_public_holidays(calendar, first_year, last_year),
                                              series->first_day, series->length);
        memset(effect, 0, (size_t)series->length * sizeof *effect);
        double explained = add_effects(residuals, keys, HOLIDAY_BAR, residuals->fewest, effect);
        if (explained > most * (1 + 1e-6)) {
            most = explained;
            best = keys;
        }
    }
    return best;
}

static double *less(const AfcDatedSeries *series, const double *effect)
{
    double *z = AFC_NEW(double, series->n);
    for (int t = 0; t < series->n; t++)
        z[t] = series->z[t] - effect[t];
    return z;
}

void afc_add_yearly_days(const AfcDatedSeries *series, double *effect)
{
    const double *z = less(series, effect);
    double *found = AFC_NEW(double, series->length);
    Residuals residuals = new_residuals(series);
    measure(&residuals, z, found);
    AfcDayKeys holidays = best_calendar(&residuals), feasts[AFC_MOVING_FEASTS];
    AfcDayKeys dates = afc_keys_by_date(series->first_day, series->length);

    /* A feast must show beyond the calendar and the dates. If it does, it has the first claim. */
    add_effects(&residuals, holidays, HOLIDAY_BAR, 1, found);
    add_effects(&residuals, dates, DATE_BAR, 2, found);
    int feast_count = 0;
    for (int feast = 0; feast < AFC_MOVING_FEASTS; feast++) {
        feasts[feast_count] = afc_keys_by_feast(feast, series->first_day, series->length);
        feast_count += years_agree(&residuals, feasts[feast_count], found);
    }
    for (int round = 1; round < ROUNDS + (feast_count > 0); round++) {
        measure(&residuals, z, found);
        memset(found, 0, (size_t)series->length * sizeof *found);
        for (int i = 0; i < feast_count; i++)
            add_effects(&residuals, feasts[i], HOLIDAY_BAR, 2, found);
        add_effects(&residuals, holidays, HOLIDAY_BAR, residuals.fewest, found);
        add_effects(&residuals, dates, DATE_BAR, 2, found);
    }
    for (int t = 0; t < series->length; t++)
        effect[t] += found[t];
}

/* Adds the effect of the date whose weeks stand out most; false if none does. */
static bool add_peak(const Residuals *residuals, AfcDayKeys dates, double *effect)
{
    const AfcDatedSeries *series = residuals->series;
    afc_check_interrupts();
    Sums *sums = AFC_NEW(Sums, dates.count);
    for (int day = 0; day < 7 * series->n; day++)
        if (!isnan(residuals->size[day / 7]))
            include(&sums[dates.of_day[day]], residuals->size[day / 7] - effect[day / 7],
                    residuals->weight[day / 7]);
    int best = 0;
    double most = 0;
    for (int key = 1; key < dates.count; key++) {
        double size = shrunk_mean(&sums[key], residuals->noise, WEEK_BAR, 2);
        if (sums[key].weight * size * size > most) {
            most = sums[key].weight * size * size;
            best = key;
        }
    }
    /* Once a peak is known to be real, it needs little shrinking. */
    double size = shrunk_mean(&sums[best], residuals->noise, HOLIDAY_BAR, 2);
    for (int day = 0; best && day < 7 * series->length; day++)
        effect[day / 7] += dates.of_day[day] == best ? size : 0;
    return best;
}

/* A year is no whole number of weeks, so a peak is that of the week which holds some date. */
void afc_add_yearly_weeks(const AfcDatedSeries *series, double *effect)
{
    Residuals residuals = new_residuals(series);
    measure(&residuals, less(series, effect), AFC_NEW(double, series->n));
    AfcDayKeys dates = afc_keys_by_date(series->first_day, 7 * series->length);
    for (int peak = 0; peak < MOST_PEAKS && add_peak(&residuals, dates, effect);)
        peak++;
}
