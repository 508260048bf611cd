#include "analysis/forecast.h"

#include "numeric/stats/distributions.h"
#include "numeric/stats/summary.h"

constexpr int FEWEST_CYCLES = 3;     /* that must lack a time before it is called unobserved */
constexpr double MOST_CHANCE = 0.05; /* that random gaps make any time of a cycle look so */
constexpr int SELDOM = 13;           /* at most one value in so many cycles */

/* How often one time of a cycle has come in the history, and how often it had a value. */
typedef struct Attendance {
    int cycles, known;
} Attendance;

static bool is_seldom_observed(Attendance time)
{
    return time.known <= time.cycles / SELDOM;
}

/* Chernoff's bound on the logarithm of the chance of so few values, given the share of gaps. */
static double log_chance(Attendance time, double gap_share)
{
    int gaps = time.cycles - time.known;
    if (time.known > (1 - gap_share) * time.cycles)
        return 0;
    double result = gaps * log(gap_share * time.cycles / gaps);
    if (time.known > 0)
        result += time.known * log((1 - gap_share) * time.cycles / time.known);
    return result;
}

static int place_in_cycle(int t, double period)
{
    return afc_min((int)(t - floor(t / period) * period), (int)period - 1);
}

/*
 * Marks the empty slots at the times of a cycle that are seldom or never observed, such as night
 * hours, unless gaps elsewhere are so common that chance explains them. Returns whether it did.
 */
static bool mark_unobserved(const AfcData *data, double period, bool *unobserved)
{
    int first = afc_first_known(data->y, data->n), end = afc_known_end(data->y, data->n);
    int places = (int)period;
    Attendance *times = AFC_NEW(Attendance, places);
    for (int t = first; t < end; t++) {
        times[place_in_cycle(t, period)].cycles++;
        times[place_in_cycle(t, period)].known += !isnan(data->y[t]);
    }
    double slots = 0, gaps = 0;
    for (int p = 0; p < places; p++)
        if (!is_seldom_observed(times[p])) {
            slots += times[p].cycles;
            gaps += times[p].cycles - times[p].known;
        }
    /* Rows that begin just after such times and end just before them, as two summers do. */
    Attendance before = times[place_in_cycle(first - 1, period)],
               after = times[place_in_cycle(end, period)];
    int edges = (before.cycles > 0 && before.known == 0) + (after.cycles > 0 && after.known == 0);

    bool found = false;
    for (int t = first; t < data->n + data->horizon; t++) {
        Attendance time = times[place_in_cycle(t, period)];
        if ((t >= data->n || isnan(data->y[t])) && time.cycles > 0 &&
            time.cycles + edges >= FEWEST_CYCLES && is_seldom_observed(time) &&
            log_chance(time, gaps / slots) < log(MOST_CHANCE / places))
            found = unobserved[t] = true;
    }
    return found;
}

static const bool *find_unobserved(const AfcData *data)
{
    if (afc_count_known(data->y, data->n) == data->n)
        return nullptr;
    AfcCycles cycles = afc_cycles(data->step);
    bool *unobserved = AFC_NEW(bool, data->n + data->horizon), found = false;
    for (int i = 0; i < cycles.count; i++)
        found |= mark_unobserved(data, cycles.at[i].period, unobserved);
    return found ? unobserved : nullptr;
}

static AfcStatus explain_no_forecast(const AfcForecast *forecast, int t)
{
    const AfcData *data = &forecast->data;
    /* A lagged regressor is needed before the slot that it spoils. */
    for (int needed = t; needed >= data->n - 1; needed--) {
        int missing = afc_missing_regressor(data, needed);
        if (missing >= 0 && !afc_is_unobserved(forecast, needed))
            return afc_hint(afc_fail(AFC_DATA, "the regressor x[%d] is missing at %s", missing + 1,
                                     afc_label(data, needed)),
                            "Add future rows that have x and a NULL y, or forecast x with "
                            "extend_regressors().");
    }
    return afc_hint(afc_fail(AFC_NUMERICAL, "the forecast of %s is not finite at %s",
                             forecast->path->title, afc_label(data, t)),
                    "Use a shorter horizon, larger units, or a model that grows less steeply.");
}

static AfcStatus check_horizon(const AfcForecast *forecast, bool may_lack_x)
{
    const AfcData *data = &forecast->data;
    AfcPath *path = forecast->path;
    bool excused = may_lack_x && afc_missing_regressor(data, data->n - 1) >= 0;
    for (int t = data->n; t < data->n + data->horizon; t++) {
        excused = excused || (may_lack_x && afc_missing_regressor(data, t) >= 0);
        if (afc_is_unobserved(forecast, t) ||
            (isfinite(path->value[t]) && isfinite(path->spread[t])))
            continue;
        if (!excused)
            return explain_no_forecast(forecast, t);
        path->value[t] = NAN;
    }
    return AFC_OK;
}

static void note_silent_end(const AfcForecast *forecast)
{
    const AfcData *data = &forecast->data;
    bool expected_a_value = false;
    int last = data->n - 1;
    for (; last >= 0 && isnan(data->y[last]); last--)
        expected_a_value |= !afc_is_unobserved(forecast, last);
    if (expected_a_value && last >= 0)
        afc_path_note(forecast->path, "the last value is at %s", afc_label(data, last));
}

static AfcStatus make(const AfcModel *model, const AfcData *data, AfcBounds bounds, AfcWant want,
                      AfcForecast *forecast)
{
    *forecast = (AfcForecast){.data = *data, .path = afc_path_new(data, want), .bounds = bounds};
    forecast->fitted = model;
    if (!model->state)
        AFC_TRY(afc_fit(model, data, AFC_TO_RUN, &forecast->fitted));
    AFC_TRY(afc_run(forecast->fitted, data, forecast->path));
    if (isnan(bounds.lower)) {
        double least, greatest;
        afc_range(data->y, data->n, &least, &greatest);
        forecast->bounds = (AfcBounds){least < 0 ? -INFINITY : 0, INFINITY};
    }
    forecast->ceiling = afc_ceiling(data);
    forecast->unobserved = find_unobserved(data);
    note_silent_end(forecast);
    return AFC_OK;
}

AfcStatus afc_forecast(const AfcModel *model, const AfcData *data, AfcBounds bounds, AfcWant want,
                       AfcForecast *forecast)
{
    AFC_TRY(make(model, data, bounds, want, forecast));
    return check_horizon(forecast, false);
}

AfcStatus afc_replay(const AfcModel *model, const AfcData *data, AfcBounds bounds, AfcWant want,
                     AfcForecast *forecast)
{
    AFC_TRY(make(model, data, bounds, want, forecast));
    if (data->regressors > 0)
        afc_path_note(forecast->path, "uses the regressors' realised values");
    return check_horizon(forecast, true);
}

double afc_deviate(const AfcForecast *forecast, double probability)
{
    /* Group after group asks for the same quantile, which costs as much as a small fit. */
    static struct {
        double probability, freedom, deviate;
    } last;
    double freedom = fmax(forecast->path->freedom, 1);
    if (probability != last.probability || freedom != last.freedom) {
        last.deviate = afc_student_quantile(probability, freedom);
        last.probability = probability;
        last.freedom = freedom;
    }
    return last.deviate;
}

AfcBounds afc_bounds_at(const AfcForecast *forecast, int t)
{
    AfcBounds bounds = forecast->bounds;
    if (forecast->path->least[t] > bounds.lower)
        bounds.lower = fmin(forecast->path->least[t], bounds.upper);
    const double *ceiling = forecast->ceiling;
    if (ceiling && ceiling[t] < bounds.upper)
        bounds = (AfcBounds){fmin(bounds.lower, ceiling[t]), ceiling[t]};
    return bounds;
}

static double within_bounds(const AfcForecast *forecast, int t, double value)
{
    if (afc_is_unobserved(forecast, t))
        return NAN;
    AfcBounds bounds = afc_bounds_at(forecast, t);
    /* Adding 0 turns a negative zero into zero. */
    return afc_clamp(afc_clamp(value, -DBL_MAX, DBL_MAX), bounds.lower, bounds.upper) + 0.0;
}

double afc_forecast_value(const AfcForecast *forecast, int t)
{
    return within_bounds(forecast, t, forecast->path->value[t]);
}

double afc_forecast_at(const AfcForecast *forecast, int t, double deviate)
{
    return within_bounds(forecast, t, afc_path_quantile(forecast->path, t, deviate));
}

AfcBounds afc_forecast_interval(const AfcForecast *forecast, int t, double deviate)
{
    double value = afc_forecast_value(forecast, t);
    double lower = afc_forecast_at(forecast, t, -deviate);
    double upper = afc_forecast_at(forecast, t, deviate);
    return (AfcBounds){value < lower ? value : lower, value > upper ? value : upper};
}

const char *afc_slot_note(const AfcForecast *forecast, int t)
{
    if (afc_is_unobserved(forecast, t))
        return "this time of the cycle is never observed, or hardly ever";
    double value = forecast->path->value[t];
    if (isnan(value))
        return "a regressor is missing";
    if (value < forecast->bounds.lower)
        return "the forecast was clipped to its lower bound";
    return value > forecast->bounds.upper ? "the forecast was clipped to its upper bound" : nullptr;
}
