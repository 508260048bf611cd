/* Applies a fitted ETS model: one-step fits, forecasts and their variance. */
#include "kinds/ets/ets.h"

#include "numeric/stats/seasonal.h"
#include "numeric/stats/summary.h"

/*
 * Relative errors compound, so their variance comes to rest on a few huge outcomes and says nothing
 * of the quantiles: a lognormal's 97.5% point is never over 6.83 times its mean, however great its
 * variance. That is 3 spreads of one mean each. So the spread stops at this many times the greatest
 * value that has been seen or forecast.
 */
constexpr double WIDEST_RELATIVE_SPREAD = 3;

constexpr double GREATEST_VARIANCE = 1e40; /* in units of the first forecast: it stays finite */

static AfcSmoother smoother_from(const AfcEtsState *state, const AfcEtsStates *states,
                                 int64_t offset)
{
    AfcSmoother smoother = afc_ets_smoother(state->form);
    smoother.gains = (AfcGains){state->alpha, state->beta, state->gamma};
    smoother.phi = state->phi;
    smoother.level = states->level;
    smoother.slope = states->slope;
    int period = smoother.period = states->season.count, turn = (int)afc_floor_mod(offset, period);
    smoother.season = AFC_NEW(double, period);
    for (int i = 0; i < period; i++)
        smoother.season[i] = states->season.at[(i + turn) % period];
    return smoother;
}

/* For a series that starts where no level is stored: that of as many values as alpha remembers. */
static void anchor_level(AfcSmoother *smoother, const AfcData *data)
{
    int count = (int)fmin(data->n, ceil(1 / smoother->gains.alpha)), known = 0;
    AfcSmoother unit = *smoother;
    unit.level = unit.ratio_trend;
    double sum = 0;
    for (int t = 0; t < count; t++) {
        double season = unit.season[t % unit.period], y = data->y[t];
        AfcNextStep next = afc_smoother_predict(&unit, season);
        unit.level = next.base;
        unit.slope = next.slope;
        if (isnan(y))
            continue;
        double adjusted = unit.ratio_season ? y / season : y - season;
        sum += unit.ratio_trend ? adjusted / next.base : adjusted - next.base;
        known++;
    }
    smoother->level = sum / known;
}

/* Runs over the history, then the horizon. `seasonal` and `spread` may be NULL; the second gets
 * each one-step error's standard deviation, in units of sigma. */
static void filter(AfcSmoother *smoother, const AfcData *data, double *value, double *seasonal,
                   double *spread)
{
    for (int t = 0, phase = 0, gap = 0; t < data->n + data->horizon; t++) {
        double *season = &smoother->season[phase];
        AfcNextStep next = afc_smoother_predict(smoother, *season);
        value[t] = next.value;
        if (seasonal)
            seasonal[t] = next.value - next.base;
        if (spread && t < data->n)
            spread[t] = (smoother->relative_error ? fabs(next.value) : 1) /
                        sqrt(afc_share_after_gap(smoother->gains.alpha, gap));
        if (t < data->n && !isnan(data->y[t])) {
            AfcStateErrors errors = afc_smoother_errors(smoother, next, *season, data->y[t]);
            AfcGains gains = smoother->gains;
            if (gap > 0)
                gains = afc_gains_after_gap(gains, afc_share_after_gap(gains.alpha, gap));
            /* New data can take the level to 0, where a ratio to it says nothing. */
            if (smoother->ratio_season && !(next.base > 0 && data->y[t] > 0))
                errors.season = 0;
            afc_smoother_update(smoother, next, errors, gains, season);
            gap = 0;
        } else {
            smoother->level = next.base;
            smoother->slope = next.slope;
            gap++;
        }
        phase = afc_next_phase(phase, smoother->period);
        if (t % 65536 == 65535)
            afc_check_interrupts();
    }
}

double *afc_ets_record_last_states(AfcEtsState *state, const AfcData *data)
{
    AfcSmoother smoother = smoother_from(state, &state->first, 0);
    double *errors = AFC_NEW(double, data->n), *spread = AFC_NEW(double, data->n);
    assert(data->horizon == 0);
    filter(&smoother, data, errors, nullptr, spread);
    for (int t = 0; t < data->n; t++)
        errors[t] = (data->y[t] - errors[t]) / spread[t];
    state->last =
        (AfcEtsStates){smoother.level, smoother.slope, {smoother.period, smoother.season}};
    return errors;
}

/* A season's variance, and its covariances with the level and slope when it last changed. */
typedef struct SeasonCovariance {
    double variance, level, slope;
} SeasonCovariance;

/*
 * Carries the covariance of the states forward, in constant time a step. This is exact for additive
 * trends and seasons, and to first order for ratios. A ratio trend is carried as logarithms.
 */
static void forecast_spread(const AfcSmoother *smoother, const AfcEtsState *state,
                            const AfcData *data, AfcPath *path)
{
    AfcGains gain = smoother->gains;
    int period = smoother->period;
    double sigma = state->sigma, phi = smoother->phi, cycle_damping = pow(phi, period);
    double cycle_growth = phi == 1 ? period : phi * (1 - cycle_damping) / (1 - phi);
    double unit = fmax(fabs(path->value[data->n]), smoother->relative_error ? 0 : sigma);
    unit = unit > 0 ? unit : 1;
    SeasonCovariance *by_phase = AFC_NEW(SeasonCovariance, afc_min(period, data->horizon));
    double level = 0, cross = 0, slope = 0, variance = 0;
    for (int h = 0, t = data->n; h < data->horizon; h++, t++) {
        double season = smoother->season[t % period], value = path->value[t] / unit;
        double base = smoother->ratio_season ? value / season : value - season / unit;
        /* The derivatives of the forecast by the level and by the season. */
        double by_level =
            (smoother->ratio_season ? season : 1) * (smoother->ratio_trend ? base : 1);
        double by_season = smoother->ratio_season ? base : 1;

        SeasonCovariance *own = &by_phase[h % period];
        if (h == 0 && by_level != 0) {
            double error =
                afc_square((smoother->relative_error ? sigma * value : sigma / unit) / by_level);
            level = state->estimation.level * error;
            cross = state->estimation.cross * error;
            slope = state->estimation.slope * error;
        }
        /* The states move on a step, and their errors reach the forecast. */
        level += phi * (2 * cross + phi * slope);
        cross = phi * (cross + phi * slope);
        slope *= phi * phi;
        own->level += cycle_growth * own->slope;
        own->slope *= cycle_damping;
        double carried = by_level * (by_level * level + 2 * by_season * own->level) +
                         by_season * by_season * own->variance;
        double fresh = smoother->relative_error ? sigma * sigma * (value * value + carried)
                                                : afc_square(sigma / unit);
        if (carried + fresh >= 0)
            variance = fmin(carried + fresh, GREATEST_VARIANCE);
        path->spread[t] = sqrt(variance) * unit;

        /* This step's own error enters the states. */
        double to_level = by_level != 0 ? 1 / by_level : 0;
        double to_season = by_season != 0 ? gain.gamma / by_season : 0;
        double shock = fresh * to_level * to_level;
        level += gain.alpha * gain.alpha * shock;
        cross += gain.alpha * gain.beta * shock;
        slope += gain.beta * gain.beta * shock;
        own->variance += fresh * to_season * to_season;
        own->level += fresh * to_season * to_level * gain.alpha;
        own->slope += fresh * to_season * to_level * gain.beta;
    }
}

static void limit_spread(double sigma, const AfcData *data, AfcPath *path)
{
    double greatest = afc_magnitude(data->y, data->n),
           multiple = fmax(WIDEST_RELATIVE_SPREAD, sigma);
    for (int t = data->n; t < data->n + data->horizon; t++) {
        greatest = fmax(greatest, path->value[t]);
        path->spread[t] = fmin(path->spread[t], multiple * greatest);
    }
}

/* psi[j] = alpha + beta (phi + ... + phi^j), plus gamma if j is a whole number of cycles. */
static void fill_memory(const AfcSmoother *smoother, const AfcData *data, double *memory)
{
    double growth = 0;
    for (int lag = 0; lag < afc_memory_length(data); lag++) {
        double seasonal = lag % smoother->period == 0 ? smoother->gains.gamma : 0;
        memory[lag] =
            lag == 0 ? 1 : smoother->gains.alpha + smoother->gains.beta * growth + seasonal;
        growth = smoother->phi * (1 + growth);
    }
}

/* The states' errors follow the same recursion as the states. Without a season, psi serves. */
bool afc_ets_simulate(const AfcModel *model, double *shocks, int steps)
{
    const AfcEtsState *state = model->state;
    int period = state->last.season.count;
    if (period == 1)
        return false;
    AfcScope *scope = afc_scope_open();
    double *season = AFC_NEW(double, afc_min(period, steps));
    double level = 0, slope = 0, growth = 0, variance = 1;
    for (int h = 0; h < steps; h++) {
        double shock = shocks[h];
        slope *= state->phi;
        level += slope;
        shocks[h] = (shock + level + season[h % period]) / sqrt(variance);
        level += state->alpha * shock;
        slope += state->beta * shock;
        season[h % period] += state->gamma * shock;
        growth = state->phi * (1 + growth);
        double seasonal = (h + 1) % period == 0 ? state->gamma : 0;
        variance += afc_square(state->alpha + state->beta * growth + seasonal);
    }
    afc_scope_close(scope);
    return true;
}

AfcStatus afc_ets_run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const AfcEtsState *state = model->state;
    int64_t offset = afc_training_offset(model, data);
    bool late = offset > model->training.length / 2;
    AfcSmoother smoother = smoother_from(state, late ? &state->last : &state->first, offset);
    if (offset != 0 && offset != model->training.length)
        anchor_level(&smoother, data);
    path->has_past_spread = path->want != AFC_WANT_FORECASTS && state->sigma > 0;
    filter(&smoother, data, path->value, path->seasonal,
           path->has_past_spread ? path->spread : nullptr);
    for (int t = 0; t < data->n && path->has_past_spread; t++)
        path->spread[t] *= state->sigma;
    for (int t = 0; t < data->n + data->horizon; t++)
        if (!isfinite(path->value[t]))
            return afc_hint(afc_fail(AFC_NUMERICAL, "%s has no finite value at %s",
                                     afc_ets_name(state->form), afc_label(data, t)),
                            "Use an additive or damped trend, a shorter horizon, or fit again.");
    if (data->horizon > 0)
        forecast_spread(&smoother, state, data, path);
    fill_memory(&smoother, data, path->memory);
    path->freedom = afc_max(model->training.observations - state->parameters + 1, 1);
    afc_apply_allowance(state->allowance, &model->training, data, path);
    if (smoother.relative_error)
        limit_spread(state->sigma, data, path);
    path->has_seasonal = true;
    if (smoother.period > 1)
        afc_path_title(path, "%s[%d]", afc_ets_name(state->form), smoother.period);
    else
        afc_path_title(path, "%s", afc_ets_name(state->form));
    if (state->unused_period > 0)
        afc_path_note(path, "too short for a season of %d steps", state->unused_period);
    return AFC_OK;
}
