/*
 * Any model, with known events. They are taken out of the history before the nested model sees it,
 * and put into all that it gives back. These are the prior adjustments of seasonal adjustment.
 */
#include "kinds/registry.h"

#include "kinds/wrappers/adjust/events.h"
#include "model/capacity.h"
#include "numeric/stats/summary.h"

/* The note names this many events of the history, and as many of the horizon. */
constexpr int MOST_NAMED = 5;

typedef struct Options {
    const AfcModel *model;
    AfcKnownEvents events;
} Options;

typedef struct State {
    const AfcModel *fitted;
} State;

static const AfcField option_fields[] = {
    AFC_MODEL(Options, model),
    AFC_RECORDS(Options, events, afc_known_event_record, AFC_LIST(0, AFC_MAX_KNOWN_EVENTS),
                AFC_OPTIONAL, AFC_IS_LIMIT),
};

static const AfcField state_fields[] = {
    AFC_MODEL(State, fitted),
};

static AfcStatus check(const AfcModel *model)
{
    const Options *options = model->options;
    for (int i = 0; i < options->events.count; i++)
        AFC_TRY(afc_check_known_event(&options->events.at[i]));
    return AFC_OK;
}

/* The history as it would have been without the events. A step that one closed is missing. */
static AfcStatus take_out(AfcEventEffects effects, const AfcData *data, AfcData *plain)
{
    double least, greatest;
    afc_range(data->y, data->n, &least, &greatest);
    double *y = afc_filled(NAN, (size_t)data->n);
    for (int t = 0; t < data->n; t++) {
        if (isnan(data->y[t]) || effects.factor[t] == 0)
            continue;
        y[t] = (data->y[t] - effects.amount[t]) / effects.factor[t];
        if (!isfinite(y[t]))
            return afc_hint(afc_fail(AFC_NUMERICAL, "without the events, y is not finite at %s",
                                     afc_label(data, t)),
                            "Look at their factors and amounts.");
        /* An amount that was guessed too high must not make traffic negative. */
        if (least >= 0)
            y[t] = fmax(y[t], 0);
    }
    if (afc_count_known(y, data->n) == 0 && afc_count_known(data->y, data->n) > 0)
        return afc_hint(afc_fail(AFC_DATA, "events with a factor of 0 cover the whole history"),
                        "Look at their dates: an event without through lasts for good.");
    *plain = *data;
    plain->y = y;
    return AFC_OK;
}

/* Without an event that cut the traffic, y may pass its capacity. The verb keeps the true ceiling.
 */
static AfcStatus make_room(const AfcData *data, AfcData *plain)
{
    int column = afc_find_role(data, AFC_CAPACITY);
    if (column < 0)
        return AFC_OK;
    AFC_TRY(afc_check_capacity(data));
    const double *capacity = afc_regressor(data, column);
    for (int t = 0; t < data->n; t++)
        if (plain->y[t] > data->y[t] && capacity[t] > 0)
            plain->most = fmax(plain->most, plain->y[t] / capacity[t]);
    return AFC_OK;
}

static AfcStatus without_events(const Options *options, const AfcData *data,
                                AfcEventEffects *effects, AfcData *plain)
{
    if (!afc_has_calendar(data))
        return afc_hint(afc_fail(AFC_ARGUMENT, "known events need a series of dates or times"),
                        "Turn a number of a year into a date with make_date(year, 1, 1).");
    *effects = afc_event_effects(options->events, data);
    AFC_TRY(take_out(*effects, data, plain));
    return make_room(data, plain);
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    AfcEventEffects effects;
    AfcData plain = *data;
    if (options->events.count > 0)
        AFC_TRY(without_events(options, data, &effects, &plain));
    return afc_fit(options->model, &plain, purpose, &state->fitted);
}

/* The factor scales every component, and the amount joins the trend. */
static void put_in(AfcEventEffects effects, const AfcData *data, const AfcData *plain,
                   AfcPath *path)
{
    for (int t = 0; t < data->n + data->horizon; t++) {
        double factor = effects.factor[t], before = path->value[t];
        afc_path_move_slot(path, t, factor, effects.amount[t]);
        if (factor == 0)
            path->zero[t] = 0;
        if (path->want != AFC_WANT_COMPONENTS)
            continue;
        path->adjustment[t] += path->value[t] - before;
        path->seasonal[t] *= factor;
        path->calendar[t] *= factor;
        path->holiday[t] *= factor;
        path->regressors[t] *= factor;
    }
    int last = afc_known_end(data->y, data->n) - 1;
    if (last < 0 || isnan(plain->y[last])) {
        path->unfinished = (AfcUnfinished){};
        return;
    }
    path->unfinished.value = effects.factor[last] * path->unfinished.value + effects.amount[last];
    path->unfinished.spread *= effects.factor[last];
}

/* Names the events that touch the slots from `first` up to `end`. */
static void note_events(const char *what, AfcKnownEvents events, const AfcData *data, int first,
                        int end, AfcPath *path)
{
    const char *named[MOST_NAMED];
    char names[sizeof path->note] = "";
    int count = 0;
    bool has_more = false;
    for (int i = 0; i < events.count; i++) {
        const AfcKnownEvent *event = &events.at[i];
        bool is_wanted = afc_event_touches(event, data, first, end);
        for (int k = 0; k < count && is_wanted; k++)
            is_wanted = strcmp(named[k], event->name) != 0;
        if (is_wanted && count == MOST_NAMED) {
            has_more = true;
        } else if (is_wanted) {
            named[count++] = event->name;
            afc_append(names, sizeof names, ", ", event->name);
        }
    }
    if (count > 0)
        afc_path_note(path, "%s: %s%s", what, names, has_more ? " and more" : "");
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const Options *options = model->options;
    const State *state = model->state;
    if (options->events.count == 0)
        return afc_run(state->fitted, data, path);
    AfcEventEffects effects;
    AfcData plain;
    AFC_TRY(without_events(options, data, &effects, &plain));
    int end = data->n + data->horizon;
    note_events("adjusted for", options->events, data, data->n, end, path);
    note_events("taken out of the history", options->events, data, 0, data->n, path);
    AFC_TRY(afc_run(state->fitted, &plain, path));
    put_in(effects, data, &plain, path);
    return AFC_OK;
}

static bool simulate(const AfcModel *model, double *shocks, int steps)
{
    const State *state = model->state;
    return afc_simulate_errors(state->fitted, shocks, steps);
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const Options *options = model->options;
    const State *state = model->state;
    afc_report_statistic(report, "events", options->events.count);
    afc_report_part(report, state->fitted->kind->name, state->fitted, nullptr);
}

const AfcKind afc_adjust_kind = {
    .name = "adjust",
    .flags = AFC_TAKES_GAPS | AFC_TAKES_MISSING_X | AFC_TAKES_ANY_DATA | AFC_NEEDS_OWN_UNITS |
             AFC_HANDS_DATA_ON,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .fit = fit,
    .run = run,
    .simulate = simulate,
    .describe = describe,
};
