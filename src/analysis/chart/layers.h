/* What the kinds of chart share: the steps in view, and lines and bands over time. */
#ifndef AFC_CHART_LAYERS_H
#define AFC_CHART_LAYERS_H

#include "analysis/chart/pictures.h"

#define AFC_ACTUAL_COLOUR "#1f2937"
#define AFC_FORECAST_COLOUR "#2563eb"

/* The steps [first, end) of a chart. */
typedef struct AfcView {
    const AfcChart *chart;
    int first, end;

    /*
     * Where a cycle is too narrow to make out, its ups and downs would fill the plot like a
     * barcode. They are then drawn faintly, under the mean of each cycle. Otherwise the period is
     * 0.
     */
    AfcCycle blurred;
} AfcView;

/* The view that the user asked for, or else one that suits the kind, the step and the horizon. */
AfcView afc_choose_view(const AfcChart *chart);

/* Sentences on what the view leaves out or averages, each after a space; often empty. */
const char *afc_view_in_words(const AfcView *view);

/* A count of steps, such as "14 days". */
const char *afc_steps_in_words(int count, AfcStep step);

AfcPanel *afc_add_panel(AfcFigure *figure, const char *heading, int height, AfcAxis x);
AfcPanel *afc_add_time_panel(AfcFigure *figure, const AfcView *view, const char *heading,
                             int height);
void afc_add_layer(AfcPanel *panel, AfcLayer layer);

/* A line of past values, given by step. */
void afc_add_past_line(AfcPanel *panel, const AfcView *view, const char *name, const char *legend,
                       const double *values);

/* A line of values over the horizon that follows the history, given by step. */
void afc_add_future_line(AfcPanel *panel, const AfcView *view, const double *values);

/* The actual values, with those that were set aside, and the chart's forecasts and their bands. */
void afc_add_history_and_forecasts(AfcPanel *panel, const AfcView *view);

#endif
