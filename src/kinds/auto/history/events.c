#include "kinds/auto/history/events.h"

#include "numeric/stats/summary.h"

#include <stdlib.h>

constexpr int OTHER_CYCLES = 6;       /* that a change is compared with */
constexpr double QUIET_SHARE = 0.4;   /* of the changes, which no shock is taken to reach */
constexpr double QUIET_SIZE = 0.5244; /* that quantile of |N(0, 1)| */
constexpr int RECENT_CYCLES = 2;
constexpr double BLIND_NOISE = 0.3;     /* over the count of changes, added to their deviation */
constexpr double NOISE_DISCOUNT = 0.97; /* of earlier changes in the local variance */
constexpr double COUNT_NOISE = 0.15;    /* the variance of a small count, over its size */
constexpr double PART_SIZE = 0.5;       /* the mean and deviation of a first period's shortfall */
constexpr double SLIP_DENSITY = 0.06;   /* of a slip upward, beside an unfinished period's 1 */

/* A known value, as the filter sees it. */
typedef struct Value {
    int slot;
    double adjusted; /* z without the season and the trend that other cycles show */
    double surprise; /* its change */
    double variance; /* of an ordinary change */
} Value;

/* The median of the changes over the same slots of the nearest other cycles, and their spread. */
static double usual_change(const double *z, int n, int from, int to, int period, double *spread)
{
    double others[OTHER_CYCLES + 1];
    int count = 0;
    for (int k = 1; k <= 2 * OTHER_CYCLES && count < OTHER_CYCLES; k++)
        for (int lag = -k * period; lag <= k * period && count < OTHER_CYCLES;
             lag += 2 * k * period)
            if (from + lag >= 0 && to + lag < n && !isnan(z[to + lag] - z[from + lag]))
                others[count++] = z[to + lag] - z[from + lag];
    /* One or two can't outvote an event among them, so no change at all gets a vote too. */
    if (count <= 2)
        others[count++] = 0;
    double median = afc_small_median(others, count);
    for (int i = 0; spread && i < count; i++)
        others[i] = fabs(others[i] - median);
    if (spread)
        *spread = afc_small_median(others, count);
    return median;
}

/* The median, over other years, of the largest surprise within a few days of this time of year. */
static double yearly_turn(const double *surprise, int n, int t, int year)
{
    double largest[OTHER_CYCLES];
    int count = 0, reach = afc_max(year / 90, 1);
    for (int then = t % year; then < n; then += year) {
        if (then == t || abs(then - t) > OTHER_CYCLES / 2 * year)
            continue;
        largest[count] = 0;
        for (int near = afc_max(then - reach, 0); near <= afc_min(then + reach, n - 1); near++)
            if (fabs(surprise[near]) > largest[count])
                largest[count] = fabs(surprise[near]);
        count++;
    }
    return count > 0 ? afc_small_median(largest, count) : 0;
}

/* How far a change is from the more alike of those a cycle before and after; NaN if none is known.
 */
static double unlike_neighbours(AfcEventInput input, int from, int to, int period)
{
    const double *z = input.z;
    double least = NAN;
    for (int lag = -period; period > 1 && lag <= period; lag += 2 * period)
        if (from + lag >= 0 && to + lag < input.n)
            least = fmin(least, fabs(z[to] - z[from] - z[to + lag] + z[from + lag]));
    return least;
}

/* Sets each surprise, and as its variance what the other cycles give reason for. */
static void measure_surprises(AfcEventInput input, Value *values, int count, double *by_slot)
{
    double *y = AFC_NEW(double, input.n);
    for (int t = 0; input.logarithmic && t < input.n; t++)
        y[t] = exp(input.z[t]);
    for (int i = 1; i < count; i++) {
        if (i % 4096 == 0)
            afc_check_interrupts();
        int from = values[i - 1].slot, to = values[i].slot;
        double spread, usual = usual_change(input.z, input.n, from, to, input.period, &spread);
        double surprise = by_slot[to] = values[i].surprise = input.z[to] - input.z[from] - usual;
        values[i].adjusted = values[i - 1].adjusted + surprise;
        values[i].variance = afc_square(SEASON_FACTOR * spread);
        /* Nor is a change that a neighbouring cycle has too: the season itself has changed. */
        double unrepeated = fmin(unlike_neighbours(input, from, to, input.period),
                                 unlike_neighbours(input, from, to, input.short_period));
        if (unrepeated < fabs(surprise))
            values[i].variance += afc_square(REPEAT_FACTOR * (fabs(surprise) - unrepeated));
        if (!input.logarithmic)
            continue;
        /* Near zero the logarithm of a straight line bends sharply, which is no event. */
        double straight = y[from] + usual_change(y, input.n, from, to, input.period, nullptr);
        double miss = fabs(y[to] - straight) / fmin(y[to], straight);
        if (straight > 0 && miss < fabs(surprise))
            values[i].variance += afc_square(fabs(surprise) - miss);
        values[i].variance += COUNT_NOISE * input.count / fmax(y[from], y[to]);
    }
}

static Value *prepare_values(AfcEventInput input, int count)
{
    Value *values = AFC_NEW(Value, count);
    for (int t = 0, i = 0; t < input.n; t++)
        if (!isnan(input.z[t]))
            values[i++].slot = t;
    double *surprises = afc_filled(NAN, (size_t)input.n);
    measure_surprises(input, values, count, surprises);
    double quiet = count > 1 ? afc_size_quantile(surprises, input.n, QUIET_SHARE) / QUIET_SIZE : 0;
    /* A long shock spoils many of the comparisons, but the latest show what is ordinary now. */
    int recent = values[afc_max(count - RECENT_CYCLES * afc_max(input.period, 12), 0)].slot;
    quiet = fmin(quiet, RECENT_NOISE *
                            afc_size_quantile(surprises + recent, input.n - recent, QUIET_SHARE) /
                            QUIET_SIZE);
    double usual = afc_square(quiet) + afc_square(BLIND_NOISE / count), local = usual;
    for (int i = 0; i < count; i++) {
        values[i].variance += afc_square(NOISE_FACTOR) * local + afc_square(input.least_noise);
        if (input.year > 0)
            values[i].variance +=
                afc_square(yearly_turn(surprises, input.n, values[i].slot, input.year));
        double square = fmin(afc_square(values[i].surprise), MOST_NOISE * usual);
        local += (1 - NOISE_DISCOUNT) * (square - local);
    }
    return values;
}

typedef enum Regime : int { ORDINARY, ONSET_OF_EVENT, IN_SHOCK, REGIMES } Regime;

/* How a regime leads to the next value. The last two lead to an onset and to a shock. */
typedef enum Branch : int { ON_COURSE, SETTLES, OFF_COURSE, BRANCHES } Branch;

/* A regime's probability, and its estimate of the course's level. */
typedef struct Belief {
    double probability, level, variance;
} Belief;

typedef struct Step {
    Belief beliefs[REGIMES];            /* given the values up to this one */
    double branches[REGIMES][BRANCHES]; /* the probabilities of the ways from the value before */
} Step;

static Regime regime_after(Regime regime, Branch branch)
{
    if (branch != OFF_COURSE)
        return ORDINARY;
    return regime == ORDINARY ? ONSET_OF_EVENT : IN_SHOCK;
}

/* Student's t with one degree of freedom, for events, and with seven, for ordinary errors. */
static double event_density(double error, double variance)
{
    return sqrt(variance) / (M_PI * (variance + error * error));
}

static double ordinary_density(double error, double variance)
{
    return 0.385 / (sqrt(variance) * afc_square(afc_square(1 + error * error / (7 * variance))));
}

/* A Kalman update of a local level. */
static Belief observe(Belief before, double probability, double value, double noise)
{
    double error = value - before.level, variance = before.variance + noise;
    return (Belief){before.probability * probability * ordinary_density(error, variance),
                    before.level + before.variance / variance * error,
                    before.variance / variance * noise};
}

static void branch_out(Regime regime, Belief before, const Value *value, double onset,
                       Belief after[BRANCHES])
{
    const Value *last = value - 1;
    double steps = sqrt(value->slot - last->slot),
           noise = (1 - LASTING_NOISE) * value->variance / 2;
    double wander = LASTING_NOISE * value->variance * steps;
    const double returns[REGIMES] = {1 - onset, SPIKE_SHARE, SHOCK_ENDS};
    const double settles[REGIMES] = {0, SHIFT_SHARE, SHOCK_ENDS};
    before.variance += wander;
    after[ON_COURSE] = observe(before, returns[regime], value->adjusted, noise);
    Belief settled = {before.probability, last->adjusted,
                      (1 - LASTING_NOISE) * last->variance / 2 + wander};
    after[SETTLES] = observe(settled, settles[regime], value->adjusted, noise);

    double density, size = last->adjusted - before.level;
    if (regime == ORDINARY)
        density =
            event_density(value->adjusted - before.level, afc_square(ONSET_SIZE) * value->variance);
    else
        density = event_density(value->surprise + SHOCK_PULL * size,
                                afc_square(SHOCK_NOISE) * value->variance +
                                    afc_square(SHOCK_STEP * size));
    after[OFF_COURSE] = before;
    after[OFF_COURSE].probability *= (1 - returns[regime] - settles[regime]) * density;
}

/* Follows every branch, then merges those that reach one regime by their mean and variance. */
static void filter_value(const Step *before, const Value *value, double onset, Step *step)
{
    Belief after[REGIMES][BRANCHES], *merged = step->beliefs;
    double total = 0;
    for (Regime from = 0; from < REGIMES; from++) {
        branch_out(from, before->beliefs[from], value, onset, after[from]);
        for (Branch branch = 0; branch < BRANCHES; branch++) {
            double weight = step->branches[from][branch] = after[from][branch].probability + 1e-200;
            Belief *to = &merged[regime_after(from, branch)];
            to->probability += weight;
            double share = weight / to->probability,
                   distance = after[from][branch].level - to->level;
            to->level += share * distance;
            to->variance += share * (after[from][branch].variance +
                                     (1 - share) * distance * distance - to->variance);
            total += weight;
        }
    }
    for (Regime regime = 0; regime < REGIMES; regime++) {
        for (Branch branch = 0; branch < BRANCHES; branch++)
            step->branches[regime][branch] /= total;
        merged[regime].probability /= total;
    }
}

/*
 * The odds of a wrong last value against an onset. An unfinished period holds any share of the
 * whole with equal probability, so the density of its logarithm d is e^d.
 */
static double odds_of_error(double distance, double variance, int count)
{
    double density = SLIP_DENSITY * count / (count + 2 * YOUNG_ONSETS) +
                     exp(-fabs(distance)) * afc_clamp(-distance / sqrt(variance) / 3, 0, 1);
    return density / event_density(distance, afc_square(ONSET_SIZE) * variance);
}

/* An event's probability, less what is too improbable or, in least noises, too small to count. */
static double beyond_negligible(double probability, double size)
{
    return afc_clamp((probability - AFC_NEGLIGIBLE) / (1 - 2 * AFC_NEGLIGIBLE), 0, 1) *
           afc_clamp(fabs(size) - 1, 0, 1);
}

/* Goes backward: P(branch | all values) = P(its regime | all values) P(branch | that regime). */
static void smooth(AfcEventInput input, const Value *values, const Step *steps, int count,
                   AfcExplanation *result)
{
    double regimes[REGIMES], settled[REGIMES] = {};
    for (Regime regime = 0; regime < REGIMES; regime++)
        regimes[regime] = steps[count - 1].beliefs[regime].probability;
    for (int i = count - 1; i >= 0; i--) {
        int t = values[i].slot;
        double off = 1e-200, distance = 0, shift = 1e-200, jump = 0;
        for (Regime regime = ONSET_OF_EVENT; regime < REGIMES; regime++) {
            double own = values[i].adjusted - steps[i].beliefs[regime].level;
            off += fmax(regimes[regime] - settled[regime], 0);
            distance += fmax(regimes[regime] - settled[regime], 0) * own;
            shift += settled[regime];
            jump += settled[regime] * own;
        }
        result->trust[t] = 1 - beyond_negligible(off, distance / off / input.least_noise);
        result->course[t] = input.z[t] - distance / off;
        result->shift[t] = i > 0 ? beyond_negligible(shift, jump / shift / input.least_noise) : 0;
        result->jump[t] = result->shift[t] * jump / shift;

        double earlier[REGIMES] = {};
        for (Regime from = 0; i > 0 && from < REGIMES; from++)
            for (Branch branch = 0; branch < BRANCHES; branch++) {
                Regime to = regime_after(from, branch);
                double weight = regimes[to] * steps[i].branches[from][branch] /
                                steps[i].beliefs[to].probability;
                earlier[from] += weight;
                if (branch == SETTLES)
                    settled[from] = weight;
            }
        memcpy(regimes, earlier, sizeof regimes);
    }
}

/* The greatest known value among the next few at a lag from slot t. */
static double highest(AfcEventInput input, int t, int lag)
{
    double greatest = NAN;
    for (int k = 1; k <= OTHER_CYCLES && t + k * lag >= 0 && t + k * lag < input.n; k++)
        greatest = fmax(greatest, input.z[t + k * lag]);
    return greatest;
}

/*
 * Step by step, the recovery from a deep slump may look ordinary. In hindsight the slump lasts as
 * long as the values lie below their season in both an earlier cycle and a later one.
 */
static void extend_slumps(AfcEventInput input, AfcExplanation *result)
{
    double *before = afc_copy(input.z, (size_t)input.n), slump = 0, growth = 0;
    for (int t = input.period; t < input.n; t++) {
        double z = input.z[t], earlier = before[t - input.period] + growth;
        if (isnan(z + earlier)) {
            before[t] = isnan(z) ? earlier : z;
            continue;
        }
        double lasted = slump, begins = (1 - result->trust[t]) *
                                        afc_clamp((result->course[t] - z) / DEEP_SLUMP - 1, 0, 1);
        growth += (1 - lasted) * result->trust[t] * afc_clamp(z - earlier, -SLUMP_GAP, SLUMP_GAP) /
                  (1 + input.period);
        if (lasted + begins == 0)
            continue;
        double later = highest(input, t, input.period),
               gap = isnan(later) ? 0 : fmin(earlier, later) - z;
        slump = fmax(lasted, begins) * afc_clamp(gap / (SLUMP_GAP + input.extra_gap) - 1, 0, 1);
        double ended = fmax(lasted - slump, 0) * result->trust[t], within = fmax(slump, ended);
        result->jump[t] = (1 - within) * result->jump[t] + ended * (z - earlier);
        result->shift[t] = (1 - within) * result->shift[t] + ended;
        result->recovery[t] = ended;
        result->trust[t] *= 1 - slump;
        result->course[t] += slump * (earlier - result->course[t]);
        before[t] += slump * (earlier - z);
    }
}

/* At short steps, a departure that outlasts a cycle becomes the course, and is learned from. */
static void adopt_long_departures(AfcEventInput input, AfcExplanation *result)
{
    double run = 0, adopted = 0, distance = 0, cycle = afc_clamp(input.short_period, 4, 24);
    for (int t = 0; t < input.n; t++) {
        if (isnan(input.z[t]))
            continue;
        run = (1 - result->trust[t]) * (run + 1);
        double change = afc_clamp(run - cycle, 0, 1) - adopted,
               own = input.z[t] - result->course[t];
        result->jump[t] += change * (change > 0 ? own : distance);
        result->shift[t] = fmax(result->shift[t], fabs(change));
        adopted += change;
        result->trust[t] += adopted * (1 - result->trust[t]);
        distance = own;
    }
}

AfcExplanation afc_explain(AfcEventInput input)
{
    int n = input.n, count = afc_count_known(input.z, n);
    assert(count > 0);
    AfcExplanation result = {AFC_NEW(double, n), AFC_NEW(double, n), AFC_NEW(double, n),
                             afc_filled(NAN, (size_t)n), AFC_NEW(double, n)};
    AfcScope *scope = afc_scope_open();
    const Value *values = prepare_values(input, count);
    Step *steps = AFC_NEW(Step, count);
    double onset = pow(10, ONSET[input.frequency]), partial = count > 1 ? PARTIAL_START : 0;
    steps[0].beliefs[ORDINARY] = (Belief){1 - partial, 0, values[0].variance / 2};
    steps[0].beliefs[ONSET_OF_EVENT] =
        (Belief){partial, count > 1 ? afc_clamp(values[1].surprise, 0, PART_SIZE) : 0,
                 afc_square(PART_SIZE)};
    for (int i = 1; i < count; i++) {
        double odds = onset * (1 + YOUNG_ONSETS / i) * (values[i].slot - values[i - 1].slot);
        filter_value(&steps[i - 1], &values[i], odds / (1 + odds), &steps[i]);
    }
    smooth(input, values, steps, count, &result);
    if (input.frequency == AFC_MORE_OFTEN)
        adopt_long_departures(input, &result);
    else if (input.logarithmic)
        extend_slumps(input, &result);

    const Value *last = &values[count - 1];
    const Belief *beliefs = steps[count - 1].beliefs;
    double begun = beliefs[ONSET_OF_EVENT].probability, going_on = beliefs[IN_SHOCK].probability;
    double factor = (1 - result.trust[last->slot]) / (begun + going_on + 1e-100);
    double odds =
        odds_of_error(last->adjusted - beliefs[ONSET_OF_EVENT].level, last->variance, count);
    result.onset = factor * begun / (1 + odds);
    result.error = result.onset * odds;
    result.shock = factor * going_on;
    afc_scope_close(scope);
    return result;
}
