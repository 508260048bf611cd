#include "analysis/chart.h"

#include "analysis/chart_axis.h"
#include "numeric/stats/summary.h"

#include <stdarg.h>
#include <stdio.h>

constexpr int WIDTH = 800;
constexpr int PLOT_HEIGHT = 300;
constexpr int MARGIN = 20;
constexpr double DIGIT_WIDTH = 7.5;
constexpr int TITLE_LINE = 24;
constexpr int SMALL_LINE = 16;

/* Up to twice this many steps are all drawn. More are thinned to the extremes of as many spans. */
constexpr int SPANS = 720;

#define ACTUAL_COLOUR "#1f2937"
#define FORECAST_COLOUR "#2563eb"
#define BAND_STYLE "fill=\"" FORECAST_COLOUR "\" opacity=\"0.18\""

typedef struct Text {
    char *at;
    size_t length, capacity;
} Text;

typedef struct Canvas {
    const AfcChart *chart;
    Text svg;
    AfcAxis time, value;
    double left, right, top, bottom; /* of the plot */
    int span;                        /* steps */
} Canvas;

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

static Text empty_text(void)
{
    enum { CAPACITY = 8192 };
    return (Text){afc_alloc(CAPACITY, 1), 0, CAPACITY};
}

static double x_of(const Canvas *canvas, double time)
{
    return canvas->left + (canvas->right - canvas->left) * afc_axis_share(&canvas->time, time);
}

static double y_of(const Canvas *canvas, double value)
{
    return canvas->bottom - PLOT_HEIGHT * afc_axis_share(&canvas->value, value);
}

static void put_point(const Canvas *canvas, Text *path, char command, const double *values, int t)
{
    put(path, "%c%.1f %.1f", command, x_of(canvas, canvas->chart->time[t]),
        y_of(canvas, values[t]));
}

/* The steps to draw of an unbroken stretch, in order. */
typedef struct Stretch {
    int count;
    int steps[2 * SPANS + 8];
} Stretch;

static void keep_step(Stretch *stretch, int t)
{
    if (stretch->count == 0 || stretch->steps[stretch->count - 1] < t)
        stretch->steps[stretch->count++] = t;
}

/*
 * Finds the next stretch from *from on, and moves past it. It keeps its two ends and each span's
 * least and greatest value, so no spike is lost, and ends at a span that has no value.
 */
static bool next_stretch(const Canvas *canvas, const double *values, int *from, int end,
                         Stretch *stretch)
{
    int t = *from, last = -1;
    while (t < end && isnan(values[t]))
        t++;
    stretch->count = 0;
    if (t == end)
        return false;
    keep_step(stretch, t);
    while (t < end) {
        afc_check_interrupts();
        int least = -1, greatest = -1;
        for (int stop = afc_min(t + canvas->span, end); t < stop; t++) {
            if (isnan(values[t]))
                continue;
            least = least < 0 || values[t] < values[least] ? t : least;
            greatest = greatest < 0 || values[t] > values[greatest] ? t : greatest;
            last = t;
        }
        if (least < 0)
            break;
        keep_step(stretch, afc_min(least, greatest));
        keep_step(stretch, afc_max(least, greatest));
    }
    keep_step(stretch, last);
    *from = t;
    return true;
}

static void draw_line(Canvas *canvas, const char *name, const char *colour, int from, int end)
{
    const double *values = canvas->chart->value;
    Text line = empty_text(), dots = empty_text();
    Stretch stretch;
    while (next_stretch(canvas, values, &from, end, &stretch)) {
        for (int i = 0; i < stretch.count; i++)
            put_point(canvas, stretch.count > 1 ? &line : &dots, i == 0 ? 'M' : 'L', values,
                      stretch.steps[i]);
        if (stretch.count == 1)
            put(&dots, "h0");
    }
    bool is_dense = canvas->chart->history + canvas->chart->horizon > SPANS / 2;
    put(&canvas->svg, "<g class=\"%s\" fill=\"none\" stroke=\"%s\">\n", name, colour);
    if (line.length > 0)
        put(&canvas->svg, "<path stroke-width=\"%g\" d=\"%s\"/>\n", is_dense ? 1 : 1.8, line.at);
    if (dots.length > 0)
        put(&canvas->svg, "<path stroke-width=\"%d\" d=\"%s\"/>\n", is_dense ? 2 : 5, dots.at);
    put(&canvas->svg, "</g>\n");
}

/* Along the upper edge and back along the lower. The outline keeps a lone step's band in sight. */
static void draw_band(Canvas *canvas, int from, int end)
{
    const AfcChart *chart = canvas->chart;
    Text *svg = &canvas->svg;
    put(svg, "<path class=\"interval\" " BAND_STYLE " stroke=\"" FORECAST_COLOUR "\" d=\"");
    Stretch upper, lower;
    for (int again = from; next_stretch(canvas, chart->upper, &from, end, &upper) &&
                           next_stretch(canvas, chart->lower, &again, end, &lower);) {
        for (int i = 0; i < upper.count; i++)
            put_point(canvas, svg, i == 0 ? 'M' : 'L', chart->upper, upper.steps[i]);
        for (int i = lower.count - 1; i >= 0; i--)
            put_point(canvas, svg, 'L', chart->lower, lower.steps[i]);
        put(svg, "Z");
    }
    put(svg, "\"/>\n");
}

static void put_label(Canvas *canvas, double x, double y, const char *markup)
{
    put(&canvas->svg, "<text x=\"%.1f\" y=\"%.1f\">%s</text>\n", x, y, markup);
}

static void draw_axes(Canvas *canvas)
{
    const AfcAxis *time = &canvas->time, *value = &canvas->value;
    Text *svg = &canvas->svg;
    put(svg, "<path stroke=\"#e5e7eb\" d=\"");
    for (int i = 0; i < value->count; i++)
        put(svg, "M%.1f %.1fH%.1f", canvas->left, y_of(canvas, value->ticks[i].at), canvas->right);
    put(svg, "\"/>\n<path stroke=\"#9ca3af\" d=\"M%.1f %.1fH%.1f", canvas->left, canvas->bottom,
        canvas->right);
    for (int i = 0; i < time->count; i++)
        put(svg, "M%.1f %.1fv5", x_of(canvas, time->ticks[i].at), canvas->bottom);

    put(svg, "\"/>\n<g class=\"value-axis\" text-anchor=\"end\">\n");
    for (int i = 0; i < value->count; i++)
        put_label(canvas, canvas->left - 8, y_of(canvas, value->ticks[i].at) + 4,
                  value->ticks[i].label);
    put(svg, "</g>\n<g class=\"time-axis\" text-anchor=\"middle\">\n");
    for (int i = 0; i < time->count; i++) {
        const AfcTick *tick = &time->ticks[i];
        put_label(canvas, x_of(canvas, tick->at), canvas->bottom + 20, tick->label);
        if (tick->context)
            put_label(canvas, x_of(canvas, tick->at), canvas->bottom + 20 + SMALL_LINE,
                      tick->context);
    }
    put(svg, "</g>\n");
}

static void draw_legend(Canvas *canvas, double y)
{
    static const char *const names[] = {"Actual", "Forecast"};
    static const char *const colours[] = {ACTUAL_COLOUR, FORECAST_COLOUR};
    double x = MARGIN;
    for (int i = 0; i < AFC_COUNT(names); i++) {
        put(&canvas->svg, "<path stroke=\"%s\" stroke-width=\"2\" d=\"M%g %gh18\"/>\n", colours[i],
            x, y - 4);
        put_label(canvas, x + 24, y, names[i]);
        x += 38 + DIGIT_WIDTH * (double)strlen(names[i]);
    }
    put(&canvas->svg, "<path " BAND_STYLE " d=\"M%g %gh18v12h-18z\"/>\n", x, y - 10);
    put_label(canvas, x + 24, y, afc_format("%.10g%% interval", 100 * canvas->chart->level));
}

static void draw_text(Canvas *canvas, const AfcChartText *text, const char *attributes, double y,
                      int line_height)
{
    if (text->count == 0)
        return;
    put(&canvas->svg, "<g %s>\n", attributes);
    for (int i = 0; i < text->count; i++)
        put_label(canvas, MARGIN, y + i * line_height, text->lines[i]);
    put(&canvas->svg, "</g>\n");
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

static Canvas lay_out(const AfcChart *chart)
{
    int steps = chart->history + chart->horizon;
    Canvas canvas = {.chart = chart, .svg = empty_text()};
    canvas.span = steps <= 2 * SPANS ? 1 : (steps + SPANS - 1) / SPANS;

    double low, high, unused;
    afc_range(chart->lower, steps, &low, &unused);
    afc_range(chart->upper, steps, &unused, &high);
    canvas.value = afc_value_axis(low, high);

    bool has_calendar = !isnan(chart->step_days);
    afc_range(chart->time, steps, &low, &high);
    double room = low < high ? 0 : has_calendar ? fmax(chart->step_days, 1e-5) : 2;
    canvas.time = has_calendar ? afc_calendar_axis(low - room, high + room, chart->step_days)
                               : afc_number_axis(low - room, high + room);

    double overhang = widest_label(&canvas.time) / 2;
    canvas.left = fmax(MARGIN + widest_label(&canvas.value) + 4, overhang);
    canvas.right = WIDTH - fmax(MARGIN, overhang);
    canvas.top = MARGIN + chart->title.count * TITLE_LINE + (chart->horizon > 0 ? 30 : 6);
    canvas.bottom = canvas.top + PLOT_HEIGHT;
    return canvas;
}

const char *afc_chart_svg(const AfcChart *chart)
{
    Canvas canvas = lay_out(chart);
    Text *svg = &canvas.svg;
    bool has_context = canvas.time.count > 0 && canvas.time.ticks[0].context;
    double caption_y = canvas.bottom + 46 + (has_context ? SMALL_LINE : 0);
    double height = caption_y + chart->caption.count * SMALL_LINE - 4;
    put(svg,
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%g\" "
        "viewBox=\"0 0 %d %g\" font-family=\"Helvetica, Arial, sans-serif\" font-size=\"12\" "
        "fill=\"#4b5563\" stroke-linecap=\"round\" stroke-linejoin=\"round\">\n"
        "<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n",
        WIDTH, height, WIDTH, height);
    draw_text(&canvas, &chart->title,
              "class=\"title\" font-size=\"17\" font-weight=\"600\" fill=\"#111827\"", MARGIN + 12,
              TITLE_LINE);
    draw_axes(&canvas);
    if (chart->horizon > 0) {
        /* The forecast sets out from the last actual value, unless a gap lies between. */
        int from = chart->history - !isnan(chart->value[chart->history]);
        int end = chart->history + chart->horizon;
        draw_legend(&canvas, canvas.top - 18);
        draw_band(&canvas, from, end);
        draw_line(&canvas, "forecast", FORECAST_COLOUR, from, end);
    }
    draw_line(&canvas, "actual", ACTUAL_COLOUR, 0, chart->history);
    draw_text(&canvas, &chart->caption, "class=\"caption\" font-size=\"11\"", caption_y,
              SMALL_LINE);
    put(svg, "</svg>\n");
    return svg->at;
}
