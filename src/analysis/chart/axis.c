#include "analysis/chart/axis.h"

#include <float.h>

constexpr int TIME_INTERVALS = 10; /* the most between the ticks of a time axis */
constexpr int SECONDS_PER_DAY = 86400;
constexpr double DAYS_PER_MONTH = AFC_DAYS_PER_YEAR / 12;
constexpr int FIRST_MONDAY = 2; /* 2000-01-03 */

/* The least of 1, 2 or 5 times a power of ten that reaches `least`. */
static double round_step(double least)
{
    static const int multiples[] = {1, 2, 5};
    double power = pow(10, floor(log10(least)));
    for (int i = 0; i < AFC_COUNT(multiples); i++)
        if (least / power * (1 - 1e-9) <= multiples[i])
            return power * multiples[i];
    return power * 10;
}

static void add_tick(AfcAxis *axis, double at, const char *label, const char *context)
{
    if (axis->count == AFC_MAX_TICKS || !(at >= axis->low && at <= axis->high))
        return;
    for (int i = 0; context && i < axis->count; i++)
        if (axis->ticks[i].context && strcmp(axis->ticks[i].context, context) == 0)
            context = nullptr;
    axis->ticks[axis->count++] = (AfcTick){at, label, context};
}

static const char *with_commas(const char *number)
{
    char *grouped = AFC_NEW(char, 2 * strlen(number) + 1), *end = grouped;
    if (*number == '-')
        *end++ = *number++;
    for (size_t left = strspn(number, "0123456789"); *number; left -= left > 0) {
        *end++ = *number++;
        if (left > 1 && left % 3 == 1)
            *end++ = ',';
    }
    return grouped;
}

/* With just the digits that tell ticks a `step` apart, on an axis that reaches `size`. */
static const char *value_label(double value, double step, double size)
{
    static const char *const suffixes[] = {"", "", "M", "B", "T"};
    int last_digit = (int)floor(log10(step) + 1e-9), first_digit = (int)floor(log10(size) + 1e-9);
    if (value == 0)
        return "0";
    if (first_digit >= 15 || first_digit < -4)
        return afc_format("%.*g", afc_max(first_digit - last_digit, 0) + 1, value);
    int thousands = first_digit >= 6 ? first_digit / 3 : 0;
    int decimals = afc_max(3 * thousands - last_digit, 0);
    return with_commas(
        afc_format("%.*f%s", decimals, value / pow(1000, thousands), suffixes[thousands]));
}

const char *afc_value_in_words(double value)
{
    /* Three digits, unless the rest come before the decimal point or the value is whole. */
    double size = fmax(fabs(value), 1e-300);
    bool is_whole = size < 100 && value == floor(value);
    return value_label(value, is_whole ? 1 : size / 100, size);
}

AfcAxis afc_value_axis(double low, double high, int intervals)
{
    double size = fmax(fabs(low), fabs(high));
    if (!(size >= 1e-300)) {
        low = 0;
        high = 1;
    } else if (high - low < size * 1e-9) {
        low = fmax(low - size / 10, -DBL_MAX);
        high = fmin(high + size / 10, DBL_MAX);
    }
    double step = round_step(high / intervals - low / intervals);
    double first = floor(low / step), last = ceil(high / step);
    AfcAxis axis = {.low = fmax(first * step, -DBL_MAX), .high = fmin(last * step, DBL_MAX)};
    size = fmax(fabs(axis.low), fabs(axis.high));
    for (int i = 0; i < AFC_MAX_TICKS && first + i <= last; i++)
        add_tick(&axis, (first + i) * step, value_label((first + i) * step, step, size), nullptr);
    return axis;
}

AfcAxis afc_number_axis(double low, double high)
{
    AfcAxis axis = {.low = low, .high = high};
    int intervals = fmax(fabs(low), fabs(high)) < 1e7 ? TIME_INTERVALS : 4; /* long labels */
    double step = round_step(fmax((high - low) / intervals, 1)), first = ceil(low / step);
    for (int i = 0; i <= intervals; i++)
        add_tick(&axis, (first + i) * step, afc_format("%.0f", (first + i) * step), nullptr);
    return axis;
}

typedef struct Date {
    int year, month, day;
} Date;

static Date date_of(double days)
{
    Date date;
    afc_date_of_day((int)floor(days), &date.year, &date.month, &date.day);
    return date;
}

static const char *month_name(int month)
{
    static const char *const names[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                        "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    return names[month - 1];
}

static const char *year_name(int year)
{
    return year > 0 ? afc_format("%d", year) : afc_format("%d BC", 1 - year);
}

const char *afc_time_in_words(double time, AfcStep step)
{
    if (step.unit == AFC_NUMBERS)
        return afc_format("%.0f", time);
    double seconds = round(time * SECONDS_PER_DAY);
    Date date = date_of(seconds / SECONDS_PER_DAY);
    if (step.unit == AFC_MONTHS && step.size % 12 == 0)
        return year_name(date.year);
    const char *month = afc_format("%s %s", month_name(date.month), year_name(date.year));
    if (step.unit == AFC_MONTHS)
        return month;
    if (afc_step_class(step) != AFC_SUBDAILY)
        return afc_format("%d %s", date.day, month);
    int clock = (int)afc_floor_mod((int64_t)seconds, SECONDS_PER_DAY);
    return afc_format("%02d:%02d on %d %s", clock / 3600, clock / 60 % 60, date.day, month);
}

static void add_month_ticks(AfcAxis *axis, int64_t step)
{
    Date first = date_of(axis->low), last = date_of(axis->high);
    int64_t end = last.year * INT64_C(12) + last.month;
    int64_t months = afc_floor_div(first.year * INT64_C(12) + first.month - 2 + step, step) * step;
    for (; months < end; months += step) {
        int year = (int)afc_floor_div(months, 12), month = (int)afc_floor_mod(months, 12) + 1;
        double at = afc_day_of_date(year, month, 1);
        if (step >= 12)
            add_tick(axis, at, year_name(year), nullptr);
        else
            add_tick(axis, at, month_name(month), year_name(year));
    }
}

/* Ticks a week or more apart fall on Mondays. */
static void add_clock_ticks(AfcAxis *axis, int64_t step)
{
    int64_t origin = step >= 7 * SECONDS_PER_DAY ? FIRST_MONDAY * SECONDS_PER_DAY : 0;
    int64_t seconds = (int64_t)floor(axis->low * SECONDS_PER_DAY);
    seconds -= afc_floor_mod(seconds - origin, step);
    for (int i = 0; i < AFC_MAX_TICKS; i++, seconds += step) {
        double at = (double)seconds / SECONDS_PER_DAY;
        if (at < axis->low || at > axis->high)
            continue;
        Date date = date_of(at);
        const char *day = afc_format("%d %s", date.day, month_name(date.month));
        if (step >= SECONDS_PER_DAY) {
            add_tick(axis, at, day, year_name(date.year));
            continue;
        }
        int clock = (int)afc_floor_mod(seconds, SECONDS_PER_DAY);
        const char *label = afc_format("%02d:%02d", clock / 3600, clock / 60 % 60);
        add_tick(axis, at, step < 60 ? afc_format("%s:%02d", label, clock % 60) : label,
                 afc_format("%s %s", day, year_name(date.year)));
    }
}

AfcAxis afc_calendar_axis(double low, double high, double step_days)
{
    enum { MINUTE = 60, HOUR = 3600, DAY = SECONDS_PER_DAY };
    static const int clock_steps[] = {1,      2,          5,          15,          30,
                                      MINUTE, 2 * MINUTE, 5 * MINUTE, 15 * MINUTE, 30 * MINUTE,
                                      HOUR,   2 * HOUR,   3 * HOUR,   6 * HOUR,    12 * HOUR,
                                      DAY,    2 * DAY,    4 * DAY,    7 * DAY,     14 * DAY};
    static const int month_steps[] = {1, 2, 3, 6};

    AfcAxis axis = {.low = low, .high = high};
    double least = fmax((high - low) / TIME_INTERVALS, step_days * 0.99);
    for (int i = 0; i < AFC_COUNT(clock_steps); i++) {
        if (clock_steps[i] >= least * DAY) {
            add_clock_ticks(&axis, clock_steps[i]);
            return axis;
        }
    }
    for (int i = 0; i < AFC_COUNT(month_steps); i++) {
        if (month_steps[i] * DAYS_PER_MONTH >= least) {
            add_month_ticks(&axis, month_steps[i]);
            return axis;
        }
    }
    add_month_ticks(&axis, 12 * (int64_t)round_step(fmax(least / AFC_DAYS_PER_YEAR, 1)));
    return axis;
}
