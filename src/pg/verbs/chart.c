/* chart(): runs the model, and hands the drawing its times and values by step. */
#include "pg/verbs/chart_text.h"
#include "pg/verbs/verb.h"

#include "analysis/backtest.h"
#include "analysis/chart/pictures.h"
#include "numeric/stats/summary.h"

typedef struct Request {
    const char *title;
    AfcChartKind kind;
    int drawn_history;
} Request;

static const double *axis_times(AfcSeries *series, int steps)
{
    AfcClock *clock = &series->timeline.clock;
    double *times = AFC_NEW(double, steps);
    for (int step = 0; step < steps; step++) {
        afc_check_interrupts();
        int64 time = afc_series_time(series, step);
        times[step] = clock->type == INT8OID
                          ? (double)time
                          : (double)afc_wall_time(clock, time) / (double)USECS_PER_DAY;
    }
    return times;
}

/* Adds the forecast from one origin to the chart. Notes on single steps join the path's. */
static AfcStatus add_forecast(AfcVerb *verb, int origin, AfcWant want, AfcChart *chart,
                              AfcForecast *forecast)
{
    int horizon = chart->horizon;
    AFC_TRY(afc_verb_forecast(verb, origin, horizon, want, forecast));
    if (horizon == 0)
        return AFC_OK;

    double outer = afc_verb_deviate(verb, forecast);
    double inner = -afc_deviate(forecast, (1 - AFC_INNER_LEVEL) / 2);
    double *value = AFC_NEW(double, horizon);
    double *lower = AFC_NEW(double, horizon), *inner_lower = AFC_NEW(double, horizon);
    double *upper = AFC_NEW(double, horizon), *inner_upper = AFC_NEW(double, horizon);
    for (int h = 0; h < horizon; h++) {
        afc_check_interrupts();
        int t = afc_forecast_slot(&verb->series, &forecast->data, origin + h);
        value[h] = afc_forecast_value(forecast, t);
        lower[h] = afc_forecast_at(forecast, t, -outer);
        upper[h] = afc_forecast_at(forecast, t, outer);
        inner_lower[h] = afc_forecast_at(forecast, t, -inner);
        inner_upper[h] = afc_forecast_at(forecast, t, inner);
        if (afc_slot_note(forecast, t) && !afc_is_unobserved(forecast, t))
            afc_path_note(forecast->path, "%s", afc_slot_note(forecast, t));
    }
    assert(chart->origins < AFC_MAX_CHART_ORIGINS);
    chart->forecasts[chart->origins++] =
        (AfcChartForecast){origin, value, lower, upper, inner_lower, inner_upper};
    return AFC_OK;
}

/* Leaves the latest origin's forecast in *latest. */
static AfcStatus add_backtest(AfcVerb *verb, AfcChart *chart, AfcForecast *latest)
{
    AfcBacktest plan;
    AFC_TRY(afc_plan_backtest(verb->model, chart->actual, chart->history, chart->horizon,
                              afc_chart_origins(chart), chart->horizon, &plan));
    for (int back = plan.origins - 1; back > 0; back--)
        AFC_TRY(add_forecast(verb, plan.latest - back * plan.stride, AFC_WANT_FORECASTS, chart,
                             latest));
    return add_forecast(verb, plan.latest, AFC_WANT_FORECASTS, chart, latest);
}

static const AfcComponents *components_by_step(AfcVerb *verb, const AfcForecast *forecast)
{
    int steps = verb->series.history + verb->horizon;
    AfcComponents *components = AFC_NEW(AfcComponents, steps);
    for (int step = 0; step < steps; step++) {
        afc_check_interrupts();
        components[step] =
            afc_components_at(forecast, afc_series_slot(&verb->series, &forecast->data, step));
    }
    return components;
}

static const double *one_step_errors(AfcVerb *verb, const AfcForecast *forecast)
{
    AfcSeries *series = &verb->series;
    double *errors = AFC_NEW(double, series->history);
    for (int step = 0; step < series->history; step++) {
        int t = afc_series_slot(series, &forecast->data, step);
        double error = series->y[step] - forecast->path->value[t];
        errors[step] = isfinite(error) ? error : NAN;
    }
    return errors;
}

static const double *values_set_aside(AfcVerb *verb, const AfcForecast *forecast)
{
    AfcSeries *series = &verb->series;
    double *values = afc_filled(NAN, (size_t)series->history);
    for (int step = 0; step < series->history; step++)
        if (forecast->path->set_aside[afc_series_slot(series, &forecast->data, step)])
            values[step] = series->y[step];
    return values;
}

static AfcStatus run_model(AfcVerb *verb, AfcChart *chart, AfcForecast *forecast)
{
    if (chart->kind == AFC_BACKTEST_CHART)
        return add_backtest(verb, chart, forecast);

    bool has_parts = chart->kind == AFC_COMPONENTS_CHART;
    AFC_TRY(add_forecast(verb, chart->history, has_parts ? AFC_WANT_COMPONENTS : AFC_WANT_FITS,
                         chart, forecast));
    chart->errors = one_step_errors(verb, forecast);
    chart->set_aside = values_set_aside(verb, forecast);
    if (has_parts)
        chart->components = components_by_step(verb, forecast);
    return AFC_OK;
}

static AfcStatus draw(AfcVerb *verb, const void *argument)
{
    const Request *request = argument;
    AfcSeries *series = &verb->series;
    AfcChart chart = {.kind = request->kind,
                      .step = series->timeline.step,
                      .history = series->history,
                      .horizon = verb->horizon,
                      .drawn_history = request->drawn_history,
                      .level = verb->level,
                      .actual = series->y};
    if (chart.horizon == 0)
        AFC_TRY(afc_require_observations("chart", afc_count_known(series->y, series->history), 1));

    AfcFigure *figure = AFC_NEW(AfcFigure, 1);
    if (chart.kind != AFC_FORECAST_CHART || chart.horizon > 0) {
        AfcForecast forecast;
        AFC_TRY(run_model(verb, &chart, &forecast));
        const AfcPath *path = forecast.path;
        if (path->note[0])
            figure->caption[1] =
                afc_wrap_text(afc_format("Note: %s.", path->note), AFC_CAPTION_COLUMNS);
        figure->caption[2] =
            afc_wrap_text(afc_format("Model: %s", path->title), AFC_CAPTION_COLUMNS);
    }
    int future = chart.kind == AFC_BACKTEST_CHART ? 0 : chart.horizon;
    chart.time = axis_times(series, chart.history + future);
    figure->title = afc_wrap_text(request->title, AFC_TITLE_COLUMNS);
    figure->caption[0] = afc_wrap_text(afc_compose_chart(&chart, figure), AFC_CAPTION_COLUMNS);
    verb->result = CStringGetTextDatum(afc_figure_svg(figure));
    return AFC_OK;
}

/* The function that 0.1.0 released has neither `kind` nor `history`. */
PG_FUNCTION_INFO_V1(afc_chart);
Datum afc_chart(PG_FUNCTION_ARGS)
{
    static const char *const kinds[] = {[AFC_FORECAST_CHART] = "forecast",
                                        [AFC_COMPONENTS_CHART] = "components",
                                        [AFC_BACKTEST_CHART] = "backtest",
                                        [AFC_RESIDUALS_CHART] = "residuals",
                                        nullptr};
    AfcVerb verb = afc_verb_arguments(fcinfo);
    Request request = {.title = "", .kind = AFC_FORECAST_CHART, .drawn_history = AFC_UNSET};
    Datum given;
    if (afc_optional_argument(fcinfo, "title", &given))
        request.title = TextDatumGetCString(given);
    if (afc_argument_index(fcinfo, "kind") >= 0)
        request.kind = (AfcChartKind)afc_choice_argument(fcinfo, "kind", kinds);

    if (request.kind == AFC_RESIDUALS_CHART)
        verb.horizon = 0;
    if (request.kind == AFC_BACKTEST_CHART) {
        afc_require_horizon(&verb);
        afc_raise_if(afc_prepare_refit(&verb.model, AFC_MAX_CHART_ORIGINS));
    }
    /* With no past step in view, there must be a future one. */
    bool has_future = verb.horizon > 0 && request.kind != AFC_BACKTEST_CHART;
    if (afc_optional_argument(fcinfo, "history", &given))
        request.drawn_history = afc_int_argument(fcinfo, "history", has_future ? 0 : 1, INT_MAX);
    return afc_run_verb(&verb, draw, &request);
}
