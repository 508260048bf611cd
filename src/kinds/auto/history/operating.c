#include "kinds/auto/history/operating.h"

#include "kinds/auto/history/events.h"
#include "model/recurring/recurring.h"
#include "numeric/stats/summary.h"

constexpr double OPENING_CHANCE = 0.02; /* below which first zeros are not like the later ones */
constexpr double SWITCHING = 0.005;   /* the probability, each step, of another predictor's turn */
constexpr double RESUMING_MONTHS = 7; /* over which the probability of resuming falls by e */
constexpr double EXCEPTION = 0.02;    /* the probability that a habit is broken */
constexpr int FEWEST_COUNTS = 24;     /* that show small counts to have opened, not to be rare */
constexpr int MOST_TRIALS =
    2; /* periods with a trifle of traffic, such as a charter, before an opening */
constexpr double TRIAL_SIZE = 0.02; /* of the greatest value */
constexpr int LONGEST_ROTATION = 28;
constexpr int MOST_PREDICTORS = 7;

static bool is_traffic(double value)
{
    return value != 0 && !isnan(value);
}

static int longest_zero_run(const double *y, int from, int end)
{
    int longest = 0;
    for (int t = from, run = 0; t < end; t++) {
        run = is_traffic(y[t]) ? 0 : run + (y[t] == 0);
        longest = afc_max(longest, run);
    }
    return longest;
}

/* Whether a run of zeros is longer than any in [from, end), and too long for their share there. */
static bool is_beyond_chance(int run, const double *y, int from, int end, double chance)
{
    double zeros = 0.5, known = 1;
    for (int t = from; t < end; t++) {
        zeros += y[t] == 0;
        known += !isnan(y[t]);
    }
    /* Few values leave the share itself in doubt. */
    double likelihood = 1;
    for (int i = 0; i < run && likelihood >= chance; i++)
        likelihood *= (zeros + i) / (known + i);
    return run > longest_zero_run(y, from, end) && likelihood < chance;
}

int afc_zeros_before_opening(const AfcData *data)
{
    int first = 0, end = data->n, trials = 0;
    double least, greatest;
    afc_range(data->y, data->n, &least, &greatest);
    for (int t = 0; t < end && !(data->y[t] > TRIAL_SIZE * greatest) && trials <= MOST_TRIALS;
         t++) {
        trials += is_traffic(data->y[t]);
        if (data->y[t] == 0)
            first = t + 1;
    }
    if (first == 0 || !(greatest > 0))
        return 0;
    while (!is_traffic(data->y[end - 1]))
        end--;
    int run = longest_zero_run(data->y, 0, first), counts = 0;
    for (int t = first; t < end; t++)
        counts += is_traffic(data->y[t]);
    if (counts < FEWEST_COUNTS && greatest <= AFC_SMALL_COUNT &&
        fabs(greatest - round(greatest)) <= AFC_NEARLY_WHOLE * greatest)
        return 0;
    return least == 0 && is_beyond_chance(run, data->y, first, end, OPENING_CHANCE) ? first : 0;
}

/* The discounted share of values with traffic, at each place of a cycle. */
typedef struct Predictor {
    int cycle;
    double discount, prior, weight;
    double *traffic, *seen;
    double before; /* the last value, or what was predicted of it */
} Predictor;

typedef struct Filter {
    Predictor predictors[MOST_PREDICTORS];
    int count;
    double months;   /* in a step, and at most 1 */
    double stopped;  /* the probability */
    double duration; /* of the stop, in steps, if so */
} Filter;

static void add_predictor(Filter *filter, int cycle, double discount, double prior)
{
    assert(filter->count < MOST_PREDICTORS);
    filter->predictors[filter->count++] = (Predictor){
        cycle, discount, prior, prior, AFC_NEW(double, cycle), AFC_NEW(double, cycle), 1};
}

/* The lag at which the latest zeros repeat best, as for a flight every third day. */
static int find_rotation(const AfcData *data)
{
    int best = 2, fewest = INT_MAX, longest = afc_min(LONGEST_ROTATION, data->n / 6);
    for (int lag = 2; lag <= longest; lag++) {
        int unlike = 0;
        for (int t = afc_max(longest, data->n - 8 * LONGEST_ROTATION); t < data->n; t++)
            unlike += (data->y[t] == 0) != (data->y[t - lag] == 0);
        best = unlike < fewest ? lag : best;
        fewest = afc_min(fewest, unlike);
    }
    return best;
}

static Filter begin_filter(const AfcData *data, AfcSeasons seasons, bool is_count)
{
    Filter filter = {.months = fmin(afc_step_days(data->step) / 30, 1)};
    double seasonal = exp(-1 + (SEASONAL_ODDS + is_count * COUNT_ODDS) * filter.months);
    add_predictor(&filter, 1, SHORT_MEMORY, 1);
    add_predictor(&filter, 1, pow(LONG_MEMORY, sqrt(filter.months)), 1);
    add_predictor(&filter, find_rotation(data), SHORT_MEMORY, EXCEPTION * seasonal);
    for (int cycle = seasons.period, i = 0;
         cycle > 1 && i < 1 + (seasons.long_period > seasons.period); i++) {
        add_predictor(&filter, cycle, SEASON_MEMORY, seasonal);
        add_predictor(&filter, cycle, SHORT_MEMORY, seasonal);
        cycle = seasons.long_period;
    }
    return filter;
}

/* A season that has not been seen is taken to be like the slot before it. */
static double predicted(const Predictor *predictor, int t)
{
    int place = t % predictor->cycle;
    double belief = EVEN_BELIEF, base = 0.5;
    if (predictor->cycle > 2) {
        belief = SEASON_PRIOR;
        base = afc_clamp(predictor->before, 5 * EXCEPTION, 1 - 5 * EXCEPTION);
    }
    return (predictor->traffic[place] + belief * base) / (predictor->seen[place] + belief);
}

/* Moves on by a step, and returns the probability that it began in a stop and stays there. */
static double advance(Filter *filter, double stopping)
{
    double resuming = RESUMING / (1 + filter->duration) *
                      exp(-filter->duration * filter->months / RESUMING_MONTHS);
    double stays = filter->stopped * (1 - resuming);
    filter->stopped = stays + (1 - filter->stopped) * stopping * filter->months;
    filter->duration = 1 + filter->duration * stays / filter->stopped;
    return stays / filter->stopped;
}

/* Bayes' rule, on the stop and on the predictors' weights; then the predictors learn. */
static void observe(Filter *filter, int t, bool has_traffic, double if_open)
{
    double open = 1 - filter->stopped, stopped = has_traffic ? 0 : filter->stopped;
    double total = stopped + open * (has_traffic ? if_open : 1 - if_open) + 1e-300;
    filter->stopped = fmin(stopped / total, 1 - 1e-12);
    for (Predictor *each = filter->predictors; each < filter->predictors + filter->count; each++) {
        double chance = predicted(each, t);
        each->weight *= (stopped + open * (has_traffic ? chance : 1 - chance)) / total;
        each->weight += (SWITCHING + SURPRISED_SWITCHING * afc_square(afc_square(1 - total))) *
                        (each->prior / 2 - each->weight);
        /* A stop says nothing of how common zeros are otherwise, but it may be a season's. */
        double step = each->cycle > 2 ? 1 : 1 - filter->stopped,
               kept = 1 - step * (1 - each->discount);
        int place = t % each->cycle;
        each->traffic[place] = kept * each->traffic[place] + step * has_traffic;
        each->seen[place] = kept * each->seen[place] + step;
    }
}

/* The probability of traffic if the series is open, and the seasonal predictors' weight in it. */
static double predict_if_open(const Filter *filter, int t, double *seasonal)
{
    double chance = 0, total = 0;
    *seasonal = 0;
    for (const Predictor *each = filter->predictors; each < filter->predictors + filter->count;
         each++) {
        chance += each->weight * predicted(each, t);
        *seasonal += each->cycle > 1 ? each->weight : 0;
        total += each->weight;
    }
    *seasonal /= total;
    return chance / total;
}

/*
 * One-step prediction can't tell a season off from a stop when it is months of days or weeks long.
 * So the horizon repeats last year as far as last year's long runs of zeros repeated those before.
 */
static void repeat_yearly_pause(const AfcData *data, AfcOperating *result)
{
    int year = afc_steps_in_year(data->step), n = data->n, shortest = afc_max(year / 12, 3);
    double compared = shortest / 4.0, repeated = 0;
    for (int t = afc_max(n - year, year), run = 0; t < n; t++) {
        run = is_traffic(data->y[t]) ? 0 : run + (data->y[t] == 0);
        compared += run >= shortest;
        repeated += run >= shortest && data->y[t - year] == 0;
    }
    double weight = afc_majority(repeated / compared);
    result->is_seasonal |= weight > 0.5;
    if (weight > 0.5) {
        result->closed_from = INT_MAX;
        memset(result->stopped, 0, (size_t)n);
    }
    for (int t = n; weight > 0 && t < n + data->horizon; t++) {
        bool had_traffic = data->y[n - year + (t - n) % year] != 0;
        result->chance[t] +=
            weight * (afc_clamp(had_traffic, EXCEPTION, 1 - EXCEPTION) - result->chance[t]);
        result->share[t] += weight * (had_traffic - result->share[t]);
    }
}

/* Dates on which a daily series is shut every year. */
static void repeat_closing_days(const AfcData *data, AfcOperating *result)
{
    double *traffic = AFC_NEW(double, data->n);
    for (int t = 0; t < data->n; t++)
        traffic[t] = isnan(data->y[t]) ? NAN : data->y[t] != 0;
    const double *effect = afc_recurring_days(traffic, data);
    for (int t = 0; t < data->n + data->horizon; t++) {
        result->chance[t] *= afc_majority(1 + effect[t]);
        result->share[t] *= afc_majority(1 + effect[t]);
    }
}

AfcOperating afc_read_operating(const AfcData *data, AfcSeasons seasons, bool is_count)
{
    int n = data->n, length = n + data->horizon;
    AfcOperating result = {afc_filled(1, (size_t)length), afc_filled(1, (size_t)length),
                           AFC_NEW(bool, n), INT_MAX};
    double least, greatest;
    afc_range(data->y, n, &least, &greatest);
    if (least != 0 || greatest == 0)
        return result;

    Filter filter = begin_filter(data, seasons, is_count);
    double *stopped = AFC_NEW(double, length), *continued = AFC_NEW(double, length);
    double stopping = pow(10, STOPPING + is_count * COUNT_STOPPING), since_zero = 0;
    for (int t = 0; t < length; t++) {
        if (t % 4096 == 0)
            afc_check_interrupts();
        /* Ahead, another stop is the less likely the longer ago the last zero was. */
        if (t == n)
            stopping *= exp(-since_zero * filter.months / RESUMING_MONTHS);
        continued[t] = advance(&filter, stopping);
        double seasonal, if_open = predict_if_open(&filter, t, &seasonal),
                         open = 1 - filter.stopped;
        /* The forecast is the likelier case, but the mean where zeros are scattered at random. */
        double decided = is_count || if_open < 0.5 ? afc_majority(seasonal) : 1;
        result.chance[t] = open * if_open;
        result.share[t] = afc_majority(afc_majority(open)) *
                          (if_open + decided * (afc_majority(if_open) - if_open));
        bool is_known = t < n && !isnan(data->y[t]);
        if (is_known)
            observe(&filter, t, data->y[t] != 0, if_open);
        for (Predictor *each = filter.predictors; each < filter.predictors + filter.count; each++)
            each->before = is_known ? data->y[t] != 0 : predicted(each, t);
        stopped[t] = filter.stopped;
        since_zero = is_known && data->y[t] == 0 ? 0 : since_zero + 1;
        if (t == n - 1) {
            result.is_seasonal = seasonal > 0.75;
            result.is_intermittent =
                !result.is_seasonal && if_open < 0.85 && predicted(&filter.predictors[1], t) < 0.75;
        }
    }
    /* Backward: a stop that is going on at the next slot began there, or was going on here. */
    for (int t = n - 1; t >= 0; t--) {
        if (t < n - 1)
            stopped[t] = stopped[t + 1] * continued[t + 1] +
                         (1 - stopped[t + 1]) * stopped[t] * is_traffic(data->y[t + 1]);
        result.stopped[t] = stopped[t] > 0.5;
    }
    bool is_closed = result.stopped[n - 1], is_repeated = false;
    for (int t = n - 1; is_closed && t >= 0 && !is_traffic(data->y[t]); t--) {
        result.closed_from = t;
        result.stopped[t] = true;
    }
    for (int t = 0, cycle = seasons.long_period; t < n; t++) {
        if (data->y[t] == 0 && result.chance[t] > 0.9 && !result.is_intermittent)
            result.stopped[t] = true;
        if (result.is_seasonal && t >= cycle && data->y[t] == 0 && data->y[t - cycle] == 0) {
            result.stopped[t] = result.stopped[t - cycle] = false;
            is_repeated = true;
        }
    }
    result.is_seasonal &= is_repeated;
    if (seasons.yearly)
        repeat_yearly_pause(data, &result);
    if (seasons.yearly && afc_step_class(data->step) == AFC_DAILY && !result.is_intermittent)
        repeat_closing_days(data, &result);
    return result;
}
