/* Applies a fitted auto(): forecasts the cleaned history, then puts back what was taken out. */
#include "kinds/auto/state.h"

#include "numeric/stats/summary.h"

constexpr double FREEDOM = 10.0;
constexpr double LEAST_FREEDOM = 4.0;
constexpr int CHANCE_SPIKES = 1;
constexpr double HALVING_SHARE = 0.015; /* of spikes among the values, which halves the freedom */
constexpr double SPREAD_FACTOR = 0.835; /* the t distribution's tails make up for it */
constexpr double SHORT_HISTORY = 10.0;  /* the spread grows by this over the count of values */
constexpr double FINE_SPREAD_FACTOR = 0.97;
constexpr double MODERATE_SPREAD = 0.5; /* of the value */
constexpr double IDLE_SPREAD = 0.1;     /* of what the spread would be with traffic */
constexpr int FEW_VALUES = 8;

/* A window of the data, and the forecast of its cleaned history. */
typedef struct Window {
    const AfcAutoState *state;
    AfcData history;
    int from; /* the history's first slot in the data */
    AfcEffectSums sums;
    AfcClean clean;
    AfcPrediction prediction;
    double power;
    double widening;
} Window;

static AfcStatus predict(const AfcModel *model, const AfcData *data, int from, Window *window)
{
    const AfcAutoOptions *options = model->options;
    const AfcAutoState *state = window->state = model->state;
    window->history = afc_auto_history(data, from, state->unit);
    window->from = data->n - window->history.n;
    AfcDesign design;
    AFC_TRY(afc_design(&window->history, options->holidays, &design));
    window->sums = afc_sum_effects(&state->effects, &design);
    AfcData plain = afc_without_effects(&state->effects, &design);
    if (afc_count_known(plain.y, plain.n) == 0)
        return afc_fail(AFC_NUMERICAL, "the effects of the regressors are not finite");
    window->clean = afc_clean(&plain, state->seasons, AFC_CLEAN_ALL);
    window->prediction = afc_ensemble_run(state->members, &window->clean, &plain, &window->power);
    if (data->regressors > 0 && !state->effects.scale.logarithmic)
        window->power = 1;
    /* A short history hasn't shown all that can happen. */
    double known = fmax(afc_count_known(window->clean.known, plain.n), 2 * SHORT_HISTORY);
    bool is_fine = afc_pace(data->step, state->seasons) == AFC_FINE_PACE;
    window->widening = (is_fine ? FINE_SPREAD_FACTOR : SPREAD_FACTOR) * (1 + SHORT_HISTORY / known);
    return AFC_OK;
}

/* Beside a small value, a skewed interval's upper end would grow exponentially with the spread. */
static double tamed(double deviation, double value, double power)
{
    double moderate = MODERATE_SPREAD * value;
    if (!(value > 0 && deviation > moderate))
        return deviation;
    double excess = log(deviation / moderate);
    return moderate * (1 + (power > 0 ? expm1(power * excess) / power : excess));
}

static void write_slot(const Window *window, int t, AfcPath *path)
{
    const AfcClean *clean = &window->clean;
    AfcScale scale = window->state->effects.scale;
    AfcOutlook outlook = afc_outlook(clean, t, window->prediction.mean[t]);
    double deviation = window->widening * hypot(window->prediction.deviation[t], outlook.unrest);
    double lowered = afc_moved(clean->scale, outlook.value, -afc_lift(clean, t));
    double seasonal =
        window->prediction.seasonal[t] * afc_stretch(clean->scale, -afc_lift(clean, t));
    double on_days = afc_moved(clean->scale, lowered, clean->recurring[t]);
    double dated = window->sums.holidays[t] + window->sums.calendar[t];
    double on_holidays = afc_moved(scale, on_days, dated);
    double value = afc_moved(scale, on_holidays, window->sums.regressors[t]);
    deviation *= afc_stretch(clean->scale, clean->recurring[t] - afc_lift(clean, t)) *
                 afc_stretch(scale, dated + window->sums.regressors[t]);
    if (afc_is_idle(&clean->zeros, t) && !isnan(value)) {
        seasonal = t < clean->zeros.closed_from ? seasonal - lowered : 0;
        value = on_holidays = lowered = 0;
        deviation *= IDLE_SPREAD;
    }

    double unit = window->state->unit;
    int slot = window->from + t;
    path->value[slot] = unit * value;
    path->spread[slot] = unit * tamed(deviation, value, window->power);
    if (path->want == AFC_WANT_COMPONENTS && !isnan(value)) {
        path->seasonal[slot] = unit * seasonal;
        path->holiday[slot] = unit * (on_holidays - lowered);
        path->regressors[slot] = unit * (value - on_holidays);
    }
}

/* Fits before the last window come from earlier windows, which overlap by half. */
static AfcStatus fit_earlier(const AfcModel *model, const AfcData *data, int length, AfcPath *path)
{
    for (int end = data->n; end > length;) {
        end -= length / 2;
        int last = afc_known_end(data->y, end);
        end = afc_min(end, last + length / 2);
        AfcData earlier = afc_slice(data, 0, last, end - last);
        AfcScope *scope = afc_scope_open();
        Window window = {};
        AFC_TRY(predict(model, &earlier, afc_max(0, last - length), &window));
        for (int t = 0; window.from + t < end; t++)
            write_slot(&window, t, path);
        afc_scope_close(scope);
    }
    return AFC_OK;
}

/* Spikes were set aside, but where they are common the future will have them too. */
static double freedom_of(const AfcClean *clean)
{
    int known = afc_count_known(clean->known, clean->n), spikes = -CHANCE_SPIKES;
    for (int i = 0; i < clean->events.count; i++)
        spikes += clean->events.at[i].kind == AFC_SPIKE;
    double share = (double)afc_max(spikes, 0) / known;
    return fmin(fmax(FREEDOM / (1 + share / HALVING_SHARE), LEAST_FREEDOM), 2 + known);
}

static void note_history(const Window *window, const AfcData *data, int from, AfcPath *path)
{
    const AfcData *history = &window->history;
    if (window->from > from && data->y[from] == 0)
        afc_path_note(path, "zeros before the opening at %s set aside", afc_label(history, 0));
    int known = afc_count_known(history->y, history->n), period = afc_main_period(data->step, 0);
    if (known < FEW_VALUES)
        afc_path_note(path, "only %d observation%s: the forecast is rough", known,
                      known == 1 ? "" : "s");
    else if (history->n < 2 * afc_max(period, window->state->seasons.period))
        afc_path_note(path, "the history is shorter than two seasonal cycles");
    afc_note_cleaning(&window->clean, history, path);
    AfcReals effects = window->state->effects.regressors;
    int redundant = effects.count - afc_count_known(effects.at, effects.count);
    if (redundant > 0)
        afc_path_note(path,
                      "%d regressor%s left out: constant in the history, or given by the others",
                      redundant, redundant == 1 ? "" : "s");
}

AfcStatus afc_auto_run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const AfcAutoState *state = model->state;
    int length = afc_auto_window(data, state->seasons), from = afc_max(0, data->n - length);
    Window window = {};
    AFC_TRY(predict(model, data, from, &window));
    bool wants_fits = path->want != AFC_WANT_FORECASTS;
    for (int t = wants_fits ? 0 : window.history.n; t < window.history.n + data->horizon; t++)
        write_slot(&window, t, path);
    if (wants_fits)
        AFC_TRY(fit_earlier(model, data, length, path));

    const double *memory = window.prediction.memory;
    for (int j = 0; j < afc_memory_length(data) && memory[0] > 0; j++)
        path->memory[j] = memory[j] / memory[0];
    path->power = window.power;
    path->freedom = freedom_of(&window.clean);
    path->has_seasonal = true;
    afc_auto_title(model, path);
    note_history(&window, data, from, path);
    return AFC_OK;
}
