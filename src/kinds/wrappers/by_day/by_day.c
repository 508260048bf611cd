/*
 * auto() on a long series of hours or minutes. The daily totals are forecast as a series of their
 * own, with its year and its holidays, and each is shared out by the day's shape:
 *
 *   y = mean of the day * (1 + shape) + error,   or mean + shape + error if y can be negative.
 *
 * The last errors carry over into the next slots by an autoregression.
 */
#include "kinds/auto/state.h"
#include "kinds/registry.h"
#include "kinds/wrappers/by_day/shape.h"
#include "kinds/wrappers/by_day/special.h"
#include "model/holidays.h"
#include "numeric/linalg/dense.h"
#include "numeric/stats/autoregression.h"
#include "numeric/stats/summary.h"

/*
 * The history that it takes to beat a forecast of the slots themselves. A smooth series, such as a
 * temperature, is well told by its last values, and gains only once there is a year to learn from.
 */
constexpr int FEWEST_DAYS = 21;
constexpr int FEWEST_SMOOTH_DAYS = 394;
constexpr double LEAST_ROUGHNESS = 1.1; /* see is_smooth; independent errors give 1.41 */
constexpr int MOST_PER_DAY = 1440;
constexpr int ERROR_DAYS = 84; /* the latest, whose errors give the spread and the autoregression */
constexpr int LAGS = 3;
constexpr int FEWEST_LAGGED = 100;
constexpr double LARGEST_ERROR = 4; /* standard deviations; a larger one counts as this */
constexpr double EMPTY_SLOT = 0.01; /* of the day's mean: even a slot without traffic may err */
constexpr double SMALL_COUNT = 10;  /* a mean below which quantiles are whole numbers */
constexpr double FREEDOM = 5;       /* with the next, it gave the stated coverage in 2023 */
constexpr double SPREAD_PER_MISS =
    1.05; /* the scale of Student's t, over the mean absolute error */
/* A storm or a strike lowers every hour at once. With this, a day's peak was covered as stated. */
constexpr double BAD_DAYS = 1.25;

typedef struct Options {
    const AfcModel *model;
} Options;

typedef struct State {
    const AfcModel *daily;
    int is_signed;
    double common_drift, weekday_drift;
} State;

static const AfcField option_fields[] = {AFC_MODEL(Options, model)};

static const AfcField state_fields[] = {
    AFC_MODEL(State, daily),
    AFC_FLAG(State, is_signed),
    AFC_REAL(State, common_drift, 0, 1e3),
    AFC_REAL(State, weekday_drift, 0, 1e3),
};

/* 0 unless whole slots fill a day. */
static int slots_per_day(const AfcData *data)
{
    AfcCycles cycles = afc_cycles(data->step);
    bool has_days = cycles.count > 0 && cycles.at[0].kind == AFC_DAY_CYCLE;
    return has_days && cycles.at[0].period <= MOST_PER_DAY ? (int)cycles.at[0].period : 0;
}

/* Whether a slot's change from a week before is much like that of the slot before it. */
static bool is_smooth(const AfcData *data, int week)
{
    double changes = 0, differences = 0;
    for (int t = week + 1; t < data->n; t++) {
        double change = data->y[t] - data->y[t - week];
        double difference = change - (data->y[t - 1] - data->y[t - 1 - week]);
        if (!isnan(difference)) {
            changes += fabs(change);
            differences += fabs(difference);
        }
    }
    return differences < LEAST_ROUGHNESS * changes;
}

static AfcModel *wrap(const AfcModel *nested, const AfcData *data)
{
    int per_day = slots_per_day(data);
    if (nested->kind != &afc_auto_kind || per_day == 0 || data->regressors > 0 ||
        ((const AfcAutoOptions *)nested->options)->period != AFC_UNSET)
        return nullptr;
    int span = afc_known_end(data->y, data->n) - afc_first_known(data->y, data->n);
    /* A quarter of the slots is enough: there may be no rows at night, or at weekends. */
    if (span < FEWEST_DAYS * per_day ||
        afc_count_known(data->y, data->n) < FEWEST_DAYS * per_day / 4)
        return nullptr;
    if (span < FEWEST_SMOOTH_DAYS * per_day && is_smooth(data, 7 * per_day))
        return nullptr;
    AfcModel *model = afc_model_new(&afc_by_day_kind);
    ((Options *)model->options)->model = afc_model_copy(nested);
    return model;
}

static AfcStatus lay_out_days(const AfcData *data, bool is_signed, AfcDays *days)
{
    int per_day = slots_per_day(data);
    if (per_day == 0)
        return afc_fail(AFC_DATA,
                        "a model of days needs a step of a minute or more that divides a day");
    if (afc_slot_day(data, 0) < AFC_FIRST_DAY ||
        afc_slot_day(data, data->n + data->horizon) > AFC_LAST_DAY)
        return afc_fail(AFC_DATA, "a model of days needs times in the years 1 to 9999");
    *days = afc_days(data, is_signed);
    if (data->n < 7 * per_day || days->known_end == 0)
        return afc_hint(afc_fail(AFC_DATA, "this model reads the shape of each weekday from the "
                                           "series, which is shorter than a week"),
                        "Give it the history too, or forecast with an unfitted auto().");
    return AFC_OK;
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    double least, greatest;
    afc_range(data->y, data->n, &least, &greatest);
    state->is_signed = least < 0;
    AfcDays days;
    AFC_TRY(lay_out_days(data, state->is_signed, &days));
    AfcShapeDrift drift = afc_choose_shape_drift(&days);
    state->common_drift = drift.common;
    state->weekday_drift = drift.weekday;
    AfcData totals = afc_daily_totals(&days);
    return afc_fit(options->model, &totals, purpose, &state->daily);
}

/* The forecasts of the totals and of the shapes. */
typedef struct Forecast {
    const AfcData *data;
    AfcDays days;
    AfcPath *daily;
    AfcShapes shapes;
    double **special;
    double *scatter; /* by slot of the day: the spread of its error, over noise_unit() */
} Forecast;

/* Puts the special days' shapes back. A shape becomes a multiple of the day's mean, unless signed.
 */
static void finish_shapes(Forecast *forecast)
{
    const AfcDays *days = &forecast->days;
    for (int day = 0; day < days->count; day++) {
        double *shape = afc_day_row(days, forecast->shapes.cells, day), sum = 0;
        if (isnan(forecast->shapes.variance[day]))
            continue;
        if (forecast->special[day])
            afc_axpy(1, forecast->special[day], shape, days->per_day);
        for (int slot = 0; !days->is_signed && slot < days->per_day; slot++) {
            /* The prior leaves a trace in slots that are always empty. */
            shape[slot] = 1 + shape[slot] > 1e-5 ? 1 + shape[slot] : 0;
            sum += shape[slot];
        }
        for (int slot = 0; sum > 0 && slot < days->per_day; slot++)
            shape[slot] *= days->per_day / sum;
    }
}

/* y in a cell of the table, if its day has this total. */
static double value_at(const Forecast *forecast, int cell, double total)
{
    double mean = total / forecast->days.per_day, shape = forecast->shapes.cells[cell];
    return forecast->days.is_signed ? mean + shape : mean * shape;
}

/* How much of a change in the day's total a cell gets. */
static double share_at(const Forecast *forecast, int cell)
{
    return (forecast->days.is_signed ? 1 : forecast->shapes.cells[cell]) / forecast->days.per_day;
}

/* The error of the shape grows with the distance ahead, and with the root of y, as a count's does.
 */
static double noise_unit(const Forecast *forecast, int cell, double total)
{
    int per_day = forecast->days.per_day;
    double variance = forecast->shapes.variance[cell / per_day];
    if (forecast->days.is_signed)
        return sqrt(variance);
    return sqrt(variance * (forecast->shapes.cells[cell] + EMPTY_SLOT)) *
           sqrt(fmax(total, 0) / per_day);
}

/* The first slot of the latest days that have errors to learn from. */
static int first_judged(const Forecast *forecast)
{
    const AfcDays *days = &forecast->days;
    int day = days->known_end;
    for (int counted = 0; day > 0 && counted < ERROR_DAYS; counted += days->has_shape[day])
        day--;
    return afc_max(day * days->per_day - days->offset, 0);
}

static double *measure_scatter(const Forecast *forecast)
{
    const AfcDays *days = &forecast->days;
    double *scatter = AFC_NEW(double, days->per_day), *count = AFC_NEW(double, days->per_day);
    for (int t = first_judged(forecast); t < forecast->data->n; t++) {
        int cell = t + days->offset, slot = cell % days->per_day;
        double total = days->total[cell / days->per_day];
        double miss = fabs(forecast->data->y[t] - value_at(forecast, cell, total)) /
                      noise_unit(forecast, cell, total);
        if (isfinite(miss)) {
            scatter[slot] += SPREAD_PER_MISS * miss;
            count[slot]++;
        }
    }
    for (int slot = 0; slot < days->per_day; slot++)
        scatter[slot] /= fmax(count[slot], 1);
    return scatter;
}

/* The total's spread on the day, or on the first day ahead for one of the history. */
static double spread_at(const Forecast *forecast, int cell)
{
    const AfcPath *daily = forecast->daily;
    int day = cell / forecast->days.per_day;
    int ahead = afc_min(afc_max(day, forecast->days.known_end), forecast->days.count - 1);
    double total = isnan(daily->centre[day]) ? daily->value[day] : daily->centre[day];
    double of_total = isnan(daily->spread[ahead]) ? 0 : daily->spread[ahead];
    return hypot(share_at(forecast, cell) * of_total,
                 forecast->scatter[cell % forecast->days.per_day] *
                     noise_unit(forecast, cell, total));
}

static void write_slot(const Forecast *forecast, int t, AfcPath *path)
{
    const AfcPath *daily = forecast->daily;
    int per_day = forecast->days.per_day, cell = t + forecast->days.offset, day = cell / per_day;
    if (isnan(forecast->shapes.variance[day]) || isnan(daily->value[day]))
        return;
    double share = share_at(forecast, cell);
    path->value[t] = value_at(forecast, cell, daily->value[day]);
    path->centre[t] = value_at(forecast, cell, daily->centre[day]);
    path->spread[t] = spread_at(forecast, cell);
    path->zero[t] = forecast->days.is_signed ? 0 : daily->zero[day];
    path->set_aside[t] =
        daily->set_aside[day] && t < forecast->data->n && !isnan(forecast->data->y[t]);
    if (path->want != AFC_WANT_COMPONENTS)
        return;
    double plain = (daily->value[day] - daily->holiday[day]) / per_day;
    double special = forecast->special[day] ? forecast->special[day][cell % per_day] : 0;
    path->holiday[t] =
        share * daily->holiday[day] + special * (forecast->days.is_signed ? 1 : plain);
    path->seasonal[t] = path->value[t] - path->holiday[t] - plain + daily->seasonal[day] / per_day;
}

/* The autoregression of the errors within a day, each in units of its spread. */
typedef struct Carry {
    AfcInts lags;
    double weights[LAGS + 1];
    double unexplained; /* the share of the errors' variance */
} Carry;

/* Fits it, and adds to the path's values from slot `from` what the errors before them foretell. */
static Carry carry_errors_over(const Forecast *forecast, int from, AfcPath *path)
{
    static int lags[LAGS] = {1, 2, 3};
    const AfcDays *days = &forecast->days;
    const AfcData *data = forecast->data;
    int length = data->n + data->horizon, first = first_judged(forecast);
    double *errors = AFC_NEW(double, length), *known = afc_filled(NAN, (size_t)data->n);
    for (int t = from; t < data->n; t++) {
        double error = (data->y[t] - path->value[t]) / path->spread[t];
        errors[t] = isfinite(error) ? afc_clamp(error, -LARGEST_ERROR, LARGEST_ERROR) : 0;
        if (isfinite(error) && (t + days->offset) % days->per_day >= LAGS)
            known[t] = errors[t];
    }
    Carry carry = {{LAGS, lags}};
    double sigma = afc_autoregression_fit(errors + first, known + first, data->n - first,
                                          carry.lags, FEWEST_LAGGED, carry.weights);
    carry.unexplained = afc_square(sigma / afc_root_mean_square(known + first, data->n - first));
    if (!(carry.unexplained < 1))
        return (Carry){{LAGS, lags}, .unexplained = 1};

    /* By midnight the next total's forecast has taken up this share of the day's error. */
    double taken_up =
        days->count - days->known_end > 1 ? afc_clamp(forecast->daily->memory[1], 0, 1) : 0;
    for (int t = from + LAGS; t < length; t++) {
        int cell = t + days->offset, day = cell / days->per_day - 1;
        bool is_midnight = cell % days->per_day == 0;
        double surprise = is_midnight ? days->total[day] - forecast->daily->value[day] : 0;
        for (int lag = 1; is_midnight && lag <= LAGS; lag++) {
            double shift =
                taken_up * surprise * share_at(forecast, cell - lag) / path->spread[t - lag];
            if (isfinite(shift) && errors[t - lag] != 0)
                errors[t - lag] = afc_clamp(errors[t - lag] - shift, -LARGEST_ERROR, LARGEST_ERROR);
        }
        double foretold = afc_clamp(afc_weighted_past(carry.lags, carry.weights, errors, t),
                                    -LARGEST_ERROR, LARGEST_ERROR);
        if (t >= data->n)
            errors[t] = foretold;
        if (path->zero[t] < 0.5) {
            double amount = foretold * path->spread[t];
            afc_path_move_slot(path, t, 1,
                               days->is_signed ? amount : fmax(amount, -path->value[t]));
        }
    }
    return carry;
}

/*
 * Narrows the first slots' spreads by what is foretold. The psi weights are the autoregression's,
 * plus the daily model's spread evenly over each day, so that the sum of a day errs as its total
 * does.
 */
static void write_memory(const Forecast *forecast, const Carry *carry, AfcPath *path)
{
    const AfcData *data = forecast->data;
    const AfcDays *days = &forecast->days;
    int per_day = days->per_day, count = afc_memory_length(data);
    if (count == 0)
        return;
    const double *psi =
        afc_autoregression_psi(carry->lags, carry->weights, afc_max(count, per_day));
    double squares = 0, sum = 0, spreads = 0;
    for (int h = 0; h < count; h++) {
        squares += afc_square(psi[h]);
        if (h < per_day)
            path->spread[data->n + h] *= sqrt(fmin(carry->unexplained * squares, 1));
    }
    int day = afc_min(days->known_end, days->count - 1);
    for (int slot = 0; slot < per_day; slot++) {
        sum += psi[slot];
        spreads += spread_at(forecast, day * per_day + slot);
    }
    double daily_sum =
        forecast->daily->spread[day] / spreads * sqrt(per_day * afc_dot(psi, psi, per_day));
    daily_sum *= BAD_DAYS;
    if (!isfinite(daily_sum))
        daily_sum = sum;
    path->memory[0] = 1;
    int last = afc_max(afc_min(days->count - days->known_end, AFC_MAX_MEMORY) - 1, 0);
    for (int j = 1; j < count; j++)
        path->memory[j] =
            j < per_day ? psi[j] + (daily_sum - sum) / (per_day - 1)
                        : daily_sum * forecast->daily->memory[afc_min(j / per_day, last)] / per_day;
}

static bool has_small_counts(const double *y, int n)
{
    for (int t = 0; t < n; t++)
        if (y[t] < 0 || y[t] > floor(y[t]))
            return false;
    return afc_mean(y, n) < SMALL_COUNT;
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    Forecast forecast = {data};
    AFC_TRY(lay_out_days(data, state->is_signed, &forecast.days));
    AfcData totals = afc_daily_totals(&forecast.days);
    forecast.daily = afc_nested_path(path, &totals, path->want | AFC_WANT_FITS);
    AFC_TRY(afc_run(state->daily, &totals, forecast.daily));

    bool wants_fits = path->want != AFC_WANT_FORECASTS;
    forecast.special = afc_take_out_special_shapes(&forecast.days, afc_holidays_of(state->daily));
    forecast.shapes = afc_forecast_shapes(
        &forecast.days, (AfcShapeDrift){state->common_drift, state->weekday_drift}, wants_fits);
    finish_shapes(&forecast);
    forecast.scatter = measure_scatter(&forecast);
    int from = wants_fits ? 0 : first_judged(&forecast);
    for (int t = from; t < data->n + data->horizon; t++) {
        afc_check_interrupts();
        write_slot(&forecast, t, path);
    }
    Carry carry = carry_errors_over(&forecast, from, path);
    write_memory(&forecast, &carry, path);

    path->freedom = FREEDOM;
    path->is_count = has_small_counts(data->y, data->n);
    path->has_seasonal = true;
    afc_path_title(path, "%s by day, in %d slots", forecast.daily->title, forecast.days.per_day);
    afc_path_note(path, "%s", forecast.daily->note);
    return AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    afc_report_statistic(report, "drift of the day's shape", state->common_drift);
    afc_report_statistic(report, "drift of the weekdays' shapes", state->weekday_drift);
    afc_report_part(report, "daily totals", state->daily, nullptr);
}

const AfcKind afc_by_day_kind = {
    .name = "by_day",
    .flags = AFC_TAKES_GAPS,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .wrap = wrap,
    .fit = fit,
    .run = run,
    .describe = describe,
};
