/*
 * Maximum likelihood for one form, by Gauss-Newton steps on exact derivatives. The first states are
 * free and nearly linear, so they are eliminated, which leaves a problem in at most four bounded
 * rates.
 */
#include "kinds/ets/ets.h"

#include "numeric/optimize/box.h"
#include "numeric/stats/summary.h"

constexpr int MOST_STEPS = 60;
constexpr int MOST_BACKTRACKS = 6;
constexpr double GREATEST_RADIUS =
    0.3;                           /* of the trust region: the most that a rate moves at once */
constexpr int HIGHEST_PEAK = 3;    /* of the next cycle, in greatest values so far */
constexpr double CONVERGED = 2e-3; /* in deviance */
constexpr int BISECTIONS = 14;     /* find the edge of stability to within 1e-4 */
constexpr int MOST_SHIFTS = 12;    /* in afc_ets_estimate_from_outside */

/* Exact fits tie at this variance, rather than compete on rounding errors. */
constexpr double LEAST_VARIANCE = 1e-22;

constexpr int MOST_FREE_CYCLES = 1000; /* past this, an average over the cycles is as good */

/* The usual bounds, as in R's ets. */
static const double lowest[AFC_ETS_RATES] = {1e-4, 1e-4, 1e-4, 0.8};
static const double highest[AFC_ETS_RATES] = {0.9999, 1, 1, 0.98};

struct AfcEtsWorkspace {
    AfcSmoothingSums sums;
    AfcSmoothingPass pass;
    double *season;
};

/* In order: the seasons but the first, which the level stands for; level; slope; rates. */
typedef struct Layout {
    int seasons, states, rates;
    int rate[AFC_ETS_RATES];
} Layout;

typedef struct Move {
    AfcTangent by;
    double slope, gain; /* the fall in deviance: to first order, and as the model predicts it */
} Move;

AfcEtsWorkspace *afc_ets_workspace(int period)
{
    size_t stride = period > AFC_ETS_MAX_FREE_SEASONS ? AFC_MAX_LANES : AFC_SMOOTHING_WIDTH;
    AfcEtsWorkspace *workspace = (void *)afc_aligned(sizeof *workspace / sizeof(double) + 1);
    workspace->pass.season = afc_aligned(period * stride);
    workspace->season = AFC_NEW(double, period);
    return workspace;
}

/*
 * Errors are filtered by 1 / f(z), f = 1 + alpha z / (1 - z) + beta phi z / ((1 - z)(1 - phi z))
 * + gamma z^m / (1 - z^m). On the unit circle the real part of f rises through 0 at most once. By
 * Nyquist's criterion f has no root inside if its imaginary part hasn't yet crossed 0 by then.
 */
bool afc_ets_is_stable(AfcGains gains, double phi, int period)
{
    double distance = gains.beta * phi * (1 + phi) / (2 - gains.alpha - gains.gamma);
    double chord = (distance - afc_square(1 - phi)) / phi; /* squared: 2 - 2 cos(angle) */
    if (period == 1 || chord * period * period < 4)
        return true;
    double half_angle = asin(fmin(1, sqrt(chord) / 2));
    double level = gains.alpha + gains.beta * phi * (1 - phi) / distance;
    return period * half_angle < M_PI &&
           level / tan(half_angle) + gains.gamma / tan(period * half_angle) > 0;
}

static AfcGains gains_of(const double *rate)
{
    double alpha = rate[AFC_ALPHA];
    return (AfcGains){alpha, alpha * rate[AFC_BETA_SHARE], (1 - alpha) * rate[AFC_GAMMA_SHARE]};
}

/* Lowers beta until the model is stable; false if it was. */
static bool stabilise(double *rate, int period)
{
    if (afc_ets_is_stable(gains_of(rate), rate[AFC_PHI], period))
        return false;
    double low = 0, high = rate[AFC_BETA_SHARE];
    for (int i = 0; i < BISECTIONS; i++) {
        rate[AFC_BETA_SHARE] = (low + high) / 2;
        if (afc_ets_is_stable(gains_of(rate), rate[AFC_PHI], period))
            low = rate[AFC_BETA_SHARE];
        else
            high = rate[AFC_BETA_SHARE];
    }
    rate[AFC_BETA_SHARE] = low;
    return true;
}

AfcSmoother afc_ets_smoother_at(const AfcEtsProblem *problem, const AfcEtsPoint *point,
                                double *season)
{
    AfcSmoother smoother = afc_ets_smoother(problem->form);
    smoother.gains = gains_of(point->rate);
    smoother.phi = point->rate[AFC_PHI];
    smoother.level = point->level;
    smoother.slope = point->slope;
    smoother.period = problem->period;
    smoother.season = memcpy(season, problem->pattern, problem->period * sizeof *season);
    for (int i = 0; i < afc_min(problem->period, AFC_ETS_MAX_FREE_SEASONS); i++)
        season[i] += point->season_shift[i];
    return smoother;
}

static Layout lay_out(const AfcEtsProblem *problem)
{
    bool has_trend = problem->form.trend != AFC_ETS_NO_TREND;
    bool used[AFC_ETS_RATES] = {true, has_trend, problem->period > 1,
                                afc_ets_is_damped(problem->form)};
    bool free_seasons = problem->period <= AFC_ETS_MAX_FREE_SEASONS &&
                        problem->n <= MOST_FREE_CYCLES * problem->period;
    Layout layout = {.seasons = free_seasons ? problem->period - 1 : 0};
    layout.states = layout.seasons + 1 + has_trend;
    for (int i = 0; i < AFC_ETS_RATES; i++)
        if (used[i])
            layout.rate[layout.rates++] = i;
    return layout;
}

/* The derivatives of the first states and the gains by each parameter. */
static void seed_tangents(const Layout *layout, const double *rate, AfcSmoothingPass *pass)
{
    pass->parameters = layout->states + layout->rates;
    assert(pass->parameters <= AFC_SMOOTHING_WIDTH);
    size_t stride = afc_padded(pass->parameters);
    memset(pass, 0, offsetof(AfcSmoothingPass, season));
    memset(pass->season, 0, pass->smoother.period * stride * sizeof(double));
    for (int i = 0; i < layout->seasons; i++)
        pass->season[(i + 1) * stride + i] = 1;
    pass->level[layout->seasons] = 1;
    pass->slope[layout->seasons + 1] = layout->states > layout->seasons + 1;

    double *moved[AFC_ETS_RATES] = {pass->gains.alpha, pass->gains.beta, pass->gains.gamma,
                                    pass->phi};
    double by[AFC_ETS_RATES] = {1, rate[AFC_ALPHA], 1 - rate[AFC_ALPHA], 1};
    for (int i = 0; i < layout->rates; i++)
        moved[layout->rate[i]][layout->states + i] = by[layout->rate[i]];
    pass->gains.beta[layout->states] = rate[AFC_BETA_SHARE];
    pass->gains.gamma[layout->states] = -rate[AFC_GAMMA_SHARE];
}

/* The deviance is n log(sum of squared errors / n) + 2 sum of log(what each was divided by). */
static void evaluate(const AfcEtsProblem *problem, const Layout *layout, AfcEtsPoint *point)
{
    AfcEtsWorkspace *work = problem->workspace;
    work->pass.smoother = afc_ets_smoother_at(problem, point, work->season);
    seed_tangents(layout, point->rate, &work->pass);
    AFC_DISPATCH(afc_smoothing_pass)(&work->pass, problem->y, problem->n, &work->sums);
    double n = problem->known;
    point->squares = work->sums.squares;
    point->least_prediction = work->sums.least;
    point->deviance = INFINITY;
    if (isfinite(point->squares))
        point->deviance =
            n * log(point->squares / n * exp(2 * work->sums.log_scale / n) + LEAST_VARIANCE);
}

/* The Gauss-Newton step in the rates, within their bounds, the trust region and stability. */
static void move_rates(const Layout *layout, const AfcSmoothingSums *sums, const double *rate,
                       int period, double radius, double *by)
{
    double h[AFC_ETS_RATES * AFC_ETS_RATES], scratch[AFC_COUNT(h)];
    int count = layout->rates;
    double low[AFC_ETS_RATES], high[AFC_ETS_RATES];
    double moved[AFC_ETS_RATES];
    AfcBox box = {count, h, sums->descent + layout->states, low, high, scratch};
    for (int i = 0; i < layout->rates; i++) {
        for (int j = i; j < layout->rates; j++)
            h[i * count + j] = h[j * count + i] =
                sums->gram[layout->states + i][layout->states + j];
        h[i * count + i] += 1e-8 * (h[i * count + i] + sums->squares);
        int which = layout->rate[i];
        low[i] = afc_clamp(lowest[which] - rate[which], -radius, 0);
        high[i] = afc_clamp(highest[which] - rate[which], 0, radius);
    }
    afc_solve_in_box(&box, by);
    memcpy(moved, rate, sizeof moved);
    for (int i = 0; i < layout->rates; i++)
        moved[layout->rate[i]] += by[i];
    if (stabilise(moved, period)) {
        /* Only a form with a trend can be unstable, and beta is then the second rate. */
        high[1] = fmax(0, moved[AFC_BETA_SHARE] - rate[AFC_BETA_SHARE]);
        afc_solve_in_box(&box, by);
    }
}

/* Uses up the sums of the last evaluation, which must be of this point. */
static void plan_move(const AfcEtsProblem *problem, const Layout *layout, const AfcEtsPoint *point,
                      double radius, Move *move)
{
    AfcSmoothingSums *sums = &problem->workspace->sums;
    int count = layout->states + layout->rates;
    double variance = sums->squares / problem->known, curvature = 0;
    AfcTangent descent;
    for (int i = 0; i < count; i++)
        descent[i] = sums->descent[i] -= variance * sums->log_scale_tangent[i];
    AFC_DISPATCH(afc_smoothing_eliminate)(sums, count, layout->states);
    move_rates(layout, sums, point->rate, problem->period, radius, move->by + layout->states);

    move->slope = 0;
    for (int i = count - 1; i >= 0; i--) {
        const double *row = sums->gram[i];
        double later = 0;
        for (int j = count - 1; j > i; j--)
            later += row[j] * move->by[j];
        if (i < layout->states) {
            move->by[i] = (sums->descent[i] - later) * row[i];
            curvature += afc_square(sums->descent[i]) * row[i];
        } else {
            curvature += move->by[i] * (row[i] * move->by[i] + 2 * later);
        }
        move->slope += 2 * descent[i] * move->by[i];
    }
    move->gain = (move->slope - curvature) / (variance + LEAST_VARIANCE);
    move->slope /= variance + LEAST_VARIANCE;
}

static AfcEtsPoint moved_point(const AfcEtsProblem *problem, const Layout *layout,
                               AfcEtsPoint point, const double *by, double length)
{
    for (int i = 0; i < layout->seasons; i++)
        point.season_shift[i + 1] += length * by[i];
    point.level += length * by[layout->seasons];
    if (layout->states > layout->seasons + 1)
        point.slope += length * by[layout->seasons + 1];
    for (int i = 0; i < layout->rates; i++) {
        int which = layout->rate[i];
        point.rate[which] = afc_clamp(point.rate[which] + length * by[layout->states + i],
                                      lowest[which], highest[which]);
    }
    stabilise(point.rate, problem->period);
    return point;
}

void afc_ets_estimate(const AfcEtsProblem *problem, double to_beat, AfcEtsPoint *point)
{
    Layout layout = lay_out(problem);
    stabilise(point->rate, problem->period);
    evaluate(problem, &layout, point);
    double radius = GREATEST_RADIUS;
    for (int step = 0; step < MOST_STEPS && isfinite(point->deviance); step++) {
        Move move;
        plan_move(problem, &layout, point, radius, &move);
        /* All the steps to come seldom gain four times what the next one promises. */
        bool is_hopeless = step > 1 && point->deviance - 4 * (move.gain + 1) > to_beat;
        if (!(move.gain > CONVERGED) || is_hopeless)
            return;
        double length = 1;
        for (int backtracks = 0;; backtracks++) {
            AfcEtsPoint trial = moved_point(problem, &layout, *point, move.by, length);
            evaluate(problem, &layout, &trial);
            double fall = point->deviance - trial.deviance, linear = move.slope * length;
            if (fall > 0) {
                double longest = 0;
                for (int i = 0; i < layout.rates; i++)
                    longest = fmax(longest, length * fabs(move.by[layout.states + i]));
                if (backtracks == 0 && fall > move.gain / 2)
                    radius = fmin(2 * radius, GREATEST_RADIUS);
                else
                    radius = fmax(longest / 2, radius / 16);
                *point = trial;
                break;
            }
            if (backtracks == MOST_BACKTRACKS)
                return;
            /* To the least of the parabola through what is known along the line. */
            length *= afc_clamp(linear / (2 * (linear - fall)), 0.1, 0.5);
        }
    }
}

/*
 * The likelihood has a pole wherever a prediction is 0, which no step can cross. But adding c to y
 * and to the level adds c to every prediction. So the shifted series is fitted, and c falls to 0,
 * each time by most of the room that the last fit has made: a continuation method.
 */
void afc_ets_estimate_from_outside(const AfcEtsProblem *problem, AfcEtsPoint *point)
{
    constexpr double FIRST_ROOM = 0.5; /* above 0, in mean values */
    constexpr double ROOM_TAKEN = 0.75;
    assert(problem->form.error == AFC_ETS_MULTIPLICATIVE_ERROR);
    Layout layout = lay_out(problem);
    stabilise(point->rate, problem->period);
    evaluate(problem, &layout, point);

    AfcScope *scope = afc_scope_open();
    double *y = AFC_NEW(double, problem->n), shift = FIRST_ROOM - point->least_prediction;
    AfcEtsProblem shifted = *problem;
    shifted.y = y;
    for (int round = 0; round < MOST_SHIFTS && shift > 0; round++) {
        for (int t = 0; t < problem->n; t++)
            y[t] = problem->y[t] + shift;
        point->level += shift;
        afc_ets_estimate(&shifted, INFINITY, point);
        point->level -= shift;
        shift -= ROOM_TAKEN * point->least_prediction;
    }
    afc_scope_close(scope);
    afc_ets_estimate(problem, INFINITY, point);
}

bool afc_ets_stays_positive(const AfcEtsProblem *problem, AfcEtsPoint point, int steps)
{
    if (problem->form.error != AFC_ETS_MULTIPLICATIVE_ERROR ||
        problem->form.trend == AFC_ETS_NO_TREND)
        return true;
    Layout layout = lay_out(problem);
    evaluate(problem, &layout, &point);
    AfcSmoother last = problem->workspace->pass.smoother;
    for (int h = 0; h < steps; h++) {
        AfcNextStep next = afc_smoother_predict(&last, last.season[(problem->n + h) % last.period]);
        if (!(next.value > 0))
            return false;
        last.level = next.base;
        last.slope = next.slope;
    }
    return true;
}

bool afc_ets_season_explodes(const AfcEtsProblem *problem, AfcEtsPoint point)
{
    AfcSmoother form = afc_ets_smoother(problem->form);
    if (form.relative_error || !form.ratio_season)
        return false;
    Layout layout = lay_out(problem);
    evaluate(problem, &layout, &point);
    const AfcSmoother *last = &problem->workspace->pass.smoother;
    return last->level * afc_magnitude(last->season, last->period) >
           HIGHEST_PEAK * afc_magnitude(problem->y, problem->n);
}

/*
 * The delta method: a last state whose derivatives by the estimates are t has the variance
 * sigma^2 t'(J'J)^-1 t. The next season's variance counts toward the level's.
 */
AfcEtsCovariance afc_ets_estimation_covariance(const AfcEtsProblem *problem, AfcEtsPoint point)
{
    AfcEtsWorkspace *work = problem->workspace;
    Layout layout = lay_out(problem);
    evaluate(problem, &layout, &point);
    const AfcSmoother *last = &work->pass.smoother;
    int count = layout.states + layout.rates, phase = problem->n % problem->period;
    const double *of_season = work->pass.season + phase * afc_padded(work->pass.parameters);
    double season = last->season[phase], *level = work->pass.level, *slope = work->pass.slope;
    AfcNextStep next = afc_smoother_predict(last, season);
    double by_level = last->ratio_season ? season : 1;
    double error = (last->relative_error ? next.value : 1) / by_level;
    for (int i = 0; i < count; i++) {
        level[i] += of_season[i] * (last->ratio_season ? next.base / season : 1);
        slope[i] *= last->ratio_trend ? last->level / last->slope : 1;
    }

    AFC_DISPATCH(afc_smoothing_eliminate)(&work->sums, count, count);
    AfcEtsCovariance covariance = {};
    for (int i = 0; i < count; i++) {
        const double *row = work->sums.gram[i];
        double weight = row[i] / afc_square(error);
        covariance.level += weight * level[i] * level[i];
        covariance.cross += weight * level[i] * slope[i];
        covariance.slope += weight * slope[i] * slope[i];
        for (int k = i + 1; k < count; k++) {
            level[k] -= row[k] * row[i] * level[i];
            slope[k] -= row[k] * row[i] * slope[i];
        }
    }

    /* Where the data hardly determines an estimate, first-order terms overstate its effect. */
    double excess = fmax(1, fmax(covariance.level, covariance.slope));
    if (!isfinite(covariance.level + covariance.slope))
        return (AfcEtsCovariance){};
    return (AfcEtsCovariance){covariance.level / excess,
                              afc_clamp(covariance.cross / excess, -1, 1),
                              covariance.slope / excess};
}
