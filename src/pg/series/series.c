#include "pg/series/series.h"

#include "miscadmin.h"

#include "pg/series/curves.h"
#include "pg/series/network.h"
#include "pg/series/order.h"

constexpr int FEW_ROWS = 7;
#define LONGEST_CLOCK_CHANGE (14 * USECS_PER_DAY) /* a POSIX zone's offset is under a week */

static AfcStatus check_times(const AfcSeriesValue *value)
{
    for (int i = 0; i < value->rows; i++) {
        if (value->ts_nulls && value->ts_nulls[i])
            return afc_hint(afc_fail(AFC_DATA, "a row of the series has a NULL time"),
                            "Leave it out with FILTER (WHERE ts IS NOT NULL).");
        if (!afc_time_is_plausible(value->clock.type, value->ts[i]))
            return afc_hint(afc_fail(AFC_DATA, "the time %s is out of range",
                                     afc_time_text(&value->clock, value->ts[i])),
                            "Look for a mistyped year. Years run from 1 to 9999, and numbers up to "
                            "2^53.");
    }
    return AFC_OK;
}

/* Puts the times in order, and returns the row that each came from. */
static const AfcTimedRow *sort_times(AfcSeriesValue *value)
{
    AfcTimedRow *given = AFC_NEW(AfcTimedRow, value->rows);
    for (int i = 0; i < value->rows; i++)
        given[i] = (AfcTimedRow){value->ts[i], i};
    const AfcTimedRow *order = afc_sort_by_time(given, value->rows);
    for (int i = 0; i < value->rows; i++)
        value->ts[i] = order[i].time;
    return order;
}

static AfcStatus check_distinct(const AfcSeriesValue *value)
{
    for (int i = 1; i < value->rows; i++)
        if (value->ts[i] == value->ts[i - 1])
            return afc_hint(afc_fail(AFC_DATA, "the series has two rows for the time %s",
                                     afc_time_text(&value->clock, value->ts[i])),
                            "Sum them first, or add a missing GROUP BY key.%s",
                            value->clock.type == TIMESTAMPOID
                                ? " For the hour that is repeated in autumn, use timestamptz."
                                : "");
    return AFC_OK;
}

/* What align stated may have been typed by hand. */
static AfcStatus check_meta(const AfcSeriesValue *value)
{
    const AfcMeta *meta = &value->meta;
    if (meta->fault)
        return afc_hint(afc_fail(AFC_DATA, "%s", meta->fault), "%s", meta->hint ? meta->hint : "");
    if (value->clock.type == TIMESTAMPTZOID && !value->clock.zone)
        return afc_hint(
            afc_fail(AFC_DATA, "the series is in the time zone \"%.100s\", which this server lacks",
                     meta->time_zone),
            "Name the same zone as pg_timezone_names does, with align(s, time_zone => ...).");
    if (value->rows == 0)
        return afc_fail(AFC_DATA, "the series has no rows");
    return afc_check_alignment(meta, value->clock.type);
}

static AfcStatus find_history(AfcSeries *series, const AfcTimedRow *order, const int64 *steps)
{
    const AfcSeriesValue *value = &series->value;
    int64 history = 0;
    if (isnan(value->meta.through)) {
        int known = value->rows;
        while (known > 0 && value->y_nulls && value->y_nulls[order[known - 1].row])
            known--;
        history = known > 0 ? steps[known - 1] + 1 : 0;
    } else {
        history = Max(afc_step_holding(&series->timeline, (int64)value->meta.through) + 1, 0);
    }
    int64 length = Max(history, steps[value->rows - 1] + 1);
    AFC_TRY(afc_check_series_size(length, value->regressors, AFC_DATA_LIMIT));
    series->history = (int)history;
    series->length = (int)length;
    return AFC_OK;
}

static AfcStatus refuse_number(const AfcSeries *series, int step, const char *name, double number)
{
    return afc_hint(afc_fail(AFC_DATA, "%s is %s at %s", name, isnan(number) ? "NaN" : "infinite",
                             afc_series_time_text(series, step)),
                    "Use NULL for a missing value, and look for a division by zero.");
}

static AfcStatus place_row(AfcSeries *series, int64 row, int step)
{
    const AfcSeriesValue *value = &series->value;
    if (step < series->history && !(value->y_nulls && value->y_nulls[row])) {
        if (!isfinite(value->y[row]))
            return refuse_number(series, step, "y", value->y[row]);
        series->y[step] = value->y[row];
    }
    for (int j = 0; j < value->regressors; j++) {
        int64 cell = row * value->regressors + j;
        if (!isfinite(value->x[cell]) && !(value->x_nulls && value->x_nulls[cell]))
            return refuse_number(series, step, afc_format("x[%d]", j + 1), value->x[cell]);
        series->x[j * series->length + step] = value->x[cell];
    }
    return AFC_OK;
}

static void add_notes(AfcSeries *series)
{
    const AfcSeriesValue *value = &series->value;
    if (value->meta.note)
        afc_append(series->note, sizeof series->note, "; ", value->meta.note);
    if (value->rows < FEW_ROWS && isnan(value->meta.step) && value->meta.step_months == AFC_UNSET)
        afc_append(series->note, sizeof series->note, "; ",
                   afc_format("a step of %s was inferred from only %d rows",
                              afc_step_name(series->timeline.step), value->rows));
}

AfcStatus afc_lay_out_series(AfcSeries *series)
{
    AfcSeriesValue *value = &series->value;
    AFC_TRY(check_meta(value));
    AFC_TRY(check_times(value));
    const AfcTimedRow *order = sort_times(value);
    AFC_TRY(check_distinct(value));
    int64 *steps = AFC_NEW(int64, value->rows);
    AFC_TRY(afc_infer_timeline(value, &series->timeline, steps));
    AFC_TRY(find_history(series, order, steps));
    AFC_TRY(afc_read_curves(value->meta.curves, &value->meta, &series->timeline, series->history,
                            &series->curves));

    series->y = afc_filled(NAN, (size_t)series->length);
    series->x = afc_filled(NAN, (size_t)series->length * (size_t)value->regressors);
    series->row_at = AFC_NEW(int, series->length);
    for (int step = 0; step < series->length; step++) {
        series->row_at[step] = -1;
        series->y[step] = step < series->history ? value->meta.fill : NAN;
    }
    for (int i = 0; i < value->rows; i++) {
        CHECK_FOR_INTERRUPTS();
        series->row_at[steps[i]] = i;
        AFC_TRY(place_row(series, order[i].row, (int)steps[i]));
    }
    series->placed = series->length;
    add_notes(series);
    return AFC_OK;
}

int64 afc_series_time(const AfcSeries *series, int step)
{
    if (step < series->placed && series->row_at[step] >= 0)
        return series->value.ts[series->row_at[step]];
    return afc_step_time(&series->timeline, step);
}

Datum afc_series_time_datum(const AfcSeries *series, int step)
{
    return afc_time_datum(series->value.clock.type, afc_series_time(series, step));
}

const char *afc_series_time_text(const AfcSeries *series, int step)
{
    return afc_time_text(&series->value.clock, afc_series_time(series, step));
}

/* How many slots the first `steps` steps cover. The last hour may lie behind an earlier one. */
static int count_slots(AfcTimeline *timeline, int steps)
{
    if (!timeline->follows_clock)
        return steps;
    int slots = 0, lookback = (int)Min(LONGEST_CLOCK_CHANGE / timeline->size, steps);
    for (int step = steps - lookback; step < steps; step++)
        slots = afc_max(slots, afc_step_slot(timeline, step) + 1);
    return slots;
}

/* Of a repeated hour the first value counts; a skipped hour gets the mean of its neighbours. */
static void copy_to_slots(AfcTimeline *timeline, const double *by_step, int steps, double *by_slot,
                          int slots)
{
    if (!timeline->follows_clock) {
        memcpy(by_slot, by_step, (size_t)afc_min(steps, slots) * sizeof(double));
        return;
    }
    for (int step = 0, next = 0; step < steps; step++) {
        CHECK_FOR_INTERRUPTS();
        int slot = afc_step_slot(timeline, step);
        if (slot >= slots)
            continue;
        for (; next < slot; next++)
            by_slot[next] = by_step[step - 1] / 2 + by_step[step] / 2;
        if (isnan(by_slot[slot]))
            by_slot[slot] = by_step[step];
        next = afc_max(next, slot + 1);
    }
}

AfcStatus afc_series_data(AfcSeries *series, int history, int horizon, AfcData *data)
{
    AfcTimeline *timeline = &series->timeline;
    AFC_TRY(afc_check_reach(timeline, history + horizon));
    int n = count_slots(timeline, history), regressors = series->value.regressors;
    int slots = afc_max(count_slots(timeline, history + horizon), n + (horizon > 0));
    AFC_TRY(afc_check_series_size(afc_max(n, slots - horizon), regressors, AFC_DATA_LIMIT));

    double *y = afc_filled(NAN, (size_t)n),
           *x = afc_filled(NAN, (size_t)slots * (size_t)regressors);
    copy_to_slots(timeline, series->y, history, y, n);
    for (size_t j = 0; j < (size_t)regressors; j++)
        copy_to_slots(timeline, series->x + j * (size_t)series->length,
                      afc_min(series->length, history + horizon), x + j * (size_t)slots, slots);
    *data = (AfcData){.n = n,
                      .horizon = slots - n,
                      .y = y,
                      .regressors = regressors,
                      .x = x,
                      .x_stride = slots,
                      .curves = series->curves,
                      .step = timeline->step,
                      .start = timeline->start,
                      .labeller = &timeline->labeller};
    return afc_add_network(&series->value.meta, data);
}

int afc_forecast_slot(AfcSeries *series, const AfcData *data, int step)
{
    /* When the history ends in the repeated hour, its second run takes the first forecast. */
    return afc_min(afc_max(afc_step_slot(&series->timeline, step), data->n),
                   data->n + data->horizon - 1);
}

int afc_series_slot(AfcSeries *series, const AfcData *data, int step)
{
    return step < series->history ? afc_step_slot(&series->timeline, step)
                                  : afc_forecast_slot(series, data, step);
}

Datum afc_laid_out_datum(const AfcSeries *series, int first)
{
    AfcSeriesValue value = series->value;
    value.rows = series->length - first;
    value.meta.fill = NAN;
    value.ts = AFC_NEW(int64, value.rows);
    value.ts_nulls = nullptr;
    value.y = series->y + first;
    value.y_nulls = AFC_NEW(bool, value.rows);
    value.x = AFC_NEW(double, value.rows *value.regressors);
    value.x_nulls = AFC_NEW(bool, value.rows *value.regressors);
    for (int i = 0; i < value.rows; i++) {
        CHECK_FOR_INTERRUPTS();
        value.ts[i] = afc_series_time(series, first + i);
        value.y_nulls[i] = isnan(value.y[i]);
        for (int j = 0, cell = i * value.regressors; j < value.regressors; j++, cell++) {
            value.x[cell] = series->x[j * series->length + first + i];
            value.x_nulls[cell] = isnan(value.x[cell]);
        }
    }
    /* Too few rows may be left to infer the step again. */
    if (series->timeline.grid == AFC_GRID_MONTHS)
        value.meta.step_months = (int)series->timeline.size;
    else
        value.meta.step = (double)series->timeline.size;
    return afc_series_datum(&value);
}
