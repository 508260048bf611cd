#include "kinds/auto/bank.h"

#include "kinds/auto/prior.h"
#include "model/path.h"
#include "kinds/auto/structural.h"
#include "numeric/stats/summary.h"

constexpr int MOST_SETTINGS = 32;
constexpr double LEAST_WEIGHT = 0.01; /* of the likeliest setting's */
constexpr double TEMPERING =
    0.4; /* no setting is the true one, so the likelihood overstates its case */
constexpr double ERROR_FREEDOM = 8.0;
constexpr double SCALE_DISCOUNT = 0.9;
constexpr double PRIOR_ERRORS = 2.0; /* the weight of the unit in the scale of the errors */
constexpr double UNKNOWN_LEVEL = 1e6;

constexpr double JUMP = 100.0;
constexpr double MOST_VARIANCE = 1e14;

#define VARIANCE_FIELD(name) AFC_REAL(AfcSetting, name, 0, MOST_VARIANCE)

static const AfcField setting_fields[] = {
    AFC_REAL(AfcSetting, weight, 1e-9, 1),
    AFC_REAL(AfcSetting, noise, 1e-9, 1),
    VARIANCE_FIELD(level),
    VARIANCE_FIELD(slope),
    VARIANCE_FIELD(swing),
    VARIANCE_FIELD(season),
    AFC_REAL(AfcSetting, damping, 0, 0.999),
    AFC_REAL(AfcSetting, persistence, 0, 0.999),
    AFC_REAL(AfcSetting, fading, 0, 1),
    AFC_REAL(AfcSetting, echo, 0, 1),
    AFC_REAL(AfcSetting, smoothness, 0, 0.999),
    VARIANCE_FIELD(drift),
    VARIANCE_FIELD(pattern),
};

AFC_STATIC_RECORD(setting_record, AfcSetting, setting_fields);

static const AfcField bank_fields[] = {
    AFC_INT(AfcBank, period, 1, AFC_MAX_STRUCTURAL_PERIOD),
    AFC_REAL(AfcBank, unit, 1e-12, DBL_MAX),
    AFC_RECORDS(AfcBank, settings, setting_record, AFC_LIST(1, MOST_SETTINGS)),
};

AFC_DEFINE_RECORD(afc_bank_record, AfcBank, bank_fields);

AfcBankInput afc_latest_values(AfcBankInput input, int count)
{
    int from = input.n;
    while (from > 0 && count > 0)
        count -= !isnan(input.z[--from]);
    return (AfcBankInput){input.z + from, input.n - from, input.restarts + from};
}

/* One filter's worth of settings, and its pass over the data. */
typedef struct Pass {
    AfcBankInput input;
    int first;     /* the first known slot */
    double origin; /* its value */

    AfcLanes *y, *mean, *variance, *seasonal;
    AfcStructuralFilter filter;
} Pass;

static void begin_pass(Pass *pass, const AfcBank *bank, AfcBankInput input, int horizon)
{
    int length = input.n + horizon;
    pass->input = input;
    pass->first = afc_first_known(input.z, input.n);
    pass->origin = input.z[pass->first];
    pass->y = AFC_NEW(AfcLanes, length);
    pass->mean = AFC_NEW(AfcLanes, length);
    pass->variance = AFC_NEW(AfcLanes, length);
    pass->seasonal = nullptr;

    for (int t = 0; t < length; t++) {
        double value = t < input.n ? (input.z[t] - pass->origin) / bank->unit : NAN;
        for (int lane = 0; lane < AFC_MAX_LANES; lane++)
            pass->y[t][lane] = value;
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
    filter->phase = 0;
    int states = AFC_TREND_STATES + filter->period;
    memset(filter->state, 0, sizeof filter->state);
    memset(filter->covariance, 0, (size_t)afc_triangle_index(states, 0) * sizeof(AfcLanes));
    for (int lane = 0; lane < AFC_MAX_LANES; lane++) {
        const AfcSetting *setting = &settings[afc_min(lane, count - 1)];
        filter->noise[lane] = setting->noise;
        filter->level[lane] = setting->level;
        filter->slope[lane] = setting->slope;
        filter->swing[lane] = setting->swing;
        filter->season[lane] = setting->season;
        filter->damping[lane] = setting->damping;
        filter->fading[lane] = 0;
        filter->echo[lane] = setting->echo;
        filter->persistence[lane] = setting->persistence;
        variance_of(filter, AFC_LEVEL)[lane] = UNKNOWN_LEVEL * sqrt(1 + setting->pattern);
        variance_of(filter, AFC_SLOPE)[lane] = setting->slope / (1 - afc_square(setting->damping));
        variance_of(filter, AFC_DRIFT)[lane] = setting->drift;
        variance_of(filter, AFC_SWING)[lane] =
            setting->swing / (1 - afc_square(setting->persistence));
        load_pattern(filter, lane, setting);
    }
}

static void filter_slots(Pass *pass, int from, int end)
{
    const int most_at_once = 4096;
    for (int next; from < end; from = next) {
        afc_check_interrupts();
        bool is_history = from < pass->input.n;
        for (int lane = 0; is_history && pass->input.restarts[from] && lane < AFC_MAX_LANES; lane++)
            variance_of(&pass->filter, AFC_LEVEL)[lane] += JUMP;
        int stop = afc_min(end, from + most_at_once);
        for (next = from + 1; next < stop && !(is_history && pass->input.restarts[next]);)
            next++;
        AFC_DISPATCH(afc_structural_steps)
        (&pass->filter, pass->y + from, next - from, pass->mean + from, pass->variance + from,
         pass->seasonal ? pass->seasonal + from : nullptr);
    }
}

static AfcErrorScore begin_score(void)
{
    AfcErrorScore score = {ERROR_FREEDOM, SCALE_DISCOUNT, PRIOR_ERRORS};
    for (int lane = 0; lane < AFC_MAX_LANES; lane++)
        score.squares[lane] = PRIOR_ERRORS;
    return score;
}

/* Turns log-likelihoods into weights, and moves the likeliest to the front. */
static double keep_likeliest(AfcBank *bank, AfcSetting *settings, int count)
{
    int kept = 0;
    for (; kept < afc_min(count, MOST_SETTINGS); kept++) {
        int best = kept;
        for (int i = kept + 1; i < count; i++)
            best = settings[i].weight > settings[best].weight + 1e-7 ? i : best;
        if (kept > 0 &&
            !(TEMPERING * (settings[best].weight - settings[0].weight) > log(LEAST_WEIGHT)))
            break;
        AfcSetting chosen = settings[best];
        settings[best] = settings[kept];
        settings[kept] = chosen;
    }
    double greatest = settings[0].weight, total = 0;
    for (int i = 0; i < kept; i++)
        total += settings[i].weight = exp(TEMPERING * (settings[i].weight - greatest));
    for (int i = 0; i < kept; i++)
        settings[i].weight /= total;
    bank->settings.at = settings;
    bank->settings.count = kept;
    return greatest;
}

double afc_bank_fit(AfcBank *bank, AfcBankInput input, int period, AfcPace pace, int draws)
{
    AfcSetting *settings = AFC_NEW(AfcSetting, draws);
    AfcScope *scope = afc_scope_open();
    AfcSizes sizes = afc_measure_sizes(input, period);
    *bank = (AfcBank){.period = period, .unit = sizes.unit};
    for (int i = 0; i < draws; i++)
        settings[i] = afc_draw_setting(pace, period, sizes, i);

    Pass pass[1];
    begin_pass(pass, bank, input, 0);
    int from = pass->first + 1, scored = 0;
    for (int i = 0; i < draws; i += AFC_MAX_LANES) {
        load_settings(&pass->filter, period, settings + i, draws - i);
        filter_slots(pass, pass->first, input.n);
        AfcErrorScore score = begin_score();
        AFC_DISPATCH(afc_score_errors)
        (&score, pass->y + from, input.n - from, pass->mean + from, pass->variance + from, nullptr);
        for (int lane = 0; lane < afc_min(AFC_MAX_LANES, draws - i); lane++)
            settings[i + lane].weight = score.log_likelihood[lane];
    }
    afc_scope_close(scope);
    for (int t = from; t < input.n; t++)
        scored += !isnan(input.z[t]);
    return keep_likeliest(bank, settings, draws) / afc_max(scored, 1) - log(bank->unit);
}

/* psi[j] = cov(y[n + j], y[n]) / var(y[n]), given the history. */
static void add_memory(const AfcStructuralFilter *filter, int lane, double weight, double *memory,
                       int length)
{
    int now = AFC_TREND_STATES + filter->phase;
    const int observed[] = {AFC_LEVEL, AFC_SWING, now};
    double link[AFC_MAX_STATES + 1] = {};
    for (int i = 0; i < AFC_TREND_STATES + filter->period; i++)
        for (int k = 0; k < (filter->period > 0 ? 3 : 2); k++)
            link[i] += filter->covariance[afc_triangle_index(afc_max(i, observed[k]),
                                                             afc_min(i, observed[k]))][lane];
    double variance = fmax(link[AFC_LEVEL] + link[AFC_SWING] + link[now], 0) + filter->noise[lane];
    for (int j = 0; j < length; j++) {
        int season = AFC_TREND_STATES + (filter->phase + j) % afc_max(filter->period, 1);
        double covariance = link[AFC_LEVEL] + link[AFC_SWING] + link[season];
        memory[j] += j > 0 ? weight * covariance / variance : weight;
        link[season] += filter->echo[lane] * link[AFC_SWING];
        link[AFC_LEVEL] += link[AFC_SLOPE] + link[AFC_DRIFT];
        link[AFC_SLOPE] *= filter->damping[lane];
        link[AFC_SWING] *= filter->persistence[lane];
    }
}

/* The running mean and variance of a mixture (West's update); `before` is the weight so far. */
static void add_to_mixture(const Pass *pass, const AfcLanes *scale, int lane, double weight,
                           double before, AfcPrediction *sum, int length)
{
    double share = weight / (before + weight);
    for (int t = pass->first + 1; t < length; t++) {
        double distance = pass->mean[t][lane] - sum->mean[t];
        double own = pass->variance[t][lane] * scale[t][lane];
        sum->mean[t] += share * distance;
        sum->deviation[t] += share * (own + (1 - share) * distance * distance - sum->deviation[t]);
        sum->seasonal[t] += share * (pass->seasonal[t][lane] - sum->seasonal[t]);
    }
}

AfcPrediction afc_bank_run(const AfcBank *bank, AfcBankInput input, int horizon)
{
    int length = input.n + horizon, lags = afc_min(horizon, AFC_MAX_MEMORY);
    AfcPrediction sum = {AFC_NEW(double, length), AFC_NEW(double, length), AFC_NEW(double, length),
                         AFC_NEW(double, lags)};
    AfcScope *scope = afc_scope_open();
    Pass pass[1];
    begin_pass(pass, bank, input, horizon);
    pass->seasonal = AFC_NEW(AfcLanes, length);
    AfcLanes *scale = AFC_NEW(AfcLanes, length);
    int from = pass->first + 1;
    double total = 0;
    for (int i = 0; i < bank->settings.count; i += AFC_MAX_LANES) {
        const AfcSetting *settings = bank->settings.at + i;
        int count = afc_min(AFC_MAX_LANES, bank->settings.count - i);
        load_settings(&pass->filter, bank->period, settings, count);
        filter_slots(pass, pass->first, input.n);
        for (int lane = 0; lane < count; lane++) {
            add_memory(&pass->filter, lane, settings[lane].weight, sum.memory, lags);
            pass->filter.fading[lane] = settings[lane].fading;
        }
        filter_slots(pass, input.n, length);
        AfcErrorScore score = begin_score();
        AFC_DISPATCH(afc_score_errors)
        (&score, pass->y + from, length - from, pass->mean + from, pass->variance + from,
         scale + from);
        for (int lane = 0; lane < count; total += settings[lane++].weight)
            add_to_mixture(pass, scale, lane, settings[lane].weight, total, &sum, length);
    }
    for (int t = 0; t < length; t++) {
        sum.mean[t] = t < from ? NAN : pass->origin + bank->unit * sum.mean[t];
        sum.deviation[t] = bank->unit * sqrt(sum.deviation[t]);
        sum.seasonal[t] *= bank->unit;
    }
    afc_scope_close(scope);
    return sum;
}

void afc_bank_whiten(const AfcBank *bank, AfcBankInput input, double *columns, int count)
{
    AfcScope *scope = afc_scope_open();
    Pass pass[1];
    begin_pass(pass, bank, input, 0);
    for (int j = 0; j < count; j += AFC_MAX_LANES) {
        double *block = columns + (size_t)j * (size_t)input.n;
        int lanes = afc_min(AFC_MAX_LANES, count - j);
        for (int lane = 0; lane < lanes; lane++) {
            const double *column = block + (size_t)lane * (size_t)input.n;
            for (int t = 0; t < input.n; t++)
                pass->y[t][lane] = isnan(input.z[t]) ? NAN : column[t] - column[pass->first];
        }
        load_settings(&pass->filter, bank->period, bank->settings.at, 1);
        filter_slots(pass, pass->first, input.n);
        for (int lane = 0; lane < lanes; lane++) {
            double *column = block + (size_t)lane * (size_t)input.n;
            for (int t = 0; t < input.n; t++)
                column[t] = isnan(input.z[t]) ? 0
                                              : (pass->y[t][lane] - pass->mean[t][lane]) /
                                                    sqrt(pass->variance[t][lane]);
        }
    }
    afc_scope_close(scope);
}
