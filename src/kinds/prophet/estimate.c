/* From options and a series to fitted parts: scaling, seasons, changepoints and priors. */
#include "kinds/prophet/parts.h"

#include "model/learner.h"
#include "model/weekdays.h"
#include "numeric/stats/interpolate.h"
#include "numeric/stats/summary.h"

/* These are Prophet's. */
constexpr int DEFAULT_CHANGEPOINTS = 25;
constexpr int DEFAULT_ORDER = 10; /* of the year, and of the user's own period */
constexpr int WEEKLY_ORDER = 3;
constexpr int DAILY_ORDER = 4;
constexpr double REGRESSOR_PRIOR_SCALE = 10.0;

constexpr int RESERVED_VALUES = 15; /* a history with no more to spare gets no changepoint */
constexpr int ROBUST_ROUNDS = 6;    /* of reweighted least squares */
constexpr int LEAST_FREEDOM = 10;   /* however much the errors persist */

/* Multiplies the error of an interpolated value: enough to settle only what the data leave free. */
constexpr double STAND_IN_WEIGHT = 0.03;

/* A season is fitted by default once the history holds two of its cycles, and values to spare. */
static void add_season(AfcProphetParts *parts, const AfcData *data, AfcProphetSeason usual,
                       int chosen, bool is_expected)
{
    AfcProphetSeason season = usual;
    /* With the line's two terms, and one value more. */
    int needed = afc_prophet_season_columns(parts) + afc_prophet_fourier_count(usual) + 3;
    if (chosen != AFC_UNSET)
        season.order = chosen;
    else if (data->n < floor(2 * usual.period) || afc_count_known(data->y, data->n) < needed)
        season.order = 0;
    if (!season.by_date)
        season.order = (int)fmin(season.order, season.period / 2);
    if (season.order > 0 || (chosen == AFC_UNSET && is_expected))
        AFC_APPEND(parts->seasons, season);
}

/*
 * A daily season plus a weekly one gives every day the same shape. Where the shapes differ, one
 * weekly season takes the place of both, with the harmonics 7 k - 3 to 7 k + 3 for the day's k-th.
 */
static bool days_differ_in_shape(const AfcProphetOptions *options, const AfcData *data)
{
    if (options->daily_order != AFC_UNSET || options->weekly_order != AFC_UNSET ||
        !isnan(options->period))
        return false;
    AfcWeekdays weekdays = afc_weekdays(data, data->y);
    /* Every term needs a few values. */
    return afc_weekdays_exceed_harmonics(&weekdays, WEEKLY_ORDER) &&
           afc_count_known(data->y, data->n) > 4 * (7 * DAILY_ORDER + WEEKLY_ORDER);
}

static AfcStatus choose_seasons(const AfcProphet *prophet, const AfcData *data)
{
    const AfcProphetOptions *options = prophet->options;
    bool is_merged = days_differ_in_shape(options, data);
    const struct {
        const char *name;
        double days;
        int chosen, usual;
    } cycles[] = {
        {"daily", 1, is_merged ? 0 : options->daily_order, DAILY_ORDER},
        {"weekly", 7, options->weekly_order,
         is_merged ? 7 * DAILY_ORDER + WEEKLY_ORDER : WEEKLY_ORDER},
        {"yearly", AFC_DAYS_PER_YEAR, options->yearly_order, DEFAULT_ORDER},
    };
    AfcProphetParts *parts = prophet->parts;
    parts->seasons.at = AFC_NEW(AfcProphetSeason, AFC_PROPHET_SEASONS);
    for (int c = 0; c < AFC_COUNT(cycles); c++) {
        double period = cycles[c].days / afc_step_days(data->step);
        period = fabs(period - round(period)) < 1e-9 ? round(period) : period;
        if (!(period >= 2) && cycles[c].chosen > 0)
            return afc_hint(afc_fail(AFC_ARGUMENT, "a series at a step of %s has no %s season",
                                     afc_step_name(data->step), cycles[c].name),
                            "Leave %s_order out, or give the season's length as period.",
                            cycles[c].name);
        bool is_replaced = fabs(period - options->period) < 0.5 && cycles[c].chosen == AFC_UNSET;
        /* A given order means what it does to Prophet; by default each month has its own level. */
        bool by_date = data->step.unit == AFC_MONTHS && cycles[c].chosen != AFC_UNSET;
        if (period >= 2 && !is_replaced)
            add_season(parts, data, (AfcProphetSeason){period, cycles[c].usual, by_date},
                       cycles[c].chosen, parts->seasons.count == 0 && isnan(options->period));
    }
    if (!isnan(options->period))
        add_season(parts, data, (AfcProphetSeason){options->period, DEFAULT_ORDER},
                   options->period_order, true);
    return AFC_OK;
}

/* Regressors are standardised, but for those of 0 and 1, whose effect is then nil at 0. */
static AfcStatus scale_regressors(AfcProphetParts *parts, const AfcData *data)
{
    parts->x_means = (AfcReals){data->regressors, AFC_NEW(double, data->regressors)};
    parts->x_scales = (AfcReals){data->regressors, AFC_NEW(double, data->regressors)};
    if (data->regressors == 0)
        return AFC_OK;
    const bool *redundant;
    AFC_TRY(afc_find_redundant(data, &redundant));
    for (int j = 0; j < data->regressors; j++) {
        const double *x = afc_regressor(data, j);
        bool is_binary = true;
        afc_check_interrupts();
        for (int t = 0; t < data->n && is_binary; t++)
            is_binary = x[t] == 0 || x[t] == 1 || isnan(x[t]);
        if (redundant[j])
            continue;
        parts->x_means.at[j] = is_binary ? 0 : afc_mean(x, data->n);
        parts->x_scales.at[j] = is_binary ? 1 : afc_standard_deviation(x, data->n);
    }
    return AFC_OK;
}

/* A date outside the history says nothing, as happens at a backtest's early origins. */
static AfcStatus place_dated_knots(const AfcProphet *prophet, const AfcData *data)
{
    AfcInts dates = prophet->options->changepoint_dates;
    AfcReals *knots = &prophet->parts->knots;
    if (dates.count > 0 && !afc_has_calendar(data))
        return afc_fail(AFC_ARGUMENT, "changepoint_dates need a series of dates or timestamps");
    knots->at = AFC_NEW(double, dates.count);
    for (int i = 0; i < dates.count; i++) {
        int slot = afc_slot_of_day(data, dates.at[i]);
        if (slot > 0 && slot < data->n - 1)
            AFC_APPEND(*knots, (double)slot / (data->n - 1));
    }
    afc_sort(knots->at, knots->count);
    return AFC_OK;
}

/*
 * Evenly over the first of the known values. By default a short history gets fewer, one for three
 * values beyond a reserve: with more, the mode takes the noise for changes of trend.
 */
static void spread_knots(const AfcProphet *prophet, const AfcData *data, int known, int spare)
{
    const AfcProphetOptions *options = prophet->options;
    int last = (int)floor(known * options->changepoint_range) - 1;
    int count = afc_min(DEFAULT_CHANGEPOINTS, (spare - RESERVED_VALUES) / 3);
    if (options->changepoints != AFC_UNSET)
        count = afc_min(options->changepoints, spare - 1);
    if (afc_prophet_growth(options) == AFC_FLAT_GROWTH)
        count = 0;
    count = afc_max(afc_min(count, last), 0);
    double *knots = AFC_NEW(double, count);
    for (int j = 0, t = 0, rank = 0; j < count; j++) {
        for (int wanted = (int)nearbyint((j + 1) * ((double)last / count)); rank < wanted;)
            rank += !isnan(data->y[++t]);
        knots[j] = (double)t / (data->n - 1);
    }
    prophet->parts->knots = (AfcReals){count, knots};
}

/* The parameters that the data must settle, changes aside. */
static int count_terms(const AfcCurve *curve, const double *y)
{
    int terms = curve->growth == AFC_FLAT_GROWTH ? 1 : 2;
    for (int j = 0; j < curve->columns; j++) {
        int t = 0;
        afc_check_interrupts();
        while (t < curve->slots && (*afc_column_from(curve->x[j], t) == 0 || isnan(y[t])))
            t++;
        terms += t < curve->slots;
    }
    return terms;
}

static const double *prior_scales(const AfcProphet *prophet, const AfcCurve *curve)
{
    const AfcProphetOptions *options = prophet->options;
    double *scales = afc_filled(REGRESSOR_PRIOR_SCALE, (size_t)curve->columns);
    int holidays_at = afc_prophet_season_columns(prophet->parts);
    for (int j = 0; j < holidays_at; j++)
        scales[j] = options->seasonality_prior_scale;
    for (int j = 0; j < prophet->parts->holiday_columns; j++)
        scales[holidays_at + j] = options->holidays_prior_scale;
    return scales;
}

static void find_errors(const AfcPosterior *posterior, const double *parameters, double *errors)
{
    const AfcCurve *curve = posterior->curve;
    AfcScope *scope = afc_scope_open();
    double *effect = AFC_NEW(double, curve->slots);
    afc_curve_trend(curve, parameters, errors);
    afc_curve_effect(curve, parameters, 0, curve->columns, effect);
    for (int t = 0; t < curve->slots; t++)
        errors[t] = posterior->y[t] - afc_curve_value(curve, errors[t], effect[t]);
    afc_scope_close(scope);
}

/* Records the stretches of the season's cycle that the history passes without a value, and marks
 * their slots. */
static void find_unseen(AfcProphetSeason *season, const AfcData *data, bool *is_unseen)
{
    int stretches = afc_prophet_stretches(*season);
    bool *has_value = AFC_NEW(bool, stretches), *has_gap = AFC_NEW(bool, stretches);
    afc_check_interrupts();
    for (int t = 0, seen = 0; t < data->n && seen < stretches; t++) {
        int stretch = afc_prophet_stretch(*season, data, t);
        seen += !has_value[stretch] && !isnan(data->y[t]);
        has_value[stretch] |= !isnan(data->y[t]);
        has_gap[stretch] |= isnan(data->y[t]);
    }
    AfcInts unseen = {0, AFC_NEW(int, stretches)};
    for (int i = 0; i < stretches; i++)
        if (has_gap[i] && !has_value[i])
            AFC_APPEND(unseen, i);
    if (unseen.count == 0)
        return;
    season->unseen = unseen;
    for (int t = 0; t < data->n; t++)
        is_unseen[t] |= !has_value[afc_prophet_stretch(*season, data, t)];
}

/*
 * Where a cycle is never observed its Fourier terms are free to go anywhere, and they take a share
 * of the level with them. Interpolated values of little weight hold them near their neighbours.
 */
static void stand_in_for_unseen(AfcProphetParts *parts, const AfcData *data, double *y,
                                double *weights)
{
    bool *is_unseen = AFC_NEW(bool, data->n);
    for (int s = 0; s < parts->seasons.count; s++)
        find_unseen(&parts->seasons.at[s], data, is_unseen);
    const double *whole = nullptr;
    for (int t = 0; t < data->n; t++) {
        if (is_unseen[t]) {
            whole = whole ? whole : afc_interpolate(y, data->n, afc_main_period(data->step, 0));
            y[t] = whole[t];
            weights[t] = STAND_IN_WEIGHT;
        }
    }
}

/* The square roots of Huber's weights, where there is an error. */
static void reweigh(const double *errors, int n, double threshold, double *weights)
{
    double limit = fmax(threshold * afc_robust_deviation(errors, n), 1e-9);
    for (int t = 0; t < n; t++)
        if (!isnan(errors[t]))
            weights[t] = sqrt(limit / fmax(fabs(errors[t]), limit));
}

/*
 * An error out of sample is
 * larger than one within by the parameters twice over: once as they took up noise, once as they
 * err.
 */
static void summarise_errors(AfcProphetParts *parts, const double *errors, int n, int known,
                             int spare)
{
    double products = 0, squares = 0;
    for (int t = 0; t < n; t++) {
        if (t > 0 && !isnan(errors[t] + errors[t - 1])) {
            products += errors[t] * errors[t - 1];
            squares += (afc_square(errors[t]) + afc_square(errors[t - 1])) / 2;
        }
    }
    parts->sigma = afc_root_mean_square(errors, n) * sqrt((2.0 * known - spare) / spare);
    parts->allowance.variance_ratio = afc_recent_variance_ratio(errors, n);
    parts->persistence = squares > 0 ? afc_clamp(products / squares, -1, 1) : 0;
    /* Bartlett's effective number of values, for the variance of an AR(1) process. */
    double overlap = afc_square(parts->persistence);
    parts->freedom = fmax(spare * (1 - overlap) / (1 + overlap), fmin(spare, LEAST_FREEDOM));
}

static void find_mode(const AfcProphet *prophet, const AfcCurve *curve, const AfcData *data,
                      int spare, double threshold)
{
    AfcProphetParts *parts = prophet->parts;
    double *y = AFC_NEW(double, data->n), *weights = AFC_NEW(double, data->n);
    double least = afc_prophet_floor(prophet->options);
    for (int t = 0; t < data->n; t++) {
        y[t] = (data->y[t] - least) / parts->scale;
        weights[t] = !isnan(y[t]);
    }
    int known = afc_count_known(y, data->n);
    if (known < data->n)
        stand_in_for_unseen(parts, data, y, weights);
    AfcPosterior posterior = {.curve = curve,
                              .y = y,
                              .weights = weights,
                              .known = known,
                              .beta_scales = prior_scales(prophet, curve),
                              .change_scale = prophet->options->changepoint_prior_scale};
    double *parameters = afc_posterior_start(&posterior), *errors = AFC_NEW(double, data->n);
    for (int round = 0; round < (isinf(threshold) ? 1 : ROBUST_ROUNDS); round++) {
        if (round > 0)
            reweigh(errors, data->n, threshold, weights);
        parts->log_posterior = afc_posterior_climb(&posterior, parameters);
        find_errors(&posterior, parameters, errors);
        for (int t = 0; t < data->n && known < data->n; t++)
            if (isnan(data->y[t]))
                errors[t] = NAN;
    }
    parts->parameters = (AfcReals){afc_curve_size(curve), parameters};
    for (int j = afc_curve_changes_at(curve); j < afc_curve_size(curve); j++)
        spare -= parameters[j] != 0;
    summarise_errors(parts, errors, data->n, posterior.known, afc_max(spare, 1));
}

AfcStatus afc_prophet_fit(const AfcProphet *prophet, const char *kind, const AfcData *data,
                          double threshold)
{
    AfcProphetParts *parts = prophet->parts;
    *parts = (AfcProphetParts){};
    double low, high, least = afc_prophet_floor(prophet->options);
    afc_range(data->y, data->n, &low, &high);
    parts->scale = fmax(fabs(low - least), fabs(high - least));
    if (parts->scale == 0)
        parts->scale = isnan(prophet->options->cap) ? 1 : prophet->options->cap - least;
    AFC_TRY(choose_seasons(prophet, data));
    AFC_TRY(scale_regressors(parts, data));

    AfcCurve curve;
    AFC_TRY(afc_prophet_curve(prophet, data, &curve));
    parts->holiday_columns = curve.columns - afc_prophet_season_columns(parts) - data->regressors;
    int known = afc_count_known(data->y, data->n), terms = count_terms(&curve, data->y);
    AFC_TRY(afc_require_observations(kind, known, terms + 1));
    if (prophet->options->changepoint_dates.at)
        AFC_TRY(place_dated_knots(prophet, data));
    else
        spread_knots(prophet, data, known, known - terms);
    curve.knots = parts->knots.at;
    curve.knot_count = parts->knots.count;
    find_mode(prophet, &curve, data, known - terms, threshold);
    parts->allowance.slope =
        afc_slope_across_cycles(data->y, data->n, afc_main_period(data->step, 0));
    return AFC_OK;
}
