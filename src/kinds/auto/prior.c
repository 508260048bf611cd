#include "kinds/auto/prior.h"

#include "numeric/stats/summary.h"

constexpr double SHARE_WITHOUT_SEASON = 0.15;
constexpr double SHARE_WITH_OWN_DRIFT = 0.25; /* a trend may dwarf the noise, beyond any range */
constexpr double LEAST_UNIT =
    1e-5; /* of the series' range: the filter's arithmetic holds to this */
constexpr double BLIND_CHANGE = 0.3; /* what is assumed of a change before any is seen */
constexpr double STRAIGHT = 0.04;    /* the changes' variance over their mean square, in a line */
constexpr double NOISY_UNIT = 0.2;   /* the error, over the mean, that is half way to noisy */
constexpr double FEW_CHANGES = 6;    /* by which such assumptions have faded */

/* Rough sizes, which put the prior on the series' own scale. */
typedef struct Sizes {
    double unit;    /* of a one-step error */
    double drift;   /* the mean step, in units */
    double pattern; /* the variance of the seasons, in units squared */
    double changes; /* the count of those that they rest on */
} Sizes;

typedef struct Moments {
    double weight, sum, squares;
} Moments;

static void include(Moments *moments, double value, double weight)
{
    moments->weight += weight;
    moments->sum += weight * value;
    moments->squares += weight * value * value;
}

/*
 * From 0 to 1: how far a history of under two cycles is a straight line in y, which is a trend.
 * Part of a season has changes that stray from their mean by a third of their size, or more.
 */
static double straightness(AfcMixtureInput input, int period)
{
    Moments changes = {};
    for (int t = 1; input.n < 2 * period && t < input.n; t++) {
        double change = input.z[t] - input.z[t - 1];
        if (input.logarithmic)
            change = exp(input.z[t]) - exp(input.z[t - 1]);
        if (isfinite(change))
            include(&changes, change, 1);
    }
    if (!(changes.squares > 0) || changes.weight < FEW_CHANGES - 1)
        return 0;
    double straying = 1 - afc_square(changes.sum) / changes.weight / changes.squares;
    return afc_clamp(2 - straying / STRAIGHT, 0, 1);
}

/* From the changes between neighbouring values, each weighted by the trust in both. */
static Sizes measure_sizes(AfcMixtureInput input, int period)
{
    Moments all = {1e-9}, *by_season = AFC_NEW(Moments, period);
    for (int t = afc_first_known(input.z, input.n), last = t++; t < input.n; t++) {
        if (isnan(input.z[t]))
            continue;
        double weight = input.trust[t] * input.trust[last] * (1 - input.shift[t]);
        include(&all, input.z[t] - input.z[last], weight);
        include(&by_season[t % period], input.z[t] - input.z[last], weight);
        last = t;
    }
    double *pattern = AFC_NEW(double, period), height = 0, left = 0, freedom = all.weight;
    for (int phase = 0; phase < period; phase++) {
        Moments own = by_season[phase];
        double mean = own.weight > 0 ? own.sum / fmax(own.weight, 1) : 0;
        pattern[phase] = height += mean;
        left += own.weight > 0 ? fmax(own.squares - own.sum * own.sum / own.weight, 0) : 0;
        freedom -= fmin(own.weight, 1);
    }
    for (int phase = 0; phase < period; phase++)
        pattern[phase] -= height * (phase + 1) / period;

    /* Until seasons have come twice, the changes themselves must stand in for both sizes. */
    double blind = fmax(1 - all.weight / FEW_CHANGES, 0) * BLIND_CHANGE / (1 + all.weight);
    double raw = all.squares / all.weight + blind * blind;
    double belief = 2 * fmax(1 - freedom / FEW_CHANGES, 0), least, greatest;
    double unit = sqrt((left / 1.5 + belief * afc_square(YOUNG_NOISE) * raw) / (freedom + belief));
    afc_range(input.z, input.n, &least, &greatest);
    unit = fmax(unit, fmax(LEAST_UNIT * (greatest - least), 1e-9));
    double variance = period > 1 ? afc_square(afc_standard_deviation(pattern, period)) : 0;
    variance += afc_square(YOUNG_PATTERN) * raw * fmax(1 - all.weight / (2 * period), 0);
    return (Sizes){unit, all.sum / all.weight / unit, variance / afc_square(unit) + 0.01,
                   all.weight};
}

/* In (-1, 1), from a Kronecker sequence, which fills the cube more evenly than random numbers. */
static double coordinate(int index, int dimension)
{
    static const double primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31};
    double turns = 0.5 + index * sqrt(primes[dimension]);
    return 2 * (turns - (int)turns) - 1;
}

static double power_of_ten(double middle, double range, double place)
{
    return exp(M_LN10 * (middle + range * place));
}

/* A number between 0 and 1, up to 80% of the way from the middle to the nearer end. */
static double share_around(double middle, double place)
{
    return middle + 0.8 * fmin(middle, 1 - middle) * place;
}

AfcSetting *afc_draw_settings(AfcMixtureInput input, int period, int count, double *unit)
{
    Sizes sizes = measure_sizes(input, period);
    *unit = sizes.unit;
    AfcFrequency f = input.frequency;
    /* A monthly series with a strong season is mostly traffic, whose growth comes in long spells.
     */
    double weak = f == AFC_EACH_MONTH ? 1 / (1 + afc_square(sizes.pattern)) : 0;
    double cycles = afc_square(sizes.changes * (f == AFC_EACH_MONTH ? 1 : 3) / YOUNG_VALUES);
    double maturity = cycles / (1 + cycles);
    double straight = straightness(input, period);
    double noisy = sizes.unit / (sizes.unit + NOISY_UNIT);
    double usual_level =
        LEVEL_VARIANCE[f] + (1 - maturity) * YOUNG_LEVEL + noisy * NOISY_LEVEL + 5 * straight;
    double seasonless = SHARE_WITHOUT_SEASON + (1 - maturity) * YOUNG_SEASONLESS + straight;
    double most_drift = afc_square(power_of_ten(LARGEST_DRIFT[f], 0, 0) / sizes.unit);

    AfcSetting *settings = AFC_NEW(AfcSetting, count);
    for (int i = 0; i < count; i++) {
        /* One setting in 32 is next to white noise, as what good regressors leave may be. */
        double calm = power_of_ten(i % 32 == 31 ? -5 : -SPARSE_CALM * input.sparseness, 0, 0);
        double level = calm * power_of_ten(usual_level, LEVEL_RANGE, coordinate(i, 0));
        double cycle = calm * power_of_ten(CYCLE_VARIANCE[f], OTHER_RANGE, coordinate(i, 1));
        double drift = power_of_ten(DRIFT_VARIANCE[f] + weak * WEAK_SEASON_DRIFT, TREND_RANGE,
                                    coordinate(i, 4));
        bool has_own_drift = coordinate(i, 8) < 2 * SHARE_WITH_OWN_DRIFT - 1;
        if (has_own_drift)
            drift += maturity * afc_square(sizes.drift);
        double total = 1 + level + cycle;
        settings[i] = (AfcSetting){
            .noise = 1 / total,
            .level = level / total,
            .cycle = cycle / total,
            .slope = calm * power_of_ten(SLOPE_VARIANCE[f], TREND_RANGE, coordinate(i, 2)),
            .drift = fmin(calm / (1 / drift + 1 / most_drift), AFC_MOST_VARIANCE),
            .fading = has_own_drift ? 0 : FADING[f],
            .curb = input.logarithmic ? CURB * sizes.unit : 0,
            .damping = share_around(DAMPING[f] - weak * WEAK_SEASON_DAMPING, coordinate(i, 5)),
            .persistence = share_around(PERSISTENCE[f], coordinate(i, 6))};
        double seasonal = afc_clamp(10 * (coordinate(i, 7) + 1 - 2 * seasonless), 0, 1);
        if (period == 1 || seasonal == 0)
            continue;
        settings[i].season =
            calm * seasonal * power_of_ten(SEASON_VARIANCE[f], OTHER_RANGE, coordinate(i, 3));
        settings[i].pattern = fmin(seasonal * sizes.pattern * (1 - input.sparseness) *
                                       power_of_ten(noisy * NOISY_SEASON, 0, 0),
                                   AFC_MOST_VARIANCE);
        settings[i].carryover = share_around(CARRYOVER[f], coordinate(i, 10));
        /* Neighbouring months are alike; quarters less so, and weekdays not at all. */
        if (f != AFC_MORE_OFTEN)
            settings[i].smoothness = pow(share_around(SMOOTHNESS, coordinate(i, 9)), 12.0 / period);
    }
    return settings;
}
