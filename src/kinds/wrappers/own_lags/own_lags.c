/*
 * A learner that forecasts a series from its own past, one step after another. It learns how far
 * the next value lies from the reference, given how far earlier values lie from it. A learner of
 * counts or probabilities learns the value itself, and trees see the calendar too.
 */

#include "model/calendar_inputs.h"
#include "model/learner.h"
#include "kinds/wrappers/own_lags/reference.h"
#include "kinds/registry.h"
#include "numeric/linalg/qr.h"
#include "numeric/stats/summary.h"

constexpr int FEWEST_OBSERVATIONS = 4;
constexpr int MOST_CHOSEN_LAGS = 24;
/* The learner sees only this many of the latest steps. */
constexpr int MOST_ROWS = 10000;
/* A season is a lag only if the history holds it this many times. */
constexpr int SEASONS_FOR_A_LAG = 4;

/* The rest were chosen on the panels, one horizon before their test rows. */

/* The errors' size is that of the latest of this many parts of the history, if that is larger. */
constexpr int RECENT_PARTS = 6;
constexpr int FEWEST_RECENT = 8;
/* A drift lasts as long as the history, or longer if it rose by more than this many sigmas there.
 */
constexpr double CLEAR_TREND = 10;
/* The future's drift differs from the past's by this many times itself, or at most these sigmas. */
constexpr double DRIFT_ERROR = 1.4;
constexpr double MOST_DRIFT_ERROR = 2;
/* Over a span as long as the history, even a steady level wanders by this many times sigma^2. */
constexpr double WANDER = 12;

typedef struct Options {
    const AfcModel *learner;
    AfcInts lags;
    int period;
} Options;

typedef struct State {
    AfcReference reference;
    AfcInts lags;
    AfcInts calendar; /* the cycles whose inputs follow the lags */
    const AfcModel *learner;
    const char *title; /* the learner's */
    double reach;      /* the largest target, past which a prediction could feed on itself */
    double sigma, freedom;
    double weight;      /* the share of the learner's prediction that is taken */
    double damping;     /* what is left, after each step ahead, of the drift */
    double drift_error; /* the standard error of the change in each step ahead */
    double wander;      /* the variance that each step adds at the least, over sigma squared */
} State;

static const AfcField option_fields[] = {
    AFC_MODEL(Options, learner),
    AFC_INT(Options, lags, 1, AFC_MAX_PERIOD, AFC_OPTIONAL, AFC_IS_LIMIT,
            AFC_LIST(1, AFC_MAX_REGRESSORS)),
    AFC_INT(Options, period, 1, AFC_MAX_PERIOD, AFC_OPTIONAL, AFC_IS_LIMIT),
};

static const AfcField state_fields[] = {
    AFC_RECORD(State, reference, afc_reference_record),
    AFC_INT(State, lags, 1, AFC_MAX_PERIOD, AFC_LIST(1, AFC_MAX_REGRESSORS)),
    AFC_CHOICE(State, calendar, afc_calendar_input_names, AFC_OPTIONAL,
               AFC_LIST(0, AFC_MAX_CYCLES)),
    AFC_MODEL(State, learner),
    AFC_TEXT(State, title),
    AFC_REAL(State, reach, 0, DBL_MAX),
    AFC_REAL(State, sigma, 0, DBL_MAX),
    AFC_REAL(State, freedom, 1, DBL_MAX),
    AFC_REAL(State, weight, 0, 1, AFC_DEFAULT(1)),
    AFC_REAL(State, damping, 0, 1, AFC_DEFAULT(1)),
    AFC_REAL(State, drift_error, 0, DBL_MAX, AFC_DEFAULT(0)),
    AFC_REAL(State, wander, 0, 1, AFC_DEFAULT(0)),
};

/* A learner on a series without regressors learns from the series' own lags. */
static AfcModel *wrap(const AfcModel *learner, const AfcData *data)
{
    bool lacks_inputs = afc_is_series(data) && data->regressors == 0 && !data->had_regressors;
    if (!lacks_inputs || !(learner->kind->flags & AFC_NEEDS_REGRESSORS) || !afc_takes_rows(learner))
        return nullptr;
    AfcModel *model = afc_model_new(&afc_own_lags_kind);
    ((Options *)model->options)->learner = afc_model_copy(learner);
    return model;
}

static AfcStatus check(const AfcModel *model)
{
    const Options *options = model->options;
    const State *state = model->state;
    if (!afc_takes_rows(options->learner) || (state && !afc_takes_rows(state->learner)))
        return afc_hint(afc_fail(AFC_ARGUMENT, "own_lags needs a learner that works on plain rows"),
                        "Use a learner such as ols(), svr() or mlp().");
    if (!state)
        return AFC_OK;
    AFC_TRY(afc_reference_check(&state->reference));
    return afc_expect_count("lags", state->lags.count + state->calendar.count,
                            state->learner->training.regressors);
}

/* A lag from before the series began is taken to lie on the level. */
static double input(const AfcTrack *track, int t, int lag)
{
    return t >= lag ? track->adjusted[t - lag] - track->level[t] : 0;
}

static bool learns_y_itself(const AfcModel *learner)
{
    return learner->kind->bounds_y && learner->kind->bounds_y(learner);
}

/* What the learner's y is measured from. */
static double origin(const AfcModel *learner, const AfcTrack *track, int t)
{
    return learns_y_itself(learner) ? 0 : track->level[t];
}

static int longest(AfcInts lags)
{
    int most = 0;
    for (int k = 0; k < lags.count; k++)
        most = afc_max(most, lags.at[k]);
    return most;
}

/* The learner's series, with x for one step ahead. All 0 if there is only rounding to learn. */
static AfcData examples(const AfcModel *model, const AfcData *data, const AfcTrack *track,
                        AfcInts lags, bool is_exact)
{
    const AfcModel *learner = ((const Options *)model->options)->learner;
    AfcInts calendar = ((const State *)model->state)->calendar;
    int first = data->n;
    for (int known = 0, earliest = longest(lags); first > earliest && known < MOST_ROWS;)
        known += !isnan(data->y[--first]);
    int n = 0, *slots = AFC_NEW(int, MOST_ROWS + 1);
    for (int t = first; t <= data->n; t++)
        if (t == data->n || !isnan(data->y[t]))
            slots[n++] = t;
    double *y = AFC_NEW(double, n), *x = AFC_NEW(double, n *(lags.count + calendar.count));
    for (int i = 0; i < n && !is_exact; i++) {
        afc_check_interrupts();
        y[i] = track->adjusted[slots[i]] - origin(learner, track, slots[i]);
        for (int k = 0; k < lags.count; k++)
            x[k * n + i] = input(track, slots[i], lags.at[k]);
        for (int k = 0; k < calendar.count; k++)
            x[(lags.count + k) * n + i] = afc_calendar_input(data, calendar.at[k], slots[i]);
    }
    return (AfcData){.n = n - 1,
                     .horizon = 1,
                     .y = y,
                     .regressors = lags.count + calendar.count,
                     .x = x,
                     .x_stride = n,
                     .step = {AFC_NUMBERS, 1}};
}

/* The order of linear autoregression with the least Schwarz criterion. */
static int linear_order(const AfcData *rows)
{
    AfcQr *qr = afc_qr_new(rows->regressors, true);
    afc_qr_add_rows(qr, rows->x, rows->x_stride, rows->y, rows->n);
    const double *last = afc_qr_triangle(qr) + (ptrdiff_t)(qr->width - 1) * qr->width;
    double norm = 0, best_score = INFINITY, rounding = 0;
    for (int k = 1; k < qr->width; k++)
        rounding = hypot(rounding, 1e-6 * last[k]);
    int best = 1;
    for (int order = rows->regressors; order >= 1; order--) {
        norm = hypot(norm, last[order + 1]);
        double score = 2 * rows->n * log(fmax(norm, rounding)) + order * log(rows->n);
        if (score <= best_score) {
            best_score = score;
            best = order;
        }
    }
    return best;
}

/* The latest values, at least two if there is room, and the same season a cycle ago. */
static AfcInts choose_lags(const AfcModel *model, const AfcData *data, const AfcTrack *track,
                           bool is_exact)
{
    const Options *options = model->options;
    const State *state = model->state;
    int known = model->training.observations;
    AfcInts lags = {afc_max(1, afc_min(known / 4, MOST_CHOSEN_LAGS)),
                    AFC_NEW(int, MOST_CHOSEN_LAGS + 2)};
    for (int k = 0; k < lags.count; k++)
        lags.at[k] = k + 1;
    AfcData rows = examples(model, data, track, lags, is_exact);
    lags.count = afc_max(linear_order(&rows), afc_min(2, lags.count));
    int seasons[] = {afc_main_period(data->step, options->period), state->reference.pattern.count};
    for (int k = 0; k < AFC_COUNT(seasons); k++)
        if (seasons[k] > lags.at[lags.count - 1] && SEASONS_FOR_A_LAG * seasons[k] <= known)
            AFC_APPEND(lags, seasons[k]);
    return lags;
}

/*
 * The weight w that makes w * prediction best out of sample. With mean squares T of the targets, P
 * of the predictions and E of the held-out errors, the two have the mean product (T + P - E) / 2.
 * Returns the root mean square error at that weight.
 */
static double weigh_learner(State *state, const AfcData *rows, double error)
{
    double *predictions = AFC_NEW(double, rows->n), unit = afc_root_mean_square(rows->y, rows->n);
    afc_predict_slots(state->learner, rows, 0, rows->n, predictions);
    double predicted = afc_square(afc_root_mean_square(predictions, rows->n) / unit);
    if (!(predicted > 0))
        return error;
    double product = (1 + predicted - afc_square(error / unit)) / 2;
    state->weight = afc_clamp(product / predicted, 0, 1);
    if (state->weight == 1)
        return error;
    return unit * sqrt(fmax(0, 1 - state->weight * product));
}

/* Sets what one-step errors don't show: how the series may change, and how long its drift lasts. */
static void allow_for_change(const AfcModel *model, const AfcData *rows)
{
    State *state = model->state;
    int known = model->training.observations;
    int recent = afc_min(rows->n, afc_max(FEWEST_RECENT, rows->n / RECENT_PARTS));
    double growth = afc_root_mean_square(rows->y + rows->n - recent, recent) /
                    afc_root_mean_square(rows->y, rows->n);
    state->sigma *= fmax(1, growth);
    if (state->sigma == 0)
        return;

    double drift = fabs(state->reference.drift);
    double lifetime = known * hypot(1, drift * known / (CLEAR_TREND * state->sigma));
    state->damping = exp(-1 / lifetime);
    state->drift_error = fmin(DRIFT_ERROR * drift, MOST_DRIFT_ERROR * state->sigma);
    state->wander = fmin(1, WANDER / known);
    /* A learner that levels off mutes a shock, which then still moves the reference's level. */
    if (afc_has_flag(state->learner, AFC_LEVELS_OFF))
        state->wander = fmax(state->wander, afc_square(state->reference.smoothing));
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    int known = model->training.observations;
    AFC_TRY(afc_require_observations(options->learner->kind->name, known,
                                     FEWEST_OBSERVATIONS + afc_max(longest(options->lags) - 1, 0)));
    bool is_exact = false;
    if (learns_y_itself(options->learner))
        state->reference = afc_flat_reference(data, options->period);
    else
        is_exact = afc_learn_reference(data, options->period, &state->reference) == 0;
    AfcTrack track = afc_track(&state->reference, data, 0);
    state->lags = options->lags.at ? options->lags : choose_lags(model, data, &track, is_exact);
    if (afc_takes_missing_x(options->learner))
        state->calendar = afc_calendar_cycles(data);
    AfcData rows = examples(model, data, &track, state->lags, is_exact);
    AfcPath *next = afc_path_new(&rows, AFC_WANT_FORECASTS);
    AFC_TRY(afc_fit(options->learner, &rows, purpose, &state->learner));
    AFC_TRY(afc_run(state->learner, &rows, next));

    state->reach = 0;
    for (int i = 0; i < rows.n; i++)
        state->reach = fmax(state->reach, fabs(rows.y[i]));
    /* The pattern was fitted to these rows: Akaike's final prediction error allows for that. */
    double spent = fmin(state->reference.pattern.count - 1, known / 2.0);
    state->sigma = next->spread[rows.n];
    if (!learns_y_itself(options->learner) && state->sigma > 0) {
        state->sigma = weigh_learner(state, &rows, state->sigma);
        state->sigma *= sqrt((known + spent) / (known - spent));
        allow_for_change(model, &rows);
    }
    state->freedom = afc_clamp(next->freedom, 1, known);
    state->title = next->title;
    return AFC_OK;
}

static double expected(const State *state, const AfcData *data, const AfcTrack *track, int t)
{
    double x[AFC_MAX_REGRESSORS + AFC_MAX_CYCLES];
    afc_check_interrupts();
    for (int k = 0; k < state->lags.count; k++)
        x[k] = input(track, t, state->lags.at[k]);
    for (int k = 0; k < state->calendar.count; k++)
        x[state->lags.count + k] = afc_calendar_input(data, state->calendar.at[k], t);
    double offset = state->weight * afc_predict_row(state->learner, x);
    return origin(state->learner, track, t) + afc_clamp(offset, -state->reach, state->reach);
}

/* Continues the track from slot n, whose value is off by `shock`. */
static void continue_track(const State *state, const AfcData *data, const AfcTrack *track,
                           int steps, double shock)
{
    int n = data->n;
    for (int t = n; t < n + steps; t++) {
        track->adjusted[t] = expected(state, data, track, t) + (t == n ? shock : 0);
        track->level[t + 1] =
            afc_next_level(&state->reference, track->level[t], track->adjusted[t]);
    }
}

/*
 * Damps the drift, and keeps the learner from building a trend of its own: its forecasts stay as
 * near the reference's as a random walk of its largest targets would. Neither is fed back as a lag,
 * which would change what the learner has learned.
 */
static void restrain(const State *state, const AfcData *data, const AfcTrack *track)
{
    double drift = state->reference.drift, straight = track->level[data->n], damped = straight;
    double left = 1;
    for (int h = 0; h < data->horizon && state->damping < 1; h++) {
        double *adjusted = &track->adjusted[data->n + h];
        double most = state->reach * sqrt(1 + afc_square(state->reference.smoothing) * h);
        *adjusted = damped + afc_clamp(*adjusted - straight, -most, most);
        left *= state->damping;
        straight += drift;
        damped += left * drift;
    }
}

/* How an error of the usual size, up or down, carries into later forecasts. */
static void measure_memory(const State *state, const AfcData *data, const AfcTrack *track,
                           double *memory)
{
    int steps = afc_memory_length(data);
    for (int sign = -1; sign <= 1 && state->sigma > 0; sign += 2) {
        continue_track(state, data, track, steps, sign * state->sigma);
        for (int h = 0; h < steps; h++)
            memory[h] = track->adjusted[data->n + h] - memory[h];
    }
    for (int h = 0; h < steps; h++)
        memory[h] =
            state->sigma > 0 ? afc_clamp(memory[h] / (2 * state->sigma), -h - 1, h + 1) : h == 0;
}

static void fill_spread(const AfcModel *model, const AfcData *data, const AfcTrack *track,
                        AfcPath *path)
{
    const State *state = model->state;
    const AfcReference *reference = &state->reference;
    double squares = 0;
    for (int h = 0; h < data->horizon; h++) {
        squares += afc_square(path->memory[afc_min(h, AFC_MAX_MEMORY - 1)]);
        double spread = state->sigma * sqrt(squares);
        if (reference->smoothing > 0) /* the drift is an estimate too */
            spread *= sqrt(1 + (double)h / model->training.observations);
        else
            spread = fmin(spread, fmax(state->sigma, M_SQRT2 * reference->deviation));
        spread = fmax(spread, state->sigma * sqrt(1 + state->wander * h));
        spread = hypot(spread, state->drift_error * h);
        path->spread[data->n + h] =
            spread * (reference->multiplicative ? track->season[data->n + h] : 1);
    }
    path->freedom = state->freedom;
    if (learns_y_itself(state->learner))
        afc_spread_if_binary(data, path);
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    AfcTrack track = afc_track(&state->reference, data, afc_training_offset(model, data));
    measure_memory(state, data, &track, path->memory);
    continue_track(state, data, &track, data->horizon, 0);
    restrain(state, data, &track);
    int first = path->want & AFC_WANT_FITS ? afc_min(state->lags.at[0], data->n) : data->n;
    for (int t = first; t < data->n + data->horizon; t++) {
        double adjusted = t < data->n ? expected(state, data, &track, t) : track.adjusted[t];
        path->value[t] = state->reference.multiplicative ? adjusted * track.season[t]
                                                         : adjusted + track.season[t];
        if (path->want == AFC_WANT_COMPONENTS)
            path->seasonal[t] = path->value[t] - adjusted;
    }
    path->has_seasonal = true;
    fill_spread(model, data, &track, path);
    afc_path_title(path, "%s on %d own lag%s", state->title, state->lags.count,
                   state->lags.count == 1 ? "" : "s");
    return AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    const char **names = AFC_NEW(const char *, state->lags.count + state->calendar.count);
    for (int k = 0; k < state->calendar.count; k++)
        names[state->lags.count + k] = afc_calendar_input_names[state->calendar.at[k]];
    for (int k = 0; k < state->lags.count; k++)
        names[k] = afc_format("lag%d", state->lags.at[k]);
    afc_report_statistic(report, "lags", state->lags.count);
    afc_report_statistic(report, "period", state->reference.pattern.count);
    afc_report_statistic(report, "multiplicative", state->reference.multiplicative);
    afc_report_statistic(report, "smoothing", state->reference.smoothing);
    afc_report_statistic(report, "drift", state->reference.drift);
    afc_report_statistic(report, "damping", state->damping);
    afc_report_statistic(report, "weight", state->weight);
    afc_report_statistic(report, "sigma", state->sigma);
    afc_report_part(report, "learner", state->learner, names);
}

const AfcKind afc_own_lags_kind = {
    .name = "own_lags",
    .flags = AFC_TAKES_GAPS | AFC_MAKES_REGRESSORS,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .wrap = wrap,
    .fit = fit,
    .run = run,
    .describe = describe,
};
