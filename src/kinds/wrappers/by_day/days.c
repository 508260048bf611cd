#include "kinds/wrappers/by_day/days.h"

#include "numeric/stats/summary.h"
#include "time/feasts.h"

/* A day has a total if it has this share of the values that such a weekday usually has. */
constexpr double LEAST_KNOWN = 0.8;

/* For each cell of the week: the mean of y, and the share of the weeks that have one. */
typedef struct UsualWeek {
    double *mean, *presence;
} UsualWeek;

static UsualWeek usual_week(const AfcDays *days, const AfcData *data)
{
    int cells = 7 * days->per_day;
    UsualWeek week = {AFC_NEW(double, cells), AFC_NEW(double, cells)};
    for (int t = 0, cell = days->offset; t < data->n; t++, cell = cell + 1 < cells ? cell + 1 : 0)
        if (!isnan(data->y[t])) {
            week.mean[cell] += data->y[t];
            week.presence[cell]++;
        }
    for (int cell = 0; cell < cells; cell++)
        week.mean[cell] /= fmax(week.presence[cell], 1);
    /* Whole days that are missing say nothing of which slots a day has. */
    for (int weekday = 0; weekday < 7; weekday++) {
        double *presence = afc_day_row(days, week.presence, weekday);
        double most = afc_magnitude(presence, days->per_day);
        for (int slot = 0; slot < days->per_day; slot++)
            presence[slot] /= most;
    }
    return week;
}

/* Fills a day's gaps with the usual values, moved to its level, and returns its total or NaN. */
static double complete_day(const AfcDays *days, const double *usual, const double *presence,
                           double *y)
{
    double sum = 0, usual_sum = 0, seen = 0, expected = 0, count = 0;
    for (int slot = 0; slot < days->per_day; slot++) {
        expected += afc_square(presence[slot]);
        if (isnan(y[slot]))
            continue;
        sum += y[slot];
        usual_sum += usual[slot];
        seen += presence[slot];
        count++;
    }
    if (count == 0 || seen < LEAST_KNOWN * expected)
        return NAN;
    double factor = !days->is_signed && usual_sum > 0 ? sum / usual_sum : 1;
    double amount = days->is_signed ? (sum - usual_sum) / count : 0;
    for (int slot = 0; count < days->per_day && slot < days->per_day; slot++)
        if (isnan(y[slot])) {
            y[slot] = presence[slot] > 0 ? factor * usual[slot] + amount : 0;
            sum += y[slot];
        }
    return sum;
}

static AfcDays lay_out(const AfcData *data, bool is_signed)
{
    assert(data->step.unit == AFC_MICROSECONDS && AFC_MICROSECONDS_PER_DAY % data->step.size == 0);
    AfcDays days = {.per_day = (int)(AFC_MICROSECONDS_PER_DAY / data->step.size),
                    .is_signed = is_signed};
    days.first_day =
        afc_next_weekday((int)afc_floor_div(data->start, days.per_day) - 6, AFC_SUNDAY);
    days.offset = (int)(data->start - (int64_t)days.first_day * days.per_day);
    days.count = 7 * ((days.offset + data->n + data->horizon - 1) / (7 * days.per_day) + 1);
    return days;
}

AfcDays afc_days(const AfcData *data, bool is_signed)
{
    AfcDays days = lay_out(data, is_signed);
    UsualWeek week = usual_week(&days, data);
    int begun = (days.offset + data->n - 1) / days.per_day + 1;
    days.total = afc_filled(NAN, (size_t)days.count);
    days.has_shape = AFC_NEW(bool, days.count);
    days.shape = afc_filled(NAN, (size_t)begun * (size_t)days.per_day);
    memcpy(days.shape + days.offset, data->y, (size_t)data->n * sizeof *data->y);
    for (int day = 0; day < begun; day++) {
        afc_check_interrupts();
        double *y = afc_day_row(&days, days.shape, day);
        days.total[day] = complete_day(&days, afc_day_row(&days, week.mean, day % 7),
                                       afc_day_row(&days, week.presence, day % 7), y);
        double mean = days.total[day] / days.per_day;
        days.has_shape[day] = is_signed ? isfinite(mean) : isnormal(mean) && mean > 0;
        double unit = is_signed ? 1 : 1 / mean;
        for (int slot = 0; slot < days.per_day; slot++)
            y[slot] = days.has_shape[day] ? (y[slot] - mean) * unit : 0;
    }
    days.known_end = afc_known_end(days.total, begun);
    return days;
}

static const char *label_day(const AfcLabeller *self, int64_t position)
{
    int year, month, day;
    afc_date_of_day((int)position, &year, &month, &day);
    return afc_format("%04d-%02d-%02d", year, month, day);
}

AfcData afc_daily_totals(const AfcDays *days)
{
    static const AfcLabeller labeller = {label_day};
    return (AfcData){.n = days->known_end,
                     .horizon = days->count - days->known_end,
                     .y = days->total,
                     .step = {AFC_MICROSECONDS, AFC_MICROSECONDS_PER_DAY, 0},
                     .start = days->first_day,
                     .labeller = &labeller};
}
