/* The fitted parts: their rules, and the curve that they stand for. */
#include "kinds/prophet/parts.h"

#include "time/fourier.h"

constexpr int MAX_TERM_CELLS = 4 * AFC_MAX_CELLS; /* a stated limit: 800 MB */
#define MAX_PARAMETERS                                                                             \
    (AFC_CURVE_BETA + 2 * AFC_PROPHET_SEASONS * AFC_MAX_FOURIER_ORDER + 2 * AFC_MAX_REGRESSORS +   \
     AFC_MAX_CHANGEPOINTS)

const char *const afc_growth_names[] = {"linear", "logistic", "flat", nullptr};
const char *const afc_seasonality_mode_names[] = {"additive", "multiplicative", nullptr};

static const AfcField season_fields[] = {
    AFC_REAL(AfcProphetSeason, period, 2, DBL_MAX),
    AFC_INT(AfcProphetSeason, order, 0, AFC_MAX_FOURIER_ORDER),
    AFC_FLAG(AfcProphetSeason, by_date),
    AFC_INT(AfcProphetSeason, unseen, 0, 2 * AFC_MAX_FOURIER_ORDER,
            AFC_LIST(1, 2 * AFC_MAX_FOURIER_ORDER), AFC_OPTIONAL),
};

AFC_STATIC_RECORD(season_record, AfcProphetSeason, season_fields);

static const AfcField part_fields[] = {
    AFC_REAL(AfcProphetParts, scale, DBL_TRUE_MIN, DBL_MAX),
    AFC_REAL(AfcProphetParts, knots, 0, 1, AFC_LIST(0, AFC_MAX_CHANGEPOINTS)),
    AFC_RECORDS(AfcProphetParts, seasons, season_record, AFC_LIST(0, AFC_PROPHET_SEASONS)),
    AFC_INT(AfcProphetParts, holiday_columns, 0, AFC_MAX_REGRESSORS),
    AFC_ANY_REAL(AfcProphetParts, x_means, AFC_LIST(0, AFC_MAX_REGRESSORS)),
    AFC_REAL(AfcProphetParts, x_scales, 0, DBL_MAX, AFC_LIST(0, AFC_MAX_REGRESSORS)),
    AFC_ANY_REAL(AfcProphetParts, parameters, AFC_LIST(AFC_CURVE_BETA, MAX_PARAMETERS)),
    AFC_REAL(AfcProphetParts, sigma, 0, DBL_MAX),
    AFC_REAL(AfcProphetParts, persistence, -1, 1),
    AFC_REAL(AfcProphetParts, freedom, 1, DBL_MAX),
    AFC_ANY_REAL(AfcProphetParts, log_posterior),
    AFC_RECORD(AfcProphetParts, allowance, afc_allowance_record),
};

AFC_DEFINE_RECORD(afc_prophet_parts_record, AfcProphetParts, part_fields);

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

int afc_prophet_fourier_count(AfcProphetSeason season)
{
    return season.by_date ? 2 * season.order : afc_fourier_count(season.period, season.order);
}

int afc_prophet_stretches(AfcProphetSeason season)
{
    return (int)fmin(2 * season.order + 1, season.period);
}

int afc_prophet_stretch(AfcProphetSeason season, const AfcData *data, int t)
{
    double cycles = ((double)(data->start + t) + 0.5) / season.period;
    int stretches = afc_prophet_stretches(season);
    return afc_min((int)((cycles - floor(cycles)) * stretches), stretches - 1);
}

int afc_prophet_season_columns(const AfcProphetParts *parts)
{
    int columns = 0;
    for (int s = 0; s < parts->seasons.count; s++)
        columns += afc_prophet_fourier_count(parts->seasons.at[s]);
    return columns;
}

static AfcStatus check_options(const AfcProphetOptions *options)
{
    AfcGrowth growth = afc_prophet_growth(options);
    bool has_dates = options->changepoint_dates.at != nullptr;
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

double afc_prophet_span(const AfcProphet *prophet)
{
    return fmax(prophet->training->length - 1, 1);
}

static void add_columns(AfcCurve *curve, const double *x, int count, size_t stride, int cycle)
{
    for (int j = 0; j < count; j++)
        curve->x[curve->columns++] = (AfcCurveColumn){x + (size_t)j * stride, cycle};
}

/*
 * A whole number of steps, and at least a chunk, after which the season repeats: 1,461 for a year
 * of days. 0 if there is no short one.
 */
static int whole_cycle(AfcProphetSeason season)
{
    for (int count = 1; count <= 4 && !season.by_date; count *= 2) {
        double steps = count * season.period;
        if (steps == floor(steps) && steps <= AFC_CURVE_LONGEST_CYCLE)
            return (int)(steps * ceil(AFC_CURVE_CHUNK / steps));
    }
    return 0;
}

static void add_season(AfcCurve *curve, AfcProphetSeason season, const AfcData *data)
{
    int count = afc_prophet_fourier_count(season), cycle = whole_cycle(season);
    size_t slots =
        (size_t)(cycle > 0 ? afc_min(cycle + AFC_CURVE_CHUNK, curve->slots) : curve->slots);
    double *x = AFC_NEW(double, (size_t)count *slots);
    add_columns(curve, x, count, slots, cycle);
    if (!season.by_date || count == 0) {
        afc_fourier_terms(data->start, (int)slots, season.period, season.order, x, slots);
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
        add_columns(curve, column, 1, 0, 0);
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
                        .span = afc_prophet_span(prophet),
                        .slots = slots,
                        .x = AFC_NEW(AfcCurveColumn, columns)};
    for (int s = 0; s < parts->seasons.count; s++)
        add_season(curve, parts->seasons.at[s], data);
    add_columns(curve, holidays.x, holidays.count, (size_t)slots, 0);
    add_regressors(curve, parts, data);
    return AFC_OK;
}
