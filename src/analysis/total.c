/*
 * The error h steps ahead is spread[h] * sum(psi[j] * shock[h - j]) / |psi[0..h]|, with independent
 * unit shocks. So a sum of errors loads on each shock, and its variance is the sum of the squared
 * loadings: Box and Jenkins, "Time Series Analysis: Forecasting and Control".
 *
 * That formula holds while each term is near a straight line in its deviate. Where zeros, bounds or
 * skew bend the terms, the quantiles are read from simulated paths. The straight sum serves there
 * as a control variate: its known quantile says which rank of the sample to read, which removes
 * most of the sampling noise. Hesterberg and Nelson, "Control variates for probability and quantile
 * estimation".
 */
#include "analysis/total.h"

#include "analysis/simulate.h"
#include "numeric/stats/distributions.h"
#include "numeric/stats/summary.h"

/* A term's bend is measured at this deviate and its negative: the normal's 99.5% point. */
constexpr double PROBE = 2.576;

/* The formula serves until the bends move the sum's mean by this many standard deviations. */
constexpr double TOLERATED_SHIFT = 0.05;

/* Each path is paired with its mirror image. A long horizon gets fewer, for about equal work. */
constexpr int MOST_PAIRS = 1000;
constexpr int FEWEST_PAIRS = 250;
constexpr int SAMPLED_STEPS = 150'000;

typedef struct Term {
    int slot;      /* before the origin for the remainder of an unfinished period */
    double weight; /* in the sum */
    double slope;  /* of the weighted term against its deviate, in the total's unit */
} Term;

/* The straight sum's loading on each shock since the origin. */
typedef struct Loadings {
    double *at;
    int reached; /* shocks that have come in */
    int old;     /* the first `old` shocks now load alike, so two sums stand for them */
    double old_sum, old_squares;
} Loadings;

typedef struct Sample {
    int pairs;       /* 0 until it is needed */
    float *deviates; /* `pairs` for each step */
    bool is_by_kind;
    int terms;        /* how many of the total's are in the sums */
    double *sums;     /* of each path, then of each mirror image */
    double *straight; /* of each path: the sum of slope * deviate */
    double *scratch;
} Sample;

struct AfcTotal {
    const AfcForecast *forecast;
    AfcCarryOver carry;
    double unit; /* the largest spread: keeps squares in range */
    Loadings loadings;
    Sample sample;
    AFC_LIST_OF(Term) terms;
    double value;
    AfcBounds bounds;
    double shift;  /* about how far the terms' bends move the mean */
    bool is_whole; /* the sum is a whole number */
};

AfcTotal *afc_total_new(const AfcForecast *forecast, int terms)
{
    AfcTotal *total = AFC_NEW(AfcTotal, 1);
    total->forecast = forecast;
    total->carry = afc_carry_over(forecast);
    total->unit = DBL_MIN;
    for (int h = 0; h < total->carry.steps; h++)
        total->unit = fmax(total->unit, forecast->path->spread[total->carry.origin + h]);
    total->loadings.at = AFC_NEW(double, total->carry.steps);
    total->terms.at = AFC_NEW(Term, terms);
    afc_total_reset(total);
    return total;
}

void afc_total_reset(AfcTotal *total)
{
    Loadings *loadings = &total->loadings;
    memset(loadings->at + loadings->old, 0,
           (size_t)(loadings->reached - loadings->old) * sizeof(double));
    loadings->old_sum = loadings->old_squares = 0;
    total->terms.count = total->sample.terms = 0;
    total->value = total->shift = 0;
    total->bounds = (AfcBounds){};
    total->is_whole = total->forecast->path->is_count;
}

/* Adds slope times the deviate h steps after the origin. */
static void add_loadings(Loadings *loadings, const AfcCarryOver *carry, int h, double slope)
{
    int last = carry->lags - 1;
    loadings->reached = afc_max(loadings->reached, h + 1);
    for (; loadings->old < h - last; loadings->old++) {
        loadings->old_sum += loadings->at[loadings->old];
        loadings->old_squares += afc_square(loadings->at[loadings->old]);
    }
    double size = slope * carry->scale[h];
    for (int shock = loadings->old; shock <= h; shock++)
        loadings->at[shock] += size * carry->psi[h - shock];
    double to_old = size * carry->psi[last];
    loadings->old_squares += to_old * (2 * loadings->old_sum + to_old * loadings->old);
    loadings->old_sum += to_old * loadings->old;
}

static double straight_deviation(const Loadings *loadings)
{
    double variance = fmax(loadings->old_squares, 0);
    for (int shock = loadings->old; shock < loadings->reached; shock++)
        variance += afc_square(loadings->at[shock]);
    return sqrt(variance);
}

/* The most that the last known y can still grow. */
static double room_left(const AfcTotal *total)
{
    int last = total->carry.origin - 1;
    return fmax(afc_bounds_at(total->forecast, last).upper - total->forecast->data.y[last], 0);
}

/* The remainder is 0 if the period is finished, and otherwise the whole less what is known. */
static double remainder_at(const AfcTotal *total, double deviate)
{
    const AfcPath *path = total->forecast->path;
    AfcUnfinished unfinished = path->unfinished;
    double finished = 1 - unfinished.probability;
    AfcPath whole = {.value = &unfinished.value,
                     .spread = &unfinished.spread,
                     .zero = &finished,
                     .power = path->power,
                     .freedom = path->freedom};
    double known = total->forecast->data.y[total->carry.origin - 1];
    return afc_clamp(afc_path_quantile(&whole, 0, deviate) - known, 0, room_left(total));
}

static double term_at(const AfcTotal *total, int slot, double deviate)
{
    if (slot < total->carry.origin)
        return remainder_at(total, deviate);
    return afc_forecast_at(total->forecast, slot, deviate);
}

/* The remainder shares the first step's deviate: if little is to come, traffic has fallen. */
static int step_of(const AfcTotal *total, int slot)
{
    return afc_max(slot - total->carry.origin, 0);
}

/* What the formula and the check of it need to know of a term. */
typedef struct Outline {
    double value, spread;
    double zero, size; /* the chance that it is 0, and about how large it is otherwise */
    AfcBounds bounds;
} Outline;

static void add_term(AfcTotal *total, int slot, double weight, Outline outline)
{
    double spread = outline.spread * (1 - outline.zero);
    if (outline.bounds.lower == outline.bounds.upper || !isfinite(spread))
        spread = 0;
    Term term = {slot, weight, weight * spread / total->unit};
    AFC_APPEND(total->terms, term);
    add_loadings(&total->loadings, &total->carry, step_of(total, slot), term.slope);
    total->value += weight * outline.value;
    total->bounds.lower += weight * outline.bounds.lower;
    total->bounds.upper += weight * outline.bounds.upper;
    total->is_whole = total->is_whole && weight == 1;

    /* A bend of c * deviate^2 moves the mean by c. The probes may miss a rare zero or non-zero. */
    double bend = fabs(term_at(total, slot, PROBE) - outline.value - PROBE * spread) +
                  fabs(term_at(total, slot, -PROBE) - outline.value + PROBE * spread);
    double rare = fmin(outline.zero, 1 - outline.zero) * fabs(outline.size);
    total->shift += weight * fmax(bend / (2 * PROBE * PROBE), rare);
}

void afc_total_add(AfcTotal *total, int t, double weight)
{
    const AfcForecast *forecast = total->forecast;
    const AfcPath *path = forecast->path;
    assert(t >= total->carry.origin && weight > 0);
    add_term(total, t, weight,
             (Outline){.value = afc_forecast_value(forecast, t),
                       .spread = path->spread[t],
                       .zero = path->zero[t],
                       .size = isnan(path->centre[t]) ? path->value[t] : path->centre[t],
                       .bounds = afc_bounds_at(forecast, t)});
}

void afc_total_add_remainder(AfcTotal *total, double weight)
{
    const AfcForecast *forecast = total->forecast;
    AfcUnfinished unfinished = forecast->path->unfinished;
    if (!(unfinished.probability > 0) || !isfinite(unfinished.value + unfinished.spread))
        return;
    int last = total->carry.origin - 1;
    double size = afc_clamp(unfinished.value - forecast->data.y[last], 0, room_left(total));
    add_term(total, last, weight,
             (Outline){.value = afc_holds_unfinished(forecast) ? size : 0,
                       .spread = unfinished.spread,
                       .zero = 1 - unfinished.probability,
                       .size = size,
                       .bounds = {0, room_left(total)}});
}

double afc_total_value(const AfcTotal *total)
{
    return total->value;
}

static void draw_sample(AfcTotal *total)
{
    int steps = total->carry.steps;
    int pairs = afc_max(FEWEST_PAIRS, afc_min(SAMPLED_STEPS / steps, MOST_PAIRS));
    Sample *sample = &total->sample;
    *sample = (Sample){.pairs = pairs,
                       .deviates = AFC_NEW(float, (size_t)steps *(size_t)pairs),
                       .sums = AFC_NEW(double, 2 * pairs),
                       .straight = AFC_NEW(double, pairs),
                       .scratch = AFC_NEW(double, 2 * pairs)};
    AfcSimulator simulator = afc_simulator_new(total->forecast, 0);
    double *deviates = AFC_NEW(double, steps);
    for (int pair = 0; pair < pairs; pair++) {
        afc_simulate(&simulator, pair, deviates);
        for (int h = 0; h < steps; h++)
            sample->deviates[(size_t)h * (size_t)pairs + (size_t)pair] = (float)deviates[h];
    }
    sample->is_by_kind = simulator.is_by_kind;
}

static double sampled_term(const AfcTotal *total, AfcQuantileTable *table, double deviate)
{
    if (table->slot < total->carry.origin)
        return remainder_at(total, deviate);
    return afc_table_quantile(table, deviate);
}

/* Brings the sample's sums up to the terms so far. */
static void update_sample(AfcTotal *total)
{
    Sample *sample = &total->sample;
    if (sample->pairs == 0)
        draw_sample(total);
    int pairs = sample->pairs;
    if (sample->terms == 0) {
        memset(sample->sums, 0, 2 * (size_t)pairs * sizeof(double));
        memset(sample->straight, 0, (size_t)pairs * sizeof(double));
    }
    for (; sample->terms < total->terms.count; sample->terms++) {
        afc_check_interrupts();
        Term term = total->terms.at[sample->terms];
        const float *deviates =
            sample->deviates + (size_t)step_of(total, term.slot) * (size_t)pairs;
        AfcQuantileTable table = {.forecast = total->forecast, .slot = term.slot};
        for (int pair = 0; pair < pairs; pair++) {
            double deviate = deviates[pair];
            sample->straight[pair] += term.slope * deviate;
            sample->sums[pair] += term.weight * sampled_term(total, &table, deviate);
            sample->sums[pairs + pair] += term.weight * sampled_term(total, &table, -deviate);
        }
    }
}

/* Whether the sum reaches past the psi weights that are kept, where a kind may know better. */
static bool outruns_psi(const AfcTotal *total)
{
    return total->loadings.reached > AFC_MAX_MEMORY;
}

/* Where a deviate lies in the sample. */
typedef struct Rank {
    double share;  /* of the way from the least sum to the greatest */
    double beyond; /* how many times farther out than the greatest; at least 1 */
} Rank;

/* The rank at which the straight sums pass `target`, which is positive. They are symmetric. */
static Rank rank_by_control(const Sample *sample, double target)
{
    double below = 0, above = INFINITY;
    int inside = 0;
    for (int pair = 0; pair < sample->pairs; pair++) {
        double size = fabs(sample->straight[pair]);
        if (size <= target) {
            inside++;
            below = fmax(below, size);
        } else {
            above = fmin(above, size);
        }
    }
    if (inside == sample->pairs)
        return (Rank){1, below > 0 ? target / below : 1};
    if (inside == 0)
        below = -above;
    double place = sample->pairs + inside - 1 + (target - below) / (above - below);
    return (Rank){place / (2 * sample->pairs - 1), 1};
}

static AfcBounds sampled_interval(AfcTotal *total, double deviate, double deviation)
{
    Sample *sample = &total->sample;
    Rank rank = {.beyond = 1};
    if (deviation > 0 && !(sample->is_by_kind && outruns_psi(total))) {
        rank = rank_by_control(sample, deviate * deviation);
    } else {
        double freedom = fmax(total->forecast->path->freedom, 1);
        rank.share = 1 - afc_student_two_sided_p(deviate, freedom) / 2;
    }
    int count = 2 * sample->pairs;
    for (int i = 0; i < count; i++)
        sample->scratch[i] = isnan(sample->sums[i]) ? total->value : sample->sums[i];
    AfcBounds ends = {afc_quantile_in_place(sample->scratch, count, 1 - rank.share),
                      afc_quantile_in_place(sample->scratch, count, rank.share)};
    if (rank.beyond > 1) {
        ends.lower = total->value + rank.beyond * (ends.lower - total->value);
        ends.upper = total->value + rank.beyond * (ends.upper - total->value);
    }
    return ends;
}

static AfcBounds quantiles(AfcTotal *total, double deviate)
{
    if (total->terms.count == 1) {
        Term only = total->terms.at[0];
        return (AfcBounds){only.weight * term_at(total, only.slot, -deviate),
                           only.weight * term_at(total, only.slot, deviate)};
    }
    double deviation = straight_deviation(&total->loadings), spread = total->unit * deviation;
    /* A share of the value allows for rounding in a sum with no spread. */
    bool is_bent = total->shift > TOLERATED_SHIFT * spread + 1e-12 * fabs(total->value);
    if (is_bent ||
        (outruns_psi(total) && afc_simulate_errors(total->forecast->fitted, nullptr, 0))) {
        update_sample(total);
        return sampled_interval(total, deviate, deviation);
    }
    double power = total->forecast->path->power;
    return (AfcBounds){afc_box_cox_quantile(total->value, spread, power, -deviate),
                       afc_box_cox_quantile(total->value, spread, power, deviate)};
}

AfcBounds afc_total_interval(AfcTotal *total, double deviate)
{
    AfcBounds ends = quantiles(total, deviate);
    if (total->is_whole)
        ends = (AfcBounds){round(ends.lower), round(ends.upper)};
    return (AfcBounds){fmin(fmax(ends.lower, total->bounds.lower), total->value),
                       fmax(fmin(ends.upper, total->bounds.upper), total->value)};
}

AfcStatus afc_check_sum(double sum)
{
    if (isfinite(sum))
        return AFC_OK;
    return afc_hint(afc_fail(AFC_NUMERICAL, "a total is too large for double precision"),
                    "Use larger units or a shorter horizon.");
}
