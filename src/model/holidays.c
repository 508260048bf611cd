/* Windows of days as regressors. */
#include "model/holidays.h"

#include "numeric/stats/summary.h"

constexpr int MAX_REACH = 3660;

/* At a daily step, a window longer than this has a column for each block of days instead. */
constexpr int OWN_WINDOW_COLUMNS = 64;
constexpr int PUBLIC_WINDOW_COLUMNS = 9;

constexpr int NAMED_IN_NOTE = 3;
constexpr size_t LONGEST_NAME_IN_NOTE = 100; /* bytes: a note that is cut may split a character */

static const AfcField holiday_fields[] = {
    AFC_TEXT(AfcHoliday, name),
    AFC_DATE(AfcHoliday, day),
    AFC_INT(AfcHoliday, before, 0, MAX_REACH, AFC_DEFAULT(0), AFC_IS_LIMIT),
    AFC_INT(AfcHoliday, after, 0, MAX_REACH, AFC_DEFAULT(0), AFC_IS_LIMIT),
    AFC_TEXT(AfcHoliday, calendar, AFC_OPTIONAL),
};

AFC_DEFINE_RECORD(afc_holiday_record, AfcHoliday, holiday_fields);

int afc_slot_of_day(const AfcData *data, int day)
{
    double units = (double)day * (double)AFC_MICROSECONDS_PER_DAY;
    if (data->step.unit == AFC_MONTHS) {
        int year, month, day_of_month;
        afc_date_of_day(day, &year, &month, &day_of_month);
        units = (year - 2000) * 12 + month - 1;
    }
    double position = floor((units - (double)data->step.phase) / (double)data->step.size);
    return (int)afc_clamp(position - (double)data->start, -1, data->n + data->horizon);
}

/* Adds the share of each slot that lies in the days [first, last]. */
static void add_window_share(const AfcData *data, int first_day, int last_day, double *column)
{
    int t = afc_max(afc_slot_of_day(data, first_day), 0);
    double begins = afc_slot_day(data, t);
    for (; t < data->n + data->horizon && begins < last_day + 1; t++) {
        double ends = afc_slot_day(data, t + 1);
        double covered = fmin(ends, last_day + 1) - fmax(begins, first_day);
        if (covered > 0)
            column[t] += covered / (ends - begins);
        begins = ends;
    }
}

/* The occurrences of one name. */
typedef struct Group {
    const char *name;
    int before, after; /* the widest */
    bool is_own;
    int block; /* days to a column */
    int first_column, columns;
} Group;

typedef struct Layout {
    Group *groups;
    int group_count;
    int *group_of; /* each holiday's */
    int columns;   /* when this is past the limit, the rest is incomplete */
} Layout;

/* Calendars repeat their names in order, so the search starts after the last one found. */
static int find_group(Layout *layout, const char *name, int last)
{
    for (int tried = 0, g = last; tried < layout->group_count; tried++) {
        g = g + 1 < layout->group_count ? g + 1 : 0;
        if (strcmp(layout->groups[g].name, name) == 0)
            return g;
    }
    layout->groups[layout->group_count].name = name;
    return layout->group_count++;
}

static Layout lay_out(AfcHolidays holidays, AfcStep step)
{
    Layout layout = {.groups = AFC_NEW(Group, afc_min(holidays.count, AFC_MAX_REGRESSORS + 1)),
                     .group_of = AFC_NEW(int, holidays.count)};
    for (int i = 0, g = 0; i < holidays.count && layout.group_count <= AFC_MAX_REGRESSORS; i++) {
        const AfcHoliday *holiday = &holidays.at[i];
        afc_check_interrupts();
        layout.group_of[i] = g = find_group(&layout, holiday->name, g);
        Group *group = &layout.groups[g];
        group->before = afc_max(group->before, holiday->before);
        group->after = afc_max(group->after, holiday->after);
        group->is_own |= !holiday->calendar;
    }
    bool by_day = afc_step_class(step) <= AFC_DAILY;
    for (int g = 0; g < layout.group_count; g++) {
        Group *group = &layout.groups[g];
        int days = group->before + 1 + group->after;
        int most = 1;
        if (by_day)
            most = group->is_own ? OWN_WINDOW_COLUMNS : PUBLIC_WINDOW_COLUMNS;
        group->block = (days + most - 1) / most;
        group->columns = (days + group->block - 1) / group->block;
        group->first_column = layout.columns;
        layout.columns += group->columns;
    }
    return layout;
}

/* A column's days, as offsets from the holiday, within a window that ends at `after`. */
static int first_offset(const Group *group, int column)
{
    return column * group->block - group->before;
}

static int last_offset(const Group *group, int column, int after)
{
    return afc_min(first_offset(group, column + 1) - 1, after);
}

static const char *column_name(const Group *group, int column)
{
    int first = first_offset(group, column), last = last_offset(group, column, group->after);
    if (group->columns == 1 || (first == 0 && last == 0))
        return group->name;
    if (first == last)
        return afc_format("%s %+d", group->name, first);
    return afc_format("%s %+d to %+d", group->name, first, last);
}

static AfcHolidayColumns name_columns(const Layout *layout)
{
    int count = afc_min(layout->columns, AFC_MAX_REGRESSORS + 1);
    AfcHolidayColumns columns = {.names = AFC_NEW(const char *, count)};
    for (int g = 0; g < layout->group_count; g++)
        for (int c = 0; c < layout->groups[g].columns && columns.count < count; c++)
            columns.names[columns.count++] = column_name(&layout->groups[g], c);
    return columns;
}

AfcHolidayColumns afc_holiday_names(AfcHolidays holidays, AfcStep step)
{
    Layout layout = lay_out(holidays, step);
    return name_columns(&layout);
}

/* Outside a calendar's years its holidays would be missed in silence. */
static AfcStatus check_calendar_span(AfcHolidays holidays, const char *calendar,
                                     const AfcData *data)
{
    int first = INT_MAX, last = INT_MIN;
    for (int i = 0; i < holidays.count; i++) {
        const AfcHoliday *holiday = &holidays.at[i];
        if (holiday->calendar && strcmp(holiday->calendar, calendar) == 0) {
            first = afc_min(first, holiday->day);
            last = afc_max(last, holiday->day);
        }
    }
    if (first > last)
        return AFC_OK;
    int end = data->n + data->horizon, first_year = afc_year_of_day(first),
        last_year = afc_year_of_day(last);
    if (afc_slot_day(data, end - 1) < afc_day_of_date(last_year + 1, 1, 1) &&
        afc_slot_day(data, end) > afc_day_of_date(first_year, 1, 1))
        return AFC_OK;
    return afc_hint(afc_fail(AFC_DATA, "the %s holidays cover %d to %d, but not %s", calendar,
                             first_year, last_year, afc_label(data, end - 1)),
                    "Keep the horizon within those years, or list the days with holiday().");
}

static AfcStatus check_size(const Layout *layout, const AfcData *data)
{
    if (layout->columns > AFC_MAX_REGRESSORS)
        return afc_hint(
            afc_fail(AFC_LIMIT, "the holidays need more than %d regressors", AFC_MAX_REGRESSORS),
            "Give the occurrences of a holiday one name, or shorten the windows.");
    if ((int64_t)layout->columns * (data->n + data->horizon) > AFC_MAX_CELLS)
        return afc_hint(afc_fail(AFC_DATA_LIMIT,
                                 "%d holiday regressors over %d steps are more than %d cells",
                                 layout->columns, data->n + data->horizon, AFC_MAX_CELLS),
                        "Use fewer holidays or a shorter history.");
    return AFC_OK;
}

/* The days that one occurrence gives to one column. */
typedef struct Piece {
    int column, first, last;
} Piece;

/* qsort can't be cancelled. A key is the first day times the count, plus the piece's place. */
static const double *sorted_keys(const Piece *pieces, int count)
{
    double *keys = AFC_NEW(double, count);
    for (int i = 0; i < count; i++)
        keys[i] = (double)pieces[i].first * count + i;
    afc_sort(keys, count);
    return keys;
}

static bool touches(const AfcHoliday *holiday, double begins, double ends)
{
    return holiday->day + holiday->after + 1 > begins && holiday->day - holiday->before < ends;
}

/* Lists the pieces that touch the data, or only counts them. */
static int cut_pieces(AfcHolidays holidays, const Layout *layout, const AfcData *data,
                      Piece *pieces)
{
    double begins = afc_slot_day(data, 0), ends = afc_slot_day(data, data->n + data->horizon);
    int count = 0;
    for (int i = 0; i < holidays.count; i++) {
        const AfcHoliday *holiday = &holidays.at[i];
        if (!touches(holiday, begins, ends))
            continue;
        const Group *group = &layout->groups[layout->group_of[i]];
        for (int c = 0; c < group->columns; c++) {
            if (pieces)
                pieces[count] =
                    (Piece){group->first_column + c,
                            holiday->day + afc_max(first_offset(group, c), -holiday->before),
                            holiday->day + last_offset(group, c, holiday->after)};
            count++;
        }
    }
    return count;
}

/* In order of time, so that a day which two occurrences of a name share is counted once. */
static double *fill_columns(AfcHolidays holidays, const Layout *layout, const AfcData *data)
{
    size_t length = (size_t)data->n + (size_t)data->horizon;
    double *x = AFC_NEW(double, length *(size_t)layout->columns);
    AfcScope *scope = afc_scope_open();
    Piece *pieces = AFC_NEW(Piece, cut_pieces(holidays, layout, data, nullptr));
    int count = cut_pieces(holidays, layout, data, pieces);
    const double *keys = sorted_keys(pieces, count);
    int *next_day = AFC_NEW(int, layout->columns);
    for (int c = 0; c < layout->columns; c++)
        next_day[c] = INT_MIN;
    for (int i = 0; i < count; i++) {
        const Piece *piece = pieces + afc_floor_mod((int64_t)keys[i], count);
        int first = afc_max(piece->first, next_day[piece->column]);
        if (first > piece->last)
            continue;
        afc_check_interrupts();
        add_window_share(data, first, piece->last, x + length * (size_t)piece->column);
        next_day[piece->column] = piece->last + 1;
    }
    afc_scope_close(scope);
    return x;
}

AfcStatus afc_holiday_columns(AfcHolidays holidays, const AfcData *data, AfcHolidayColumns *columns)
{
    *columns = (AfcHolidayColumns){};
    if (holidays.count == 0)
        return AFC_OK;
    if (!afc_has_calendar(data))
        return afc_hint(afc_fail(AFC_ARGUMENT, "holidays need a series of dates or timestamps"),
                        "Build the series on a date, such as make_date(year, 1, 1).");
    for (int i = 0; afc_calendar_names[i]; i++)
        AFC_TRY(check_calendar_span(holidays, afc_calendar_names[i], data));
    Layout layout = lay_out(holidays, data->step);
    AFC_TRY(check_size(&layout, data));
    *columns = name_columns(&layout);
    columns->x = fill_columns(holidays, &layout, data);
    return AFC_OK;
}

AfcHolidays afc_holidays_of(const AfcModel *model)
{
    const AfcRecord *options = &model->kind->options;
    for (int i = 0; i < options->count; i++)
        if (options->fields[i].record == &afc_holiday_record) {
            AfcList list = afc_field_values(&options->fields[i], model->options);
            return (AfcHolidays){list.count, list.at};
        }
    return (AfcHolidays){};
}

/* Whether training saw a y in the window. Where the data no longer shows, it is taken to have. */
static bool was_met(const AfcHoliday *holiday, const AfcModel *fitted, const AfcData *data)
{
    int64_t start = (int64_t)fitted->training.start;
    if (!touches(holiday, afc_position_day(data->step, start),
                 afc_position_day(data->step, start + fitted->training.length)))
        return false;
    int t = afc_slot_of_day(data, holiday->day - holiday->before);
    if (t < 0 || t >= data->n)
        return true;
    for (; t < data->n && afc_slot_day(data, t) < holiday->day + holiday->after + 1; t++) {
        afc_check_interrupts();
        if (!isnan(data->y[t]))
            return true;
    }
    return false;
}

void afc_note_unmet_holidays(const AfcModel *fitted, const AfcData *data, AfcPath *path)
{
    AfcHolidays holidays = afc_holidays_of(fitted);
    if (holidays.count == 0 || data->horizon == 0 || !afc_has_calendar(data))
        return;
    Layout layout = lay_out(holidays, data->step);
    bool *is_met = AFC_NEW(bool, layout.group_count), *is_due = AFC_NEW(bool, layout.group_count);
    double begins = afc_slot_day(data, data->n), ends = afc_slot_day(data, data->n + data->horizon);
    for (int i = 0; i < holidays.count; i++) {
        int g = layout.group_of[i];
        is_due[g] = is_due[g] || touches(&holidays.at[i], begins, ends);
        is_met[g] = is_met[g] || was_met(&holidays.at[i], fitted, data);
    }
    const char *names = nullptr;
    int unmet = 0;
    for (int g = 0; g < layout.group_count; g++) {
        if (!is_due[g] || is_met[g] || ++unmet > NAMED_IN_NOTE)
            continue;
        const char *name = layout.groups[g].name;
        if (strlen(name) > LONGEST_NAME_IN_NOTE)
            name = "a holiday";
        names = names ? afc_format("%s, %s", names, name) : name;
    }
    if (unmet > NAMED_IN_NOTE)
        names = afc_format("%s and %d more", names, unmet - NAMED_IN_NOTE);
    if (unmet > 0)
        afc_path_note(path, "no effect is forecast for %s, which the history never met", names);
}
