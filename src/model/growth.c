#include "model/growth.h"

#include "numeric/linalg/linalg.h"
#include "numeric/stats/summary.h"

/* From one year to the next, traffic answers more to events than to its drivers. */
constexpr int YEARLY_LAG = 5;
constexpr int MOST_PAIRS = 2000; /* the latest */
constexpr double VAGUE_ELASTICITY_DEVIATION = 0.4;

/* Huber's weights: full up to this many standard errors, 95% efficient for normal errors. */
constexpr double HUBER_LIMIT = 1.345;
constexpr int MOST_REWEIGHTINGS = 12;
constexpr double SETTLED = 0.05; /* a change in an effect, in standard errors */

/* Neighbouring errors share most of their span, so this many pairs count as one. */
constexpr double PAIRS_PER_OBSERVATION = 3;

/* Over years the drift changes too, and a recession moves traffic more than lasting growth does. */
constexpr double YEARLY_PAIRS_PER_OBSERVATION = 15;

constexpr double LEAST_ERROR = 1e-7; /* keeps the precision of an exact fit finite */

/* Changes over the lag, the latest first. */
typedef struct Pairs {
    int count;
    double per_observation;
    double *y, *x[AFC_MAX_DRIVERS];
} Pairs;

int afc_growth_lag(AfcStep step)
{
    int period = afc_main_period(step, 0);
    return period > 1 ? period : YEARLY_LAG;
}

AfcDriverEffects afc_vague_effects(const AfcData *series, int count, const int *logged)
{
    assert(count > 0 && series->regressors <= AFC_MAX_DRIVERS);
    AfcDriverEffects effects = {.count = series->regressors};
    int elasticities = 0;
    for (int j = 0; j < effects.count; j++) {
        double least = NAN, greatest = NAN;
        for (int i = 0; i < count; i++) {
            double low, high;
            afc_range(afc_regressor(&series[i], j), series[i].n, &low, &high);
            least = fmin(least, low);
            greatest = fmax(greatest, high);
        }
        effects.logged[j] = logged ? logged[j] : least > 0;
        elasticities += effects.logged[j];
        /* Otherwise its whole range may well multiply y by e. */
        double per_unit = 1 / (greatest - least);
        effects.deviation[j] = per_unit <= AFC_MOST_EFFECT ? per_unit : 0;
    }
    for (int j = 0; j < effects.count; j++) {
        if (effects.logged[j]) {
            effects.mean[j] = 1.0 / elasticities;
            effects.deviation[j] = VAGUE_ELASTICITY_DEVIATION;
        }
    }
    return effects;
}

static Pairs collect_pairs(const AfcDriverEffects *prior, const AfcData *data)
{
    int lag = afc_growth_lag(data->step), room = afc_min(data->n, MOST_PAIRS);
    bool is_yearly = afc_main_period(data->step, 0) == 1;
    Pairs pairs = {.per_observation =
                       is_yearly ? YEARLY_PAIRS_PER_OBSERVATION : PAIRS_PER_OBSERVATION,
                   .y = AFC_NEW(double, room)};
    for (int j = 0; j < prior->count; j++)
        pairs.x[j] = AFC_NEW(double, room);
    for (int t = data->n - 1; t >= lag && pairs.count < room; t--) {
        if (!(data->y[t] > 0 && data->y[t - lag] > 0))
            continue;
        bool complete = true;
        for (int j = 0; j < prior->count; j++) {
            const double *x = afc_regressor(data, j);
            double change = afc_driver_term(prior->logged[j], x[t]) -
                            afc_driver_term(prior->logged[j], x[t - lag]);
            pairs.x[j][pairs.count] = change;
            complete &= isfinite(change);
        }
        pairs.y[pairs.count] = log(data->y[t]) - log(data->y[t - lag]);
        pairs.count += complete;
    }
    return pairs;
}

static double weighted_mean(const double *values, const double *weights, int n)
{
    double sum = 0, total = 0;
    for (int i = 0; i < n; i++) {
        sum += weights[i] * values[i];
        total += weights[i];
    }
    return sum / total;
}

/* The precision of each pair, from its error under the present effects. */
static void weigh_pairs(const Pairs *pairs, const AfcDriverEffects *effects, double *weights)
{
    double *errors = afc_copy(pairs->y, (size_t)pairs->count);
    for (int j = 0; j < effects->count; j++)
        for (int i = 0; i < pairs->count; i++)
            errors[i] -= effects->mean[j] * pairs->x[j][i];
    double drift = afc_median(errors, pairs->count);
    for (int i = 0; i < pairs->count; i++)
        errors[i] -= drift;
    /* Where most changes are exactly 0 the median says nothing of the rest. */
    double deviation = fmax(afc_robust_deviation(errors, pairs->count),
                            afc_root_mean_square(errors, pairs->count) / 4);
    deviation = fmax(deviation, LEAST_ERROR);
    for (int i = 0; i < pairs->count; i++)
        weights[i] = fmin(1, HUBER_LIMIT * deviation / fabs(errors[i])) /
                     (pairs->per_observation * afc_square(deviation));
}

/* Ridge regression, with each effect in units of its prior deviation about its prior mean. */
static bool solve(const Pairs *pairs, const double *weights, const AfcDriverEffects *prior,
                  AfcDriverEffects *posterior)
{
    int k = prior->count;
    double centres[AFC_MAX_DRIVERS], side[AFC_MAX_DRIVERS] = {};
    double precision[AFC_MAX_DRIVERS * AFC_MAX_DRIVERS] = {};
    for (int j = 0; j < k; j++) {
        centres[j] = weighted_mean(pairs->x[j], weights, pairs->count);
        precision[j * k + j] = 1;
    }
    double drift = weighted_mean(pairs->y, weights, pairs->count);
    for (int i = 0; i < pairs->count; i++) {
        double row[AFC_MAX_DRIVERS], error = pairs->y[i] - drift;
        for (int j = 0; j < k; j++) {
            error -= prior->mean[j] * (pairs->x[j][i] - centres[j]);
            row[j] = prior->deviation[j] * (pairs->x[j][i] - centres[j]);
        }
        for (int j = 0; j < k; j++) {
            side[j] += weights[i] * row[j] * error;
            for (int other = j; other < k; other++)
                precision[j * k + other] += weights[i] * row[j] * row[other];
        }
    }
    if (!afc_all_finite(side, (size_t)k) || !afc_cholesky(precision, k))
        return false;
    afc_cholesky_solve(precision, k, side, 1);
    afc_cholesky_invert(precision, k);
    for (int j = 0; j < k; j++) {
        posterior->mean[j] = prior->mean[j] + prior->deviation[j] * side[j];
        posterior->deviation[j] = prior->deviation[j] * sqrt(precision[j * k + j]);
    }
    return true;
}

static bool has_settled(const AfcDriverEffects *before, const AfcDriverEffects *after)
{
    for (int j = 0; j < after->count; j++)
        if (fabs(after->mean[j] - before->mean[j]) > SETTLED * after->deviation[j])
            return false;
    return true;
}

AfcDriverEffects afc_update_effects(const AfcDriverEffects *prior, const AfcData *data)
{
    assert(prior->count == data->regressors);
    AfcDriverEffects posterior = *prior;
    if (prior->count == 0)
        return posterior;
    AfcScope *scope = afc_scope_open();
    Pairs pairs = collect_pairs(prior, data);
    double *weights = AFC_NEW(double, pairs.count);
    /* The errors' size can't be judged without pairs to spare. */
    bool has_enough = pairs.count >= 2 * (prior->count + 1) + 1;
    for (int round = 0; has_enough && round < MOST_REWEIGHTINGS; round++) {
        afc_check_interrupts();
        weigh_pairs(&pairs, &posterior, weights);
        AfcDriverEffects before = posterior;
        if (!solve(&pairs, weights, prior, &posterior) || has_settled(&before, &posterior))
            break;
    }
    afc_scope_close(scope);
    return posterior;
}

double afc_log_driver_factor(const AfcDriverEffects *effects, const AfcData *data, int t)
{
    double sum = 0;
    for (int j = 0; j < effects->count; j++)
        sum += effects->mean[j] * afc_driver_term(effects->logged[j], afc_regressor(data, j)[t]);
    return sum;
}
