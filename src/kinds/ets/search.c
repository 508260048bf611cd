/* Starting points, and the choice of form by AICc. */
#include "kinds/ets/ets.h"

#include "numeric/stats/criteria.h"
#include "numeric/stats/interpolate.h"
#include "numeric/stats/seasonal.h"
#include "numeric/stats/summary.h"

constexpr double TIE = 1e-3;             /* in AICc; the form tried first keeps its place */
constexpr int EARLY_CYCLES = 2;          /* that the early pattern is taken from */
constexpr int FEWEST_CHECKED_STEPS = 10; /* ahead, over which a chosen trend must make sense */
constexpr double LEAST_SEASON = 1e-20;   /* a smaller variance is rounding */
constexpr int NEAR = 10;                 /* in AICc, plus this much for each observation: */
constexpr double NEAR_PER_VALUE = 0.05;
#define MOST_FORMS (AFC_ETS_ERRORS * AFC_ETS_TRENDS * AFC_ETS_SEASONS)

typedef enum Pattern : int { WHOLE_PATTERN, EARLY_PATTERN, FLAT_PATTERN, PATTERNS } Pattern;

typedef struct Start {
    double rate[AFC_ETS_RATES];
    Pattern pattern;
    int values; /* that the first level and slope are taken from */
} Start;

/* The likelihood often has one peak where a rate is nearly 0 and another where it is not. */
static const Start starts[AFC_ETS_STARTS] = {
    {{0.4, 0.05, 0.1, 0.95}, WHOLE_PATTERN, 10},        {{0.5, 0.4, 0.6, 0.85}, EARLY_PATTERN, 10},
    {{0.02, 1e-4, 1e-4, 0.98}, WHOLE_PATTERN, INT_MAX}, {{0.95, 0.8, 0.1, 0.9}, WHOLE_PATTERN, 2},
    {{0.1, 0.1, 0.3, 0.97}, EARLY_PATTERN, 24},
};

/* For when a start predicts a value below 0. The last never does. */
static const Start last_resorts[] = {
    {{0.3, 1e-4, 0.3, 0.9}, FLAT_PATTERN, 1},
    {{0.9, 1e-4, 1e-4, 0.9}, FLAT_PATTERN, 1},
};

typedef struct Candidate {
    AfcEtsProblem problem;
    AfcEtsPoint point;
    int parameters;
    double score;
} Candidate;

typedef struct Search {
    AfcEtsProblem series;
    const double *whole; /* y without gaps */
    double scale;
    bool positive, chooses_trend;
    int period, seasons_seen;
    const double *patterns[AFC_ETS_SEASONS][PATTERNS];
    Candidate best;
} Search;

/* Alpha, the level and the variance; beta and the slope; phi; gamma and all seasons but one. */
static int count_parameters(const Search *search, AfcEtsForm form)
{
    return 3 + 2 * (form.trend != AFC_ETS_NO_TREND) + afc_ets_is_damped(form) +
           (form.season == AFC_ETS_NO_SEASON ? 0 : search->seasons_seen);
}

static bool needs_positive(AfcEtsForm form)
{
    return form.error == AFC_ETS_MULTIPLICATIVE_ERROR || afc_ets_has_ratio_trend(form) ||
           form.season == AFC_ETS_MULTIPLICATIVE_SEASON;
}

static Search begin_search(const AfcData *data, int period)
{
    Search search = {.series = {.n = data->n}, .period = period, .positive = true};
    bool *seen = AFC_NEW(bool, period);
    for (int t = 0, phase = 0; t < data->n; t++, phase = afc_next_phase(phase, period)) {
        if (isnan(data->y[t]))
            continue;
        search.series.known++;
        search.scale += fabs(data->y[t]) / data->n;
        search.positive &= data->y[t] > 0;
        search.seasons_seen += !seen[phase];
        seen[phase] = true;
    }
    search.scale = search.scale > 0 ? search.scale * ((double)data->n / search.series.known) : 1;
    double *y = AFC_NEW(double, data->n);
    for (int t = 0; t < data->n; t++)
        y[t] = data->y[t] / search.scale;
    search.series.y = search.whole = y;
    if (search.series.known < data->n) {
        double *whole = afc_interpolate(y, data->n, period), least, greatest;
        afc_range(y, data->n, &least, &greatest);
        for (int t = 0; search.positive && t < data->n; t++)
            whole[t] = fmax(whole[t], least / 2);
        search.whole = whole;
    }
    search.series.workspace = afc_ets_workspace(period < data->n ? period : 1);
    search.best.score = NAN;
    return search;
}

static const double *find_pattern(const Search *search, int season, Pattern pattern)
{
    bool ratios = season == AFC_ETS_MULTIPLICATIVE_SEASON;
    int n = search->series.n, period = search->period;
    if (season == AFC_ETS_NO_SEASON || pattern == FLAT_PATTERN)
        return afc_filled(ratios, season == AFC_ETS_NO_SEASON ? 1 : period);
    if (pattern == EARLY_PATTERN && n / EARLY_CYCLES > period)
        n = EARLY_CYCLES * period;
    return afc_seasonal_pattern(search->whole, n, period, ratios, nullptr);
}

static AfcEtsProblem pose(Search *search, AfcEtsForm form, Pattern pattern)
{
    const double **found = &search->patterns[form.season][pattern];
    *found = *found ? *found : find_pattern(search, form.season, pattern);
    AfcEtsProblem problem = search->series;
    problem.form = form;
    problem.period = form.season == AFC_ETS_NO_SEASON ? 1 : search->period;
    problem.pattern = *found;
    return problem;
}

/* The first states come from a line through the first values, less their seasons. */
static AfcEtsPoint start_at(const Search *search, const AfcEtsProblem *problem, const Start *start)
{
    AfcEtsForm form = problem->form;
    const double *rate = start->rate;
    int count = afc_min(start->values, problem->n);
    double mean = 0, slope = 0, middle = (count - 1) / 2.0;
    for (int t = 0, phase = 0; t < count; t++, phase = afc_next_phase(phase, problem->period)) {
        double season = problem->pattern[phase], y = search->whole[t];
        double adjusted = form.season == AFC_ETS_MULTIPLICATIVE_SEASON ? y / season : y - season;
        mean += adjusted;
        slope += (t - middle) * adjusted;
    }
    mean /= count;
    bool has_trend = form.trend != AFC_ETS_NO_TREND;
    slope = has_trend && count > 1 ? slope * 12 / count / ((double)count * count - 1) : 0;
    AfcEtsPoint point = {.rate = {rate[AFC_ALPHA], has_trend ? rate[AFC_BETA_SHARE] : 0,
                                  problem->period > 1 ? rate[AFC_GAMMA_SHARE] : 0,
                                  afc_ets_is_damped(form) ? rate[AFC_PHI] : 1},
                         .level = mean - slope * (middle + 1),
                         .slope = slope};
    if (afc_ets_has_ratio_trend(form)) {
        point.slope = exp(afc_clamp(slope / mean, -0.5, 0.5));
        point.level = mean / pow(point.slope, middle + 1);
    }
    return point;
}

static bool is_better(const Candidate *trial, const Candidate *best)
{
    double margin = trial->parameters < best->parameters ? -TIE : TIE;
    return isfinite(trial->point.deviance) &&
           (isnan(best->score) || trial->score < best->score - margin ||
            (trial->score == best->score && margin < 0));
}

static bool may_start_outside(AfcEtsForm form)
{
    return form.error == AFC_ETS_MULTIPLICATIVE_ERROR && !afc_ets_has_ratio_trend(form) &&
           form.season != AFC_ETS_MULTIPLICATIVE_SEASON;
}

/*
 * The likelihood looks one step ahead, so it rewards a trend that follows a surge up and down. Such
 * a trend soon takes the forecast below 0, which a relative error rules out.
 */
static bool makes_sense_ahead(const Search *search, const Candidate *trial)
{
    int steps = afc_max(FEWEST_CHECKED_STEPS, search->period);
    return !search->chooses_trend || afc_ets_stays_positive(&trial->problem, trial->point, steps);
}

/* Returns the AICc reached, which is NaN if the start gives no likelihood. */
static double try_start(Search *search, AfcEtsForm form, const Start *start, bool from_outside)
{
    Candidate trial = {.problem = pose(search, form, start->pattern),
                       .parameters = count_parameters(search, form)};
    double penalty = afc_criterion(AFC_AICC, 0, trial.parameters, search->series.known);
    trial.point = start_at(search, &trial.problem, start);
    if (from_outside)
        afc_ets_estimate_from_outside(&trial.problem, &trial.point);
    else
        afc_ets_estimate(&trial.problem, search->best.score - penalty, &trial.point);
    if (afc_ets_season_explodes(&trial.problem, trial.point))
        trial.point.deviance = INFINITY;
    trial.score = trial.point.deviance + penalty;
    if (is_better(&trial, &search->best) && makes_sense_ahead(search, &trial))
        search->best = trial;
    return isfinite(trial.point.deviance) ? trial.score : NAN;
}

/* Every form gets the first start, and those that come near the best get the others too. */
static void try_forms(Search *search, const AfcEtsForm *forms, int count, int tries)
{
    assert(count <= MOST_FORMS && tries <= AFC_ETS_STARTS);
    double scores[MOST_FORMS];
    for (int k = 0; k < count; k++)
        scores[k] = try_start(search, forms[k], &starts[0], false);
    for (int k = 0; k < count; k++) {
        if (scores[k] > search->best.score + NEAR + NEAR_PER_VALUE * search->series.known)
            continue;
        int failures = isnan(scores[k]);
        for (int i = 1; i < tries; i++)
            failures += isnan(try_start(search, forms[k], &starts[i], false));
        for (int i = 0; failures > 0 && i < AFC_COUNT(last_resorts); i++)
            try_start(search, forms[k], &last_resorts[i], false);
        /* Only a form that was asked for, or one that no start could reach, is worth the cost. */
        bool is_worth_it = count == 1 ? failures > 0 : failures == tries;
        for (int i = 0; is_worth_it && may_start_outside(forms[k]) && i < (count == 1 ? tries : 1);
             i++)
            try_start(search, forms[k], &starts[i], true);
    }
}

/* Moves the seasons' mean into the level, which changes no forecast, and restores y's units. */
static AfcEtsStates first_states(const AfcSmoother *smoother, double scale)
{
    double mean = afc_mean(smoother->season, smoother->period), *season = smoother->season;
    double factor = smoother->ratio_season ? mean * scale : scale;
    double shift = smoother->ratio_season || smoother->ratio_trend ? 0 : mean;
    for (int i = 0; i < smoother->period; i++)
        season[i] = smoother->ratio_season ? season[i] / mean : (season[i] - shift) * scale;
    return (AfcEtsStates){.level = (smoother->level + shift) * factor,
                          .slope = smoother->slope * (smoother->ratio_trend ? 1 : factor),
                          .season = {smoother->period, season}};
}

static void record(const Search *search, AfcEtsState *state)
{
    const Candidate *best = &search->best;
    AfcSmoother smoother =
        afc_ets_smoother_at(&best->problem, &best->point, AFC_NEW(double, best->problem.period));
    int n = search->series.known;
    state->form = best->problem.form;
    state->alpha = smoother.gains.alpha;
    state->beta = smoother.gains.beta;
    state->gamma = smoother.gains.gamma;
    state->phi = smoother.phi;
    state->first = first_states(&smoother, search->scale);
    state->estimation = afc_ets_estimation_covariance(&best->problem, best->point);
    state->parameters = best->parameters;
    state->sigma = sqrt(best->point.squares / (n - best->parameters + 1)) *
                   (smoother.relative_error ? 1 : search->scale);
    state->log_likelihood =
        -(best->point.deviance + n * (1 + log(2 * M_PI))) / 2 - n * log(search->scale);
}

static bool is_long_enough(const Search *search, AfcEtsForm form)
{
    return search->series.known >= count_parameters(search, form) &&
           (form.season == AFC_ETS_NO_SEASON || search->series.n > search->period);
}

static AfcStatus check_simplest(const Search *search, AfcEtsForm form, const AfcData *data)
{
    if (form.season != AFC_ETS_NO_SEASON && search->period == 1)
        return afc_hint(afc_fail(AFC_DATA, "a seasonal model needs a period over 1"),
                        "Give the period, or use ets(season => 'none').");
    for (int t = 0; needs_positive(form) && t < data->n; t++)
        if (data->y[t] <= 0)
            return afc_hint(
                afc_fail(AFC_DATA,
                         "a multiplicative model needs positive values, but y is %g at %s",
                         data->y[t], afc_label(data, t)),
                "Use 'additive', or leave the choice to the model.");
    if (is_long_enough(search, form))
        return AFC_OK;
    int unseen = form.season == AFC_ETS_NO_SEASON ? 0 : search->period - search->seasons_seen;
    return afc_require_observations(afc_ets_name(form), search->series.known,
                                    count_parameters(search, form) +
                                        (data->n > search->period ? 0 : unseen));
}

static bool is_open(const Search *search, AfcEtsForm asked, AfcEtsForm form)
{
    /* R leaves this pair out too: its forecasts have no finite variance. */
    bool is_unstable = form.error == AFC_ETS_ADDITIVE_ERROR &&
                       form.season == AFC_ETS_MULTIPLICATIVE_SEASON && asked.error == AFC_UNSET;
    return (asked.error == AFC_UNSET || asked.error == form.error) &&
           (asked.trend == AFC_UNSET ? !afc_ets_has_ratio_trend(form)
                                     : asked.trend == form.trend) &&
           (asked.season == AFC_UNSET || asked.season == form.season) && !is_unstable &&
           (form.season == AFC_ETS_NO_SEASON || search->period > 1) &&
           (search->positive || !needs_positive(form)) && is_long_enough(search, form);
}

/*
 * One step ahead, a trend can follow a long, smooth season with far fewer parameters, so AICc would
 * drop it. It stays if it has twice the variance of what it leaves unexplained.
 */
static bool has_plain_long_season(const Search *search)
{
    int n = search->series.n, period = search->period;
    if (period <= AFC_ETS_MAX_FREE_SEASONS || n / 2 < period)
        return false;
    double unexplained;
    const double *pattern = afc_seasonal_pattern(search->whole, n, period, false, &unexplained);
    return afc_square(afc_root_mean_square(pattern, period)) > 2 * unexplained + LEAST_SEASON;
}

AfcStatus afc_ets_search(AfcEtsRequest request, const AfcData *data, AfcEtsState *state)
{
    AfcEtsForm asked = request.form;
    int period = request.period;
    Search search = begin_search(data, period);
    search.chooses_trend = asked.trend == AFC_UNSET;
    AfcEtsForm form = {afc_max(asked.error, 0), afc_max(asked.trend, 0), afc_max(asked.season, 0)};
    AFC_TRY(check_simplest(&search, form, data));
    form.season = AFC_ETS_ADDITIVE_SEASON;
    bool too_short =
        search.series.known <= count_parameters(&search, form) + 1 || data->n <= period;
    state->unused_period = asked.season == AFC_UNSET && period > 1 && too_short ? period : 0;

    /* Seasonal forms go first: where they win, the others are given up early. */
    AfcEtsForm forms[MOST_FORMS];
    int count = 0;
    bool seasonal_only = asked.season == AFC_UNSET && period > 1 && !too_short &&
                         (request.keeps_season || has_plain_long_season(&search));
    for (int turn = 1; turn <= AFC_ETS_SEASONS - seasonal_only; turn++) {
        form.season = turn % AFC_ETS_SEASONS;
        for (form.trend = 0; form.trend < AFC_ETS_TRENDS; form.trend++)
            for (form.error = 0; form.error < AFC_ETS_ERRORS; form.error++)
                if (is_open(&search, asked, form))
                    forms[count++] = form;
    }
    try_forms(&search, forms, count, request.starts);
    if (isnan(search.best.score))
        return afc_hint(
            afc_fail(AFC_NUMERICAL,
                     "no ETS model of this form stays positive and finite on this series"),
            "Use 'additive', or leave the choice to the model.");
    record(&search, state);
    return AFC_OK;
}
