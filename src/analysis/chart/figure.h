/* A figure as panels of lines, bands and bars, which knows nothing of forecasts; and its SVG. */
#ifndef AFC_CHART_FIGURE_H
#define AFC_CHART_FIGURE_H

#include "analysis/chart/axis.h"

/* How many Latin letters fit on a line. */
constexpr int AFC_TITLE_COLUMNS = 72;
constexpr int AFC_CAPTION_COLUMNS = 120;

constexpr int AFC_MAX_TEXT_LINES = 5;
constexpr int AFC_MAX_PARAGRAPHS = 3;
constexpr int AFC_MAX_PANELS = 6;
constexpr int AFC_MAX_LAYERS = 32;

/* Text that is already wrapped, and escaped for XML. */
typedef struct AfcWrappedText {
    int count;
    const char *lines[AFC_MAX_TEXT_LINES];
} AfcWrappedText;

typedef enum AfcMark : int {
    AFC_LINE, /* through y; a value with no neighbour is a dot */
    AFC_BAND, /* between y and top */
    AFC_BARS, /* from 0 to y, at evenly spaced x */
    AFC_RULE, /* a dashed vertical line at x; it has no y */
} AfcMark;

typedef struct AfcStyle {
    AfcMark mark;
    const char *name; /* the SVG class */
    const char *colour;
    double opacity;
    double width; /* of a line, in pixels */
} AfcStyle;

/* x ascends, and a y that is NaN is a gap. */
typedef struct AfcLayer {
    AfcStyle style;
    const char *legend; /* safe as XML; nullptr to leave it out of the legend */
    int count;
    const double *x, *y, *top;
} AfcLayer;

typedef struct AfcPanel {
    const char *heading; /* safe as XML; may be nullptr */
    int height;          /* of the plot, in pixels */
    bool is_half_width;  /* such panels come in pairs, side by side */
    bool shares_x;       /* with the panel below it, which alone is labelled */
    AfcAxis x;           /* the value axis follows from the layers */
    int count;
    AfcLayer layers[AFC_MAX_LAYERS]; /* from the back to the front */
} AfcPanel;

typedef struct AfcFigure {
    AfcWrappedText title, caption[AFC_MAX_PARAGRAPHS];
    int count;
    AfcPanel panels[AFC_MAX_PANELS];
} AfcFigure;

/* The size of the result is bounded, however long the layers are. */
const char *afc_figure_svg(const AfcFigure *figure);

#endif
