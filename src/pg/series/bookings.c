/*
 * The bookings() aggregate: snapshots become a series of final counts by departure, which carries
 * the curves. Like series(), it never raises on bad data: the fault travels on to the verb.
 */
#include "pg/series/curves.h"

#include "miscadmin.h"
#include "utils/date.h"

#include "pg/runtime/cells.h"
#include "pg/series/order.h"

/* A row is these cells. The key holds the departure and then the snapshot, so it sorts the rows. */
enum { KEY, ON_HAND, X, CELLS };

/* A date in a key is its distance from the first day allowed, or one of these. */
constexpr int DATE_BITS = 22;
constexpr int64 NULL_DATE = (1 << DATE_BITS) - 1;
constexpr int64 DATE_OUT_OF_RANGE = NULL_DATE - 1;
static_assert(AFC_LAST_DAY - AFC_FIRST_DAY < DATE_OUT_OF_RANGE);

/* Weekly snapshots leave the last one up to this many days before a departure. */
constexpr int MOST_DAYS_ESTIMATED = 7;

/* The weight of the latest departure in the mean pickup that completes such a curve. */
constexpr double PICKUP_SMOOTHING = 0.1;

constexpr int SHORTEST_MONTH = 28;

/* NULL is NaN, so the user's own NaN is kept as infinity, which is refused alike. */
typedef struct Row {
    int64 departure, snapshot; /* as in a key */
    double on_hand, x;
} Row;

typedef AFC_LIST_OF(Row) Rows;

/* What is gathered, one departure at a time. */
typedef struct Gathered {
    AfcSeriesValue value;
    AfcCurves curves;
    AfcSnapshot *free_snapshots;
    int today;        /* the day of the latest snapshot */
    int latest_ahead; /* and that of the latest which is not after its departure */
    double pickup[MOST_DAYS_ESTIMATED + 1]; /* by lead, over the departures so far */
    int pickups[MOST_DAYS_ESTIMATED + 1];
    bool has_estimates, has_ignored;
} Gathered;

static int64 date_argument(FunctionCallInfo fcinfo, int index)
{
    if (PG_ARGISNULL(index))
        return NULL_DATE;
    DateADT day = PG_GETARG_DATEADT(index);
    return day < AFC_FIRST_DAY || day > AFC_LAST_DAY ? DATE_OUT_OF_RANGE : day - AFC_FIRST_DAY;
}

static double number_argument(FunctionCallInfo fcinfo, int index)
{
    if (index >= PG_NARGS() || PG_ARGISNULL(index))
        return NAN;
    return isnan(PG_GETARG_FLOAT8(index)) ? INFINITY : PG_GETARG_FLOAT8(index) + 0.0;
}

static void check_size(int64 rows)
{
    if (rows > AFC_MAX_SNAPSHOTS)
        afc_raise(afc_hint(
            afc_fail(AFC_LIMIT, "a group has more than the limit of %d snapshots",
                     AFC_MAX_SNAPSHOTS),
            "Leave out old departures or early snapshots, or add a missing GROUP BY key."));
}

PG_FUNCTION_INFO_V1(afc_bookings_add);
Datum afc_bookings_add(PG_FUNCTION_ARGS)
{
    AfcCells *cells = afc_cells_state(fcinfo);
    check_size(cells->rows + 1);
    AfcCell *row = afc_cells_add_row(cells, CELLS, 1);
    row[KEY].whole = date_argument(fcinfo, 1) << DATE_BITS | date_argument(fcinfo, 2);
    row[ON_HAND].real = number_argument(fcinfo, 3);
    row[X].real = number_argument(fcinfo, 4);
    PG_RETURN_POINTER(cells);
}

static Rows sorted_rows(const AfcCells *cells)
{
    check_size(cells->rows);
    afc_require_valid_state(cells->count == cells->rows * CELLS);
    int count = (int)cells->rows;
    AfcTimedRow *keys = AFC_NEW(AfcTimedRow, count);
    for (int i = 0; i < count; i++)
        keys[i] = (AfcTimedRow){cells->at[(int64)i * CELLS + KEY].whole, i};
    const AfcTimedRow *order = afc_sort_by_time(keys, count);
    Rows rows = {.at = AFC_NEW(Row, count)};
    for (int i = 0; i < count; i++) {
        CHECK_FOR_INTERRUPTS();
        const AfcCell *row = cells->at + order[i].row * CELLS;
        AFC_APPEND(rows, (Row){order[i].time >> DATE_BITS & NULL_DATE, order[i].time & NULL_DATE,
                               row[ON_HAND].real, row[X].real});
    }
    return rows;
}

static int day_of(int64 date)
{
    return (int)date + AFC_FIRST_DAY;
}

static const char *date_text(int64 date)
{
    if (date >= DATE_OUT_OF_RANGE)
        return date == NULL_DATE ? "NULL" : "out of range";
    return afc_time_text(&(AfcClock){.type = DATEOID}, day_of(date) * USECS_PER_DAY);
}

static AfcStatus refuse(const Row *row, const char *fault, const char *hint)
{
    return afc_hint(afc_fail(AFC_DATA, "%s (departure %s, snapshot %s)", fault,
                             date_text(row->departure), date_text(row->snapshot)),
                    "%s", hint);
}

/* A row without a count, as from a schedule, needs no snapshot. */
static AfcStatus check_row(const Row *row)
{
    bool has_count = !isnan(row->on_hand);
    if (row->departure == NULL_DATE || (row->snapshot == NULL_DATE && has_count))
        return refuse(row, "a row of the bookings has a NULL date",
                      "Leave it out with FILTER (WHERE ...).");
    if (row->departure == DATE_OUT_OF_RANGE || row->snapshot == DATE_OUT_OF_RANGE)
        return refuse(row, "a date of the bookings is out of range",
                      "Look for a mistyped year. Years run from 1 to 9999.");
    if (isinf(row->on_hand) || isinf(row->x))
        return refuse(row, "a value of the bookings is NaN or infinite",
                      "Use NULL for a missing value, and look for a division by zero.");
    if (row->on_hand < 0)
        return refuse(row, "on_hand is negative",
                      "Give the running count net of cancellations, not the change since the last "
                      "snapshot.");
    if (has_count && row->departure - row->snapshot > AFC_MAX_LEAD)
        return refuse(row, "a snapshot is over ten years before its departure",
                      "Look for a mistyped year.");
    return AFC_OK;
}

static AfcStatus check_rows(Rows rows)
{
    const Row *first_late = nullptr;
    bool any_early = false;
    for (int i = 0; i < rows.count; i++) {
        CHECK_FOR_INTERRUPTS();
        const Row *row = &rows.at[i];
        if (i > 0 && row->departure == rows.at[i - 1].departure &&
            row->snapshot == rows.at[i - 1].snapshot && row->departure < DATE_OUT_OF_RANGE)
            return refuse(row, "a departure has two snapshots for one day",
                          "Sum them if they are cabins or flights, add the missing GROUP BY key, "
                          "or keep the day's last one.");
    }
    for (int i = 0; i < rows.count; i++) {
        CHECK_FOR_INTERRUPTS();
        const Row *row = &rows.at[i];
        AFC_TRY(check_row(row));
        if (isnan(row->on_hand))
            continue;
        any_early |= row->snapshot < row->departure;
        if (!first_late && row->snapshot > row->departure)
            first_late = row;
    }
    if (first_late && !any_early)
        return refuse(first_late, "snapshots come after their departures, and none before",
                      "The arguments are departure, snapshot and on_hand, in that order.");
    return AFC_OK;
}

/*
 * The final count is that of the day of departure. Failing that, the first later snapshot gives it.
 * Whatever follows the final count is ignored.
 */
static AfcStatus gather_curve(Gathered *gathered, Rows rows)
{
    AfcCurve curve = {.day = day_of(rows.at[0].departure),
                      .snapshots.at = gathered->free_snapshots};
    for (int k = 0; k < rows.count; k++) {
        const Row *row = &rows.at[k];
        if (isnan(row->on_hand))
            continue;
        if (curve.snapshots.count > 0 && afc_latest_snapshot(&curve).lead <= 0) {
            gathered->has_ignored |= row->on_hand != afc_latest_snapshot(&curve).on_hand;
            continue;
        }
        int lead = (int)(row->departure - row->snapshot);
        if (lead < -AFC_MAX_DAYS_LATE)
            return refuse(row, "a snapshot is over a month after its departure",
                          "Look for a mistyped date, or date a final count by its departure.");
        AFC_APPEND(curve.snapshots, (AfcSnapshot){lead, row->on_hand});
        gathered->today = afc_max(gathered->today, day_of(row->snapshot));
        if (lead >= 0)
            gathered->latest_ahead = afc_max(gathered->latest_ahead, day_of(row->snapshot));
    }
    gathered->free_snapshots += curve.snapshots.count;
    if (curve.snapshots.count > 0)
        AFC_APPEND(gathered->curves.departures, curve);
    return AFC_OK;
}

/* An aircraft may be swapped, so the latest snapshot's x counts; one without a snapshot wins. */
static void add_departure(AfcSeriesValue *value, Rows rows)
{
    int i = value->rows++;
    value->ts[i] = day_of(rows.at[0].departure) * USECS_PER_DAY;
    value->y[i] = value->x[i] = NAN;
    for (int k = 0; k < rows.count; k++)
        if (!isnan(rows.at[k].x))
            value->x[i] = rows.at[k].x;
    value->y_nulls[i] = true;
    value->x_nulls[i] = isnan(value->x[i]);
}

/* One mistyped snapshot must not move today, and with it the start of the forecast. */
static AfcStatus check_today(const Gathered *gathered)
{
    const AfcCurve *late = nullptr;
    for (int i = 0; i < gathered->curves.departures.count; i++) {
        const AfcCurve *curve = &gathered->curves.departures.at[i];
        int lead = afc_latest_snapshot(curve).lead;
        if (lead < 0 && curve->day - lead > gathered->latest_ahead)
            late = curve;
        if (late && lead > 0 && curve->day > gathered->today) {
            int snapshot = late->day - afc_latest_snapshot(late).lead;
            return refuse(&(Row){late->day - AFC_FIRST_DAY, snapshot - AFC_FIRST_DAY},
                          "a snapshot is after its departure, and after those of all that are "
                          "still on sale",
                          "Look for a mistyped date, or date a final count by its departure.");
        }
    }
    return AFC_OK;
}

/*
 * A curve that stops a few days short is completed by the mean pickup over those days. That comes
 * from earlier departures alone, so that no final count depends on a later snapshot.
 */
static double final_count(Gathered *gathered, const AfcCurve *curve)
{
    AfcSnapshot last = afc_latest_snapshot(curve);
    if (last.lead > MOST_DAYS_ESTIMATED)
        return NAN;
    if (last.lead > 0) {
        gathered->has_estimates = true;
        return afc_clamp(round(gathered->pickup[last.lead]) + last.on_hand, 0, DBL_MAX);
    }
    for (int lead = 1; lead <= MOST_DAYS_ESTIMATED && last.lead == 0; lead++) {
        double pickup = last.on_hand - afc_on_hand(curve, lead);
        if (isnan(pickup))
            continue;
        double weight = fmax(1.0 / ++gathered->pickups[lead], PICKUP_SMOOTHING);
        gathered->pickup[lead] = (1 - weight) * gathered->pickup[lead] + weight * pickup;
    }
    return last.on_hand;
}

static void set_final_counts(Gathered *gathered)
{
    AfcSeriesValue *value = &gathered->value;
    for (int c = 0, i = 0; c < gathered->curves.departures.count; c++) {
        CHECK_FOR_INTERRUPTS();
        const AfcCurve *curve = &gathered->curves.departures.at[c];
        if (curve->day > gathered->today)
            break;
        while (value->ts[i] < curve->day * USECS_PER_DAY)
            i++;
        value->y[i] = final_count(gathered, curve);
        value->y_nulls[i] = isnan(value->y[i]);
    }
}

/*
 * Departures on Monday, Wednesday and Friday are daily with gaps, which would not be inferred, so
 * the step is stated. Months are left to inference, and their history ends at the last final count.
 */
static void align_to_today(Gathered *gathered)
{
    AfcSeriesValue *value = &gathered->value;
    bool is_monthly = value->rows > 1;
    for (int i = 1; i < value->rows; i++)
        is_monthly &= value->ts[i] - value->ts[i - 1] >= SHORTEST_MONTH * USECS_PER_DAY;
    if (is_monthly)
        return;
    value->meta.step = (double)Max(afc_common_gap(value->ts, value->rows), USECS_PER_DAY);
    if (gathered->curves.departures.count > 0)
        value->meta.through = (double)(gathered->today * USECS_PER_DAY);
}

static void add_notes(Gathered *gathered)
{
    char note[256] = "";
    if (gathered->has_estimates)
        afc_append(note, sizeof note, "; ",
                   "some departures have no count on the day, so it is estimated from their last "
                   "snapshot");
    if (gathered->has_ignored)
        afc_append(note, sizeof note, "; ", "counts that changed after a departure are ignored");
    gathered->value.meta.note = note[0] ? pstrdup(note) : nullptr;
}

static Rows rows_of_departure(Rows rows, int first)
{
    int end = first + 1;
    while (end < rows.count && rows.at[end].departure == rows.at[first].departure)
        end++;
    return (Rows){end - first, rows.at + first};
}

static void make_room(Gathered *gathered, Rows rows)
{
    int departures = 0;
    for (int i = 0; i < rows.count; i += rows_of_departure(rows, i).count)
        departures++;
    afc_raise_if(afc_check_series_size(departures, 1, AFC_LIMIT));
    AfcSeriesValue *value = &gathered->value;
    value->ts = AFC_NEW(int64, departures);
    value->y = AFC_NEW(double, departures);
    value->x = AFC_NEW(double, departures);
    value->y_nulls = AFC_NEW(bool, departures);
    value->x_nulls = AFC_NEW(bool, departures);
    gathered->curves.departures.at = AFC_NEW(AfcCurve, departures);
    gathered->free_snapshots = AFC_NEW(AfcSnapshot, rows.count);
}

static AfcStatus gather(Gathered *gathered, Rows rows)
{
    make_room(gathered, rows);
    for (int i = 0; i < rows.count && rows.at[i].departure < DATE_OUT_OF_RANGE;) {
        Rows departure = rows_of_departure(rows, i);
        add_departure(&gathered->value, departure);
        i += departure.count;
    }
    AFC_TRY(check_rows(rows));
    for (int i = 0; i < rows.count;) {
        CHECK_FOR_INTERRUPTS();
        Rows departure = rows_of_departure(rows, i);
        AFC_TRY(gather_curve(gathered, departure));
        i += departure.count;
    }
    AFC_TRY(check_today(gathered));
    set_final_counts(gathered);
    align_to_today(gathered);
    add_notes(gathered);
    gathered->value.meta.curves = afc_curves_text(&gathered->curves);
    return AFC_OK;
}

static Datum finish(FunctionCallInfo fcinfo, int regressors)
{
    Gathered gathered = {.value = {.row_type = afc_site(fcinfo)->result->tdtypeid,
                                   .clock.type = DATEOID,
                                   .regressors = regressors},
                         .today = AFC_FIRST_DAY,
                         .latest_ahead = AFC_FIRST_DAY};
    afc_record_reset(&afc_meta_record, &gathered.value.meta);
    AfcScope *scope = afc_scope_open();
    AfcStatus fault = gather(&gathered, sorted_rows((AfcCells *)PG_GETARG_POINTER(0)));
    if (fault)
        afc_meta_add_fault(&gathered.value.meta, fault);
    afc_scope_leave(scope);
    Datum series = afc_series_datum(&gathered.value);
    afc_scope_close(scope);
    return series;
}

PG_FUNCTION_INFO_V1(afc_bookings_finish);
Datum afc_bookings_finish(PG_FUNCTION_ARGS)
{
    return finish(fcinfo, 0);
}

PG_FUNCTION_INFO_V1(afc_bookings_finish_with_x);
Datum afc_bookings_finish_with_x(PG_FUNCTION_ARGS)
{
    return finish(fcinfo, 1);
}
