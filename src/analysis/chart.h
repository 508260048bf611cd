/* A series and its forecast as SVG. */
#ifndef AFC_CHART_H
#define AFC_CHART_H

#include "base/util.h"

/* How many Latin letters fit on a line. */
constexpr int AFC_CHART_TITLE_COLUMNS = 72;
constexpr int AFC_CHART_SMALL_COLUMNS = 116;
constexpr int AFC_CHART_MAX_LINES = 5;

/* Text that is already wrapped, and escaped for XML. */
typedef struct AfcChartText {
    int count;
    const char *lines[AFC_CHART_MAX_LINES];
} AfcChartText;

typedef struct AfcChart {
    int history, horizon;

    /* For each step of both. Days since 2000-01-01, or plain numbers when step_days is NaN. */
    const double *time;
    double step_days;
    const double *value;         /* actual, then forecast; NaN is a gap */
    const double *lower, *upper; /* over the horizon; the actual before it */

    double level;
    AfcChartText title, caption;
} AfcChart;

/* The size of the result is bounded, whatever the series' length. */
const char *afc_chart_svg(const AfcChart *chart);

#endif
