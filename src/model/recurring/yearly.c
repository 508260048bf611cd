/*
 * Days and weeks that stand out every year. Each is compared with its like in the weeks around it.
 * The departures are averaged by holiday and by date, and each average is shrunk by its standard
 * error (the positive-part James-Stein rule), so that what happened only once is not expected
 * again.
 */
#include "model/recurring/parts.h"

#include "numeric/stats/summary.h"
#include "time/day_keys.h"

/* The bars had the least error for European airports and states at origins in 2023. */
constexpr double YEAR_DISCOUNT = 0.85; /* of a departure's weight, for each year back */
constexpr double HOLIDAY_BAR = 1.5;    /* squared standard errors that an effect must exceed */
constexpr double DATE_BAR = 16;
constexpr double WEEK_BAR = 60; /* a lesser peak is no spike, and earlier years show it anyway */

/* What a feast needs that the best calendar lacks: see years_agree. */
constexpr double LEAST_AGREEMENT = 5; /* standard errors */
constexpr double LEAST_CORRELATION = 0.5;
constexpr double LARGEST_DEPARTURE = 4; /* standard deviations; a larger one counts as this */

/* In logarithms, or as a share of the mean. A day that soared just once was more likely an event.
 */
constexpr double MOST_LONE_RISE = 0.3;
constexpr int ROUNDS = 2;
constexpr int MOST_PEAKS = 12; /* in a year of weeks */

typedef struct Departures {
    const AfcDatedSeries *series;
    double *weight;
    double *size; /* from the weeks around; NaN if unknown */
    double noise;
    int fewest; /* occurrences that a holiday needs: two, if the history could hold two */
} Departures;

static Departures new_departures(const AfcDatedSeries *series)
{
    int n = series->n;
    Departures departures = {series, afc_filled(1, (size_t)n), AFC_NEW(double, n)};
    departures.fewest = n * series->step >= 2 * 365 ? 2 : 1;
    double discount = pow(YEAR_DISCOUNT, series->step / 365.25);
    for (int t = n - 2; t >= 0; t--)
        departures.weight[t] = fmax(departures.weight[t + 1] * discount, 1e-6);
    return departures;
}

/* From z less the effects so far. Pairs of weeks on either side cancel a trend. */
static void measure(Departures *departures, const double *z, const double *effect)
{
    int n = departures->series->n, week = 7 / departures->series->step;
    double *sizes = AFC_NEW(double, n);
    for (int t = 0; t < n; t++) {
        double near[5];
        int count = 0;
        for (int lag = week; lag <= 3 * week; lag += week) {
            double before = t >= lag ? z[t - lag] - effect[t - lag] : NAN;
            double after = t + lag < n ? z[t + lag] - effect[t + lag] : NAN;
            const double guesses[] = {(before + after) / 2, before, after};
            for (int i = 0; i < (lag == week || isnan(guesses[0]) ? 3 : 1); i++)
                if (!isnan(guesses[i]) && count < AFC_COUNT(near))
                    near[count++] = guesses[i];
        }
        departures->size[t] = z[t] - afc_small_median(near, count);
        sizes[t] = departures->size[t] - effect[t];
    }
    departures->noise = afc_size_quantile(sizes, n, 0.68);
}

/* The weighted sums of the departures that share a key. */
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
static double add_effects(const Departures *departures, AfcDayKeys keys, double bar, int fewest,
                          double *effect)
{
    afc_check_interrupts();
    Sums *sums = AFC_NEW(Sums, keys.count);
    for (int t = 0; t < departures->series->n; t++)
        if (keys.of_day[t] && !isnan(departures->size[t]))
            include(&sums[keys.of_day[t]], departures->size[t] - effect[t], departures->weight[t]);
    double *by_key = AFC_NEW(double, keys.count), explained = 0;
    for (int key = 1; key < keys.count; key++) {
        by_key[key] = shrunk_mean(&sums[key], departures->noise, bar, fewest);
        explained += sums[key].weight * afc_square(by_key[key]);
    }
    for (int t = 0; t < departures->series->length; t++)
        effect[t] += by_key[keys.of_day[t]];
    return explained;
}

/*
 * Whether the years agree on what `effect` leaves of these keys' days: the products of two
 * departures with the same key must be large beside both chance and the departures' squares.
 */
static bool years_agree(const Departures *departures, AfcDayKeys keys, const double *effect)
{
    Sums *sums = AFC_NEW(Sums, keys.count);
    for (int t = 0; t < departures->series->n; t++) {
        if (!keys.of_day[t] || isnan(departures->size[t]))
            continue;
        double size = (departures->size[t] - effect[t]) / (departures->noise + 1e-9);
        include(&sums[keys.of_day[t]], afc_clamp(size, -LARGEST_DEPARTURE, LARGEST_DEPARTURE), 1);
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
static AfcDayKeys best_calendar(const Departures *departures)
{
    const AfcDatedSeries *series = departures->series;
    int first_year = afc_year_of_day(series->first_day) - 1;
    int last_year = afc_year_of_day(series->first_day + series->length) + 1;
    AfcDayKeys best = {};
    double most = -INFINITY, *effect = AFC_NEW(double, series->length);
    for (AfcCalendar calendar = 0; calendar < AFC_CALENDARS; calendar++) {
        AfcDayKeys keys = afc_keys_by_holiday(afc_public_holidays(calendar, first_year, last_year),
                                              series->first_day, series->length);
        memset(effect, 0, (size_t)series->length * sizeof *effect);
        double explained = add_effects(departures, keys, HOLIDAY_BAR, departures->fewest, effect);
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
    Departures departures = new_departures(series);
    measure(&departures, z, found);
    AfcDayKeys holidays = best_calendar(&departures), feasts[AFC_MOVING_FEASTS];
    AfcDayKeys dates = afc_keys_by_date(series->first_day, series->length);

    /* A feast must show beyond the calendar and the dates. If it does, it has the first claim. */
    add_effects(&departures, holidays, HOLIDAY_BAR, 1, found);
    add_effects(&departures, dates, DATE_BAR, 2, found);
    int feast_count = 0;
    for (int feast = 0; feast < AFC_MOVING_FEASTS; feast++) {
        feasts[feast_count] = afc_keys_by_feast(feast, series->first_day, series->length);
        feast_count += years_agree(&departures, feasts[feast_count], found);
    }
    for (int round = 1; round < ROUNDS + (feast_count > 0); round++) {
        measure(&departures, z, found);
        memset(found, 0, (size_t)series->length * sizeof *found);
        for (int i = 0; i < feast_count; i++)
            add_effects(&departures, feasts[i], HOLIDAY_BAR, 2, found);
        add_effects(&departures, holidays, HOLIDAY_BAR, departures.fewest, found);
        add_effects(&departures, dates, DATE_BAR, 2, found);
    }
    for (int t = 0; t < series->length; t++)
        effect[t] += found[t];
}

/* Adds the effect of the date whose weeks stand out most; false if none does. */
static bool add_peak(const Departures *departures, AfcDayKeys dates, double *effect)
{
    const AfcDatedSeries *series = departures->series;
    afc_check_interrupts();
    Sums *sums = AFC_NEW(Sums, dates.count);
    for (int day = 0; day < 7 * series->n; day++)
        if (!isnan(departures->size[day / 7]))
            include(&sums[dates.of_day[day]], departures->size[day / 7] - effect[day / 7],
                    departures->weight[day / 7]);
    int best = 0;
    double most = 0;
    for (int key = 1; key < dates.count; key++) {
        double size = shrunk_mean(&sums[key], departures->noise, WEEK_BAR, 2);
        if (sums[key].weight * size * size > most) {
            most = sums[key].weight * size * size;
            best = key;
        }
    }
    /* Once a peak is known to be real, it needs little shrinking. */
    double size = shrunk_mean(&sums[best], departures->noise, HOLIDAY_BAR, 2);
    for (int day = 0; best && day < 7 * series->length; day++)
        effect[day / 7] += dates.of_day[day] == best ? size : 0;
    return best;
}

/* A year is no whole number of weeks, so a peak is that of the week which holds some date. */
void afc_add_yearly_weeks(const AfcDatedSeries *series, double *effect)
{
    Departures departures = new_departures(series);
    measure(&departures, less(series, effect), AFC_NEW(double, series->n));
    AfcDayKeys dates = afc_keys_by_date(series->first_day, 7 * series->length);
    for (int peak = 0; peak < MOST_PEAKS && add_peak(&departures, dates, effect);)
        peak++;
}
