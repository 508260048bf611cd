/*
 * Any model, on a series from bookings(). A final count is the count on hand plus its pickup, which
 * is a weighted sum of what the curves and the nested model's forecast say. The data calls for this
 * wrapper, so it has no constructor.
 */
#include "kinds/registry.h"

#include "kinds/wrappers/bookings/history.h"
#include "kinds/wrappers/bookings/weights.h"
#include "numeric/stats/distributions.h"
#include "numeric/stats/summary.h"

/* The spread that the nested model implies counts as this many departures' errors. */
constexpr double PRIOR_ERRORS = 3;

/* The probability below the bound at which two distributions are matched. */
constexpr double MATCHED_BOUND = 0.975;

/* A weekday without a departure in this many weeks is taken to have none. */
constexpr int RECENT_CYCLES = 4;

typedef struct Options {
    const AfcModel *model;
} Options;

typedef struct State {
    const AfcModel *fitted;
    AfcWeightsByLead leads;
    double carry_over;
} State;

static const AfcField option_fields[] = {
    AFC_MODEL(Options, model),
};

static const AfcField state_fields[] = {
    AFC_MODEL(State, fitted),
    AFC_RECORDS(State, leads, afc_lead_weights_record, AFC_LIST(AFC_KEPT_LEADS, AFC_KEPT_LEADS)),
    AFC_REAL(State, carry_over, 0, 1),
};

static AfcModel *wrap(const AfcModel *nested, const AfcData *data)
{
    if (!data->curves)
        return nullptr;
    AfcModel *model = afc_model_new(&afc_bookings_kind);
    ((Options *)model->options)->model = afc_model_copy(nested);
    return model;
}

static int refits(const AfcModel *model)
{
    return AFC_PAST_FITS + 1;
}

static AfcStatus fit(AfcModel *model, const AfcData *given, AfcPurpose purpose)
{
    const AfcData known = afc_finals_at_origin(given), *data = &known;
    const Options *options = model->options;
    State *state = model->state;
    if (data->curves && !data->pool && afc_count_known(data->y, data->n) == 0)
        return afc_hint(
            afc_fail(AFC_DATA, "no departure has a final count yet, so the pickup is unknown"),
            "Include the snapshots of departures that have flown, up to their day. For "
            "a new flight, group it with similar ones.");
    AfcData plain = afc_without_curves(data);
    AFC_TRY(afc_fit(options->model, &plain, purpose, &state->fitted));
    assert(data->horizon == 0);
    AfcCases cases = {};
    if (data->curves)
        cases = afc_add_past_forecasts(afc_replay_curves(data).flown, data, options->model);
    state->leads = afc_learn_weights(cases, data);
    state->carry_over = afc_error_carry_over(cases, data, state->leads);
    return AFC_OK;
}

static void set_spread(AfcPath *path, int t, double below, double above)
{
    path->spread[t] = below / 2 + above / 2;
    path->skew[t] = path->spread[t] > 0 ? (above / 2 - below / 2) / path->spread[t] : 0;
}

/* A path has one shape of distribution, so the nested model's is restated in the pickup's. */
static void restate_spreads(const AfcData *data, AfcPath *path)
{
    double theirs = afc_student_quantile(MATCHED_BOUND, fmax(path->freedom, 1));
    double ours = afc_student_quantile(MATCHED_BOUND, AFC_PICKUP_FREEDOM);
    for (int t = data->n; t < data->n + data->horizon; t++) {
        double centre = isnan(path->centre[t]) ? path->value[t] : path->centre[t];
        double spread = path->spread[t], skew = path->skew[t];
        double lower = afc_box_cox_quantile(centre, (1 - skew) * spread, path->power, -theirs);
        double upper = afc_box_cox_quantile(centre, (1 + skew) * spread, path->power, theirs);
        set_spread(path, t, (centre - lower) / ours, (upper - centre) / ours);
    }
    path->power = 1;
    path->freedom = AFC_PICKUP_FREEDOM;
}

static void blend(const State *state, const AfcCase *snapshot, bool ever_falls, AfcPath *path)
{
    int t = snapshot->slot;
    double weights[AFC_TERMS];
    AfcLeadWeights learned = afc_weights_at(&state->leads, snapshot->lead, weights);
    double forecast = afc_final_count(snapshot, weights);
    if (!ever_falls) {
        forecast = fmax(forecast, snapshot->on_hand);
        path->least[t] = snapshot->on_hand;
    }

    /* Until errors have been seen, the history's variance is shared over the days of selling. */
    double implied = path->spread[t] * sqrt(afc_share_to_come(snapshot));
    double unseen = PRIOR_ERRORS / (learned.departures + PRIOR_ERRORS);
    double rest = isfinite(implied) ? unseen * implied : 0;
    double scale = sqrt(afc_case_size(snapshot, forecast));
    set_spread(path, t, hypot(scale * learned.below, rest), hypot(scale * learned.above, rest));
    path->value[t] = fmax(path->is_count ? round(forecast) : forecast, 0);
    path->centre[t] = NAN;
    path->zero[t] = 0;
}

static AfcStatus blend_all(const State *state, const AfcData *data, AfcPickup pickup,
                           bool *is_blended, AfcPath *path)
{
    AfcPath *parts = path;
    if (path->want != AFC_WANT_COMPONENTS) {
        AfcData plain = afc_without_curves(data);
        parts = afc_path_new(&plain, AFC_WANT_COMPONENTS);
        parts->is_trial = true;
        AFC_TRY(afc_run(state->fitted, &plain, parts));
    }
    afc_add_forecasts(pickup.open, data, parts);
    restate_spreads(data, path);
    for (int i = 0; i < pickup.open.count; i++) {
        int t = pickup.open.at[i].slot;
        is_blended[t] = true;
        /* A missing regressor is the verb's to report, and a known closure overrules bookings. */
        bool is_closed = path->value[t] == 0 && parts->adjustment[t] < 0;
        if (!isnan(path->value[t]) && !is_closed)
            blend(state, &pickup.open.at[i], pickup.ever_falls, path);
    }
    for (int h = 0; h < afc_memory_length(data); h++)
        path->memory[h] = h == 0 ? 1 : state->carry_over;
    afc_path_title(path, "bookings and %s", path->title);
    return AFC_OK;
}

/* Where the pickup is unknown, the count on hand still says more than a lower forecast. */
static void raise_to_on_hand(const AfcData *data, AfcCurves curves, const bool *is_blended,
                             AfcPath *path)
{
    for (int i = 0; i < curves.departures.count; i++) {
        int64_t t = curves.departures.at[i].position - data->start;
        if (t < data->n || t >= data->n + data->horizon || is_blended[t])
            continue;
        double shortfall = afc_latest_snapshot(&curves.departures.at[i]).on_hand - path->value[t];
        bool is_closed = path->value[t] == 0 && path->spread[t] == 0;
        if (shortfall > 0 && !is_closed) {
            path->value[t] += shortfall;
            path->centre[t] = NAN;
            path->zero[t] = 0;
        }
    }
}

static void note_oversale(const AfcData *data, AfcCurves curves, AfcPath *path)
{
    const double *ceiling = afc_ceiling(data);
    for (int i = 0; ceiling && i < curves.departures.count; i++) {
        int64_t t = curves.departures.at[i].position - data->start;
        bool is_ahead = t >= data->n && t < data->n + data->horizon;
        if (is_ahead && afc_latest_snapshot(&curves.departures.at[i]).on_hand > ceiling[t]) {
            afc_path_note(path, "more is booked than the capacity allows, first at %s",
                          afc_label(data, (int)t));
            return;
        }
    }
}

/* A weekday on which nothing has departed of late has no snapshots either, and needs no note. */
static bool expects_departure(const AfcData *data, int t)
{
    int period = afc_step_class(data->step) == AFC_DAILY ? 7 : 1;
    int latest = t - ((t - data->n) / period + 1) * period;
    for (int k = 0; k < RECENT_CYCLES && latest - k * period >= 0; k++)
        if (!isnan(data->y[latest - k * period]))
            return true;
    return latest < 0 || period == 1;
}

static void note_history_alone(const AfcData *data, const bool *is_blended, AfcPath *path)
{
    int first = -1, count = 0;
    for (int t = data->n + data->horizon - 1; t >= data->n; t--)
        if (!is_blended[t] && expects_departure(data, t)) {
            first = t;
            count++;
        }
    if (count > 0)
        afc_path_note(
            path,
            "forecast from the history alone, for want of snapshots: %d departure%s, first at %s",
            count, count == 1 ? "" : "s", afc_label(data, first));
}

static AfcStatus run(const AfcModel *model, const AfcData *given, AfcPath *path)
{
    const AfcData known = afc_finals_at_origin(given), *data = &known;
    const State *state = model->state;
    AfcData plain = afc_without_curves(data);
    AFC_TRY(afc_run(state->fitted, &plain, path));
    if (data->horizon == 0)
        return AFC_OK;
    AfcPickup pickup = data->curves ? afc_replay_curves(data) : (AfcPickup){};
    bool *is_blended = AFC_NEW(bool, data->n + data->horizon);
    if (pickup.open.count > 0)
        AFC_TRY(blend_all(state, data, pickup, is_blended, path));
    if (data->curves) {
        AfcCurves curves = afc_curves_at_origin(data);
        raise_to_on_hand(data, curves, is_blended, path);
        note_oversale(data, curves, path);
    }
    note_history_alone(data, is_blended, path);
    return AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    static const char *const names[AFC_TERMS] = {[AFC_USUAL_PICKUP] = "usual_pickup",
                                                 [AFC_RECENT_PICKUP] = "recent_pickup",
                                                 [AFC_WEEKDAY_PICKUP] = "weekday_pickup",
                                                 [AFC_PROPORTIONAL] = "proportional",
                                                 [AFC_BEHIND_CURVE] = "behind_curve",
                                                 [AFC_BEHIND_FINAL] = "behind_final",
                                                 [AFC_LATEST_SALES] = "latest_sales",
                                                 [AFC_EARLIER_SALES] = "earlier_sales",
                                                 [AFC_LAST_YEAR] = "last_year",
                                                 [AFC_HISTORY] = "history",
                                                 [AFC_EVENTS] = "events",
                                                 [AFC_KNOWN_EVENTS] = "known_events"};
    const State *state = model->state;
    for (int k = 0; k < state->leads.count; k++) {
        const AfcLeadWeights *kept = &state->leads.at[k];
        if (kept->departures == 0)
            continue;
        afc_report_statistic(report, afc_format("departures_at_lead_%d", 1 << k), kept->departures);
        for (int j = 0; j < AFC_TERMS; j++)
            afc_report_term(report, afc_format("%s_at_lead_%d", names[j], 1 << k),
                            kept->weights.at[j], NAN, INFINITY);
    }
    afc_report_statistic(report, "carry_over", state->carry_over);
    afc_report_part(report, state->fitted->kind->name, state->fitted, nullptr);
}

const AfcKind afc_bookings_kind = {
    .name = "bookings",
    .flags = AFC_READS_CURVES | AFC_TAKES_ANY_DATA | AFC_USES_REGRESSORS,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .wrap = wrap,
    .refits = refits,
    .fit = fit,
    .run = run,
    .describe = describe,
};
