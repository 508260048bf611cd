#include "pg/series/month_label.h"

#include "miscadmin.h"
#include "utils/datetime.h"

#include "base/util.h"

constexpr int DAYS_IN_WEEK = 7;
constexpr unsigned MONDAY_TO_FRIDAY = 0b0011111;
constexpr unsigned SUNDAY_TO_THURSDAY = 0b1001111;

/* A holiday pushes a business day further, as China's first week of October does. */
constexpr int LONGEST_HOLIDAY = 10;

/* Fewer rows than these follow some rule by chance. */
constexpr int FEWEST_BUSINESS_DAYS = 4;
constexpr int FEWEST_WEEKDAYS = 6;

static int days_in_month(int year, int month)
{
    return day_tab[isleap(year)][month - 1];
}

AfcMonthDay afc_month_day(int64 wall)
{
    int year, month, day;
    afc_date_of_day((int)afc_floor_div(wall, USECS_PER_DAY), &year, &month, &day);
    return (AfcMonthDay){(year - 2000) * 12 + month - 1, day, day == days_in_month(year, month)};
}

int64 afc_month_time(int64 month, int day)
{
    int year = 2000 + (int)afc_floor_div(month, 12), of_year = (int)afc_floor_mod(month, 12) + 1;
    return afc_day_of_date(year, of_year, afc_min(day, days_in_month(year, of_year))) *
           USECS_PER_DAY;
}

/* 2000-01-01 was a Saturday. */
static unsigned weekday_bit(int64 wall)
{
    return 1U << afc_floor_mod(afc_floor_div(wall, USECS_PER_DAY) + 5, DAYS_IN_WEEK);
}

int64 afc_label_time(AfcMonthLabel label, int64 month)
{
    assert(label.direction == 0 || label.weekdays != 0);
    int64 time = afc_month_time(month, label.day);
    while (label.direction != 0 && !(label.weekdays & weekday_bit(time)))
        time += label.direction * USECS_PER_DAY;
    return time;
}

/* How many rows are on the label's day; 0 if some row is off it by more than a holiday explains. */
static int count_matches(AfcMonthLabel label, const int64 *wall, int rows)
{
    int matches = 0;
    for (int i = 0; i < rows; i++) {
        CHECK_FOR_INTERRUPTS();
        int64 labelled = afc_label_time(label, afc_month_day(wall[i]).month);
        int64 further = label.direction * afc_floor_div(wall[i] - labelled, USECS_PER_DAY);
        if (further < 0 || further > LONGEST_HOLIDAY)
            return 0;
        matches += further == 0;
    }
    return matches;
}

/* Every row is the first to fourth, or the last, of one weekday in its month. */
static bool find_one_weekday(const int64 *wall, int rows, AfcMonthLabel *label)
{
    unsigned weekday = weekday_bit(wall[0]);
    int week_start = (afc_month_day(wall[0]).day - 1) / DAYS_IN_WEEK * DAYS_IN_WEEK + 1;
    const AfcMonthLabel labels[] = {{AFC_LAST_OF_MONTH, -1, weekday},
                                    {afc_min(week_start, 3 * DAYS_IN_WEEK + 1), 1, weekday}};
    for (int k = 0; k < AFC_COUNT(labels); k++)
        if (count_matches(labels[k], wall, rows) == rows) {
            *label = labels[k];
            return true;
        }
    return false;
}

/* Most rows are on a set day, or else on the business day before it, or on that after it. */
static bool find_business_day(const int64 *wall, int rows, AfcMonthLabel *label)
{
    int earliest = AFC_LAST_OF_MONTH, latest = 1;
    for (int i = 0; i < rows; i++) {
        AfcMonthDay date = afc_month_day(wall[i]);
        earliest = afc_min(earliest, date.day);
        latest = afc_max(latest, date.day);
    }
    /* Looking on from too near a month's edge would leave the month. */
    const AfcMonthLabel labels[] = {{AFC_LAST_OF_MONTH, -1},
                                    {1, 1},
                                    {afc_min(earliest, 3 * DAYS_IN_WEEK + 5), 1},
                                    {afc_max(latest, 3), -1}};
    const unsigned working_weeks[] = {MONDAY_TO_FRIDAY, SUNDAY_TO_THURSDAY};
    /* Holidays move at most a third of a year's labels. */
    int best = (2 * rows - 1) / 3;
    bool found = false;
    for (int w = 0; w < AFC_COUNT(working_weeks); w++)
        for (int k = 0; k < AFC_COUNT(labels); k++) {
            AfcMonthLabel tried = {labels[k].day, labels[k].direction, working_weeks[w]};
            int matches = count_matches(tried, wall, rows);
            if (matches > best) {
                best = matches;
                *label = tried;
                found = true;
            }
        }
    return found;
}

bool afc_find_weekday_label(const int64 *wall, int rows, AfcMonthLabel *label)
{
    return (rows >= FEWEST_WEEKDAYS && find_one_weekday(wall, rows, label)) ||
           (rows >= FEWEST_BUSINESS_DAYS && find_business_day(wall, rows, label));
}
