#include "analysis/chart/pictures.h"

#include "analysis/chart/layers.h"
#include "numeric/stats/diagnostics.h"
#include "numeric/stats/summary.h"

#include <float.h>

/* The heights of plots, in pixels. */
constexpr int FULL_HEIGHT = 300;
constexpr int HALF_HEIGHT = 160;
constexpr int PART_HEIGHT = 84;

/* The autocorrelations that are drawn: two seasonal cycles, within these limits. */
constexpr int FEWEST_LAGS = 10;
constexpr int MOST_LAGS = 60;
constexpr int FEWEST_ERRORS = 8; /* to say anything of their pattern or spread */
constexpr int MOST_BINS = 41;

/* White noise keeps 95% of its autocorrelations within this many times 1 / sqrt(n). */
constexpr double NOISE_DEVIATE = 1.96;

static const AfcStyle bars = {AFC_BARS, "bars", AFC_FORECAST_COLOUR, 1};
static const AfcStyle noise_band = {AFC_BAND, "noise", "#e5e7eb", 0.7};

/* The place of the greatest known value, or -1. */
static int peak_of(const double *values, int count)
{
    int peak = -1;
    for (int i = 0; i < count; i++)
        if (!isnan(values[i]) && (peak < 0 || values[i] > values[peak]))
            peak = i;
    return peak;
}

/* It quotes the last step; but the last hour of a day says little, so there it quotes the peak. */
static const char *forecast_in_words(const AfcChart *chart)
{
    const AfcChartForecast *forecast = &chart->forecasts[0];
    const char *reach =
        afc_format("The forecast runs %s ahead.", afc_steps_in_words(chart->horizon, chart->step));
    bool quotes_peak = afc_step_class(chart->step) == AFC_SUBDAILY;
    int h = quotes_peak ? peak_of(forecast->value, chart->horizon)
                        : afc_known_end(forecast->value, chart->horizon) - 1;
    if (h < 0)
        return reach;
    const char *time = afc_time_in_words(chart->time[chart->history + h], chart->step);
    const char *value = afc_value_in_words(forecast->value[h]);
    const char *point = quotes_peak ? afc_format("Its peak, at %s, is %s", time, value)
                                    : afc_format("For %s it is %s", time, value);
    return afc_format("%s %s, with the %.10g%% interval from %s to %s.", reach, point,
                      100 * chart->level, afc_value_in_words(forecast->lower[h]),
                      afc_value_in_words(forecast->upper[h]));
}

static const char *compose_forecast(const AfcView *view, AfcFigure *figure)
{
    const AfcChart *chart = view->chart;
    afc_add_history_and_forecasts(afc_add_time_panel(figure, view, nullptr, FULL_HEIGHT), view);
    if (chart->horizon > 0)
        return forecast_in_words(chart);
    return afc_format("The history runs from %s to %s.",
                      afc_time_in_words(chart->time[0], chart->step),
                      afc_time_in_words(chart->time[chart->history - 1], chart->step));
}

int afc_chart_origins(const AfcChart *chart)
{
    int testable = (chart->history - afc_first_known(chart->actual, chart->history)) / 2;
    if (chart->drawn_history != AFC_UNSET)
        testable = afc_min(testable, chart->drawn_history);
    return afc_max(1, afc_min(testable / chart->horizon, AFC_MAX_CHART_ORIGINS));
}

/* The error is the WAPE: the sum of |actual - forecast| over the sum of |actual|. */
static const char *backtest_score_in_words(const AfcChart *chart)
{
    double unit = afc_magnitude(chart->actual, chart->history), error = 0, total = 0;
    int count = 0, covered = 0;
    for (int i = 0; i < chart->origins; i++) {
        const AfcChartForecast *forecast = &chart->forecasts[i];
        for (int h = 0; h < chart->horizon; h++) {
            double actual = chart->actual[forecast->origin + h];
            if (isnan(actual) || isnan(forecast->value[h]))
                continue;
            error += fabs(actual / unit - forecast->value[h] / unit);
            total += fabs(actual / unit);
            covered += actual >= forecast->lower[h] && actual <= forecast->upper[h];
            count++;
        }
    }
    if (count == 0)
        return "";
    const char *coverage = afc_format(" The %.10g%% interval held %d of the %d actual values.",
                                      100 * chart->level, covered, count);
    if (!isfinite(100 * error / total))
        return coverage;
    return afc_format(" The errors add up to %s%% of the actual total.%s",
                      afc_value_in_words(100 * error / total), coverage);
}

static const char *compose_backtest(const AfcView *view, AfcFigure *figure)
{
    const AfcChart *chart = view->chart;
    afc_add_history_and_forecasts(afc_add_time_panel(figure, view, nullptr, FULL_HEIGHT), view);
    return afc_format(
        "At each dashed line, the model forecast %s ahead from the data up to then.%s",
        afc_steps_in_words(chart->horizon, chart->step), backtest_score_in_words(chart));
}

/* A part that is zero throughout the view gets no panel. */
static void add_part(AfcFigure *figure, const AfcView *view, const char *heading, const char *name,
                     const double *values)
{
    if (afc_magnitude(values + view->first, view->end - view->first) <= DBL_MIN)
        return;
    AfcPanel *panel = afc_add_time_panel(figure, view, heading, PART_HEIGHT);
    panel->shares_x = true;
    afc_add_past_line(panel, view, name, nullptr, values);
    afc_add_future_line(panel, view, values);
}

static const char *compose_components(const AfcView *view, AfcFigure *figure)
{
    const AfcChart *chart = view->chart;
    AfcPanel *whole = afc_add_time_panel(figure, view, nullptr, HALF_HEIGHT);
    whole->shares_x = true;
    afc_add_history_and_forecasts(whole, view);

    double *trend = AFC_NEW(double, view->end), *seasonal = AFC_NEW(double, view->end);
    double *holiday = AFC_NEW(double, view->end), *regressors = AFC_NEW(double, view->end);
    for (int t = 0; t < view->end; t++) {
        trend[t] = chart->components[t].trend;
        seasonal[t] = chart->components[t].seasonal;
        holiday[t] = chart->components[t].holiday;
        regressors[t] = chart->components[t].regressors;
    }
    add_part(figure, view, "Trend", "trend", trend);
    add_part(figure, view, "Season", "seasonal", seasonal);
    add_part(figure, view, "Holidays", "holiday", holiday);
    add_part(figure, view, "Regressors", "regressors", regressors);

    afc_add_past_line(afc_add_time_panel(figure, view, "Remainder", PART_HEIGHT), view, "residual",
                      nullptr, chart->errors);
    return "The lower panels add up to the top one, each on a scale of its own. The remainder is "
           "what the model did not foresee one step earlier.";
}

static AfcPanel *add_bar_panel(AfcFigure *figure, const char *heading, AfcAxis x)
{
    AfcPanel *panel = afc_add_panel(figure, heading, HALF_HEIGHT, x);
    panel->is_half_width = true;
    return panel;
}

/* Returns how many of the bars leave the band of white noise. */
static int add_autocorrelations(AfcFigure *figure, const double *errors, int n, int lags)
{
    double limit = NOISE_DEVIATE / sqrt(afc_count_known(errors, n));
    const double *correlations = afc_autocorrelations(errors, n, lags);
    double *lag = AFC_NEW(double, lags + 2);
    int outside = 0;
    for (int k = 1; k <= lags + 1; k++) {
        lag[k] = k;
        outside += k <= lags && fabs(correlations[k]) > limit;
    }
    AfcPanel *panel = add_bar_panel(figure, "Correlation with earlier errors, by lag",
                                    afc_number_axis(0, lags + 1));
    afc_add_layer(panel, (AfcLayer){noise_band, nullptr, lags + 2, lag,
                                    afc_filled(-limit, (size_t)lags + 2),
                                    afc_filled(limit, (size_t)lags + 2)});
    afc_add_layer(panel, (AfcLayer){bars, nullptr, lags, lag + 1, correlations + 1});
    return outside;
}

/* The Rice rule gives the number of bins, 2 n^(1/3). It is made odd, so that one is centred on 0.
 */
static void add_histogram(AfcFigure *figure, const double *errors, int n)
{
    double largest = afc_magnitude(errors, n);
    AfcAxis x = afc_value_axis(-largest, largest, 6);
    int bins = afc_min(2 * (int)ceil(cbrt(afc_count_known(errors, n))) + 1, MOST_BINS);
    double *centres = AFC_NEW(double, bins), *counts = AFC_NEW(double, bins);
    for (int i = 0; i < bins; i++)
        centres[i] = x.high * ((2.0 * i + 1) / bins - 1);
    for (int t = 0; t < n; t++)
        if (!isnan(errors[t]))
            counts[afc_min((int)(bins * afc_axis_share(&x, errors[t])), bins - 1)]++;
    afc_add_layer(add_bar_panel(figure, "Number of errors of each size", x),
                  (AfcLayer){bars, nullptr, bins, centres, counts});
}

static const char *compose_residuals(const AfcView *view, AfcFigure *figure)
{
    const AfcChart *chart = view->chart;
    const double *errors = chart->errors;
    afc_add_past_line(afc_add_time_panel(figure, view, "Errors one step ahead", HALF_HEIGHT), view,
                      "residual", nullptr, errors);

    int n = chart->history, known = afc_count_known(errors, n);
    double unit = afc_magnitude(errors, n), *scaled = AFC_NEW(double, n);
    for (int t = 0; t < n; t++)
        scaled[t] = errors[t] / unit;
    if (known < FEWEST_ERRORS || !(afc_standard_deviation(scaled, n) > 0))
        return "The errors are too few, or too alike, to look for a pattern in them.";

    int lags = (int)afc_clamp(2.0 * afc_main_period(chart->step, 0), FEWEST_LAGS, MOST_LAGS);
    lags = afc_min(lags, known / 2);
    int outside = add_autocorrelations(figure, scaled, n, lags);
    add_histogram(figure, errors, n);
    return afc_format("Half of the errors are within %s of zero. Of the %d correlations, %d lie%s "
                      "outside the grey band. Chance puts about one in twenty there, and many more "
                      "mean that the model has missed a pattern.",
                      afc_value_in_words(afc_size_quantile(errors, n, 0.5)), lags, outside,
                      outside == 1 ? "s" : "");
}

const char *afc_compose_chart(const AfcChart *chart, AfcFigure *figure)
{
    static const char *(*const compose[])(const AfcView *, AfcFigure *) = {
        [AFC_FORECAST_CHART] = compose_forecast,
        [AFC_COMPONENTS_CHART] = compose_components,
        [AFC_BACKTEST_CHART] = compose_backtest,
        [AFC_RESIDUALS_CHART] = compose_residuals,
    };
    AfcView view = afc_choose_view(chart);
    return afc_format("%s%s", compose[chart->kind](&view, figure), afc_view_in_words(&view));
}
