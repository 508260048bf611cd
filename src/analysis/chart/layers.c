#include "analysis/chart/layers.h"

#include "numeric/stats/summary.h"

/* The past that a forecast is shown with, in horizons. */
constexpr int USUAL_HORIZONS = 4;
constexpr int MOST_HORIZONS = 8;
constexpr int LONG_HORIZONS = 2; /* when the usual number would blur a cycle */
constexpr int FEWEST_STEPS = 24;

/* A history that is at most this many times the chosen length is drawn whole. */
constexpr double WHOLE_HISTORY_RATIO = 1.5;

/* More cycles than this get under ten pixels each. */
constexpr int MOST_CLEAR_CYCLES = 70;
/* With more than this, under four, only the outline of their highs and lows is left to draw. */
constexpr int MOST_TRACED_CYCLES = 180;

/* Past this many steps in view, a line is drawn thinner. */
constexpr int MOST_BOLD_STEPS = 360;
constexpr double BOLD_WIDTH = 1.8;
constexpr double THIN_WIDTH = 1.1;
constexpr double FAINT_OPACITY = 0.3;

static const AfcStyle outer_band = {AFC_BAND, "interval", "#dbe7fd", 1};
static const AfcStyle inner_band = {AFC_BAND, "inner-interval", "#b1c9f9", 1};
static const AfcStyle origin_rule = {AFC_RULE, "origin", "#9ca3af", 1};
static const AfcStyle set_aside_line = {AFC_LINE, "set-aside", "#ea580c", 1, 2.6};

static const char *const cycle_names[] = {
    [AFC_DAY_CYCLE] = "day", [AFC_WEEK_CYCLE] = "week", [AFC_YEAR_CYCLE] = "year"};

/* The longest cycle that this many steps would blur. */
static AfcCycle blurred_cycle(AfcStep step, double steps)
{
    AfcCycles cycles = afc_cycles(step);
    for (int i = cycles.count - 1; i >= 0; i--)
        if (steps > MOST_CLEAR_CYCLES * cycles.at[i].period)
            return cycles.at[i];
    return (AfcCycle){};
}

/* The steps that show a series' pattern: enough for a glance, or for a study of the model. */
static double pattern_steps(AfcStep step, bool for_study)
{
    double days;
    switch (afc_step_class(step)) {
    case AFC_SUBDAILY:
        days = for_study ? 21 : 7;
        break;
    case AFC_DAILY:
    case AFC_FEW_DAYS:
        days = for_study ? 3 * AFC_DAYS_PER_YEAR : 12 * 7;
        break;
    case AFC_WEEKLY:
    case AFC_MONTHLY:
        days = for_study ? INFINITY : 5 * AFC_DAYS_PER_YEAR;
        break;
    default:
        return INFINITY;
    }
    return days / afc_step_days(step);
}

static double steps_before_forecast(const AfcChart *chart)
{
    double horizon = chart->horizon;
    double steps = afc_clamp(pattern_steps(chart->step, false), USUAL_HORIZONS * horizon,
                             MOST_HORIZONS * horizon);
    if (blurred_cycle(chart->step, steps + horizon).period > 0)
        steps = LONG_HORIZONS * horizon;
    return fmax(steps, FEWEST_STEPS);
}

static int default_history(const AfcChart *chart)
{
    double steps = INFINITY;
    if (chart->kind == AFC_COMPONENTS_CHART || chart->kind == AFC_RESIDUALS_CHART)
        steps = fmax(pattern_steps(chart->step, true), LONG_HORIZONS * chart->horizon);
    else if (chart->kind == AFC_BACKTEST_CHART)
        steps = fmax((chart->origins + LONG_HORIZONS) * chart->horizon, FEWEST_STEPS);
    else if (chart->horizon > 0)
        steps = steps_before_forecast(chart);

    /* A series that stopped long ago is shown from before it stopped. */
    int known_end = afc_known_end(chart->actual, chart->history);
    if (known_end <= WHOLE_HISTORY_RATIO * steps)
        return chart->history;
    return chart->history - known_end + (int)ceil(steps);
}

AfcView afc_choose_view(const AfcChart *chart)
{
    bool has_future = chart->kind == AFC_FORECAST_CHART || chart->kind == AFC_COMPONENTS_CHART;
    int past = chart->drawn_history == AFC_UNSET ? default_history(chart) : chart->drawn_history;
    AfcView view = {.chart = chart,
                    .first = afc_max(chart->history - past, 0),
                    .end = chart->history + (has_future ? chart->horizon : 0)};
    assert(view.first < view.end);
    view.blurred = blurred_cycle(chart->step, view.end - view.first);
    return view;
}

const char *afc_steps_in_words(int count, AfcStep step)
{
    static const struct {
        AfcStepUnit unit;
        int64_t size;
        const char *noun;
    } nouns[] = {
        {AFC_MONTHS, 12, "year"},
        {AFC_MONTHS, 3, "quarter"},
        {AFC_MONTHS, 1, "month"},
        {AFC_MICROSECONDS, 7 * AFC_MICROSECONDS_PER_DAY, "week"},
        {AFC_MICROSECONDS, AFC_MICROSECONDS_PER_DAY, "day"},
        {AFC_MICROSECONDS, AFC_MICROSECONDS_PER_DAY / 24, "hour"},
    };
    const char *noun = "step";
    for (int i = 0; i < AFC_COUNT(nouns); i++)
        if (nouns[i].unit == step.unit && nouns[i].size == step.size)
            noun = nouns[i].noun;
    return afc_format("%s %s%s", afc_value_in_words(count), noun, count == 1 ? "" : "s");
}

const char *afc_view_in_words(const AfcView *view)
{
    const AfcChart *chart = view->chart;
    const char *words = "";
    if (view->first > 0 && view->first < chart->history)
        words = afc_format(" The time axis covers the last %s of %s of history.",
                           afc_value_in_words(chart->history - view->first),
                           afc_steps_in_words(chart->history, chart->step));
    if (view->blurred.period > 0)
        words = afc_format(
            "%s A bold line is each %s's average, and the shading spans its highs and lows.", words,
            cycle_names[view->blurred.kind]);
    return words;
}

AfcPanel *afc_add_panel(AfcFigure *figure, const char *heading, int height, AfcAxis x)
{
    assert(figure->count < AFC_MAX_PANELS);
    AfcPanel *panel = &figure->panels[figure->count++];
    *panel = (AfcPanel){.heading = heading, .height = height, .x = x};
    return panel;
}

AfcPanel *afc_add_time_panel(AfcFigure *figure, const AfcView *view, const char *heading,
                             int height)
{
    double step_days = afc_step_days(view->chart->step), low, high;
    afc_range(view->chart->time + view->first, view->end - view->first, &low, &high);
    if (low == high) {
        double room = isnan(step_days) ? 2 : fmax(step_days, 1e-5);
        low -= room;
        high += room;
    }
    AfcAxis x =
        isnan(step_days) ? afc_number_axis(low, high) : afc_calendar_axis(low, high, step_days);
    return afc_add_panel(figure, heading, height, x);
}

void afc_add_layer(AfcPanel *panel, AfcLayer layer)
{
    assert(panel->count < AFC_MAX_LAYERS);
    if (layer.count > 0 && (!layer.y || afc_count_known(layer.y, layer.count) > 0))
        panel->layers[panel->count++] = layer;
}

/* Unlike afc_mean, it can't overflow. */
static double mean_of(const double *values, int count)
{
    double mean = 0, known = 0;
    for (int i = 0; i < count; i++)
        if (!isnan(values[i]))
            mean += 2 * ((values[i] / 2 - mean / 2) / ++known);
    return known > 0 ? mean : NAN;
}

static double least_of(const double *values, int count)
{
    double least, greatest;
    afc_range(values, count, &least, &greatest);
    return least;
}

static double greatest_of(const double *values, int count)
{
    double least, greatest;
    afc_range(values, count, &least, &greatest);
    return greatest;
}

/*
 * One value for each cycle of the layer, and one more for each of its two ends. The last cycle
 * overlaps the one before, so that all are whole.
 */
static const double *by_cycle(const double *values, int count, int period,
                              double (*summary)(const double *, int))
{
    int cycles = (count + period - 1) / period;
    double *summaries = AFC_NEW(double, cycles + 2);
    for (int i = 0; i < cycles; i++)
        summaries[i + 1] = summary(values + afc_min(i * period, count - period), period);
    summaries[0] = summaries[1];
    summaries[cycles + 1] = summaries[cycles];
    return summaries;
}

/* A line becomes the mean of each cycle, and a band the outline of each cycle's extremes. */
static AfcLayer smoothed(AfcLayer layer, int period)
{
    assert(period >= 2 && layer.count >= period);
    AfcLayer smooth = layer;
    smooth.count = (layer.count + period - 1) / period + 2;
    double *x = afc_copy(by_cycle(layer.x, layer.count, period, mean_of), (size_t)smooth.count);
    x[0] = layer.x[0];
    x[smooth.count - 1] = layer.x[layer.count - 1];
    smooth.x = x;
    smooth.y = by_cycle(layer.y, layer.count, period, layer.top ? least_of : mean_of);
    if (layer.top)
        smooth.top = by_cycle(layer.top, layer.count, period, greatest_of);
    return smooth;
}

/* A layer whose first value belongs to this step, without what lies before the view. */
static AfcLayer in_view(const AfcView *view, int step, AfcLayer layer)
{
    int hidden = afc_min(afc_max(view->first - step, 0), layer.count);
    layer.count -= hidden;
    layer.x = view->chart->time + step + hidden;
    layer.y += hidden;
    if (layer.top)
        layer.top += hidden;
    return layer;
}

/* A line as the background to its average. */
static AfcLayer faint(const AfcView *view, AfcLayer line, int period)
{
    assert(line.y);
    line.legend = nullptr;
    line.style.opacity = FAINT_OPACITY;
    if ((view->end - view->first) / period <= MOST_TRACED_CYCLES)
        return line;
    line.style.mark = AFC_BAND;
    line.style.opacity /= 2;
    line.top = line.y;
    return smoothed(line, period);
}

static void add_over_time(AfcPanel *panel, const AfcView *view, int step, AfcLayer whole)
{
    AfcLayer layer = in_view(view, step, whole);
    layer.style.width = view->end - view->first > MOST_BOLD_STEPS ? THIN_WIDTH : BOLD_WIDTH;
    int period = (int)round(view->blurred.period);
    if (period == 0 || layer.count < period) {
        afc_add_layer(panel, layer);
        return;
    }
    AfcLayer smooth = smoothed(layer, period);
    if (layer.style.mark == AFC_LINE) {
        afc_add_layer(panel, faint(view, layer, period));
        smooth.style.name = afc_format("%s-average", layer.style.name);
        smooth.style.width = BOLD_WIDTH;
    }
    afc_add_layer(panel, smooth);
}

void afc_add_past_line(AfcPanel *panel, const AfcView *view, const char *name, const char *legend,
                       const double *values)
{
    AfcStyle style = {AFC_LINE, name, AFC_ACTUAL_COLOUR, 1};
    add_over_time(panel, view, 0, (AfcLayer){style, legend, view->chart->history, .y = values});
}

static const AfcStyle forecast_line = {AFC_LINE, "forecast", AFC_FORECAST_COLOUR, 1};

void afc_add_future_line(AfcPanel *panel, const AfcView *view, const double *values)
{
    const AfcChart *chart = view->chart;
    int step = afc_max(chart->history - 1, 0);
    if (chart->horizon > 0)
        add_over_time(panel, view, step,
                      (AfcLayer){forecast_line, .count = view->end - step, .y = values + step});
}

static const double *after_value(double first, const double *values, int count)
{
    double *joined = AFC_NEW(double, count + 1);
    joined[0] = first;
    memcpy(joined + 1, values, (size_t)count * sizeof *values);
    return joined;
}

/* It sets out from the last actual value, unless a gap lies between or that value was set aside. */
static void add_from_origin(AfcPanel *panel, const AfcView *view, int origin, AfcLayer layer)
{
    const AfcChart *chart = view->chart;
    int last = origin - 1;
    layer.count = chart->horizon;
    if (last < 0 || isnan(chart->actual[last]) || isnan(layer.y[0]) ||
        (chart->set_aside && !isnan(chart->set_aside[last]))) {
        add_over_time(panel, view, origin, layer);
        return;
    }
    layer.y = after_value(chart->actual[last], layer.y, layer.count);
    if (layer.top)
        layer.top = after_value(chart->actual[last], layer.top, layer.count);
    layer.count++;
    add_over_time(panel, view, last, layer);
}

static const char *level_in_words(double level)
{
    return afc_format("%.10g%% interval", 100 * level);
}

/* Only the latest forecast is named in the legend. */
static const char *legend_of(const AfcChart *chart, int index, const char *words)
{
    return index == chart->origins - 1 ? words : nullptr;
}

static void add_bands(AfcPanel *panel, const AfcView *view, int index)
{
    const AfcChart *chart = view->chart;
    const AfcChartForecast *forecast = &chart->forecasts[index];
    add_from_origin(panel, view, forecast->origin,
                    (AfcLayer){outer_band, legend_of(chart, index, level_in_words(chart->level)),
                               .y = forecast->lower, .top = forecast->upper});
    if (chart->level > AFC_INNER_LEVEL)
        add_from_origin(panel, view, forecast->origin,
                        (AfcLayer){inner_band,
                                   legend_of(chart, index, level_in_words(AFC_INNER_LEVEL)),
                                   .y = forecast->inner_lower, .top = forecast->inner_upper});
    if (forecast->origin > view->first)
        afc_add_layer(panel,
                      (AfcLayer){origin_rule, .count = 1, .x = &chart->time[forecast->origin - 1]});
}

void afc_add_history_and_forecasts(AfcPanel *panel, const AfcView *view)
{
    const AfcChart *chart = view->chart;
    for (int i = 0; i < chart->origins; i++)
        add_bands(panel, view, i);
    afc_add_past_line(panel, view, "actual", chart->origins > 0 ? "Actual" : nullptr,
                      chart->actual);
    for (int i = 0; i < chart->origins; i++)
        add_from_origin(panel, view, chart->forecasts[i].origin,
                        (AfcLayer){forecast_line, legend_of(chart, i, "Forecast"),
                                   .y = chart->forecasts[i].value});
    if (chart->set_aside)
        afc_add_layer(panel, in_view(view, 0,
                                     (AfcLayer){set_aside_line, "Set aside as unusual",
                                                chart->history, .y = chart->set_aside}));
}
