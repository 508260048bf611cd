#include "model/pool/candidates.h"

#include "numeric/stats/summary.h"

constexpr int CYCLES_READ = 5;
constexpr double MOST_GROWTH = 0.4; /* as a logarithm, in one cycle */
constexpr double MOST_SIZE = 4;     /* as a logarithm, either side of the usual */

/* A first value under this share of the second is from a period that was flown only in part. */
constexpr double PARTIAL_FIRST_PERIOD = 0.7;

/* Under this share of a later value, traffic is a charter or a proving flight, not an opening. */
constexpr double TRICKLE = 0.05;

/* Out of season, under this share of its mean, a profile says nothing of the level. */
constexpr double OFF_SEASON = 0.1;

constexpr double OLDER_CYCLE_WEIGHT = 0.7; /* of each cycle against the next, in a profile */
constexpr double LEAST_MISFIT = 0.005;
constexpr double HALF_EVIDENCE = 3;    /* values */
constexpr double UNKNOWN_NOISE = -2.5; /* the log of a misfit of 8%, which is usual */
constexpr double CREDIT_BY_MISFIT = 3;
constexpr double WHOLE_POOL_CREDIT = 0.4; /* against that of the siblings who share a key */

/* Arrays of the CYCLES_READ cycles before the origin, indexed from the origin: -1 is the last. */
typedef const double *Past;

double afc_log_ratio(double a, double b, double most)
{
    if (!(a + b > 0))
        return 0;
    return afc_clamp(log(a / b), -most, most);
}

/* Periods of a shock that is over are left out, since they will not come again. */
static double *past_of(const AfcPoolOutlook *outlook, const double *values, int steps)
{
    const AfcPooledHistory *history = outlook->history;
    int length = CYCLES_READ * history->cycle;
    double *past = afc_filled(NAN, (size_t)length) + length;
    for (int back = 1; back <= afc_min(afc_min(steps, length), outlook->origin); back++) {
        int t = outlook->origin - back;
        if (outlook->in_shock || !history->in_shock[t])
            past[-back] = values[t];
    }
    return past;
}

/* Steps since the first traffic that no whole cycle of zeros has followed. */
static int age_at(const AfcPooledHistory *history, int origin)
{
    int age = 0, zeros = 0;
    double peak = 0;
    for (int back = 1; back <= afc_min(origin, CYCLES_READ * history->cycle); back++) {
        double value = history->value[origin - back];
        if (value > TRICKLE * peak) {
            peak = fmax(peak, value);
            age = back;
            zeros = 0;
        } else if (value == 0 && ++zeros >= history->cycle) {
            break;
        }
    }
    return age;
}

/* Growth over `lag` steps, of the `steps` that end `back` before the origin. */
static double growth_over(Past past, int back, int steps, int lag, double most)
{
    double now = 0, before = 0;
    for (int t = -back - steps; t < -back; t++) {
        if (!isnan(past[t] + past[t - lag])) {
            now += past[t];
            before += past[t - lag];
        }
    }
    return afc_log_ratio(now, before, most);
}

static AfcGrowth growth_of(Past past, int cycle)
{
    return (AfcGrowth){
        .recent = growth_over(past, 0, afc_max(cycle / 4, 1), cycle, MOST_GROWTH),
        .cycle = growth_over(past, 0, cycle, cycle, MOST_GROWTH),
        .earlier = growth_over(past, cycle, cycle, 2 * cycle, 2 * MOST_GROWTH) / 2,
    };
}

static int window_steps(AfcLevelWindow window, int cycle)
{
    const int steps[] = {1, afc_max(cycle / 4, 2), afc_max(cycle / 2, 3), cycle, 2 * cycle};
    return steps[window];
}

/* The level over each window of known values: sum of y / sum of the profile. */
static void find_levels(AfcProfile *profile, Past own, Past shape, int cycle)
{
    double own_sum = 0, shape_sum = 0;
    int known = 0, t = -1;
    for (AfcLevelWindow window = 0; window < AFC_AS_IT_WAS; window++) {
        for (; known < window_steps(window, cycle) && t >= -2 * cycle; t--) {
            if (isnan(own[t] + shape[t]))
                continue;
            own_sum += own[t];
            shape_sum += shape[t];
            known++;
        }
        bool in_season = shape_sum > OFF_SEASON * known * profile->mean;
        profile->level[window] = in_season ? own_sum / shape_sum : NAN;
    }
}

/* NaN unless there are two values to compare. */
static double misfit_over(Past own, Past shape, double level, int steps, int *known)
{
    double miss = 0, sum = 0;
    *known = 0;
    for (int t = -steps; t < 0; t++) {
        double error = fabs(own[t] - level * shape[t]);
        if (!isnan(error)) {
            miss += error;
            sum += own[t];
            ++*known;
        }
    }
    return *known > 1 && sum > 0 ? log(LEAST_MISFIT + miss / sum * *known / (*known - 1)) : NAN;
}

/* `shape` is what the profile was before the origin; profile->next is already there. */
static void fit_profile(AfcProfile *profile, Past own, Past shape, int cycle)
{
    profile->mean = afc_mean(profile->next, cycle);
    find_levels(profile, own, shape, cycle);
    int known;
    profile->long_misfit =
        misfit_over(own, shape, profile->level[AFC_TWO_CYCLES], 2 * cycle, &known);
    profile->misfit = misfit_over(own, shape, profile->level[AFC_ONE_CYCLE], cycle, &known);
    profile->evidence = isnan(profile->misfit) ? 0 : (known - 1) / (known - 1 + HALF_EVIDENCE);
}

/* The last cycle again, raised by `growth`, and less the trend that ran through it. */
static void repeat_cycle(double *next, Past past, int cycle, double growth, double trend)
{
    double factor = exp(growth), step = exp(-trend / cycle);
    for (int i = 0; i < cycle; i++) {
        factor *= step;
        next[i] = past[i - cycle] * factor;
    }
}

static void add_flat_profile(AfcProfile *profile, Past own, int cycle)
{
    double *ones = afc_filled(1, 2 * (size_t)cycle);
    profile->next = ones;
    fit_profile(profile, own, ones + 2 * (size_t)cycle, cycle);
}

static void add_last_cycle(AfcProfile *profile, Past own, int cycle, double trend)
{
    profile->next = AFC_NEW(double, cycle);
    repeat_cycle(profile->next, own, cycle, 0, trend);
    fit_profile(profile, own, own - cycle, cycle);
    profile->level[AFC_AS_IT_WAS] = exp(trend / 2);
}

/* Classical decomposition: each value over the mean of the cycle around it. */
static void add_own_cycles(AfcProfile *profile, Past own, int cycle)
{
    double *ratios = AFC_NEW(double, 2 * cycle), *weights = AFC_NEW(double, cycle);
    double sum = 0, weight = 1, older = pow(OLDER_CYCLE_WEIGHT, 1.0 / cycle);
    int known = 0, half = cycle / 2;
    for (int first = -1; first >= -CYCLES_READ * cycle; first--) {
        /* The window runs from `first` for one cycle. */
        int leaving = first + cycle, t = first + half;
        if (!isnan(own[first])) {
            sum += own[first];
            known++;
        }
        if (leaving < 0 && !isnan(own[leaving])) {
            sum -= own[leaving];
            known--;
        }
        if (leaving > 0 || known < cycle - cycle / 6 || !(sum > 0))
            continue;
        /* The latest half cycle has no mean around it, and takes the last that there is. */
        for (int until = leaving == 0 ? -1 : t; until >= t; until--) {
            if (isnan(own[until]))
                continue;
            int place = (until + CYCLES_READ * cycle) % cycle;
            ratios[place] += weight * own[until] * known / sum;
            weights[place] += weight;
        }
        weight *= older;
    }
    for (int i = 0; i < cycle; i++) {
        /* One value's ratio would only repeat the last cycle. */
        ratios[i] = weights[i] > 1 ? ratios[i] / weights[i] : NAN;
        ratios[cycle + i] = ratios[i];
    }
    profile->next = ratios;
    fit_profile(profile, own, ratios + 2 * (size_t)cycle, cycle);
}

/* The level is the series' share of its siblings' index, which goes on from its recent level. */
static AfcGrowth add_siblings(AfcPoolOutlook *outlook, Past own, int group)
{
    const AfcPooledHistory *history = outlook->history;
    const AfcGroupIndex *index = &history->index[group];
    AfcProfile *profile = &outlook->profile[AFC_SIBLINGS + group];
    int cycle = history->cycle, seen = afc_min(cycle, outlook->origin);
    Past past = past_of(outlook, index->level, INT_MAX);
    AfcGrowth growth = growth_of(past, cycle);
    profile->next = afc_filled(past[-1], (size_t)cycle);
    if (history->is_seasonal && outlook->origin >= cycle)
        repeat_cycle(profile->next, past, cycle, growth.recent, growth.cycle);
    fit_profile(profile, own, past, cycle);
    profile->siblings = afc_mean(index->siblings + outlook->origin - seen, seen);
    if (history->capacity)
        profile->level[AFC_AS_IT_WAS] = 1;
    /* Without seasons the index would lend only its growth, which the drivers already give. */
    if (afc_is_driven(history) && outlook->age > 0)
        profile->next = afc_filled(NAN, (size_t)cycle);
    return growth;
}

static void add_groups(AfcPoolOutlook *outlook, Past own)
{
    outlook->pool = add_siblings(outlook, own, 0);
    double total = 1;
    AfcGrowth keys = outlook->pool;
    for (int group = 1; group < outlook->history->groups; group++) {
        AfcGrowth growth = add_siblings(outlook, own, group);
        double weight = log1p(outlook->profile[AFC_SIBLINGS + group].siblings);
        keys.recent += weight * growth.recent;
        keys.cycle += weight * growth.cycle;
        keys.earlier += weight * growth.earlier;
        total += weight;
    }
    outlook->keys = (AfcGrowth){keys.recent / total, keys.cycle / total, keys.earlier / total};
}

static double mean_of_positive(Past past, int steps)
{
    double sum = 0;
    int count = 0;
    for (int t = -steps; t < 0; t++) {
        if (past[t] > 0) {
            sum += past[t];
            count++;
        }
    }
    return sum / count;
}

static void add_capacity(AfcPoolOutlook *outlook)
{
    const AfcPooledHistory *history = outlook->history;
    outlook->usual_capacity = outlook->last_capacity = NAN;
    if (!history->capacity)
        return;
    Past past = past_of(outlook, history->capacity, INT_MAX);
    outlook->capacity = growth_of(past, history->cycle);
    outlook->usual_capacity = mean_of_positive(past, history->cycle);
    outlook->last_capacity = mean_of_positive(past, 2);
    double share = outlook->profile[AFC_SIBLINGS].level[AFC_ONE_CYCLE];
    outlook->over_siblings = afc_log_ratio(share, 1, MOST_GROWTH);
}

/* Makes each misfit relative to the least, so that it says which profile suits the series. */
static void compare_misfits(AfcPoolOutlook *outlook)
{
    const double *usual = outlook->history->usual.misfit;
    double least = NAN, long_least = NAN;
    for (int p = 0; p < outlook->profiles; p++) {
        least = fmin(least, outlook->profile[p].misfit);
        long_least = fmin(long_least, outlook->profile[p].long_misfit);
    }
    for (int p = 0; p < outlook->profiles; p++) {
        AfcProfile *profile = &outlook->profile[p];
        profile->misfit = fmax(profile->misfit - least, 0);
        profile->gap = profile->evidence * profile->misfit;
        if (p == AFC_NO_SEASON || p >= AFC_SIBLINGS)
            profile->gap +=
                (1 - profile->evidence) * usual[p == AFC_NO_SEASON ? 0 : 1 + p - AFC_SIBLINGS];
        profile->credit = exp(-CREDIT_BY_MISFIT * afc_clamp(profile->gap, 0, 10));
        if (p == AFC_SIBLINGS && outlook->history->groups > 1)
            profile->credit *= WHOLE_POOL_CREDIT;
        profile->long_misfit = fmax(profile->long_misfit - long_least, 0);
    }
    outlook->noise = isnan(least) ? UNKNOWN_NOISE : least;
}

static Past own_past(AfcPoolOutlook *outlook)
{
    const AfcPooledHistory *history = outlook->history;
    int age = outlook->age = age_at(history, outlook->origin);
    double *own = past_of(outlook, history->value, age);
    bool is_young = age > 1 && age < history->cycle;
    if (is_young && !history->capacity && own[-age] < PARTIAL_FIRST_PERIOD * own[1 - age])
        own[-age] = NAN;
    while (outlook->silence < age && isnan(own[-1 - outlook->silence]))
        outlook->silence++;
    return own;
}

bool afc_pool_outlook(const AfcPooledHistory *history, int origin, AfcPoolOutlook *outlook)
{
    assert(origin >= 0 && origin <= history->n);
    if (origin == 0)
        return false;
    int cycle = history->cycle;
    *outlook = (AfcPoolOutlook){.history = history,
                                .origin = origin,
                                .in_shock = history->in_shock[origin - 1],
                                .profiles = AFC_SIBLINGS + history->groups};
    Past own = own_past(outlook);
    outlook->level = mean_of_positive(own, cycle);
    if (isnan(outlook->level))
        outlook->level = mean_of_positive(own, 2 * cycle);
    if (isnan(outlook->level) && !history->capacity)
        return false;

    for (int p = 0; p < outlook->profiles; p++) {
        AfcProfile *profile = &outlook->profile[p];
        profile->misfit = profile->long_misfit = NAN;
        for (AfcLevelWindow window = 0; window < AFC_LEVEL_WINDOWS; window++)
            profile->level[window] = NAN;
    }
    outlook->own = growth_of(own, cycle);
    add_flat_profile(&outlook->profile[AFC_NO_SEASON], own, cycle);
    if (history->is_seasonal && outlook->age > 0) {
        add_last_cycle(&outlook->profile[AFC_OWN_LAST_CYCLE], own, cycle, outlook->own.cycle);
        add_own_cycles(&outlook->profile[AFC_OWN_CYCLES], own, cycle);
    }
    add_groups(outlook, own);
    add_capacity(outlook);
    compare_misfits(outlook);
    if (isnan(outlook->level)) {
        outlook->age = outlook->silence = 0;
        outlook->level = outlook->profile[AFC_SIBLINGS].mean;
    }
    double size = history->capacity ? outlook->usual_capacity : outlook->level;
    outlook->size = afc_log_ratio(size, history->usual.size, MOST_SIZE);
    outlook->last = outlook->age > 0 ? own[-1 - outlook->silence] / outlook->level : 1;
    return outlook->level > 0 && isfinite(outlook->level);
}
