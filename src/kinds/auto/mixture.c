#include "kinds/auto/mixture.h"

#include "kinds/auto/prior.h"
#include "kinds/auto/structural.h"
#include "model/path.h"
#include "numeric/stats/summary.h"

constexpr int FITTED_VALUES = 600;
constexpr int KEPT_SETTINGS = 2 * AFC_MAX_LANES;
constexpr double ERROR_FREEDOM = 8.0;
constexpr double PRIOR_ERRORS = 2.0;     /* the weight of the unit in the scale of the errors */
constexpr double UNKNOWN_LEVEL = 1e6;    /* a variance that stands for no knowledge */
constexpr double SHIFT_VARIANCE = 100.0; /* of what is left of a shift once its estimate is out */
constexpr int LEADS[AFC_FREQUENCIES] = {3, 4, 8, 1}; /* about the middle of a usual horizon */

#define VARIANCE_FIELD(name) AFC_REAL(AfcSetting, name, 0, AFC_MOST_VARIANCE)

static const AfcField setting_fields[] = {
    AFC_REAL(AfcSetting, weight, 1e-9, 1),
    AFC_REAL(AfcSetting, noise, 1e-9, 1),
    VARIANCE_FIELD(level),
    VARIANCE_FIELD(slope),
    VARIANCE_FIELD(cycle),
    VARIANCE_FIELD(season),
    AFC_REAL(AfcSetting, damping, 0, 0.999),
    AFC_REAL(AfcSetting, persistence, 0, 0.999),
    AFC_REAL(AfcSetting, fading, 0, 1),
    AFC_REAL(AfcSetting, curb, 0, AFC_MOST_VARIANCE),
    AFC_REAL(AfcSetting, carryover, 0, 1),
    AFC_REAL(AfcSetting, smoothness, 0, 0.999),
    VARIANCE_FIELD(drift),
    VARIANCE_FIELD(pattern),
};

AFC_STATIC_RECORD(setting_record, AfcSetting, setting_fields);

static const AfcField mixture_fields[] = {
    AFC_INT(AfcMixture, period, 1, AFC_MAX_STRUCTURAL_PERIOD),
    AFC_REAL(AfcMixture, unit, 1e-12, DBL_MAX),
    AFC_RECORDS(AfcMixture, settings, setting_record, AFC_LIST(1, AFC_MOST_SETTINGS)),
};

AFC_DEFINE_RECORD(afc_mixture_record, AfcMixture, mixture_fields);

/* One filter's worth of settings, and its pass over the data. */
typedef struct Pass {
    int first;     /* the first known slot */
    double origin; /* its value */
    AfcFilterSlots slots;
    AfcStructuralFilter filter;
} Pass;

/* An extra noise of (1 - trust) / trust scales the gain by about the trust. */
static void begin_pass(Pass *pass, const AfcMixture *mixture, AfcMixtureInput input, int horizon)
{
    int length = input.n + horizon;
    pass->first = afc_first_known(input.z, input.n);
    pass->origin = input.z[pass->first];
    pass->slots = (AfcFilterSlots){AFC_NEW(AfcLanes, length), AFC_NEW(double, length),
                                   AFC_NEW(double, length), AFC_NEW(AfcLanes, length),
                                   AFC_NEW(AfcLanes, length)};
    pass->slots.extra_slope = AFC_NEW(double, length);
    for (int t = 0; t < length; t++) {
        double value = t < input.n ? (input.z[t] - pass->origin) / mixture->unit : NAN;
        for (int lane = 0; lane < AFC_MAX_LANES; lane++)
            pass->slots.y[t][lane] = value;
        if (t < input.n) {
            pass->slots.extra_noise[t] =
                isnan(value) ? 0 : 1 / (input.trust[t] + 1e-9) - 1 / (1 + 1e-9);
            pass->slots.extra_level[t] = SHIFT_VARIANCE * afc_square(input.shift[t]);
            if (input.recovery)
                pass->slots.extra_slope[t] = afc_square(RECOVERY_SLOPE * input.recovery[t]);
        }
    }
}

static double *variance_of(AfcStructuralFilter *filter, int state)
{
    return filter->covariance[afc_triangle_index(state, state)];
}

/* Neighbouring seasons are alike, as in a first-order autoregression around a circle. */
static void load_pattern(AfcStructuralFilter *filter, int lane, const AfcSetting *setting)
{
    int period = filter->period;
    double powers[AFC_MAX_STRUCTURAL_PERIOD + 1] = {1};
    for (int apart = 1; apart <= period; apart++)
        powers[apart] = powers[apart - 1] * setting->smoothness;
    for (int apart = 0; apart < period; apart++) {
        double covariance = setting->pattern * (powers[apart] + powers[period - apart]);
        for (int j = AFC_TREND_STATES; j + apart < AFC_TREND_STATES + period; j++)
            filter->covariance[afc_triangle_index(j + apart, j)][lane] = covariance;
    }
}

/* Lanes past the count repeat the last setting. */
static void load_settings(AfcStructuralFilter *filter, int period, const AfcSetting *settings,
                          int count)
{
    filter->period = period > 1 ? period : 0;
    int states = AFC_TREND_STATES + filter->period;
    memset(filter->state, 0, sizeof filter->state);
    memset(filter->covariance, 0, (size_t)afc_triangle_index(states, 0) * sizeof(AfcLanes));
    for (int lane = 0; lane < AFC_MAX_LANES; lane++) {
        const AfcSetting *setting = &settings[afc_min(lane, count - 1)];
        filter->noise[lane] = setting->noise;
        filter->level[lane] = setting->level;
        filter->slope[lane] = setting->slope;
        filter->cycle[lane] = setting->cycle;
        filter->season[lane] = setting->season;
        filter->damping[lane] = setting->damping;
        filter->fading[lane] = filter->curb[lane] = 0;
        filter->carryover[lane] = setting->carryover;
        filter->persistence[lane] = setting->persistence;
        variance_of(filter, AFC_LEVEL)[lane] = UNKNOWN_LEVEL * sqrt(1 + setting->pattern);
        variance_of(filter, AFC_SLOPE)[lane] = setting->slope / (1 - afc_square(setting->damping));
        variance_of(filter, AFC_DRIFT)[lane] = setting->drift;
        variance_of(filter, AFC_CYCLE)[lane] =
            setting->cycle / (1 - afc_square(setting->persistence));
        load_pattern(filter, lane, setting);
    }
}

static void filter_slots(Pass *pass, int from, int end)
{
    const int most_at_once = 4096;
    for (; from < end; from += most_at_once) {
        afc_check_interrupts();
        AFC_DISPATCH(afc_structural_steps)(&pass->filter, &pass->slots, from,
                                           afc_min(end, from + most_at_once));
    }
}

static AfcErrorScore score_errors(const Pass *pass, int end)
{
    AfcErrorScore score = {ERROR_FREEDOM, SCALE_DISCOUNT, PRIOR_ERRORS};
    AFC_DISPATCH(afc_score_errors)(&score, &pass->slots, pass->first + 1, end);
    return score;
}

/* Adds -HORIZON_POWER * count * log(mean absolute error `lead` steps ahead) to each lane. */
static void judge_at_horizon(const Pass *pass, AfcMixtureInput input, AfcLanes log_weight)
{
    const AfcFilterSlots *slots = &pass->slots;
    AfcLanes errors = {};
    double count = 0;
    for (int t = pass->first + pass->filter.period + slots->lead + 1; t < input.n; t++) {
        if (isnan(input.z[t]))
            continue;
        count += input.trust[t];
        for (int lane = 0; lane < AFC_MAX_LANES; lane++)
            errors[lane] += input.trust[t] * fabs(slots->y[t][lane] - slots->ahead[t][lane]);
    }
    for (int lane = 0; slots->lead > 1 && lane < AFC_MAX_LANES; lane++)
        log_weight[lane] -= HORIZON_POWER * count * log(errors[lane] + 1e-9);
}

/*
 * Turns logarithms into weights, and keeps the greatest. Each loses the weight of the first one
 * left out, so that a setting enters the mixture from nothing.
 */
static void keep_likeliest(AfcMixture *mixture, const AfcSetting *settings, double *weights,
                           int count)
{
    int ranked = afc_min(count, KEPT_SETTINGS + 1), order[KEPT_SETTINGS + 1] = {};
    double *left = afc_copy(weights, (size_t)count), total = 0;
    for (int rank = 0; rank < ranked; rank++) {
        for (int i = 1; i < count; i++)
            if (left[i] > left[order[rank]])
                order[rank] = i;
        left[order[rank]] = -INFINITY;
    }
    double greatest = weights[order[0]];
    double least = ranked > KEPT_SETTINGS ? exp(weights[order[KEPT_SETTINGS]] - greatest) : 0;
    for (int i = 0; i < count; i++)
        total += weights[i] = fmax(exp(weights[i] - greatest) - (1 - 1e-3) * least, 0);
    for (int rank = 0; rank < afc_min(count, KEPT_SETTINGS); rank++) {
        AfcSetting setting = settings[order[rank]];
        setting.weight = weights[order[rank]] / total;
        if (rank == 0 || setting.weight > 1e-6)
            AFC_APPEND(mixture->settings, setting);
    }
    for (int i = 0; i < count; i++)
        weights[i] /= total;
}

static double weighted_lanes(const double *weights, const AfcLanes values)
{
    double sum = 0;
    for (int lane = 0; lane < AFC_MAX_LANES; lane++)
        sum += weights[lane] * values[lane];
    return sum;
}

/* The weighted mean over all passes, from slot `from` on. */
static void mix_fits(const Pass *pass, AfcLanes *const *each, const double *weights, int draws,
                     double unit, int from, int n, double *fits)
{
    for (int t = from; t < n; t++) {
        double sum = 0;
        for (int i = 0; i < draws; i += AFC_MAX_LANES)
            sum += weighted_lanes(weights + i, each[i / AFC_MAX_LANES][t]);
        fits[t] = pass->origin + unit * sum;
    }
}

double afc_mixture_fit(AfcMixture *mixture, AfcMixtureInput input, int period, int draws,
                       AfcPrediction *fits)
{
    assert(draws % AFC_MAX_LANES == 0);
    if (fits)
        *fits = (AfcPrediction){.mean = afc_filled(NAN, (size_t)input.n),
                                .ahead = afc_filled(NAN, (size_t)input.n)};
    int skipped = input.n, known = 0, lead = LEADS[input.frequency];
    while (skipped > 0 && known < FITTED_VALUES)
        known += !isnan(input.z[--skipped]);
    input.z += skipped;
    input.trust += skipped;
    input.shift += skipped;
    if (input.recovery)
        input.recovery += skipped;
    input.n -= skipped;

    *mixture = (AfcMixture){.period = period, .settings = {0, AFC_NEW(AfcSetting, KEPT_SETTINGS)}};
    AfcScope *scope = afc_scope_open();
    const AfcSetting *settings = afc_draw_settings(input, period, draws, &mixture->unit);
    AfcLanes **means = AFC_NEW(AfcLanes *, draws), **aheads = AFC_NEW(AfcLanes *, draws);
    double *weights = AFC_NEW(double, draws), likelihood = -INFINITY;
    Pass pass[1];
    begin_pass(pass, mixture, input, 0);
    pass->slots.lead = lead;
    for (int i = 0; i < draws; i += AFC_MAX_LANES) {
        pass->slots.mean = means[i / AFC_MAX_LANES] = AFC_NEW(AfcLanes, input.n);
        pass->slots.ahead = aheads[i / AFC_MAX_LANES] = AFC_NEW(AfcLanes, input.n + lead);
        load_settings(&pass->filter, period, settings + i, AFC_MAX_LANES);
        filter_slots(pass, pass->first, input.n);
        AfcErrorScore score = score_errors(pass, input.n);
        for (int lane = 0; lane < AFC_MAX_LANES; lane++) {
            likelihood = fmax(likelihood, score.log_likelihood[lane]);
            weights[i + lane] = TEMPERING[input.frequency] * score.log_likelihood[lane];
        }
        judge_at_horizon(pass, input, weights + i);
    }
    keep_likeliest(mixture, settings, weights, draws);
    if (fits) {
        mix_fits(pass, means, weights, draws, mixture->unit, pass->first + 1, input.n,
                 fits->mean + skipped);
        mix_fits(pass, aheads, weights, draws, mixture->unit, pass->first + lead, input.n,
                 fits->ahead + skipped);
    }
    afc_scope_close(scope);
    return likelihood / afc_max(known - 1, 1) - log(mixture->unit);
}

/* psi[j] = cov(y[n + j], y[n]) / var(y[n]), given the history. */
static void add_memory(const AfcStructuralFilter *filter, int lane, int n, double weight,
                       double *memory, int length)
{
    int now = AFC_TREND_STATES + n % afc_max(filter->period, 1);
    const int observed[] = {AFC_LEVEL, AFC_CYCLE, now};
    double link[AFC_MAX_STATES + 1] = {};
    for (int i = 0; i < AFC_TREND_STATES + filter->period; i++)
        for (int k = 0; k < (filter->period > 0 ? 3 : 2); k++)
            link[i] += filter->covariance[afc_triangle_index(afc_max(i, observed[k]),
                                                             afc_min(i, observed[k]))][lane];
    double variance = fmax(link[AFC_LEVEL] + link[AFC_CYCLE] + link[now], 0) + filter->noise[lane];
    for (int j = 0; j < length; j++) {
        int season = AFC_TREND_STATES + (n + j) % afc_max(filter->period, 1);
        double covariance = link[AFC_LEVEL] + link[AFC_CYCLE] + link[season];
        memory[j] += j > 0 ? weight * covariance / variance : weight;
        link[season] += filter->carryover[lane] * link[AFC_CYCLE];
        link[AFC_LEVEL] += link[AFC_SLOPE] + link[AFC_DRIFT];
        link[AFC_SLOPE] *= filter->damping[lane];
        link[AFC_CYCLE] *= filter->persistence[lane];
    }
}

AfcPrediction afc_mixture_run(const AfcMixture *mixture, AfcMixtureInput input, int horizon)
{
    int length = input.n + horizon, lags = afc_min(horizon, AFC_MAX_MEMORY);
    AfcPrediction sum = {AFC_NEW(double, length), AFC_NEW(double, length), AFC_NEW(double, length),
                         AFC_NEW(double, lags)};
    AfcScope *scope = afc_scope_open();
    Pass pass[1];
    begin_pass(pass, mixture, input, horizon);
    AfcFilterSlots *slots = &pass->slots;
    slots->seasonal = AFC_NEW(AfcLanes, length);
    double total = 0, *reference = AFC_NEW(double, length);
    for (int i = 0; i < mixture->settings.count; i += AFC_MAX_LANES) {
        const AfcSetting *settings = mixture->settings.at + i;
        int count = afc_min(AFC_MAX_LANES, mixture->settings.count - i);
        load_settings(&pass->filter, mixture->period, settings, count);
        filter_slots(pass, pass->first, input.n);
        AfcLanes weights = {};
        for (int lane = 0; lane < count; lane++) {
            total += weights[lane] = settings[lane].weight;
            add_memory(&pass->filter, lane, input.n, weights[lane], sum.memory, lags);
            pass->filter.fading[lane] = settings[lane].fading;
            pass->filter.curb[lane] = settings[lane].curb;
        }
        filter_slots(pass, input.n, length);
        score_errors(pass, length);
        /* Moments about the likeliest setting's mean, which keeps their digits. */
        for (int t = pass->first + 1; t < length; t++) {
            if (i == 0)
                reference[t] = slots->mean[t][0];
            for (int lane = 0; lane < AFC_MAX_LANES; lane++) {
                slots->mean[t][lane] -= reference[t];
                slots->variance[t][lane] += afc_square(slots->mean[t][lane]);
            }
            sum.mean[t] += weighted_lanes(weights, slots->mean[t]);
            sum.deviation[t] += weighted_lanes(weights, slots->variance[t]);
            sum.seasonal[t] += weighted_lanes(weights, slots->seasonal[t]);
        }
    }
    for (int t = 0; t < length; t++) {
        double mean = sum.mean[t] / total;
        sum.mean[t] = t > pass->first ? pass->origin + mixture->unit * (reference[t] + mean) : NAN;
        sum.deviation[t] = mixture->unit * sqrt(fmax(sum.deviation[t] / total - mean * mean, 0));
        sum.seasonal[t] *= mixture->unit / total;
    }
    afc_scope_close(scope);
    return sum;
}

void afc_mixture_whiten(const AfcMixture *mixture, AfcMixtureInput input, double *columns,
                        int count)
{
    AfcScope *scope = afc_scope_open();
    Pass pass[1];
    begin_pass(pass, mixture, input, 0);
    const AfcFilterSlots *slots = &pass->slots;
    double *factor = AFC_NEW(double, input.n);
    for (int j = 0; j < count; j += AFC_MAX_LANES) {
        double *block = columns + (size_t)j * (size_t)input.n;
        int lanes = afc_min(AFC_MAX_LANES, count - j);
        for (int lane = 0; lane < lanes; lane++) {
            const double *column = block + (size_t)lane * (size_t)input.n;
            for (int t = 0; t < input.n; t++)
                slots->y[t][lane] = isnan(input.z[t]) ? NAN : column[t] - column[pass->first];
        }
        load_settings(&pass->filter, mixture->period, mixture->settings.at, 1);
        filter_slots(pass, pass->first, input.n);
        for (int t = pass->first; j == 0 && t < input.n; t++)
            factor[t] = 1 / sqrt(slots->variance[t][0] + slots->extra_noise[t]);
        for (int lane = 0; lane < lanes; lane++) {
            double *column = block + (size_t)lane * (size_t)input.n;
            for (int t = 0; t < input.n; t++)
                column[t] =
                    isnan(input.z[t]) ? 0 : (slots->y[t][lane] - slots->mean[t][lane]) * factor[t];
        }
    }
    afc_scope_close(scope);
}
