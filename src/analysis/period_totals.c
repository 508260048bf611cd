#include "analysis/period_totals.h"

#include "numeric/stats/interpolate.h"
#include "numeric/stats/summary.h"

/* What the steps of the period in hand have added up to. */
typedef struct Past {
    double actual, estimated;
    bool begins_late, has_estimates, has_shares, has_unfinished;
} Past;

typedef struct Summing {
    const AfcForecast *forecast;
    AfcSteps steps;
    int origin;           /* the slot after the last known y */
    int last_known;       /* the step of that y */
    const double *filled; /* the history by slot, with its gaps interpolated; made when needed */
    AfcTotal *future;
    Past past;
} Summing;

static Summing begin_summing(const AfcForecast *forecast, AfcSteps steps)
{
    int known = afc_known_end(steps.y, steps.history);
    return (Summing){.forecast = forecast,
                     .steps = steps,
                     .origin = afc_known_end(forecast->data.y, forecast->data.n),
                     .last_known = known - 1,
                     .future = afc_total_new(forecast, steps.count - known + 1)};
}

static AfcSpan span_of(const Summing *summing, int step)
{
    const AfcData *data = &summing->forecast->data;
    return afc_position_span(data->step, data->start + summing->steps.slot[step]);
}

static void add_known(Summing *summing, int step, double share)
{
    Past *past = &summing->past;
    double amount = share * summing->steps.y[step];
    if (step == summing->last_known)
        afc_total_add_remainder(summing->future, share);
    if (step == summing->last_known && afc_holds_unfinished(summing->forecast)) {
        past->estimated += amount;
        past->has_unfinished = true;
    } else {
        past->actual += amount;
    }
}

static void add_unknown(Summing *summing, int step, double share)
{
    const AfcData *data = &summing->forecast->data;
    int t = summing->steps.slot[step];
    if (afc_is_unobserved(summing->forecast, t))
        return;
    summing->past.has_estimates |= step < summing->steps.history;
    if (step > summing->last_known && t >= summing->origin &&
        isfinite(summing->forecast->path->value[t])) {
        afc_total_add(summing->future, t, share);
        return;
    }
    assert(t < data->n);
    if (!summing->filled)
        summing->filled = afc_interpolate(data->y, data->n, afc_main_period(data->step, 0));
    /* A planned route has no value to interpolate: it has carried nothing yet. */
    double estimate = isnan(summing->filled[t]) ? 0 : summing->filled[t];
    AfcBounds bounds = afc_bounds_at(summing->forecast, t);
    summing->past.estimated += share * afc_clamp(estimate, bounds.lower, bounds.upper);
}

static void add_step(Summing *summing, int step, double share)
{
    afc_check_interrupts();
    summing->past.has_shares |= share < 1;
    if (step < summing->steps.history && !isnan(summing->steps.y[step]))
        add_known(summing, step, share);
    else
        add_unknown(summing, step, share);
}

static void write_note(const Summing *summing, AfcPeriodTotal *total)
{
    const Past *past = &summing->past;
    const char *clauses[] = {
        summing->forecast->path->note,
        past->begins_late ? "the series begins inside this period" : "",
        past->has_estimates ? "the total includes estimates of missing values" : "",
        past->has_unfinished ? "the unfinished step is forecast, and not counted as actual" : "",
        past->has_shares ? "a step that spans two periods is shared by its time in each" : "",
    };
    total->note[0] = '\0';
    for (int i = 0; i < AFC_COUNT(clauses); i++)
        if (clauses[i][0])
            afc_append(total->note, sizeof total->note, "; ", clauses[i]);
}

/* Fills in the total of the steps added so far, and starts the next. */
static AfcStatus finish_total(Summing *summing, double deviate, AfcPeriodTotal *total)
{
    double so_far = summing->past.actual + summing->past.estimated;
    AfcBounds to_come = afc_total_interval(summing->future, deviate);
    total->actual = summing->past.actual;
    total->value = so_far + afc_total_value(summing->future);
    total->interval = (AfcBounds){so_far + to_come.lower, so_far + to_come.upper};
    write_note(summing, total);
    afc_total_reset(summing->future);
    summing->past = (Past){};
    AFC_TRY(afc_check_sum(total->interval.lower));
    return afc_check_sum(total->interval.upper);
}

/* Adds the period's steps from `step` on, and returns the first that reaches into the next. */
static int add_period(Summing *summing, AfcSpan period, int step)
{
    summing->past.begins_late = step == 0 && span_of(summing, 0).begin > period.begin + AFC_SLIVER;
    for (; step < summing->steps.count; step++) {
        AfcSpan span = span_of(summing, step);
        double length = span.end - span.begin;
        double inside = fmin(span.end, period.end) - fmax(span.begin, period.begin);
        if (inside > length - AFC_SLIVER)
            add_step(summing, step, 1);
        else if (inside > AFC_SLIVER)
            add_step(summing, step, inside / length);
        if (span.end > period.end + AFC_SLIVER)
            break;
    }
    return step;
}

AfcStatus afc_period_totals(const AfcForecast *forecast, AfcSteps steps, AfcPeriods periods,
                            double deviate, AfcTotalSink sink, void *context)
{
    static const char *const names[] = {AFC_PER_NAMES};
    Summing summing = begin_summing(forecast, steps);
    int step = steps.history, last = steps.count - 1;
    AfcPeriodTotal total = {.span = afc_period_holding(periods, span_of(&summing, step).begin)};
    double reach = span_of(&summing, last).end + AFC_SLIVER;
    if (total.span.end > reach)
        return afc_hint(afc_fail(AFC_DATA, "the horizon ends at %s, before the %s does",
                                 afc_label(&forecast->data, steps.slot[last]), names[periods.per]),
                        "Use a longer horizon, or per => 'horizon' for the sum of the forecasts.");
    while (step > 0 && span_of(&summing, step - 1).end > total.span.begin + AFC_SLIVER) {
        afc_check_interrupts();
        step--;
    }
    for (; total.span.end <= reach; total.span = afc_period_holding(periods, total.span.end)) {
        step = add_period(&summing, total.span, step);
        AFC_TRY(finish_total(&summing, deviate, &total));
        sink(context, &total);
    }
    return AFC_OK;
}

AfcStatus afc_horizon_total(const AfcForecast *forecast, AfcSteps steps, double deviate,
                            AfcPeriodTotal *total)
{
    Summing summing = begin_summing(forecast, steps);
    for (int step = steps.history; step < steps.count; step++)
        add_step(&summing, step, 1);
    return finish_total(&summing, deviate, total);
}
