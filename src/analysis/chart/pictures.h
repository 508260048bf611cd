/* The four kinds of chart: what each shows of a series, and what its caption says. */
#ifndef AFC_CHART_PICTURES_H
#define AFC_CHART_PICTURES_H

#include "analysis/chart/figure.h"
#include "analysis/components.h"

typedef enum AfcChartKind : int {
    AFC_FORECAST_CHART,
    AFC_COMPONENTS_CHART,
    AFC_BACKTEST_CHART,
    AFC_RESIDUALS_CHART,
} AfcChartKind;

/* The level of the inner band, which is drawn when the outer band's is higher. */
constexpr double AFC_INNER_LEVEL = 0.8;

/* As many as backtest() has by default. */
constexpr int AFC_MAX_CHART_ORIGINS = 5;

/* A forecast from one origin. Each array has a value for each step of the horizon. */
typedef struct AfcChartForecast {
    int origin; /* the steps of history that it saw */
    const double *value, *lower, *upper, *inner_lower, *inner_upper;
} AfcChartForecast;

/* Arrays run by step of the series, and NaN is a gap. */
typedef struct AfcChart {
    AfcChartKind kind;
    AfcStep step;
    int history, horizon;
    int drawn_history; /* the past steps to draw; AFC_UNSET to choose */
    double level;

    /* Over the history. The last two are nullptr unless the model was run on all of it. */
    const double *actual;
    const double *set_aside; /* the actual values that the model disregarded */
    const double *errors;    /* of its fits one step ahead */

    /* Over the history and the horizon. */
    const double *time;              /* days since 2000-01-01, or plain numbers */
    const AfcComponents *components; /* for that kind alone */

    int origins;
    AfcChartForecast forecasts[AFC_MAX_CHART_ORIGINS];
} AfcChart;

/* The origins of a backtest's chart. They leave the model half of the known span, if they can. */
int afc_chart_origins(const AfcChart *chart);

/* Adds the panels to the figure. Returns what they show, in plain sentences. */
const char *afc_compose_chart(const AfcChart *chart, AfcFigure *figure);

#endif
