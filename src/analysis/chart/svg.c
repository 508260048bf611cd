/* Lays a figure out from top to bottom (title, legend, panels, caption) and writes it as SVG. */
#include "analysis/chart/figure.h"

#include "numeric/stats/summary.h"

#include <stdarg.h>
#include <stdio.h>

/* In pixels. */
constexpr int WIDTH = 800;
constexpr int MARGIN = 20;
constexpr int TITLE_LINE = 24;
constexpr int SMALL_LINE = 16;
constexpr int PANEL_GAP = 16;
constexpr int KEY_WIDTH = 18;        /* of a legend's sample of a line or band */
constexpr double DIGIT_WIDTH = 7.5;  /* generous, since the reader's font is unknown */
constexpr double LETTER_WIDTH = 6.5; /* the mean in running text */
constexpr int TICK_SPACING = 40;     /* the least between labels of the value axis */
constexpr double BAR_SHARE = 0.7;    /* of the room between two bars */

/* Up to twice this many points are all drawn. More are thinned to the extremes of as many spans. */
constexpr int SPANS = 720;

typedef struct Text {
    char *at;
    size_t length, capacity;
} Text;

/* A panel in its place. */
typedef struct Plot {
    const AfcPanel *panel;
    AfcAxis value;
    double left, right, bottom;
    int span; /* points that are thinned together */
} Plot;

static Text empty_text(void)
{
    constexpr size_t CAPACITY = 8192;
    return (Text){afc_alloc(CAPACITY, 1), 0, CAPACITY};
}

AFC_PRINTF(2) static void put(Text *text, const char *format, ...)
{
    for (;;) {
        size_t room = text->capacity - text->length;
        va_list arguments;
        va_start(arguments, format);
        size_t needed = (size_t)vsnprintf(text->at + text->length, room, format, arguments);
        va_end(arguments);
        if (needed < room) {
            text->length += needed;
            return;
        }
        text->capacity = 2 * (text->length + needed + 1);
        text->at = memcpy(afc_alloc(text->capacity, 1), text->at, text->length);
    }
}

static void put_label(Text *svg, double x, double y, const char *markup)
{
    put(svg, "<text x=\"%.1f\" y=\"%.1f\">%s</text>\n", x, y, markup);
}

static double x_of(const Plot *plot, double x)
{
    return plot->left + (plot->right - plot->left) * afc_axis_share(&plot->panel->x, x);
}

static double y_of(const Plot *plot, double value)
{
    return plot->bottom - plot->panel->height * afc_axis_share(&plot->value, value);
}

static void put_point(Text *path, const Plot *plot, char command, double x, double value)
{
    put(path, "%c%.1f %.1f", command, x_of(plot, x), y_of(plot, value));
}

/* The points to draw of an unbroken stretch, in order. */
typedef struct Stretch {
    int count;
    int points[2 * SPANS + 8];
} Stretch;

static void keep_point(Stretch *stretch, int t)
{
    assert(stretch->count < AFC_COUNT(stretch->points));
    if (stretch->count == 0 || stretch->points[stretch->count - 1] < t)
        stretch->points[stretch->count++] = t;
}

/*
 * Finds the next stretch from *from on, and moves past it. It keeps its two ends and each span's
 * least and greatest value, so no spike is lost, and ends at a span that has no value.
 */
static bool next_stretch(const double *values, int end, int span, int *from, Stretch *stretch)
{
    int t = *from + afc_first_known(values + *from, end - *from), last = t;
    stretch->count = 0;
    if (t == end)
        return false;
    keep_point(stretch, t);
    while (t < end) {
        afc_check_interrupts();
        int least = -1, greatest = -1;
        for (int stop = afc_min(t + span, end); t < stop; t++) {
            if (isnan(values[t]))
                continue;
            if (least < 0 || values[t] < values[least])
                least = t;
            if (greatest < 0 || values[t] > values[greatest])
                greatest = t;
            last = t;
        }
        if (least < 0)
            break;
        keep_point(stretch, afc_min(least, greatest));
        keep_point(stretch, afc_max(least, greatest));
    }
    keep_point(stretch, last);
    *from = t;
    return true;
}

static void draw_line(Text *svg, const Plot *plot, const AfcLayer *layer)
{
    constexpr double DOT_TO_LINE = 2.5;
    Text line = empty_text(), dots = empty_text();
    Stretch stretch;
    for (int from = 0; next_stretch(layer->y, layer->count, plot->span, &from, &stretch);) {
        Text *path = stretch.count > 1 ? &line : &dots;
        for (int i = 0; i < stretch.count; i++) {
            int t = stretch.points[i];
            put_point(path, plot, i == 0 ? 'M' : 'L', layer->x[t], layer->y[t]);
        }
        if (stretch.count == 1)
            put(path, "h0");
    }
    double width = layer->style.width;
    if (line.length > 0)
        put(svg, "<path fill=\"none\" stroke-width=\"%g\" d=\"%s\"/>\n", width, line.at);
    if (dots.length > 0)
        put(svg, "<path stroke-width=\"%g\" d=\"%s\"/>\n", DOT_TO_LINE * width, dots.at);
}

/* Along the upper edge and back along the lower. The outline keeps a lone step's band in sight. */
static void draw_band(Text *svg, const Plot *plot, const AfcLayer *layer)
{
    put(svg, "<path d=\"");
    Stretch upper, lower;
    int upper_from = 0, lower_from = 0;
    while (next_stretch(layer->top, layer->count, plot->span, &upper_from, &upper) &&
           next_stretch(layer->y, layer->count, plot->span, &lower_from, &lower)) {
        for (int i = 0; i < upper.count; i++) {
            int t = upper.points[i];
            put_point(svg, plot, i == 0 ? 'M' : 'L', layer->x[t], layer->top[t]);
        }
        for (int i = lower.count - 1; i >= 0; i--)
            put_point(svg, plot, 'L', layer->x[lower.points[i]], layer->y[lower.points[i]]);
        put(svg, "Z");
    }
    put(svg, "\"/>\n");
}

static void draw_bars(Text *svg, const Plot *plot, const AfcLayer *layer)
{
    double width = BAR_SHARE * (plot->right - plot->left) / (layer->count + 1);
    put(svg, "<path stroke-linecap=\"butt\" stroke-width=\"%.1f\" d=\"", width);
    for (int i = 0; i < layer->count; i++) {
        if (isnan(layer->y[i]))
            continue;
        put_point(svg, plot, 'M', layer->x[i], layer->y[i]);
        put(svg, "V%.1f", y_of(plot, 0));
    }
    put(svg, "\"/>\n");
}

static void draw_rule(Text *svg, const Plot *plot, const AfcLayer *layer)
{
    put(svg, "<path stroke-dasharray=\"3 4\" d=\"M%.1f %.1fv-%d\"/>\n", x_of(plot, layer->x[0]),
        plot->bottom, plot->panel->height);
}

static const char *paint(AfcStyle style)
{
    return afc_format("fill=\"%s\" stroke=\"%s\" opacity=\"%g\"", style.colour, style.colour,
                      style.opacity);
}

static void draw_layer(Text *svg, const Plot *plot, const AfcLayer *layer)
{
    static void (*const draw[])(Text *, const Plot *, const AfcLayer *) = {
        [AFC_LINE] = draw_line,
        [AFC_BAND] = draw_band,
        [AFC_BARS] = draw_bars,
        [AFC_RULE] = draw_rule,
    };
    put(svg, "<g class=\"%s\" %s>\n", layer->style.name, paint(layer->style));
    draw[layer->style.mark](svg, plot, layer);
    put(svg, "</g>\n");
}

static void draw_value_axis(Text *svg, const Plot *plot)
{
    const AfcAxis *axis = &plot->value;
    put(svg, "<path stroke=\"#e5e7eb\" d=\"");
    for (int i = 0; i < axis->count; i++)
        put(svg, "M%.1f %.1fH%.1f", plot->left, y_of(plot, axis->ticks[i].at), plot->right);
    put(svg, "\"/>\n<g class=\"value-axis\" text-anchor=\"end\">\n");
    for (int i = 0; i < axis->count; i++)
        put_label(svg, plot->left - 8, y_of(plot, axis->ticks[i].at) + 4, axis->ticks[i].label);
    put(svg, "</g>\n");
}

/* Returns the height that its labels take. */
static int draw_x_axis(Text *svg, const Plot *plot)
{
    constexpr int LABEL_DROP = 20;
    const AfcAxis *axis = &plot->panel->x;
    put(svg, "<path stroke=\"#9ca3af\" d=\"M%.1f %.1fH%.1f", plot->left, plot->bottom, plot->right);
    for (int i = 0; i < axis->count; i++)
        put(svg, "M%.1f %.1fv5", x_of(plot, axis->ticks[i].at), plot->bottom);
    put(svg, "\"/>\n");
    if (plot->panel->shares_x)
        return 0;

    int height = LABEL_DROP;
    put(svg, "<g class=\"time-axis\" text-anchor=\"middle\">\n");
    for (const AfcTick *tick = axis->ticks; tick < axis->ticks + axis->count; tick++) {
        put_label(svg, x_of(plot, tick->at), plot->bottom + LABEL_DROP, tick->label);
        if (tick->context) {
            height = LABEL_DROP + SMALL_LINE;
            put_label(svg, x_of(plot, tick->at), plot->bottom + height, tick->context);
        }
    }
    put(svg, "</g>\n");
    return height;
}

/* Draws a panel from `top` down, and returns where it ends. */
static double draw_panel(Text *svg, Plot *plot, double top)
{
    const AfcPanel *panel = plot->panel;
    put(svg, "<g class=\"panel\">\n");
    if (panel->heading) {
        put(svg, "<g class=\"heading\" font-weight=\"600\" fill=\"#111827\">\n");
        put_label(svg, plot->left, top + 10, panel->heading);
        put(svg, "</g>\n");
        top += SMALL_LINE + 2;
    }
    plot->bottom = top + panel->height;
    draw_value_axis(svg, plot);
    int labels = draw_x_axis(svg, plot);
    for (int i = 0; i < panel->count; i++)
        draw_layer(svg, plot, &panel->layers[i]);
    put(svg, "</g>\n");
    return plot->bottom + labels;
}

/* Lines come before bands, as they matter more. Returns where the legend ends. */
static double draw_legend(Text *svg, const AfcPanel *panel, double top)
{
    static const AfcMark order[] = {AFC_LINE, AFC_BAND};
    double x = MARGIN, middle = top + 6;
    put(svg, "<g class=\"legend\">\n");
    for (int m = 0; m < AFC_COUNT(order); m++) {
        for (const AfcLayer *layer = panel->layers; layer < panel->layers + panel->count; layer++) {
            if (!layer->legend || layer->style.mark != order[m])
                continue;
            double thickness = order[m] == AFC_BAND ? 11 : fmax(layer->style.width - 1, 0.5);
            put(svg, "<path %s d=\"M%.1f %.1fh%dv%gh-%dz\"/>\n", paint(layer->style), x,
                middle - thickness / 2, KEY_WIDTH, thickness, KEY_WIDTH);
            put_label(svg, x + KEY_WIDTH + 6, middle + 4, layer->legend);
            x += 2 * KEY_WIDTH + LETTER_WIDTH * (double)strlen(layer->legend);
        }
    }
    put(svg, "</g>\n");
    return x > MARGIN ? top + SMALL_LINE + PANEL_GAP : top;
}

/* Returns where the text ends. */
static double draw_text(Text *svg, const AfcWrappedText *text, const char *attributes, double top,
                        int line_height)
{
    if (text->count == 0)
        return top;
    put(svg, "<g %s>\n", attributes);
    for (int i = 0; i < text->count; i++)
        put_label(svg, MARGIN, top + 12 + i * line_height, text->lines[i]);
    put(svg, "</g>\n");
    return top + text->count * line_height + 4;
}

static double widest_label(const AfcAxis *axis)
{
    int letters = 0;
    for (int i = 0; i < axis->count; i++) {
        letters = afc_max(letters, (int)strlen(axis->ticks[i].label));
        if (axis->ticks[i].context)
            letters = afc_max(letters, (int)strlen(axis->ticks[i].context));
    }
    return DIGIT_WIDTH * letters;
}

static void widen_range(const double *values, int count, double *low, double *high)
{
    double least, greatest;
    afc_range(values, count, &least, &greatest);
    *low = fmin(*low, least);
    *high = fmax(*high, greatest);
}

/* All but the panel's place on the page. */
static Plot scale_panel(const AfcPanel *panel)
{
    double low = NAN, high = NAN;
    int points = 0;
    for (const AfcLayer *layer = panel->layers; layer < panel->layers + panel->count; layer++) {
        points = afc_max(points, layer->count);
        if (layer->y)
            widen_range(layer->y, layer->count, &low, &high);
        if (layer->top)
            widen_range(layer->top, layer->count, &low, &high);
        if (layer->style.mark == AFC_BARS)
            widen_range(&(double){0}, 1, &low, &high);
    }
    return (Plot){.panel = panel,
                  .value = afc_value_axis(low, high, afc_max(panel->height / TICK_SPACING, 3)),
                  .span = points <= 2 * SPANS ? 1 : (points + SPANS - 1) / SPANS};
}

/* Returns where the last panel ends. All panels leave the same room for labels, so they line up. */
static double draw_panels(Text *svg, const AfcFigure *figure, double top)
{
    Plot plots[AFC_MAX_PANELS];
    double before = 0, after = MARGIN;
    for (int i = 0; i < figure->count; i++) {
        plots[i] = scale_panel(&figure->panels[i]);
        double overhang = widest_label(&figure->panels[i].x) / 2;
        before = fmax(before, fmax(MARGIN + widest_label(&plots[i].value) + 4, overhang));
        after = fmax(after, overhang);
    }
    bool is_right_half = false;
    for (int i = 0; i < figure->count; i++) {
        bool is_left_half = figure->panels[i].is_half_width && !is_right_half;
        plots[i].left = before + (is_right_half ? WIDTH / 2.0 - MARGIN : 0);
        plots[i].right = is_left_half ? WIDTH / 2.0 - MARGIN : WIDTH - after;
        double end = draw_panel(svg, &plots[i], top);
        if (!is_left_half)
            top = end + PANEL_GAP;
        is_right_half = is_left_half;
    }
    return top;
}

const char *afc_figure_svg(const AfcFigure *figure)
{
    assert(figure->count > 0);
    Text body = empty_text();
    double top = draw_text(&body, &figure->title,
                           "class=\"title\" font-size=\"17\" font-weight=\"600\" fill=\"#111827\"",
                           MARGIN, TITLE_LINE);
    top = draw_legend(&body, &figure->panels[0], top);
    top = draw_panels(&body, figure, top);
    top = draw_text(&body, &figure->caption[0], "class=\"caption\" fill=\"#111827\"", top,
                    SMALL_LINE);
    for (int i = 1; i < AFC_MAX_PARAGRAPHS; i++)
        top = draw_text(&body, &figure->caption[i], "class=\"caption\" font-size=\"11\"", top,
                        SMALL_LINE);

    double height = top + MARGIN / 2.0;
    Text svg = empty_text();
    put(&svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%g\" "
        "viewBox=\"0 0 %d %g\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" "
        "fill=\"#4b5563\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n%s</svg>\n",
        WIDTH, height, WIDTH, height, body.at);
    return svg.at;
}
