/* The smoothing recursion with forward derivatives, one parameter to a lane. */
#include "kinds/ets/smoothing.h"

#include "numeric/stats/seasonal.h"

constexpr int CHUNK = 64; /* rows of the Jacobian held at once */
constexpr double LEAST_PIVOT =
    1e-10;                           /* as a share of its diagonal: under it, a parameter is free */
constexpr double NEGLIGIBLE = 1e-60; /* a derivative that is taken as 0 */
constexpr double SAFE_PRODUCT =
    1e150; /* past it or its reciprocal, a product goes to a logarithm */

/* What differs between an ordinary step, a missing one and the first after a gap. */
typedef struct Step {
    double y, weight;
    AfcGains gains;
    const AfcGainTangents *tangents;
} Step;

typedef struct Running {
    AfcSmoother smoother;
    double squares, scale, least; /* as in AfcSmoothingSums; scale is a product */
} Running;

AFC_INLINE void add_to(double *sum, AfcVector term)
{
    afc_store(sum, afc_load(sum) + term);
}

/* Advances the states and, by the chain rule, their tangents. Returns the weighted error. */
AFC_INLINE double advance(Running *run, AfcSmoothingPass *pass, AfcSmoothingSums *sums, Step step,
                          int phase, int width, double *row)
{
    AfcSmoother *smoother = &run->smoother;
    double *season_tangent = pass->season + (size_t)phase * afc_padded(width);
    double season = smoother->season[phase], level = smoother->level, slope = smoother->slope;
    AfcNextStep next = afc_smoother_predict(smoother, season);
    bool known = step.weight > 0;
    double y = known ? step.y : next.value;
    AfcStateErrors errors = afc_smoother_errors(smoother, next, season, y);
    afc_smoother_update(smoother, next, errors, step.gains, &smoother->season[phase]);

    bool relative = smoother->relative_error && known;
    double inverse = relative ? 1 / next.value : 1;
    double error = (y - next.value) * inverse * step.weight;
    double steepness = relative ? y * inverse * inverse * step.weight : step.weight;
    run->squares += error * error;
    if (relative) {
        run->scale *= next.value;
        run->least = next.value < run->least ? next.value : run->least;
    }
    if (smoother->ratio_season || smoother->ratio_trend)
        run->least = next.base < run->least ? next.base : run->least;

    double by_slope = smoother->ratio_trend ? smoother->phi * next.slope / slope : smoother->phi;
    double by_phi = smoother->ratio_trend ? next.slope * log(slope) : slope;
    double by_season = (errors.level + next.base) / season;
    double by_base = (errors.season + season) / next.base;
    for (int j = 0; j < width; j += AFC_LANES) {
        AfcVector d_level = afc_load(pass->level + j), d_season = afc_load(season_tangent + j);
        AfcVector d_slope = by_slope * afc_load(pass->slope + j) + by_phi * afc_load(pass->phi + j);
        AfcVector d_base =
            smoother->ratio_trend ? next.slope * d_level + level * d_slope : d_level + d_slope;
        AfcVector d_value = d_base + d_season, level_loss = d_value, season_loss = d_value;
        if (smoother->ratio_season) {
            d_value = season * d_base + next.base * d_season;
            level_loss = d_base + by_season * d_season;
            season_loss = by_base * d_base + d_season;
        }
        AfcVector d_growth =
            errors.level * afc_load(step.tangents->beta + j) - step.gains.beta * level_loss;
        if (smoother->ratio_trend)
            d_growth = (d_growth - step.gains.beta * errors.level / level * d_level) / level;
        afc_store(pass->slope + j, d_slope + d_growth);
        afc_store(pass->level + j, d_base + errors.level * afc_load(step.tangents->alpha + j) -
                                       step.gains.alpha * level_loss);
        afc_store(season_tangent + j, d_season +
                                          errors.season * afc_load(step.tangents->gamma + j) -
                                          step.gains.gamma * season_loss);
        afc_store(row + j, steepness * d_value);
        add_to(sums->descent + j, error * steepness * d_value);
        if (relative)
            add_to(sums->log_scale_tangent + j, inverse * d_value);
    }
    return error;
}

/* The share of the error that counts depends on alpha, and so then do the gains and the weight. */
AFC_INLINE void advance_after_gap(Running *run, AfcSmoothingPass *pass, AfcSmoothingSums *sums,
                                  double y, int gap, int phase, int width, double *row)
{
    AfcGains gains = run->smoother.gains;
    double share = afc_share_after_gap(gains.alpha, gap), weight = sqrt(share);
    double log_spread_slope = gap * gains.alpha * share,
           share_slope = -2 * log_spread_slope * share;
    AfcGainTangents tangents;
    for (int j = 0; j < width; j += AFC_LANES) {
        AfcVector d_alpha = afc_load(pass->gains.alpha + j), d_share = share_slope * d_alpha;
        afc_store(tangents.alpha + j, share * d_alpha - (1 - gains.alpha) * d_share);
        afc_store(tangents.beta + j, share * afc_load(pass->gains.beta + j) + gains.beta * d_share);
        afc_store(tangents.gamma + j,
                  share * afc_load(pass->gains.gamma + j) + gains.gamma * d_share);
    }
    Step step = {y, weight, afc_gains_after_gap(gains, share), &tangents};
    double error = advance(run, pass, sums, step, phase, width, row);
    run->scale /= weight;
    for (int j = 0; j < width; j += AFC_LANES) {
        AfcVector d_log_spread = log_spread_slope * afc_load(pass->gains.alpha + j);
        add_to(row + j, error * d_log_spread);
        add_to(sums->descent + j, error * error * d_log_spread);
        add_to(sums->log_scale_tangent + j, d_log_spread);
    }
}

/* Adds the products of `count` columns from `first` with the vector of columns at `left`. */
AFC_INLINE void add_block(const AfcTangent *rows, int n, int first, int count, int left,
                          AfcTangent *gram)
{
    AfcVector total[AFC_MAX_LANES];
    for (int i = 0; i < count; i++)
        total[i] = afc_load(gram[first + i] + left);
    for (int t = 0; t < n; t++)
        for (int i = 0; i < count; i++)
            total[i] += rows[t][first + i] * afc_load(rows[t] + left);
    for (int i = 0; i < count; i++)
        afc_store(gram[first + i] + left, total[i]);
}

static void add_rows(const AfcTangent *rows, int n, int width, AfcSmoothingSums *sums)
{
    for (int left = 0; left < width; left += AFC_LANES) {
        int end = afc_min(width, left + AFC_LANES), first = 0;
        for (; end - first > 4 && (AFC_LANES == 8 || end - first >= 8); first += 8)
            add_block(rows, n, first, 8, left, sums->gram);
        for (; first < end; first += AFC_LANES == 2 ? 2 : 4)
            add_block(rows, n, first, AFC_LANES == 2 ? 2 : 4, left, sums->gram);
    }
}

static void flush_tangent(double *tangent, int width)
{
    for (int j = 0; j < width; j += AFC_LANES) {
        AfcVector value = afc_load(tangent + j);
        afc_store(tangent + j,
                  afc_select((value > NEGLIGIBLE) | (value < -NEGLIGIBLE), value, afc_splat(0)));
    }
}

/* The first states' influence fades, and would linger as subnormal numbers, which are slow. */
static void flush_negligible(AfcSmoothingPass *pass, int next_phase)
{
    int period = pass->smoother.period, width = pass->parameters;
    flush_tangent(pass->level, width);
    flush_tangent(pass->slope, width);
    for (int i = 0, phase = next_phase; i < afc_min(period, CHUNK); i++) {
        phase = (phase > 0 ? phase : period) - 1;
        flush_tangent(pass->season + (size_t)phase * afc_padded(width), width);
    }
}

/* Inlined with constant flags, so that each form gets a loop of its own. */
AFC_INLINE void run_pass(AfcSmoothingPass *pass, const double *y, int n, AfcSmoothingSums *sums,
                         bool relative_error, bool ratio_trend, bool ratio_season)
{
    static const AfcGainTangents constant_gains;
    Running run = {.smoother = pass->smoother, .scale = 1, .least = 1};
    run.smoother.relative_error = relative_error;
    run.smoother.ratio_trend = ratio_trend;
    run.smoother.ratio_season = ratio_season;
    int width = pass->parameters, phase = 0, gap = 0;
    _Alignas(64) AfcTangent rows[CHUNK];

    for (int top = 0; top < n; top += CHUNK) {
        int held = 0;
        for (int t = top; t < afc_min(n, top + CHUNK); t++) {
            if (__builtin_expect(isnan(y[t]), 0)) {
                advance(&run, pass, sums, (Step){.tangents = &constant_gains}, phase, width,
                        rows[held]);
                gap++;
            } else if (__builtin_expect(gap > 0, 0)) {
                advance_after_gap(&run, pass, sums, y[t], gap, phase, width, rows[held++]);
                gap = 0;
            } else {
                Step step = {y[t], 1, run.smoother.gains, &pass->gains};
                advance(&run, pass, sums, step, phase, width, rows[held++]);
            }
            phase = afc_next_phase(phase, run.smoother.period);
            if (__builtin_expect(run.scale < 1 / SAFE_PRODUCT || run.scale > SAFE_PRODUCT, 0)) {
                sums->log_scale += log(run.scale);
                run.scale = 1;
            }
        }
        add_rows(rows, held, width, sums);
        if (top > 2 * CHUNK)
            flush_negligible(pass, phase);
        if (top % (CHUNK * CHUNK) == 0)
            afc_check_interrupts();
    }
    pass->smoother = run.smoother;
    sums->least = run.least;
    sums->log_scale += log(run.scale);
    sums->squares =
        run.least > 0 && isfinite(run.squares + sums->log_scale) ? run.squares : INFINITY;
}

void AFC_KERNEL(afc_smoothing_pass)(AfcSmoothingPass *pass, const double *y, int n,
                                    AfcSmoothingSums *sums)
{
    memset(sums->gram, 0, afc_padded(pass->parameters) * sizeof(AfcTangent));
    memset(sums->descent, 0, sizeof sums->descent);
    memset(sums->log_scale_tangent, 0, sizeof sums->log_scale_tangent);
    sums->log_scale = 0;
    const AfcSmoother *form = &pass->smoother;
    if (form->ratio_trend || (form->ratio_season && !form->relative_error))
        run_pass(pass, y, n, sums, form->relative_error, form->ratio_trend, form->ratio_season);
    else if (form->ratio_season)
        run_pass(pass, y, n, sums, true, false, true);
    else if (form->relative_error)
        run_pass(pass, y, n, sums, true, false, false);
    else
        run_pass(pass, y, n, sums, false, false, false);
}

void AFC_KERNEL(afc_smoothing_eliminate)(AfcSmoothingSums *sums, int parameters, int count)
{
    AfcTangent least;
    for (int i = 0; i < count; i++)
        least[i] = LEAST_PIVOT * (sums->gram[i][i] + 1);
    for (int i = 0; i < count; i++) {
        double *pivot = sums->gram[i], inverse = pivot[i] > least[i] ? 1 / pivot[i] : 0;
        for (int k = i + 1; k < parameters; k++) {
            double factor = pivot[k] * inverse, *row = sums->gram[k];
            for (int j = k - k % AFC_LANES; j < parameters; j += AFC_LANES)
                afc_store(row + j, afc_load(row + j) - factor * afc_load(pivot + j));
            sums->descent[k] -= factor * sums->descent[i];
        }
        pivot[i] = inverse;
    }
}
