#include "kinds/auto/calendar.h"

#include "model/holidays.h"
#include "time/feasts.h"

/* Totals grow in step with a month's length and averages not at all; this lies between. */
constexpr double LEAST_LENGTH_EFFECT = 0.4;
constexpr int WEEKEND_COLUMN = 8;

/* A feast that few series keep has long odds, so that chance seldom brings it in. */
const AfcCalendarGroup afc_calendar_groups[] = {
    [AFC_LEAP_DAY] = {"leap day", 0, 1},
    [AFC_WEEKDAY_MIX] = {"weekday mix", 1, 8, 0.25, 1},
    [AFC_EASTER] = {"Easter", 9, 2, 0.7, 0.3},
    [AFC_SPRING_FESTIVAL] = {"Spring Festival", 11, 4, 1, 0.01},
    {"Orthodox Easter", 15, 2, 1, 0.002},
    {"Carnival", 17, 1, 1, 0.002},
    {"Ramadan and Eid", 18, 3, 1, 0.002},
    {"Diwali", 21, 2, 1, 0.002},
    {"Thanksgiving", 23, 1, 1, 0.002},
};

/* clang-format off */
const char *const afc_calendar_terms[] = {
    "leap day",
    "Saturdays", "Sundays", "Mondays", "Tuesdays", "Wednesdays", "Thursdays", "Fridays", "weekends",
    "before Easter", "from Easter",
    "before Spring Festival", "Spring Festival day", "Spring Festival week", "after Spring Festival",
    "before Orthodox Easter", "from Orthodox Easter",
    "Carnival",
    "Ramadan", "Eid al-Fitr", "Eid al-Adha",
    "before Diwali", "from Diwali",
    "Thanksgiving",
};

/* The feasts' columns, in the same order: the days from `first` to `last` around each. */
static const struct { AfcFeast feast; int first, last; } windows[] = {
    {AFC_EASTER_SUNDAY, -14, -1}, {AFC_EASTER_SUNDAY, 0, 7},
    {AFC_LUNAR_NEW_YEAR, -15, -1}, {AFC_LUNAR_NEW_YEAR, 0, 0}, {AFC_LUNAR_NEW_YEAR, 0, 6},
    {AFC_LUNAR_NEW_YEAR, 7, 24},
    {AFC_ORTHODOX_EASTER, -7, -1}, {AFC_ORTHODOX_EASTER, 0, 7},
    {AFC_EASTER_SUNDAY, -51, -46},
    {AFC_EID_AL_FITR, -29, -1}, {AFC_EID_AL_FITR, -1, 5}, {AFC_EID_AL_ADHA, -1, 5},
    {AFC_DIWALI, -7, -1}, {AFC_DIWALI, 0, 7},
    {AFC_THANKSGIVING, -1, 4},
};
/* clang-format on */

bool afc_calendar_applies(AfcStep step)
{
    return afc_step_class(step) == AFC_WEEKLY || afc_step_class(step) == AFC_MONTHLY;
}

/* February's length, and how many more of each weekday a slot has than its length would give. */
static void add_day_counts(const AfcData *data, const double *begins, double *x, size_t length)
{
    for (size_t t = 0; t < length; t++) {
        int days = (int)(begins[t + 1] - begins[t]), first = afc_weekday((int64_t)begins[t]);
        if (data->step.size == 1 && days < 30)
            x[t] = log(days / 28.25);
        double *weekdays = x + length + t;
        for (int k = 0; k < 7; k++)
            weekdays[(size_t)((first + k) % 7) * length] = (k < days % 7) - days % 7 / 7.0;
        /* Redundant, so that the ridge favours a difference between weekends and the rest. */
        x[WEEKEND_COLUMN * length + t] = 2 * weekdays[0] + weekdays[length];
    }
}

/* The share of each window that falls in each slot. */
static void add_feasts(const double *begins, double *x, size_t length)
{
    int first_year = afc_year_within_range(begins[0]);
    int last_year = afc_year_within_range(begins[length] + 60);
    AfcInts days = {};
    for (int w = 0; w < AFC_COUNT(windows); w++, x += length) {
        if (w == 0 || windows[w].feast != windows[w - 1].feast)
            days = afc_feast_days(windows[w].feast, first_year - 1, last_year);
        size_t slot = 0;
        for (int i = 0; i < days.count; i++) {
            double from = days.at[i] + windows[w].first, to = days.at[i] + windows[w].last + 1;
            while (slot < length && begins[slot + 1] <= from)
                slot++;
            for (size_t t = slot; t < length && begins[t] < to; t++)
                x[t] += (fmin(begins[t + 1], to) - fmax(begins[t], from)) / (to - from);
        }
    }
}

double *afc_calendar_columns(const AfcData *data)
{
    size_t length = (size_t)data->n + (size_t)data->horizon;
    double *x = AFC_NEW(double, length *AFC_CALENDAR_COLUMNS),
           *begins = AFC_NEW(double, length + 1);
    for (size_t t = 0; t <= length; t++)
        begins[t] = afc_slot_day(data, (int)t);
    if (data->step.unit == AFC_MONTHS)
        add_day_counts(data, begins, x, length);
    afc_check_interrupts();
    add_feasts(begins, x + (size_t)afc_calendar_groups[AFC_EASTER].first * length, length);
    return x;
}

/* Fourth differences leave the zigzag of the months' lengths, and little of any smooth season. */
bool afc_follows_month_length(const double *z, const AfcData *data)
{
    static const double stencil[] = {1, -4, 6, -4, 1};
    if (data->step.unit != AFC_MONTHS || data->step.size != 1)
        return false;
    double *length = AFC_NEW(double, data->n), products = 0, squares = 0;
    for (int t = 0; t < data->n; t++)
        length[t] = log(afc_slot_day(data, t + 1) - afc_slot_day(data, t));
    for (int t = 0; t + AFC_COUNT(stencil) <= data->n; t++) {
        double of_z = 0, of_length = 0;
        for (int k = 0; k < AFC_COUNT(stencil); k++) {
            of_z += stencil[k] * z[t + k];
            of_length += stencil[k] * length[t + k];
        }
        products += isnan(of_z) ? 0 : of_z * of_length;
        squares += isnan(of_z) ? 0 : of_length * of_length;
    }
    return products > LEAST_LENGTH_EFFECT * squares;
}
