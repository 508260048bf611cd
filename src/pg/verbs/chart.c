/* chart(): the times, values and text that the drawing needs. */
#include "pg/verbs/verb.h"

#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"

#include "analysis/chart.h"
#include "numeric/stats/summary.h"

#define REPLACEMENT_CHARACTER 0xFFFD
constexpr int ELLIPSIS = 0x2026;

/* More bytes than the lines of any text can show. */
#define MOST_BYTES (4 * AFC_CHART_MAX_LINES * AFC_CHART_SMALL_COLUMNS + 8)

typedef struct Letter {
    pg_wchar code;
    int columns;
} Letter;

/* Reads a character of UTF-8 as one that XML allows: controls are spaces, and a bad byte U+FFFD. */
static Letter read_letter(const char **text)
{
    const unsigned char *bytes = (const unsigned char *)*text;
    int length = pg_encoding_verifymbchar(PG_UTF8, *text, (int)strnlen(*text, 4));
    *text += afc_max(length, 1);
    pg_wchar code = length < 0 ? REPLACEMENT_CHARACTER : utf8_to_unicode(bytes);
    if (length < 0 || code == 0xFFFE || code == 0xFFFF)
        return (Letter){REPLACEMENT_CHARACTER, 2};
    int columns = pg_encoding_dsplen(PG_UTF8, (const char *)bytes);
    return columns < 0 ? (Letter){' ', 1} : (Letter){code, columns};
}

/* XML is UTF-8 unless it says otherwise, so a database in another encoding writes only ASCII. */
static void append_escaped(StringInfo markup, pg_wchar code)
{
    unsigned char bytes[5] = {};
    if (code < 0x80 ? strchr("<>&\"'", (int)code) != nullptr : GetDatabaseEncoding() != PG_UTF8)
        appendStringInfo(markup, "&#%u;", code);
    else
        appendStringInfoString(markup, (char *)unicode_to_utf8(code, bytes));
}

/* Where a line ends: at the last space that fits, or else after the last letter that does. */
static const char *line_end(const char *text, int columns)
{
    const char *space = nullptr;
    for (const char *at = text; *at;) {
        const char *before = at;
        Letter letter = read_letter(&at);
        space = letter.code == ' ' && before > text ? before : space;
        columns -= letter.columns;
        if (columns < 0)
            return space ? space : before;
    }
    return text + strlen(text);
}

static AfcChartText wrap(const char *text, int columns)
{
    int length = (int)strnlen(text, MOST_BYTES);
    text = pnstrdup(text, (Size)pg_mbcliplen(text, length, length));
    /* SQL_ASCII says nothing of its bytes; UTF-8 is the best guess. */
    if (GetDatabaseEncoding() != PG_SQL_ASCII)
        text = pg_server_to_any(text, (int)strlen(text), PG_UTF8);

    AfcChartText wrapped = {};
    while (*text && wrapped.count < AFC_CHART_MAX_LINES) {
        StringInfo markup = makeStringInfo();
        for (const char *end = line_end(text, columns); text < end;)
            append_escaped(markup, read_letter(&text).code);
        text += strspn(text, " ");
        if (*text && wrapped.count == AFC_CHART_MAX_LINES - 1)
            append_escaped(markup, ELLIPSIS);
        wrapped.lines[wrapped.count++] = markup->data;
    }
    return wrapped;
}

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

static const double *history_and_forecast(AfcVerb *verb, const AfcForecast *forecast,
                                          double deviate)
{
    AfcSeries *series = &verb->series;
    double *values = AFC_NEW(double, series->history + verb->horizon);
    memcpy(values, series->y, (size_t)series->history * sizeof(double));
    for (int step = series->history; step < series->history + verb->horizon; step++)
        values[step] =
            afc_forecast_at(forecast, afc_forecast_slot(series, &forecast->data, step), deviate);
    return values;
}

static AfcStatus add_forecast(AfcVerb *verb, AfcChart *chart)
{
    AfcForecast forecast;
    AFC_TRY(afc_verb_forecast(verb, chart->history, chart->horizon, AFC_WANT_FORECASTS, &forecast));
    double deviate = afc_verb_deviate(verb, &forecast);
    chart->value = history_and_forecast(verb, &forecast, 0);
    chart->lower = history_and_forecast(verb, &forecast, -deviate);
    chart->upper = history_and_forecast(verb, &forecast, deviate);

    AfcPath *path = forecast.path;
    for (int t = forecast.data.n; t < forecast.data.n + forecast.data.horizon; t++)
        if (afc_slot_note(&forecast, t) && !afc_is_unobserved(&forecast, t))
            afc_path_note(path, "%s", afc_slot_note(&forecast, t));
    chart->caption =
        wrap(afc_format("Model: %s%s%s", path->title, path->note[0] ? ". Note: " : "", path->note),
             AFC_CHART_SMALL_COLUMNS);
    return AFC_OK;
}

static AfcStatus draw(AfcVerb *verb, const void *title)
{
    AfcSeries *series = &verb->series;
    AFC_TRY(afc_require_observations("chart", afc_count_known(series->y, series->history), 1));
    AfcChart chart = {.history = series->history,
                      .horizon = verb->horizon,
                      .step_days = afc_step_days(series->timeline.step),
                      .value = series->y,
                      .lower = series->y,
                      .upper = series->y,
                      .level = verb->level,
                      .title = wrap(title, AFC_CHART_TITLE_COLUMNS)};
    if (verb->horizon > 0)
        AFC_TRY(add_forecast(verb, &chart));
    chart.time = axis_times(series, chart.history + chart.horizon);
    verb->result = CStringGetTextDatum(afc_chart_svg(&chart));
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_chart);
Datum afc_chart(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    Datum title;
    bool has_title = afc_optional_argument(fcinfo, "title", &title);
    return afc_run_verb(&verb, draw, has_title ? TextDatumGetCString(title) : "");
}
