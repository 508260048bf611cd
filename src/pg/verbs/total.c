/* forecast_total(): the total of each calendar period that the horizon completes. */
#include "pg/verbs/verb.h"

#include "analysis/total.h"
#include "numeric/stats/interpolate.h"

/* Less than this many days is rounding. */
constexpr double SLIVER = 1e-8;

typedef enum Per : int {
    PER_HOUR,
    PER_DAY,
    PER_WEEK,
    PER_MONTH,
    PER_QUARTER,
    PER_YEAR,
    PER_HORIZON
} Per;

static const char *const per_names[] = {"hour",    "day",  "week",    "month",
                                        "quarter", "year", "horizon", nullptr};

/* 2000-01-03 was a Monday. */
static const AfcStep per_steps[] = {
    [PER_HOUR] = {AFC_MICROSECONDS, USECS_PER_HOUR},
    [PER_DAY] = {AFC_MICROSECONDS, USECS_PER_DAY},
    [PER_WEEK] = {AFC_MICROSECONDS, 7 * USECS_PER_DAY, 2 * USECS_PER_DAY},
    [PER_MONTH] = {AFC_MONTHS, 1},
    [PER_QUARTER] = {AFC_MONTHS, 3},
    [PER_YEAR] = {AFC_MONTHS, 12},
};

/* In days since 2000-01-01. */
typedef struct Span {
    double begin, end;
} Span;

typedef struct Totals {
    AfcVerb *verb;
    AfcForecast forecast;
    AfcTotal future;
    const double *filled; /* the history by slot, with its gaps interpolated */
    double deviate;
    /* Of the period in hand: */
    double actual, estimated;
    bool has_estimates, has_shares;
} Totals;

static Span period_holding(Per per, double day)
{
    AfcData periods = {.step = per_steps[per]};
    int64 time = (int64)((day + SLIVER) * (double)USECS_PER_DAY);
    int64 units = periods.step.unit == AFC_MONTHS ? afc_month_day(time).month : time;
    periods.start = afc_floor_div(units - periods.step.phase, periods.step.size);
    return (Span){afc_slot_day(&periods, 0), afc_slot_day(&periods, 1)};
}

static Span span_of(Totals *totals, int step)
{
    const AfcData *data = &totals->forecast.data;
    int t = afc_step_slot(&totals->verb->series.timeline, step);
    Span span = {afc_slot_day(data, t), afc_slot_day(data, t + 1)};
    /* A day is a day, whatever hour labels it. */
    if (data->step.size % USECS_PER_DAY == 0)
        span = (Span){floor(span.begin + SLIVER), floor(span.end + SLIVER)};
    return span;
}

static void add_step(Totals *totals, int step, double share)
{
    AfcSeries *series = &totals->verb->series;
    int t = afc_series_slot(series, &totals->forecast.data, step);
    bool past = step < series->history;
    totals->has_shares |= share < 1;
    if (past && !isnan(series->y[step])) {
        totals->actual += share * series->y[step];
    } else if (!afc_is_unobserved(&totals->forecast, t)) {
        totals->has_estimates |= past;
        if (t >= totals->future.origin && isfinite(totals->forecast.path->value[t]))
            afc_total_add(&totals->future, t, share);
        else
            totals->estimated += share * totals->filled[t];
    }
}

static AfcStatus emit_total(Totals *totals, int64 time, bool begins_late)
{
    AfcVerb *verb = totals->verb;
    AfcPath said = {};
    afc_path_note(&said, "%s", totals->forecast.path->note);
    if (begins_late)
        afc_path_note(&said, "the series begins inside this period");
    if (totals->has_estimates)
        afc_path_note(&said, "the total includes estimates of missing values");
    if (totals->has_shares)
        afc_path_note(&said, "a step that spans two periods is shared by its time in each");

    afc_row_datum(&verb->row, afc_time_datum(verb->series.value.clock.type, time));
    afc_row_real(&verb->row, totals->actual);
    const double deviates[] = {0, -totals->deviate, totals->deviate};
    for (int i = 0; i < AFC_COUNT(deviates); i++) {
        double sum =
            totals->actual + totals->estimated + afc_total_at(&totals->future, deviates[i]);
        AFC_TRY(afc_check_sum(sum));
        afc_row_real(&verb->row, sum);
    }
    afc_row_text(&verb->row, said.note);
    afc_emit_row(verb->fcinfo, &verb->row);

    afc_total_reset(&totals->future);
    totals->actual = totals->estimated = 0;
    totals->has_estimates = totals->has_shares = false;
    return AFC_OK;
}

static int64 period_time(const AfcTimeline *timeline, Span period)
{
    int64 wall = llround(period.begin * HOURS_PER_DAY) * USECS_PER_HOUR;
    bool is_wall = timeline->grid != AFC_GRID_ELAPSED || timeline->follows_clock;
    return is_wall ? afc_instant(&timeline->clock, wall) : wall;
}

static AfcStatus emit_periods(Totals *totals, Per per)
{
    const AfcSeries *series = &totals->verb->series;
    int step = series->history, end = step + totals->verb->horizon;
    Span period = period_holding(per, span_of(totals, step).begin);
    double reach = span_of(totals, end - 1).end + SLIVER;
    if (period.end > reach)
        return afc_hint(afc_fail(AFC_DATA, "the horizon ends at %s, before the %s does",
                                 afc_series_time_text(series, end - 1), per_names[per]),
                        "Use a longer horizon, or per => 'horizon' for the sum of the forecasts.");
    while (step > 0 && span_of(totals, step - 1).end > period.begin + SLIVER) {
        afc_check_interrupts();
        step--;
    }
    for (; period.end <= reach; period = period_holding(per, period.end)) {
        bool begins_late = step == 0 && span_of(totals, 0).begin > period.begin + SLIVER;
        for (; step < end; step++) {
            afc_check_interrupts();
            Span span = span_of(totals, step);
            double length = span.end - span.begin;
            double inside = fmin(span.end, period.end) - fmax(span.begin, period.begin);
            if (inside > length - SLIVER)
                add_step(totals, step, 1);
            else if (inside > SLIVER)
                add_step(totals, step, inside / length);
            if (span.end > period.end + SLIVER)
                break;
        }
        AFC_TRY(emit_total(totals, period_time(&series->timeline, period), begins_late));
    }
    return AFC_OK;
}

static AfcStatus check_step(AfcStep step, Per per)
{
    if (step.unit == AFC_NUMBERS)
        return afc_hint(
            afc_fail(AFC_ARGUMENT, "a series of numbers has no calendar %s", per_names[per]),
            "Build it on dates, or use per => 'horizon'.");
    if (afc_step_days(step) > afc_step_days(per_steps[per]))
        return afc_hint(afc_fail(AFC_DATA, "a step of %s cannot be totalled per %s",
                                 afc_step_name(step), per_names[per]),
                        "Use a period that is at least as long as the step.");
    return AFC_OK;
}

static AfcStatus emit_totals(AfcVerb *verb, const void *argument)
{
    Per per = *(const Per *)argument;
    int history = verb->series.history;
    if (per != PER_HORIZON)
        AFC_TRY(check_step(verb->series.timeline.step, per));
    Totals totals = {.verb = verb};
    AFC_TRY(afc_verb_forecast(verb, history, verb->horizon, AFC_WANT_FORECASTS, &totals.forecast));
    const AfcData *data = &totals.forecast.data;
    totals.future = afc_total_new(&totals.forecast);
    totals.filled = afc_interpolate(data->y, data->n, afc_main_period(data->step, 0));
    totals.deviate = afc_verb_deviate(verb, &totals.forecast);
    if (per != PER_HORIZON)
        return emit_periods(&totals, per);
    for (int step = history; step < history + verb->horizon; step++) {
        afc_check_interrupts();
        add_step(&totals, step, 1);
    }
    return emit_total(&totals, afc_series_time(&verb->series, history), false);
}

PG_FUNCTION_INFO_V1(afc_forecast_total);
Datum afc_forecast_total(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    afc_require_horizon(&verb);
    Per per = afc_choice_argument(fcinfo, "per", per_names);
    return afc_run_verb(&verb, emit_totals, &per);
}
