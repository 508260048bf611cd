/* The fitted parts: their rules, their curve, and what they say of themselves. */
#include "models/prophet/parts.h"

#include "models/fourier.h"

#define MAX_TERM_CELLS (4 * AFC_MAX_CELLS)
#define MAX_PARAMETERS                                                                             \
    (AFC_CURVE_BETA + 2 * AFC_PROPHET_SEASONS * AFC_MAX_FOURIER_ORDER + 2 * AFC_MAX_REGRESSORS +   \
     AFC_MAX_CHANGEPOINTS)

const char *const afc_growth_names[] = {"linear", "logistic", "flat", NULL};
const char *const afc_seasonality_mode_names[] = {"additive", "multiplicative", NULL};

static const AfcField season_fields[] = {
    AFC_REAL(AfcProphetSeason, period, 2, DBL_MAX),
    AFC_INT(AfcProphetSeason, order, 0, AFC_MAX_FOURIER_ORDER),
    AFC_FLAG(AfcProphetSeason, by_date),
};

static const AfcRecord season_record = AFC_RECORD_OF(AfcProphetSeason, season_fields);

static const AfcField part_fields[] = {
    AFC_REAL(AfcProphetParts, scale, DBL_TRUE_MIN, DBL_MAX),
    AFC_REAL(AfcProphetParts, knots, 0, 1, AFC_LIST(0, AFC_MAX_CHANGEPOINTS)),
    AFC_RECORD(AfcProphetParts, seasons, &season_record, AFC_LIST(0, AFC_PROPHET_SEASONS)),
    AFC_INT(AfcProphetParts, holiday_columns, 0, AFC_MAX_REGRESSORS),
    AFC_ANY_REAL(AfcProphetParts, x_means, AFC_LIST(0, AFC_MAX_REGRESSORS)),
    AFC_REAL(AfcProphetParts, x_scales, 0, DBL_MAX, AFC_LIST(0, AFC_MAX_REGRESSORS)),
    AFC_ANY_REAL(AfcProphetParts, parameters, AFC_LIST(AFC_CURVE_BETA, MAX_PARAMETERS)),
    AFC_REAL(AfcProphetParts, sigma, 0, DBL_MAX),
    AFC_REAL(AfcProphetParts, persistence, -1, 1),
    AFC_REAL(AfcProphetParts, freedom, 1, DBL_MAX),
    AFC_ANY_REAL(AfcProphetParts, log_posterior),
};

const AfcRecord afc_prophet_parts_record = AFC_RECORD_OF(AfcProphetParts, part_fields);

AfcGrowth afc_prophet_growth(const AfcProphetOptions *options)
{
    if (options->growth != AFC_UNSET)
        return options->growth;
    return isnan(options->cap) ? AFC_LINEAR_GROWTH : AFC_LOGISTIC_GROWTH;
}

double afc_prophet_floor(const AfcProphetOptions *options)
{
    return isnan(options->floor) ? 0 : options->floor;
}

static int fourier_count(AfcProphetSeason season)
{
    return season.by_date ? 2 * season.order : afc_fourier_count(season.period, season.order);
}

int afc_prophet_season_columns(const AfcProphetParts *parts)
{
    int columns = 0;
    for (int s = 0; s < parts->seasons.count; s++)
        columns += fourier_count(parts->seasons.at[s]);
    return columns;
}

static AfcStatus check_options(const AfcProphetOptions *options)
{
    AfcGrowth growth = afc_prophet_growth(options);
    bool has_dates = options->changepoint_dates.at != NULL;
    if (growth == AFC_LOGISTIC_GROWTH && isnan(options->cap))
        return afc_hint(afc_fail(AFC_ARGUMENT, "logistic growth needs a cap"),
                        "Give the level that the trend cannot pass, such as cap => 5000.");
    if (growth != AFC_LOGISTIC_GROWTH && !(isnan(options->cap) && isnan(options->floor)))
        return afc_hint(
            afc_fail(AFC_ARGUMENT, "%s growth has no cap or floor", afc_growth_names[growth]),
            "Use logistic growth with a cap, or give the verb bounds.");
    if (options->cap <= afc_prophet_floor(options))
        return afc_fail(AFC_ARGUMENT, "cap must be above the floor of %g, but is %g",
                        afc_prophet_floor(options), options->cap);
    if (growth == AFC_FLAT_GROWTH && (options->changepoints > 0 || has_dates))
        return afc_fail(AFC_ARGUMENT, "flat growth has no changepoints");
    if (has_dates && options->changepoints != AFC_UNSET)
        return afc_fail(AFC_ARGUMENT, "changepoints and changepoint_dates cannot both be given");
    if (isnan(options->period) && options->period_order != AFC_UNSET)
        return afc_fail(AFC_ARGUMENT, "period_order needs a period");
    return AFC_OK;
}

AfcStatus afc_prophet_check(const AfcProphet *prophet, int regressors)
{
    AFC_TRY(check_options(prophet->options));
    const AfcProphetParts *parts = prophet->parts;
    if (!parts)
        return AFC_OK;
    AFC_TRY(afc_expect_count("x_means", parts->x_means.count, regressors));
    AFC_TRY(afc_expect_count("x_scales", parts->x_scales.count, regressors));
    return afc_expect_count("parameters", parts->parameters.count,
                            AFC_CURVE_BETA + afc_prophet_season_columns(parts) +
                                parts->holiday_columns + regressors + parts->knots.count);
}

static double span(const AfcProphet *prophet)
{
    return fmax(prophet->training->length - 1, 1);
}

static void add_columns(AfcCurve *curve, const double *x, int count)
{
    for (int j = 0; j < count; j++)
        curve->x[curve->columns++] = x + (size_t)j * (size_t)curve->slots;
}

static void add_season(AfcCurve *curve, AfcProphetSeason season, const AfcData *data)
{
    int count = fourier_count(season);
    size_t slots = (size_t)curve->slots;
    double *x = AFC_NEW(double, (size_t)count *slots);
    add_columns(curve, x, count);
    if (!season.by_date || count == 0) {
        afc_fourier_terms(data, season.period, season.order, x, slots);
        return;
    }
    for (size_t t = 0; t < slots; t++) {
        afc_check_interrupts();
        double angle = 2 * M_PI * afc_slot_day(data, (int)t) / AFC_DAYS_PER_YEAR;
        x[t] = cos(angle);
        x[slots + t] = sin(angle);
    }
    afc_fourier_harmonics(x, slots, curve->slots, count);
}

static void add_regressors(AfcCurve *curve, const AfcProphetParts *parts, const AfcData *data)
{
    for (int j = 0; j < data->regressors; j++) {
        const double *x = afc_regressor(data, j);
        double *column = AFC_NEW(double, curve->slots);
        afc_check_interrupts();
        for (int t = 0; t < curve->slots && parts->x_scales.at[j] > 0; t++)
            column[t] = isnan(x[t]) ? 0 : (x[t] - parts->x_means.at[j]) / parts->x_scales.at[j];
        add_columns(curve, column, 1);
    }
}

AfcStatus afc_prophet_curve(const AfcProphet *prophet, const AfcData *data, AfcCurve *curve)
{
    const AfcProphetOptions *options = prophet->options;
    const AfcProphetParts *parts = prophet->parts;
    AfcHolidayColumns holidays;
    AFC_TRY(afc_holiday_columns(options->holidays, data, &holidays));
    int slots = data->n + data->horizon;
    int columns = afc_prophet_season_columns(parts) + holidays.count + data->regressors;
    if ((int64_t)columns * slots > (int64_t)MAX_TERM_CELLS)
        return afc_hint(afc_fail(AFC_DATA_LIMIT, "%d terms over %d steps are more than %d cells",
                                 columns, slots, MAX_TERM_CELLS),
                        "Use lower Fourier orders or a shorter history.");
    *curve = (AfcCurve){.growth = afc_prophet_growth(options),
                        .multiplicative = options->seasonality_mode,
                        .capacity = (options->cap - afc_prophet_floor(options)) / parts->scale,
                        .knot_count = parts->knots.count,
                        .knots = parts->knots.at,
                        .first = (double)data->start - prophet->training->start,
                        .span = span(prophet),
                        .slots = slots,
                        .x = AFC_NEW(const double *, columns)};
    for (int s = 0; s < parts->seasons.count; s++)
        add_season(curve, parts->seasons.at[s], data);
    add_columns(curve, holidays.x, holidays.count);
    add_regressors(curve, parts, data);
    return AFC_OK;
}

/*
 * The trend's error at d past the end has two sources.
 * - The rate goes on changing, at K knots a unit of time, by Laplace steps whose scale b is the
 *   mean size of those fitted. That gives the line a variance of K 2 b^2 d^3 / 3.
 * - The persistent part v of the errors' variance is taken for a random walk. About lines fitted
 *   to pieces of length m it has v = q m / 15; the walk then adds q d, and the last piece's slope
 *   6 q d^2 / (5 m).
 */
static void fill_trend_spread(const AfcProphetParts *parts, const AfcCurve *curve, int from,
                              const AfcCurveFit *fit, double *spread)
{
    double total = 0, pieces = 1;
    for (int j = afc_curve_changes_at(curve); j < afc_curve_size(curve); j++) {
        total += fabs(parts->parameters.at[j]);
        pieces += parts->parameters.at[j] != 0;
    }
    double diffusion = 2 * total * total / afc_max(curve->knot_count, 1) / 3;
    double persistent = fmax(parts->persistence, 0) * afc_square(parts->sigma);
    for (int t = from; t < curve->slots; t++) {
        double past = fmax(afc_curve_time(curve, t) - 1, 0), lengths = past * pieces;
        double gain = afc_curve_gain(curve, fit->trend[t], fit->effect[t]);
        spread[t] = parts->scale * sqrt(gain * gain * diffusion * past * past * past +
                                        persistent * lengths * (15 + 18 * lengths));
    }
}

static void fill_components(const AfcProphetParts *parts, const AfcCurve *curve,
                            const double *trend, AfcPath *path)
{
    int holidays_at = afc_prophet_season_columns(parts);
    int edges[] = {0, holidays_at, holidays_at + parts->holiday_columns, curve->columns};
    double *components[] = {path->seasonal, path->holiday, path->regressors};
    for (int c = 0; c < AFC_COUNT(components); c++) {
        afc_curve_effect(curve, parts->parameters.at, edges[c], edges[c + 1], components[c]);
        for (int t = 0; t < curve->slots && edges[c] < edges[c + 1]; t++)
            components[c][t] *= parts->scale * (curve->multiplicative ? trend[t] : 1);
    }
}

static void label_path(const AfcProphet *prophet, const AfcData *data, AfcPath *path)
{
    const AfcProphetOptions *options = prophet->options;
    afc_path_title(path, "%s", afc_growth_names[afc_prophet_growth(options)]);
    int used = 0;
    for (int s = 0; s < prophet->parts->seasons.count; s++) {
        AfcProphetSeason season = prophet->parts->seasons.at[s];
        if (season.by_date && 2 * season.order >= season.period)
            afc_path_note(path, "a yearly_order of %d fits noise at this step: leave it out",
                          season.order);
        if (season.order == 0)
            afc_path_note(path, "too little history for a season of %.5g steps", season.period);
        else if (used++ == 0)
            afc_path_title(path, "%s, %s %.5g", path->title,
                           afc_seasonality_mode_names[options->seasonality_mode], season.period);
        else
            afc_path_title(path, "%s + %.5g", path->title, season.period);
    }
    for (int t = 0; t < data->n && !isnan(options->cap); t++)
        if (data->y[t] > options->cap || data->y[t] < afc_prophet_floor(options)) {
            afc_path_note(path, "the value at %s lies outside the floor and cap",
                          afc_label(data, t));
            break;
        }
}

AfcStatus afc_prophet_run(const AfcProphet *prophet, const AfcData *data, AfcPath *path)
{
    const AfcProphetParts *parts = prophet->parts;
    AfcCurve curve;
    AFC_TRY(afc_prophet_curve(prophet, data, &curve));
    AFC_TRY(afc_expect_count("parameters", parts->parameters.count, afc_curve_size(&curve)));
    AfcCurveFit fit = {.trend = AFC_NEW(double, curve.slots),
                       .effect = AFC_NEW(double, curve.slots)};
    afc_curve_trend(&curve, parts->parameters.at, fit.trend);
    afc_curve_effect(&curve, parts->parameters.at, 0, curve.columns, fit.effect);
    double least = afc_prophet_floor(prophet->options);
    for (int t = 0; t < curve.slots; t++)
        path->value[t] =
            least + parts->scale * afc_curve_value(&curve, fit.trend[t], fit.effect[t]);
    for (int j = 0; j < data->regressors; j++) {
        const double *x = afc_regressor(data, j);
        afc_check_interrupts();
        for (int t = 0; t < curve.slots; t++)
            path->value[t] = isnan(x[t]) ? NAN : path->value[t];
    }
    fill_trend_spread(parts, &curve, data->n, &fit, path->spread);
    if (path->want == AFC_WANT_COMPONENTS)
        fill_components(parts, &curve, fit.trend, path);
    path->has_seasonal = true;
    path->freedom = parts->freedom;
    label_path(prophet, data, path);
    return AFC_OK;
}

static void add_term(AfcReport *report, const char *name, double estimate)
{
    afc_report_term(report, name, estimate, NAN, INFINITY);
}

static void describe_trend(const AfcProphet *prophet, AfcReport *report)
{
    const AfcProphetParts *parts = prophet->parts;
    const double *changes = parts->parameters.at + parts->parameters.count - parts->knots.count;
    AfcGrowth growth = afc_prophet_growth(prophet->options);
    double unit = growth == AFC_LOGISTIC_GROWTH ? 1 : parts->scale;
    add_term(report, "offset", unit * parts->parameters.at[AFC_CURVE_OFFSET]);
    if (growth != AFC_FLAT_GROWTH)
        add_term(report, "rate", unit * parts->parameters.at[AFC_CURVE_RATE] / span(prophet));
    int used = 0;
    for (int j = 0; j < parts->knots.count; j++) {
        if (changes[j] == 0)
            continue;
        used++;
        add_term(report,
                 afc_format("rate change at step %.9g", parts->knots.at[j] * span(prophet) + 1),
                 unit * changes[j] / span(prophet));
    }
    afc_report_statistic(report, "changepoints", parts->knots.count);
    afc_report_statistic(report, "changepoints_used", used);
}

void afc_prophet_describe(const AfcProphet *prophet, const char *const *regressor_names,
                          AfcReport *report)
{
    const AfcProphetParts *parts = prophet->parts;
    describe_trend(prophet, report);
    const double *beta = parts->parameters.at + AFC_CURVE_BETA;
    double unit = prophet->options->seasonality_mode ? 1 : parts->scale;
    for (int s = 0; s < parts->seasons.count; s++) {
        AfcProphetSeason season = parts->seasons.at[s];
        for (int j = 0; j < fourier_count(season); j++)
            add_term(report,
                     afc_format("%s%d[%.5g]", j % 2 ? "sin" : "cos", j / 2 + 1, season.period),
                     unit * *beta++);
    }
    AfcStep step = afc_training_step(prophet->training);
    AfcHolidayColumns holidays = afc_holiday_names(prophet->options->holidays, step);
    for (int j = 0; j < afc_min(holidays.count, parts->holiday_columns); j++)
        add_term(report, holidays.names[j], beta[j] == 0 ? NAN : unit * beta[j]);
    beta += parts->holiday_columns;
    for (int j = 0; j < parts->x_scales.count; j++)
        add_term(report, regressor_names[j],
                 parts->x_scales.at[j] > 0 ? unit * beta[j] / parts->x_scales.at[j] : NAN);
    afc_report_statistic(report, "log_posterior", parts->log_posterior);
}
