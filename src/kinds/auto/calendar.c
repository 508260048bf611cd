#include "kinds/auto/calendar.h"

#include "model/holidays.h"

constexpr double LEAST_LENGTH_EFFECT = 0.4;

const AfcCalendarGroup afc_calendar_groups[] = {
    [AFC_LEAP_DAY] = {"leap day", 0, 1},
    [AFC_WEEKDAY_MIX] = {"weekday mix", 1, 8},
    [AFC_EASTER] = {"Easter", 9, 2},
    [AFC_SPRING_FESTIVAL] = {"Spring Festival", 11, 4},
};

const char *const afc_calendar_terms[] = {
    "leap day",
    "Saturdays",
    "Sundays",
    "Mondays",
    "Tuesdays",
    "Wednesdays",
    "Thursdays",
    "Fridays",
    "weekends",
    "before Easter",
    "from Easter",
    "before Spring Festival",
    "Spring Festival day",
    "Spring Festival week",
    "after Spring Festival",
};

/* The feasts' columns, in order. Each is the share of its window that falls in the slot. */
static const struct {
    int (*feast)(int year);
    int first, last;
} windows[] = {
    {afc_easter, -14, -1},       {afc_easter, 0, 7},          {afc_spring_festival, -15, -1},
    {afc_spring_festival, 0, 0}, {afc_spring_festival, 0, 6}, {afc_spring_festival, 7, 24},
};

bool afc_calendar_applies(AfcStep step)
{
    return afc_step_class(step) == AFC_WEEKLY || afc_step_class(step) == AFC_MONTHLY;
}

static void add_day_counts(const AfcData *data, const double *begins, double *x, size_t length)
{
    for (size_t t = 0; t < length; t++) {
        int days = (int)(begins[t + 1] - begins[t]);
        int weekday = (int)afc_floor_mod((int64_t)begins[t], 7);
        if (data->step.size == 1 && days < 30)
            x[t] = log(days / 28.25);
        for (int k = 0; k < 7; k++)
            x[(size_t)(1 + (weekday + k) % 7) * length + t] = (k < days % 7) - days % 7 / 7.0;
        /* Redundant, so that the ridge favours a difference between weekends and the rest. */
        x[8 * length + t] = 2 * x[length + t] + x[2 * length + t];
    }
}

static void add_feasts(const double *begins, double *x, size_t length)
{
    for (size_t t = 0; t < length; t++) {
        int year, month, day;
        afc_date_of_day((int)afc_clamp(begins[t + 1] - 1, AFC_FIRST_DAY, AFC_LAST_DAY), &year,
                        &month, &day);
        for (int w = 0; month < 8 && w < AFC_COUNT(windows); w++) {
            double feast = windows[w].feast(year);
            double covered = fmin(begins[t + 1], feast + windows[w].last + 1) -
                             fmax(begins[t], feast + windows[w].first);
            x[(size_t)w * length + t] = fmax(covered, 0) / (windows[w].last + 1 - windows[w].first);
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
