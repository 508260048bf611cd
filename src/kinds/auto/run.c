/* Applies a fitted auto(): forecasts the cleaned history, then puts back what was taken out. */
#include "kinds/auto/state.h"

#include "numeric/stats/summary.h"

constexpr double LEAST_FREEDOM = 3.0;
constexpr double HALVING_SHARE = 0.03;   /* of events among the values, which halves the freedom */
constexpr double MODERATE_SPREAD = 0.75; /* of the value */
constexpr double COVERED_CHANCE = 0.1;   /* an outcome this likely is inside a 95% interval */
constexpr double REVERSAL_CHANCE = 0.1;  /* that a new shift is undone within a year */
constexpr double EARLY_CLOSING = 0.12;   /* the share of new, erratic routes that soon close */
constexpr double ERRATIC = 0.15;         /* a one-step error, over the level */
constexpr int FEW_VALUES = 8;

/* A window of the data, and the forecast of its cleaned history. */
typedef struct Window {
    const AfcAutoState *state;
    AfcData history;
    int from; /* the history's first slot in the data */
    AfcDesign design;
    AfcEffectSums sums;
    const double *effect_deviations;
    AfcClean clean;
    AfcPrediction prediction;
    double power, freedom, widening;
    int last;                         /* the last slot with traffic */
    double departure;                 /* of that value from its fit, on the cleaning's scale */
    double recent_jump, recent_shift; /* discounted sums of the shifts' sizes and probabilities */
} Window;

static void measure_ending(Window *window, const AfcData *plain)
{
    const AfcClean *clean = &window->clean;
    int last = window->last = afc_known_end(plain->y, plain->n) - 1;
    double value = afc_moved(clean->scale, plain->y[last], -clean->recurring[last]);
    double fit = window->prediction.mean[last];
    window->departure = clean->scale.logarithmic
                            ? log((value + clean->scale.offset) / (fit + clean->scale.offset))
                            : value - fit;
    if (!isfinite(window->departure))
        window->departure = 0;
    double discount = REVERSAL_DISCOUNT;
    for (int t = 0; t <= last; t++) {
        window->recent_jump = window->recent_jump * discount + clean->events.jump[t];
        window->recent_shift = window->recent_shift * discount + clean->events.shift[t];
    }
    /* The mean size of the recent shifts, which fades with them. */
    window->recent_jump /= window->recent_shift + AFC_NEGLIGIBLE;
}

/* The expected count of events that begin, over that of the values. */
static double share_of_events(const AfcClean *clean, int known)
{
    double events = 0, trust = 1;
    for (int t = 0; t < clean->n; t++) {
        if (isnan(clean->events.course[t]))
            continue;
        events += fmax(trust - clean->events.trust[t], 0) + clean->events.shift[t];
        trust = clean->events.trust[t];
    }
    return events / known;
}

static AfcStatus predict(const AfcModel *model, const AfcData *data, int from, Window *window)
{
    const AfcAutoOptions *options = model->options;
    const AfcAutoState *state = window->state = model->state;
    window->history = afc_auto_history(data, from, state->unit);
    window->from = data->n - window->history.n;
    AfcDesign *design = &window->design;
    AFC_TRY(afc_design(&window->history, state->unit, options->holidays, design));
    afc_set_zeros_aside(&state->effects, design, state->seasons);
    window->sums = afc_sum_effects(&state->effects, design);
    window->effect_deviations = afc_effect_deviations(&state->effects, design);
    AfcData plain = afc_without_effects(&state->effects, design, window->sums);
    int known = afc_count_known(plain.y, plain.n);
    if (known == 0)
        return afc_fail(AFC_NUMERICAL, "the effects of the regressors are not finite");
    window->clean = afc_clean(&plain, state->seasons, design->count, LEAST_NOISE);
    window->prediction = afc_ensemble_run(state->members, &window->clean, &plain, &window->power);
    if (data->regressors > 0 && !state->effects.scale.logarithmic)
        window->power = 1;
    /* A short history hasn't shown all that can happen, and where events are common more will come.
     */
    double events = share_of_events(&window->clean, known);
    window->freedom = LEAST_FREEDOM + (TAIL_FREEDOM - LEAST_FREEDOM) / (1 + events / HALVING_SHARE);
    window->widening = SPREAD_FACTOR[window->clean.frequency] *
                       (1 + SHORT_HISTORY / (10 + known) + NOISY_SPREAD * 10 * events);
    window->widening *= 1 - SPARSE_NARROWING * window->clean.sparseness;
    measure_ending(window, &plain);
    return AFC_OK;
}

/* The median of a period with traffic, and the deviations below and above it. */
typedef struct Outlook {
    double centre, below, above;
} Outlook;

/* Widens the side on which another outcome lies, the more the likelier it is. */
static void allow_for(Outlook *outlook, double outcome, double chance, double power)
{
    double distance = outcome - outlook->centre;
    if (power < 1 && outlook->centre > 0 && outcome > 0) {
        double growth = log(outcome / outlook->centre);
        distance = outlook->centre * (power > 0 ? expm1(power * growth) / power : growth);
    }
    double *side = distance > 0 ? &outlook->above : &outlook->below;
    *side = hypot(*side, distance / 2.2 * sqrt(fmin(chance / COVERED_CHANCE, 1)));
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

/*
 * The members forecast the course. If the last value has left it, the forecast goes part of the way
 * to where that value leads, and the interval takes in both. A recent shift may yet be undone.
 *
 *   centre = course + (departed - course) * sum over onset and shock of P(cause) * share that lasts
 */
static Outlook outlook_of(const Window *window, int t)
{
    const AfcClean *clean = &window->clean;
    const AfcExplanation *events = &clean->events;
    double course = window->prediction.mean[t], power = window->power;
    double deviation = window->widening * window->prediction.deviation[t];
    if (t < clean->n)
        return (Outlook){course, deviation, tamed(deviation, course, power)};

    static const double steps_in_year[AFC_FREQUENCIES] = {2, 4, 12, 52};
    double steps = t - window->last, reach = -expm1(-steps / steps_in_year[clean->frequency]);
    double departed = afc_moved(clean->scale, course, window->departure);
    double off = events->onset + events->error + events->shock + 1e-12;
    bool is_rise = window->departure > 0;
    double real =
        off * afc_majority(1 - events->error / off) / (events->onset + events->shock + 1e-12);
    /* A young series that rises is more likely than not still starting up. */
    double rise_lasts = 1 - (1 - RISE_LASTS) * window->last / (window->last + YOUNG_ONSETS + 1);
    double share = real * (events->onset * (is_rise ? rise_lasts : FALL_LASTS) +
                           events->shock * (1 - reach * (is_rise ? RELAPSE : RECOVERY)));
    double centre = course + share * (departed - course);

    /* In logarithms, errors are in proportion to the level that is followed. */
    deviation *= pow(steps, SPREAD_GROWTH) *
                 (clean->scale.logarithmic && course > 0 ? fmax(centre, 0) / course : 1);
    double skew = clean->scale.logarithmic ? SKEW[clean->frequency] : 0;
    Outlook outlook = {centre, (1 - skew) * deviation,
                       (1 + skew) * tamed(deviation, centre, power)};
    allow_for(&outlook, departed, events->onset + events->shock, power);
    allow_for(&outlook, course, events->error + events->onset + events->shock * reach, power);
    /* A shock may deepen too. */
    double deepening = SHOCK_STEP * sqrt(fmin(steps, 4)) * 4 * window->departure;
    allow_for(&outlook, afc_moved(clean->scale, departed, afc_clamp(deepening, -1, 0.5)),
              afc_square(events->shock), power);
    allow_for(&outlook, afc_moved(clean->scale, centre, -window->recent_jump),
              REVERSAL_CHANCE * window->recent_shift * reach, power);
    return outlook;
}

/* The probability that a young and erratic monthly series has closed by slot t. */
static double early_closing(const Window *window, int t)
{
    const AfcClean *clean = &window->clean;
    if (t < clean->n || clean->frequency != AFC_EACH_MONTH || !clean->scale.logarithmic)
        return 0;
    double noise = window->prediction.deviation[clean->n] / window->prediction.mean[clean->n];
    double youth = fmax(1 - window->last / 24.0, 0),
           erratic = fmin(fmax(noise / ERRATIC - 0.25, 0), 1);
    return EARLY_CLOSING * youth * erratic * -expm1((window->last - t) / 6.0);
}

static void write_slot(const Window *window, int t, AfcPath *path)
{
    const AfcClean *clean = &window->clean;
    const AfcOperating *operating = &window->design.operating;
    AfcScale scale = window->state->effects.scale;
    Outlook outlook = outlook_of(window, t);
    double lowered = afc_moved(clean->scale, outlook.centre, -afc_lift(clean, t));
    double on_calendar = afc_moved(scale, lowered, window->sums.calendar[t]);
    double on_days = afc_moved(clean->scale, on_calendar, clean->recurring[t]);
    double on_holidays = afc_moved(scale, on_days, window->sums.holidays[t]);
    double centre = afc_moved(scale, on_holidays, window->sums.regressors[t]);
    double stretch = afc_stretch(clean->scale, clean->recurring[t] - afc_lift(clean, t)) *
                     afc_stretch(scale, window->sums.calendar[t] + window->sums.holidays[t] +
                                            window->sums.regressors[t]);
    double of_effects = t < clean->n ? 0 : window->effect_deviations[t - clean->n];
    if (scale.logarithmic)
        of_effects = centre * fmin(of_effects, MODERATE_SPREAD);
    double below = hypot(stretch * outlook.below, of_effects),
           above = hypot(stretch * outlook.above, of_effects);

    double unit = window->state->unit, share = operating->share[t];
    int slot = window->from + t;
    path->value[slot] = unit * share * centre;
    path->spread[slot] = unit * (below + above) / 2;
    path->skew[slot] = above + below > 0 ? (above - below) / (above + below) : 0;
    path->zero[slot] = fmax(1 - operating->chance[t], early_closing(window, t));
    path->centre[slot] = path->zero[slot] > 0 ? unit * centre : NAN;
    if (t < clean->n)
        path->set_aside[slot] = !isnan(clean->events.course[t]) && clean->events.trust[t] < 0.5;
    if (path->want != AFC_WANT_COMPONENTS || isnan(centre))
        return;
    double seasonal =
        window->prediction.seasonal[t] * afc_stretch(clean->scale, -afc_lift(clean, t));
    path->calendar[slot] = unit * share * (on_calendar - lowered);
    path->seasonal[slot] = unit * share * seasonal + path->calendar[slot];
    if (operating->is_seasonal && t < operating->closed_from)
        path->seasonal[slot] -= unit * (1 - share) * (lowered - seasonal);
    path->holiday[slot] = unit * share * (on_holidays - on_calendar);
    path->regressors[slot] = unit * share * (centre - on_holidays);
}

static void write_unfinished(const Window *window, AfcPath *path)
{
    int t = window->history.n - 1, slot = window->from + t;
    if (window->last < t || !(window->departure < 0 && window->clean.events.error > 0))
        return;
    write_slot(window, t, path);
    double whole = isnan(path->centre[slot]) ? path->value[slot] : path->centre[slot];
    if (isfinite(whole + path->spread[slot]))
        path->unfinished = (AfcUnfinished){window->clean.events.error, whole, path->spread[slot]};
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
    afc_note_events(&window->clean, &window->design.operating, history, path);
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
    path->freedom = window.freedom;
    path->is_count = afc_count_size(&window.history, state->unit, 1e-12) > 0;
    write_unfinished(&window, path);
    path->has_seasonal = true;
    afc_auto_title(model, path);
    note_history(&window, data, from, path);
    return AFC_OK;
}
