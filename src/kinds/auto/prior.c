#include "kinds/auto/prior.h"

#include "numeric/stats/summary.h"

constexpr double SHARE_WITHOUT_SEASON = 0.15;
constexpr double SHARE_WITH_OWN_DRIFT = 0.25;
constexpr double STRONG_PATTERN = 1.0;
constexpr double LEAST_UNIT =
    1e-5; /* of the series' range: the filter's arithmetic holds down to this */
constexpr double BLIND_UNIT = 0.15; /* when there are too few values to measure one */
constexpr int FEWEST_CHANGES = 4;

typedef struct Range {
    double low, high;
} Range;

/*
 * Variances are powers of ten: of the noise for level and swing, else of all three together. The
 * ranges were chosen by the accuracy of forecasts on the panels of docs/performance.md.
 */
typedef struct Prior {
    Range level, swing, slope, season, drift;
    Range damping, persistence, echo, smoothness;
    double fading;
} Prior;

/* A monthly series with a strong season is mostly traffic, whose growth comes in long spells. */
enum { MONTHLY_WEAK_SEASON = AFC_TRENDLESS + 1 };

/* clang-format off */
static const Prior priors[] = {
    /*   level        swing       slope          season        drift
         damping      persistence echo           smoothness    fading */
    [AFC_YEARLY_PACE] =
        {{0, 3},      {-2, 0.5},   {-2, 0.5},    {-2.5, -0.5}, {-2, 0.2},
         {0.4, 0.9},  {0.4, 0.95}, {0, 0},       {0, 0},       0.1},
    [AFC_QUARTERLY_PACE] =
        {{-1.5, 1.5}, {-1.5, 1},   {-3, -0.3},   {-2.5, -0.5}, {-3, -0.6},
         {0.5, 0.95}, {0.3, 0.9},  {0, 0.6},     {0, 0.4},     0.03},
    [AFC_MONTHLY_PACE] =
        {{-2.5, 0.7}, {-0.5, 1},   {-4.5, -2.3}, {-2.3, -0.2}, {-5, -2.2},
         {0.9, 0.99}, {0.3, 0.9},  {0.3, 1},     {0, 0.9},     0},
    [MONTHLY_WEAK_SEASON] =
        {{-2.5, 0.7}, {-0.5, 1},   {-5.5, -1.5}, {-2.3, -0.2}, {-3.6, -1.1},
         {0.6, 0.98}, {0.3, 0.9},  {0.2, 0.9},   {0, 0.9},     0},
    [AFC_FINE_PACE] =
        {{-3, 0.7},   {-1.5, 1.5}, {-6, -2},     {-2.5, 0},    {-7, -4},
         {0.7, 0.98}, {0.4, 0.95}, {0, 0.7},     {0, 0},       0},
    [AFC_TRENDLESS] =
        {{-4, -1.5},  {-3, -1},    {-12, -12},   {-4, -1.5},   {-12, -12},
         {0, 0},      {0.4, 0.95}, {0, 0},       {0, 0},       0},
};
/* clang-format on */

/* Changes between neighbouring known values, each entered at the later one. */
static double *changes_of(AfcBankInput input)
{
    double *change = afc_filled(NAN, (size_t)input.n);
    for (int t = 0, last = -1; t < input.n; t++) {
        last = input.restarts[t] ? -1 : last;
        if (isnan(input.z[t]))
            continue;
        if (last >= 0)
            change[t] = input.z[t] - input.z[last];
        last = t;
    }
    return change;
}

/* Takes each season's mean out of the changes. Returns the variance of the pattern they trace. */
static double take_out_seasons(double *change, int n, int period, int *estimated)
{
    double *pattern = AFC_NEW(double, period), height = 0;
    for (int phase = 0; phase < period; phase++) {
        double sum = 0;
        int count = 0;
        for (int t = phase; t < n; t += period) {
            sum += isnan(change[t]) ? 0 : change[t];
            count += !isnan(change[t]);
        }
        pattern[phase] = height += count > 0 ? sum / count : 0;
        for (int t = phase; count > 0 && t < n; t += period)
            change[t] -= sum / count;
        *estimated += count > 0;
    }
    for (int phase = 0; phase < period; phase++)
        pattern[phase] -= height * (phase + 1) / period;
    return period > 1 ? afc_square(afc_standard_deviation(pattern, period)) : 0;
}

AfcSizes afc_measure_sizes(AfcBankInput input, int period)
{
    double *change = changes_of(input), least, greatest;
    int count = afc_count_known(change, input.n), estimated = 0;
    double drift = count > 0 ? afc_mean(change, input.n) : 0;
    double raw = count > 0 ? afc_root_mean_square(change, input.n) : 0;
    double pattern = take_out_seasons(change, input.n, period, &estimated);
    double unit = afc_root_mean_square(change, input.n) * sqrt(count / (1.5 * (count - estimated)));
    if (count < FEWEST_CHANGES)
        unit = hypot(raw, BLIND_UNIT / (1 + count));
    else if (count - estimated < FEWEST_CHANGES / 2)
        unit = raw / 2;
    afc_range(input.z, input.n, &least, &greatest);
    unit = fmax(unit, fmax(LEAST_UNIT * (greatest - least), 1e-9));
    return (AfcSizes){unit, drift / unit, fmax(pattern / afc_square(unit), 0.01)};
}

/* A Kronecker sequence, which fills the cube more evenly than random numbers do. */
static double coordinate(int index, int dimension)
{
    static const double primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31};
    double turns = 0.5 + index * sqrt(primes[dimension]);
    return turns - floor(turns);
}

static double within(Range range, int index, int dimension)
{
    return range.low + (range.high - range.low) * coordinate(index, dimension);
}

static double power_within(Range range, int index, int dimension)
{
    return exp(M_LN10 * within(range, index, dimension));
}

AfcSetting afc_draw_setting(AfcPace pace, int period, AfcSizes sizes, int index)
{
    bool is_weak = pace == AFC_MONTHLY_PACE && sizes.pattern < STRONG_PATTERN;
    const Prior *prior = &priors[is_weak ? MONTHLY_WEAK_SEASON : pace];
    double level = power_within(prior->level, index, 0);
    double swing = power_within(prior->swing, index, 1), total = 1 + level + swing;
    AfcSetting setting = {.noise = 1 / total,
                          .level = level / total,
                          .swing = swing / total,
                          .slope = power_within(prior->slope, index, 2),
                          .drift = power_within(prior->drift, index, 4),
                          .fading = prior->fading,
                          .damping = within(prior->damping, index, 5),
                          .persistence = within(prior->persistence, index, 6)};
    if (period > 1 && coordinate(index, 7) >= SHARE_WITHOUT_SEASON) {
        setting.season = power_within(prior->season, index, 3);
        setting.pattern = sizes.pattern;
        setting.echo = within(prior->echo, index, 10);
        setting.smoothness = within(prior->smoothness, index, 9);
    }
    /* A trend that dwarfs the noise lies outside any fixed range. */
    if (pace != AFC_TRENDLESS && coordinate(index, 8) < SHARE_WITH_OWN_DRIFT) {
        setting.drift = fmax(setting.drift, afc_square(sizes.drift));
        setting.fading = 0;
    }
    return setting;
}
