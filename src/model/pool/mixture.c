#include "model/pool/mixture.h"

constexpr double MOST_CANDIDATE = 8; /* times the level */
constexpr double MOST_LOG_GROWTH = 3;
constexpr double MOST_CAPACITY_CHANGE = 0.7; /* as a logarithm */
constexpr double MOST_CHANGE = 0.4;          /* likewise, in traffic */
constexpr double USUAL_ROOM = 0.2;           /* the share of seats that are empty */
constexpr double LOW = 0.1;                  /* of the level: a value that is next to nothing */

constexpr double UNSEEN_DISAGREEMENT = 0.1; /* the least before the first value, of the mean */

/* A profile that misses by e to this power times the best one is all but ruled out. */
constexpr double GROSS_MISFIT = 1;
constexpr double GROSS_MISFIT_PENALTY = 5;

/* Growth fades by this factor in each cycle ahead. */
constexpr double GROWTH_DAMPING = 0.85;

/* The shares of the pool's latest growth, and of that of the last three cycles, that go on. */
constexpr double RECENT_GROWTH_KEPT = 0.1;
constexpr double EARLIER_GROWTH_KEPT = 0.3;

/* Over years, drivers account for growth; this share of what they left unexplained goes on. */
constexpr double UNEXPLAINED_GROWTH_KEPT = 0.35;

/* Within this share of the level the loss is quadratic, so that small errors don't jolt the fit. */
constexpr double SMOOTH_LOSS = 0.01;

/*
 * Each trait and term is multiplied by a round number so that it varies by about 1, which lets one
 * learning rate suit them all. The growth's coefficients are in this unit.
 */
constexpr double GROWTH_UNIT = 0.1;

/* The columns of prior.def. A shift acts at once, and a trend grows with the horizon. */
enum Trait : int {
    ALWAYS,
    HOW_FAR_AHEAD,
    NEXT_STEP,
    YOUTH,
    IN_FIRST_CYCLE,
    IN_TWO_CYCLES,
    NOISE,
    OWN_CHANGE,
    NEW_CHANGE,
    STOPPED,
    FAR_FROM_MEAN,
    SEASON_UNSEEN,
    SIZE,
};

enum ProfileTrait : int {
    GAP,
    LONG_MISFIT,
    BORROWED_GAP,
    EVIDENCE,
    FEW_SIBLINGS,
};

enum GrowthTerm : int {
    BIAS,
    DRIFT,
    STEADY_OWN_TREND,
    OWN_TREND,
    RECENT_OWN_TREND,
    EARLIER_OWN_TREND,
    KEYS_TREND,
    RECENT_KEYS_TREND,
    EARLIER_KEYS_TREND,
    OWN_SHIFT,
    RECENT_OWN_SHIFT,
    RECENT_KEYS_SHIFT,
    YOUNG,
    MATURING,
    FIRST_PERIOD,
    PLANNED,
    NOISY_DRIFT,
    SEATS_ON_LAST_CYCLE,
    UNFORESEEN_SEATS,
    SEATS_ON_USUAL,
    SEATS_ON_LAST,
    RECENT_SEATS,
    FULLER_THAN_SIBLINGS,
    YOUNG_AND_FULLER,
    DRIFT_BY_SIZE,
    SMALL,
    SMALL_AND_MATURING,
    LATEST_SHIFT,
    LATEST_TREND,
    YOUNG_LATEST_SHIFT,
    YOUNG_SEASON,
    SEASON,
    TURN_SHIFT,
    TURN_TREND,
    ROOM_TREND,
    ROOM_SHIFT,
    ROOM_BY_SEATS,
    ROOM_BY_UNFORESEEN,
    ROOM_BY_OWN_GROWTH,
    ANY_UNFORESEEN_SEATS,
    ANY_UNUSUAL_SEATS,
    ROOM_BY_POOL_GROWTH,
    LEAP_DAY,
    EASTER,
    LEISURE_EASTER,
    LUNAR_NEW_YEAR,
    DIWALI,
};

static double dot(const double *a, const double *b, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static void add_multiple(double *sum, double factor, const double *values, int n)
{
    for (int i = 0; i < n; i++)
        sum[i] += factor * values[i];
}

/* The capacity of the step ahead against an earlier one. */
typedef struct CapacityChange {
    double on_last_cycle, on_usual, on_last;
} CapacityChange;

static CapacityChange capacity_change(const AfcPoolOutlook *outlook, int ahead)
{
    const AfcPooledHistory *history = outlook->history;
    if (!history->capacity)
        return (CapacityChange){};
    double planned = history->capacity[outlook->origin + ahead - 1];
    int before = outlook->origin - history->cycle + (ahead - 1) % history->cycle;
    double then = before >= 0 && history->capacity[before] > 0 ? history->capacity[before] : NAN;
    return (CapacityChange){
        .on_last_cycle = afc_log_ratio(planned, then, MOST_CAPACITY_CHANGE),
        .on_usual = afc_log_ratio(planned, outlook->usual_capacity, MOST_CAPACITY_CHANGE),
        .on_last = afc_log_ratio(planned, outlook->last_capacity, MOST_CAPACITY_CHANGE),
    };
}

static AfcMovingDays moved_days(const AfcPoolOutlook *outlook, int ahead)
{
    const AfcPooledHistory *history = outlook->history;
    int before = outlook->origin - history->cycle + (ahead - 1) % history->cycle;
    if (!history->moving_days || before < 0)
        return (AfcMovingDays){};
    AfcMovingDays moved = history->moving_days[outlook->origin + ahead - 1];
    moved.log_days -= history->moving_days[before].log_days;
    for (int f = 0; f < AFC_MOVING_FEASTS; f++)
        moved.feasts[f] -= history->moving_days[before].feasts[f];
    return moved;
}

/* 1 at the opening, and a half after a quarter of a cycle. */
static double youth(double age, int cycle)
{
    return 1 / (1 + 4 * age / cycle);
}

static void find_traits(const AfcPoolOutlook *outlook, int ahead, double *traits)
{
    int cycle = outlook->history->cycle, place = (ahead - 1) % cycle;
    const AfcProfile *last_cycle = &outlook->profile[AFC_OWN_LAST_CYCLE];
    double then = last_cycle->next ? last_cycle->next[place] / outlook->level : NAN;
    double cycles = (double)(ahead + outlook->silence) / cycle;
    const double values[] = {
        [ALWAYS] = 1,
        [HOW_FAR_AHEAD] = log(fmin(cycles, 3)) + 1, /* how far ahead */
        [NEXT_STEP] = ahead + outlook->silence == 1,
        [YOUTH] = 3 * youth(outlook->age, cycle),
        [IN_FIRST_CYCLE] = outlook->age <= cycle,
        [IN_TWO_CYCLES] = outlook->age <= 2 * cycle,
        [NOISE] = outlook->noise + 3,
        [OWN_CHANGE] =
            5 * fabs(outlook->own.recent - outlook->keys.recent),          /* a change of its own */
        [NEW_CHANGE] = 5 * fabs(outlook->own.recent - outlook->own.cycle), /* and a new one */
        [STOPPED] = outlook->last < LOW,                                   /* it has stopped */
        [FAR_FROM_MEAN] =
            isnan(then) ? 0 : 2 * fmin(fabs(then - 1), 1), /* the season is far from the mean */
        [SEASON_UNSEEN] = isnan(then),
        [SIZE] = outlook->size,
    };
    static_assert(AFC_COUNT(values) == AFC_TRAITS);
    memcpy(traits, values, sizeof values);
}

/* The cycles of growth up to a step ahead. */
static double growth_span(const AfcPoolOutlook *outlook, int ahead)
{
    double cycles = (double)(ahead + outlook->silence) / outlook->history->cycle;
    return cycles <= 1 ? cycles : (1 - pow(GROWTH_DAMPING, cycles)) / (1 - GROWTH_DAMPING);
}

static AfcGrowth beyond(AfcGrowth growth, AfcGrowth other)
{
    return (AfcGrowth){growth.recent - other.recent, growth.cycle - other.cycle,
                       growth.earlier - other.earlier};
}

static double long_run(const AfcGrowth *growth)
{
    return (growth->cycle + 2 * growth->earlier) / 3;
}

/*
 * The whole pool's growth goes on in part. That part is not learned: however many series there are,
 * each cycle gives only one example of it.
 */
static double fixed_growth(const AfcPoolOutlook *outlook, int ahead)
{
    const AfcGrowth *pool = &outlook->pool;
    if (afc_is_driven(outlook->history))
        return growth_span(outlook, ahead) * UNEXPLAINED_GROWTH_KEPT * long_run(&outlook->own);
    if (!outlook->history->is_seasonal)
        return 0;
    return growth_span(outlook, ahead) *
           (RECENT_GROWTH_KEPT * pool->recent + EARLIER_GROWTH_KEPT * long_run(pool));
}

/* How much emptier than its siblings' a series is expected to be, as a share of their room. */
static double room_on_board(const AfcPoolOutlook *outlook, double mean)
{
    double usual = outlook->profile[AFC_SIBLINGS].mean;
    return afc_log_ratio(usual, mean * outlook->level, MOST_CHANGE) / USUAL_ROOM;
}

/* `mean` is that of the candidates, whose part in the terms the gradient leaves out. */
static void find_terms(const AfcPoolOutlook *outlook, int ahead, double mean, double *terms)
{
    int cycle = outlook->history->cycle;
    double span = growth_span(outlook, ahead), within = fmin(span, 1);
    double young = youth(outlook->age, cycle);
    double maturing = young - youth(outlook->age + ahead, cycle);
    double settled = outlook->age > 2 * cycle, steady = 1 / (1 + 10 * exp(outlook->noise));
    AfcGrowth keys = beyond(outlook->keys, outlook->pool);
    AfcGrowth own = outlook->age > cycle ? beyond(outlook->own, outlook->pool) : (AfcGrowth){};
    const AfcProfile *pool = &outlook->profile[AFC_SIBLINGS];
    const AfcProfile *last_cycle = &outlook->profile[AFC_OWN_LAST_CYCLE];
    const AfcProfile *cycles = &outlook->profile[AFC_OWN_CYCLES];
    const AfcProfile *best = isnan(cycles->level[AFC_ONE_CYCLE]) ? pool : cycles;
    int place = (ahead - 1) % cycle;
    double latest =
        afc_log_ratio(best->level[AFC_QUARTER_CYCLE], best->level[AFC_ONE_CYCLE], MOST_CHANGE);
    double season = afc_log_ratio(pool->next[place], pool->mean, MOST_CHANGE), turn = 0;
    if (best == cycles)
        turn = afc_log_ratio(last_cycle->next[place] / last_cycle->mean, cycles->next[place],
                             MOST_CHANGE);
    CapacityChange change = capacity_change(outlook, ahead);
    AfcMovingDays moved = moved_days(outlook, ahead);
    double room = outlook->history->capacity ? room_on_board(outlook, mean) : 0;
    /* What the last cycle's change in capacity has done is already in the level. */
    double unforeseen = change.on_last_cycle - outlook->capacity.recent;
    const double values[] = {
        [BIAS] = 0.2,
        [DRIFT] =
            span * (outlook->history->is_seasonal ? 0.3 : 1), /* slow to learn, see fixed_growth */
        [STEADY_OWN_TREND] = 10 * span * own.cycle * settled * steady,
        [OWN_TREND] = 5 * span * own.cycle,
        [RECENT_OWN_TREND] = 5 * within * own.recent,
        [EARLIER_OWN_TREND] = 10 * span * own.earlier * settled,
        [KEYS_TREND] = 10 * span * keys.cycle,
        [RECENT_KEYS_TREND] = 10 * within * keys.recent,
        [EARLIER_KEYS_TREND] = 10 * span * keys.earlier,
        [OWN_SHIFT] = 5 * own.cycle,
        [RECENT_OWN_SHIFT] = 5 * own.recent,
        [RECENT_KEYS_SHIFT] = 10 * keys.recent,
        /* How new series ramp up. */
        [YOUNG] = 4 * young,
        [MATURING] = 4 * maturing,
        [FIRST_PERIOD] = 2 * (outlook->age == 1),
        [PLANNED] = 2 * (outlook->age == 0),
        [NOISY_DRIFT] = span * (outlook->noise + 3) / 2,
        /* How load factors answer to capacity, and return to the siblings'. */
        [SEATS_ON_LAST_CYCLE] = 5 * change.on_last_cycle,
        [UNFORESEEN_SEATS] = 5 * unforeseen,
        [SEATS_ON_USUAL] = 3 * change.on_usual,
        [SEATS_ON_LAST] = 3 * change.on_last,
        [RECENT_SEATS] = 5 * within * outlook->capacity.recent,
        [FULLER_THAN_SIBLINGS] = 5 * within * outlook->over_siblings,
        [YOUNG_AND_FULLER] = 10 * young * outlook->over_siblings,
        /* Small series grow faster, and new ones more so. */
        [DRIFT_BY_SIZE] = 0.5 * span * outlook->size,
        [SMALL] = within * fmin(outlook->size + 1, 0),
        [SMALL_AND_MATURING] = 4 * maturing * fmin(outlook->size + 0.5, 0),
        /* The latest values against the cycle's, with the season taken out. */
        [LATEST_SHIFT] = 5 * latest,
        [LATEST_TREND] = 5 * latest * within,
        [YOUNG_LATEST_SHIFT] = 10 * latest * young,
        /* Stronger or weaker seasons than the pool's, and last cycle's change in this season. */
        [YOUNG_SEASON] = 5 * season * (outlook->age <= cycle),
        [SEASON] = 5 * season * (outlook->age > cycle),
        [TURN_SHIFT] = 5 * turn,
        [TURN_TREND] = 5 * turn * within,
        /* The room left on board: full routes fill added seats, and can't grow fuller. */
        [ROOM_TREND] = within * room,
        [ROOM_SHIFT] = room,
        [ROOM_BY_SEATS] = 5 * room * change.on_last_cycle,
        [ROOM_BY_UNFORESEEN] = 5 * room * unforeseen,
        [ROOM_BY_OWN_GROWTH] = 5 * room * within * own.recent,
        [ANY_UNFORESEEN_SEATS] = 5 * fabs(unforeseen),
        [ANY_UNUSUAL_SEATS] = 3 * fabs(change.on_usual),
        [ROOM_BY_POOL_GROWTH] = 10 * room * within * outlook->pool.recent,
        /* The leap day, and feasts that fall in another period than they did a cycle before. */
        [LEAP_DAY] = 100 * moved.log_days,
        [EASTER] = 3 * moved.feasts[0],
        [LEISURE_EASTER] =
            10 * moved.feasts[0] * (1 - steady), /* leisure routes are the less steady ones */
        [LUNAR_NEW_YEAR] = 5 * moved.feasts[1],
        [DIWALI] = 5 * moved.feasts[2],
    };
    static_assert(AFC_COUNT(values) == AFC_GROWTH_TERMS);
    for (int i = 0; i < AFC_GROWTH_TERMS; i++)
        terms[i] = afc_is_driven(outlook->history) ? 0 : values[i];
}

static void profile_traits(const AfcPoolOutlook *outlook, int p, double *traits)
{
    const AfcProfile *profile = &outlook->profile[p];
    bool is_borrowed = p >= AFC_SIBLINGS;
    const double values[] = {
        [GAP] = 2 * profile->gap,
        [LONG_MISFIT] = 2 * profile->evidence * profile->long_misfit,
        [BORROWED_GAP] = 2 * profile->gap * is_borrowed,
        [EVIDENCE] = profile->evidence,
        [FEW_SIBLINGS] = is_borrowed ? 2 / sqrt(1 + profile->siblings) : 0,
    };
    static_assert(AFC_COUNT(values) == AFC_PROFILE_TRAITS);
    memcpy(traits, values, sizeof values);
}

/* The median of the candidates, each counted by its profile's credit. */
static double credited_median(const AfcPoolOutlook *outlook, const AfcPoolMixture *mixture)
{
    struct {
        double value, credit;
    } sorted[AFC_MAX_CANDIDATES];
    double total = 0;
    for (int c = 0; c < mixture->count; c++) {
        const AfcCandidate *candidate = &mixture->candidates[c];
        int place = c;
        for (; place > 0 && sorted[place - 1].value > candidate->value; place--)
            sorted[place] = sorted[place - 1];
        sorted[place].value = candidate->value;
        total += sorted[place].credit = outlook->profile[candidate->profile].credit;
    }
    /* The mean of the middle fifth, which unlike one middle value moves smoothly with the data. */
    double below = 0, sum = 0;
    for (int c = 0; c < mixture->count; c++) {
        double from = afc_clamp(below / total, 0.4, 0.6);
        below += sorted[c].credit;
        sum += sorted[c].value * (afc_clamp(below / total, 0.4, 0.6) - from);
    }
    return sum / 0.2;
}

static void collect_candidates(const AfcPoolOutlook *outlook, int ahead, AfcPoolMixture *mixture)
{
    int place = (ahead - 1) % outlook->history->cycle;
    mixture->count = 0;
    for (int p = 0; p < outlook->profiles; p++) {
        const AfcProfile *profile = &outlook->profile[p];
        double season = profile->next ? profile->next[place] / outlook->level : NAN;
        for (AfcLevelWindow window = 0; window < AFC_LEVEL_WINDOWS; window++) {
            double value = profile->level[window] * season;
            if (!(value >= 0 && value <= MOST_CANDIDATE))
                continue;
            mixture->candidates[mixture->count++] = (AfcCandidate){p, window, value};
        }
    }
    if (mixture->count == 0)
        return;
    double median = credited_median(outlook, mixture);
    for (int c = 0; c < mixture->count; c++) {
        AfcCandidate *candidate = &mixture->candidates[c];
        double gap = fabs(candidate->value - median);
        /* From 0 to 4, and 2 at a third of the median. */
        candidate->distance = 4 * gap / (gap + (median + LOW) / 3);
    }
}

/* Real pools seldom hold such a profile, so what to make of it is not left to be learned. */
static double gross_misfit(const AfcProfile *profile)
{
    return GROSS_MISFIT_PENALTY * fmax(profile->gap - GROSS_MISFIT, 0);
}

static void weigh_candidates(const AfcCoefficients *learned, const AfcPoolOutlook *outlook,
                             AfcPoolMixture *mixture)
{
    const double *traits = mixture->traits;
    double by_source[AFC_SIBLINGS + 1], by_profile[AFC_MAX_PROFILES], by_window[AFC_LEVEL_WINDOWS];
    for (int source = 0; source <= AFC_SIBLINGS; source++)
        by_source[source] = dot(learned->source[source], traits, AFC_TRAITS);
    for (int p = 0; p < outlook->profiles; p++) {
        double own_traits[AFC_PROFILE_TRAITS];
        profile_traits(outlook, p, own_traits);
        by_profile[p] = by_source[afc_min(p, AFC_SIBLINGS)] - gross_misfit(&outlook->profile[p]) +
                        dot(learned->profile, own_traits, AFC_PROFILE_TRAITS) +
                        (p >= AFC_SIBLINGS ? learned->group[p - AFC_SIBLINGS] : 0);
    }
    for (AfcLevelWindow window = 0; window < AFC_LEVEL_WINDOWS; window++)
        by_window[window] = dot(learned->window[window], traits, AFC_TRAITS);
    /* A softplus, so that no candidate ever gains by being far from the others. */
    double odds = exp(fmin(-dot(learned->distance, traits, AFC_TRAITS), 30));
    double by_distance = -log1p(odds);
    mixture->distance_slope = odds / (1 + odds);

    double highest = -INFINITY, total = 0;
    for (int c = 0; c < mixture->count; c++) {
        AfcCandidate *candidate = &mixture->candidates[c];
        candidate->weight = by_profile[candidate->profile] + by_window[candidate->window] +
                            by_distance * candidate->distance;
        highest = candidate->weight > highest ? candidate->weight : highest;
    }
    for (int c = 0; c < mixture->count; c++)
        total += mixture->candidates[c].weight = exp(mixture->candidates[c].weight - highest);
    for (int c = 0; c < mixture->count; c++)
        mixture->candidates[c].weight /= total;
}

/* Errors are measured against the forecast, and where that is next to nothing, the level. */
static double error_unit(const AfcPoolMixture *mixture)
{
    return mixture->value + LOW;
}

bool afc_mix(const AfcWeights *weights, const AfcPoolOutlook *outlook, int ahead,
             AfcPoolMixture *mixture)
{
    const AfcCoefficients *learned = &weights->named;
    collect_candidates(outlook, ahead, mixture);
    if (mixture->count == 0)
        return false;
    find_traits(outlook, ahead, mixture->traits);
    weigh_candidates(learned, outlook, mixture);

    double mean = 0, unseasonal = 0, disagreement = 0;
    memset(mixture->borrowed, 0, sizeof mixture->borrowed);
    for (int c = 0; c < mixture->count; c++) {
        const AfcCandidate *candidate = &mixture->candidates[c];
        const AfcProfile *profile = &outlook->profile[candidate->profile];
        mean += candidate->weight * candidate->value;
        unseasonal += candidate->weight * profile->level[candidate->window] * profile->mean;
        if (candidate->profile >= AFC_SIBLINGS)
            mixture->borrowed[candidate->profile - AFC_SIBLINGS] += candidate->weight;
    }
    for (int c = 0; c < mixture->count; c++)
        disagreement += mixture->candidates[c].weight * fabs(mixture->candidates[c].value - mean);

    find_terms(outlook, ahead, mean, mixture->terms);
    double log_growth = fixed_growth(outlook, ahead) +
                        GROWTH_UNIT * dot(learned->growth, mixture->terms, AFC_GROWTH_TERMS);
    mixture->mean = mean;
    mixture->growth = exp(afc_clamp(log_growth, -MOST_LOG_GROWTH, MOST_LOG_GROWTH));
    mixture->value = mixture->growth * mean;
    mixture->seasonal = mixture->growth * (mean - unseasonal / outlook->level);
    /* With a value or two, the candidates agree for want of anything to differ on. */
    disagreement = fmax(disagreement, UNSEEN_DISAGREEMENT * mean / (1 + afc_square(outlook->age)));
    mixture->traits[AFC_TRAITS] = log(disagreement / (mean + LOW) + 0.005) + 3;
    double log_error = dot(learned->error, mixture->traits, AFC_TRAITS + 1);
    mixture->error = error_unit(mixture) * exp(afc_clamp(log_error, -10, 3));
    return true;
}

void afc_add_gradient(const AfcPoolOutlook *outlook, const AfcPoolMixture *mixture, double actual,
                      double importance, AfcWeights *gradient)
{
    AfcCoefficients *slopes = &gradient->named;
    const double *traits = mixture->traits;
    double miss = mixture->value - actual;
    double slope = importance * afc_clamp(miss / SMOOTH_LOSS, -1, 1);
    add_multiple(slopes->growth, slope * mixture->value * GROWTH_UNIT, mixture->terms,
                 AFC_GROWTH_TERMS);

    /* A score moves the mean by its weight times its candidate's distance from the mean. */
    double by_profile[AFC_MAX_PROFILES] = {}, by_window[AFC_LEVEL_WINDOWS] = {}, by_distance = 0;
    for (int c = 0; c < mixture->count; c++) {
        const AfcCandidate *candidate = &mixture->candidates[c];
        double by_score =
            slope * mixture->growth * candidate->weight * (candidate->value - mixture->mean);
        by_profile[candidate->profile] += by_score;
        by_window[candidate->window] += by_score;
        by_distance += by_score * candidate->distance;
    }
    for (int p = 0; p < outlook->profiles; p++) {
        double own_traits[AFC_PROFILE_TRAITS];
        profile_traits(outlook, p, own_traits);
        add_multiple(slopes->source[afc_min(p, AFC_SIBLINGS)], by_profile[p], traits, AFC_TRAITS);
        add_multiple(slopes->profile, by_profile[p], own_traits, AFC_PROFILE_TRAITS);
        if (p >= AFC_SIBLINGS)
            slopes->group[p - AFC_SIBLINGS] += by_profile[p];
    }
    for (AfcLevelWindow window = 0; window < AFC_LEVEL_WINDOWS; window++)
        add_multiple(slopes->window[window], by_window[window], traits, AFC_TRAITS);
    add_multiple(slopes->distance, by_distance * mixture->distance_slope, traits, AFC_TRAITS);

    /* The pinball loss of a quantile, on the logarithm of the error, smoothed in the same way. */
    double within = afc_clamp(0.5 + 5 * (1 - fabs(miss) / mixture->error), 0, 1);
    add_multiple(slopes->error, within - AFC_ERROR_QUANTILE, traits, AFC_TRAITS + 1);
}
