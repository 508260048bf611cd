#include "model/pool/learning.h"

#include "model/capacity.h"
#include "numeric/stats/random.h"
#include "numeric/stats/summary.h"

/* Each checkpoint trains on origins drawn from this many cycles before it. */
constexpr int TRAINING_CYCLES = 6;
constexpr int ORIGINS_PER_SERIES = 8;
constexpr int MOST_ORIGINS = 8000;
constexpr int ORIGINS_PER_BATCH = 16;
constexpr int STEPS_PER_ORIGIN = 6;
constexpr int CYCLES_AHEAD_WITHOUT_SEASONS = 3;

/* Kingma and Ba, "Adam: a method for stochastic optimization". */
constexpr double RATE = 0.01;
constexpr double GRADIENT_MEMORY = 0.9;
constexpr double SQUARE_MEMORY = 0.99;
constexpr double LEAST_SQUARE = 1e-4;

/* The prior weighs as much as this many cycles of one series. */
constexpr double PRIOR_CYCLES = 100;

/* An error counts by this power of the size of its series: 1 would heed only the largest. */
constexpr double SIZE_POWER = 0.5;

constexpr int MOST_SERIES_FOR_MEANS = 400;
constexpr int EFFECT_ROUNDS = 20;

/* The members that have values before a checkpoint, to draw in proportion to the root of size. */
typedef struct Sample {
    int count;
    const AfcPoolMember **members;
    double *size;       /* the mean traffic, or capacity, of each */
    double *cumulative; /* sums of the roots */
    double cycles;      /* of values, in all */
} Sample;

typedef struct Optimizer {
    AfcWeights mean, square;
    int steps;
} Optimizer;

/* The member's data before a slot of the network. */
static AfcData data_before(const AfcPoolNetwork *network, const AfcPoolMember *member, int end)
{
    int64_t steps = network->start + end - member->data.start;
    return afc_slice(&member->data, 0, (int)afc_clamp((double)steps, 0, member->data.n), 0);
}

static Sample sample_before(const AfcPoolNetwork *network, int end, int cycle)
{
    Sample sample = {.members = AFC_NEW(const AfcPoolMember *, network->count),
                     .size = AFC_NEW(double, network->count),
                     .cumulative = AFC_NEW(double, network->count)};
    double total = 0;
    for (int i = 0; i < network->count; i++) {
        afc_check_interrupts();
        AfcData data = data_before(network, network->members[i], end);
        int from = data_before(network, network->members[i], end - TRAINING_CYCLES * cycle).n;
        int column = afc_find_role(&data, AFC_CAPACITY), flown = 0;
        const double *sizes = column < 0 ? data.y : afc_regressor(&data, column);
        double size = 0;
        bool is_traffic = true;
        for (int t = from; t < data.n; t++) {
            is_traffic &= !(data.y[t] < 0);
            if (data.y[t] > 0 && sizes[t] > 0) {
                size += sizes[t];
                flown++;
            }
        }
        if (!is_traffic || flown == 0 || isinf(size))
            continue;
        total += pow(size / flown, SIZE_POWER);
        sample.members[sample.count] = network->members[i];
        sample.size[sample.count] = size / flown;
        sample.cumulative[sample.count++] = total;
        sample.cycles += (double)flown / cycle;
    }
    return sample;
}

/* The geometric mean over the draws. */
static double usual_size(const Sample *sample)
{
    double sum = 0, total = 0;
    for (int i = 0; i < sample->count; i++) {
        sum += (sample->cumulative[i] - total) * log(sample->size[i]);
        total = sample->cumulative[i];
    }
    return exp(sum / total);
}

static int draw_member(const Sample *sample, AfcRandom *random)
{
    double drawn = afc_random_uniform(random) * sample->cumulative[sample->count - 1];
    int low = 0, high = sample->count - 1;
    while (low < high) {
        int middle = (low + high) / 2;
        if (sample->cumulative[middle] < drawn)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static const AfcPoolMember *evenly_taken(const Sample *sample, int place, int count)
{
    return sample->members[(int64_t)place * sample->count / count];
}

/* One series' own estimate of an effect, with the prior that steadied it taken out again. */
typedef struct Estimate {
    double value, variance;
} Estimate;

/*
 * The mean of an effect and its variance between series, by EM on the random-effects model
 * estimate ~ N(mean, between + its own variance). The vague prior counts as one more series.
 */
static void combine_estimates(const Estimate *estimates, int count, double *mean, double *deviation)
{
    double vague_mean = *mean, vague_variance = afc_square(*deviation), between = vague_variance;
    double precision = 1 / vague_variance;
    for (int round = 0; round < EFFECT_ROUNDS; round++) {
        precision = 1 / vague_variance;
        double sum = precision * vague_mean, squares = vague_variance;
        for (int i = 0; i < count; i++) {
            precision += 1 / (between + estimates[i].variance);
            sum += estimates[i].value / (between + estimates[i].variance);
        }
        *mean = sum / precision;
        for (int i = 0; i < count; i++) {
            double own = between / (between + estimates[i].variance);
            squares += afc_square(own * (estimates[i].value - *mean)) + (1 - own) * between;
        }
        between = squares / (count + 1);
    }
    *deviation = sqrt(between + 1 / precision);
}

static AfcDriverEffects learn_effects(const AfcPoolNetwork *network, const Sample *sample, int end)
{
    int count = afc_min(sample->count, MOST_SERIES_FOR_MEANS);
    AfcData *drivers = AFC_NEW(AfcData, count);
    AfcDriverEffects vague = {};
    for (int i = 0; i < count; i++) {
        AfcData data = data_before(network, evenly_taken(sample, i, count), end);
        drivers[i] = afc_as_load_factors(&data);
        if (drivers[i].regressors == 0)
            return vague;
    }
    if (count == 0)
        return vague;
    vague = afc_vague_effects(drivers, count, nullptr);
    AfcDriverEffects pooled = vague, *own = AFC_NEW(AfcDriverEffects, count);
    for (int i = 0; i < count; i++)
        own[i] = afc_update_effects(&vague, &drivers[i]);
    Estimate *estimates = AFC_NEW(Estimate, count);
    for (int j = 0; j < vague.count; j++) {
        int informed = 0;
        double prior_precision = 1 / afc_square(vague.deviation[j]);
        for (int i = 0; i < count; i++) {
            double precision = 1 / afc_square(own[i].deviation[j]),
                   gain = precision - prior_precision;
            double value = (precision * own[i].mean[j] - prior_precision * vague.mean[j]) / gain;
            if (gain > 1e-6 * prior_precision && isfinite(value))
                estimates[informed++] = (Estimate){value, 1 / gain};
        }
        if (informed > 0)
            combine_estimates(estimates, informed, &pooled.mean[j], &pooled.deviation[j]);
    }
    return pooled;
}

/* The first n slots of a member, as it was known at the checkpoint `end`. */
static AfcPooledHistory history_of(const AfcPoolNetwork *network, const AfcPoolMember *member,
                                   const AfcCheckpoint *checkpoint, int end, int n)
{
    AfcData data = data_before(network, member, end);
    AfcPooledHistory history = afc_indices_without(network, member, n);
    afc_complete_history(&history, &data, afc_driver_factors(&checkpoint->effects, &data),
                         network->start, 0);
    history.usual = checkpoint->usual;
    history.moving_days = network->moving_days;
    return history;
}

/* Adds how badly no season and each group's fit a member, where it has a whole cycle to show it. */
static void add_misfits(const AfcPooledHistory *history, double *sums, double *counts)
{
    AfcPoolOutlook outlook;
    if (!afc_pool_outlook(history, history->n, &outlook) || outlook.age < history->cycle)
        return;
    double misfits[1 + AFC_MAX_GROUPS], least = NAN;
    for (int i = 0; i <= history->groups; i++) {
        const AfcProfile *profile = &outlook.profile[i == 0 ? AFC_NO_SEASON : AFC_SIBLINGS + i - 1];
        misfits[i] = profile->evidence > 0 ? profile->misfit : NAN;
        least = fmin(least, misfits[i]);
    }
    for (int i = 0; i <= history->groups; i++) {
        if (!isnan(misfits[i])) {
            sums[i] += misfits[i] - least;
            counts[i]++;
        }
    }
}

/* It tells a series with few values of its own which siblings are worth believing. */
static void learn_misfits(const AfcPoolNetwork *network, const Sample *sample, int end,
                          AfcCheckpoint *checkpoint)
{
    double sums[1 + AFC_MAX_GROUPS] = {}, counts[1 + AFC_MAX_GROUPS] = {};
    int count = afc_min(sample->count, MOST_SERIES_FOR_MEANS);
    for (int i = 0; i < count; i++) {
        afc_check_interrupts();
        AfcScope *scope = afc_scope_open();
        AfcPooledHistory history =
            history_of(network, evenly_taken(sample, i, count), checkpoint, end, end);
        add_misfits(&history, sums, counts);
        afc_scope_close(scope);
    }
    /* One more series, which fits them all alike, steadies a small pool. */
    for (int i = 0; i <= AFC_MAX_GROUPS; i++)
        checkpoint->usual.misfit[i] = sums[i] / (counts[i] + 1);
}

/* Forecasts a drawn member from a drawn origin, and adds the gradient of the errors. */
static void add_origin(const AfcPoolNetwork *network, const Sample *sample,
                       const AfcCheckpoint *checkpoint, int end, AfcRandom *random,
                       AfcWeights *gradient)
{
    int drawn = draw_member(sample, random);
    const AfcPoolMember *member = sample->members[drawn];
    AfcData data = data_before(network, member, end);
    int cycle = afc_pool_cycle(data.step);
    int reach = afc_main_period(data.step, 0) > 1 ? cycle : CYCLES_AHEAD_WITHOUT_SEASONS * cycle;
    int origin = end - 1 - afc_random_below(random, afc_min(TRAINING_CYCLES * cycle, end - 1));
    int steps = afc_min(reach, end - origin);
    if (network->start + origin + steps <= data.start)
        return;

    AfcPooledHistory history = history_of(network, member, checkpoint, end, origin + steps);
    AfcPoolOutlook outlook;
    if (!afc_pool_outlook(&history, origin, &outlook) || outlook.in_shock)
        return;
    int stride = afc_max(reach / STEPS_PER_ORIGIN, 1);
    for (int ahead = 1 + afc_random_below(random, stride); ahead <= steps; ahead += stride) {
        int t = origin + ahead - 1;
        AfcPoolMixture mixture;
        if (isnan(history.value[t]) || history.in_shock[t] ||
            !afc_mix(&checkpoint->weights, &outlook, ahead, &mixture))
            continue;
        /* An error counts by the root of the series' size at the time, which the draw didn't know.
         */
        double size = history.capacity ? history.capacity[t] : outlook.level;
        double importance = fmin(pow(size / sample->size[drawn], SIZE_POWER), 2);
        afc_add_gradient(&outlook, &mixture, history.value[t] / outlook.level, importance,
                         gradient);
    }
}

/* One step of Adam, with a pull toward the prior that is not scaled with the gradient. */
static void descend(Optimizer *optimizer, const AfcWeights *gradient, const AfcWeights *prior,
                    double rate, double pull, AfcWeights *weights)
{
    optimizer->steps++;
    double mean_bias = 1 - pow(GRADIENT_MEMORY, optimizer->steps);
    double square_bias = 1 - pow(SQUARE_MEMORY, optimizer->steps);
    for (int k = 0; k < AFC_COEFFICIENTS; k++) {
        double *mean = &optimizer->mean.all[k], *square = &optimizer->square.all[k];
        *mean += (1 - GRADIENT_MEMORY) * (gradient->all[k] - *mean);
        *square += (1 - SQUARE_MEMORY) * (afc_square(gradient->all[k]) - *square);
        double moved = weights->all[k] -
                       rate * (*mean / mean_bias) / sqrt(*square / square_bias + LEAST_SQUARE);
        weights->all[k] = prior->all[k] + (moved - prior->all[k]) / (1 + rate * pull);
    }
}

static void train(const AfcPoolNetwork *network, const Sample *sample, const AfcWeights *prior,
                  int end, Optimizer *optimizer, AfcCheckpoint *checkpoint)
{
    AfcRandom random = {(uint64_t)(network->start + end)};
    int batches =
        (int)fmin((double)ORIGINS_PER_SERIES * sample->count, MOST_ORIGINS) / ORIGINS_PER_BATCH;
    for (int batch = 0; batch < batches; batch++) {
        AfcWeights gradient = {};
        for (int i = 0; i < ORIGINS_PER_BATCH; i++) {
            afc_check_interrupts();
            AfcScope *scope = afc_scope_open();
            add_origin(network, sample, checkpoint, end, &random, &gradient);
            afc_scope_close(scope);
        }
        /* The rate falls to 0, so that the last batches count for no more than the others. */
        descend(optimizer, &gradient, prior, RATE * (batches - batch) / batches,
                PRIOR_CYCLES / sample->cycles, &checkpoint->weights);
    }
}

const AfcCheckpoints *afc_learn(const AfcPoolNetwork *network)
{
    const AfcData *any = &network->members[0]->data;
    int cycle = afc_pool_cycle(any->step);
    const AfcWeights *prior = afc_starting_weights(afc_find_role(any, AFC_CAPACITY) >= 0,
                                                   afc_main_period(any->step, 0) > 1);
    bool mixes = afc_mixes_candidates(any->step);
    /* Checkpoints lie at fixed positions, so that more data adds to them and changes none. */
    int last = network->n - (int)afc_floor_mod(network->start + network->n, cycle);
    AfcCheckpoints *kept = AFC_NEW(AfcCheckpoints, 1);
    if (last < 2)
        return kept;
    int count = (last - 2) / cycle + 1;
    kept->first = last - (afc_min(count, AFC_MAX_CHECKPOINTS) - 1) * cycle;
    Optimizer *optimizer = AFC_NEW(Optimizer, 1);
    AfcCheckpoint checkpoint = {.weights = *prior};
    for (int end = mixes ? last - (count - 1) * cycle : kept->first; end <= last; end += cycle) {
        AfcScope *scope = afc_scope_open();
        Sample sample = sample_before(network, end, cycle);
        checkpoint.usual.size = usual_size(&sample);
        checkpoint.effects = learn_effects(network, &sample, end);
        if (mixes) {
            learn_misfits(network, &sample, end, &checkpoint);
            train(network, &sample, prior, end, optimizer, &checkpoint);
        }
        afc_scope_close(scope);
        if (end >= kept->first)
            kept->at[kept->count++] = checkpoint;
    }
    return kept;
}
