#include "time/day_keys.h"

#include "time/feasts.h"

#include <stdlib.h>

constexpr int MOST_NAMES = 500;
constexpr int REACH = 31; /* days of a window that are further from its holiday get no key */

static const struct {
    AfcFeast feast;
    int first, last; /* the days around it */
} moving_feasts[AFC_MOVING_FEASTS] = {
    {AFC_EASTER_SUNDAY, -9, 8},    {AFC_ORTHODOX_EASTER, -6, 7},
    {AFC_EASTER_SUNDAY, -51, -42}, /* Carnival */
    {AFC_LUNAR_NEW_YEAR, -15, 24}, {AFC_EID_AL_FITR, -4, 7},
    {AFC_EID_AL_ADHA, -4, 7},      {AFC_DIWALI, -5, 6},
    {AFC_THANKSGIVING, -2, 4},
};

AfcDayKeys afc_keys_by_date(int first_day, int days)
{
    AfcDayKeys keys = {13 * 32, AFC_NEW(int, days)};
    for (int t = 0, year, month = 0, day = 28; t < days; t++) {
        if (++day > 28)
            afc_date_of_day(first_day + t, &year, &month, &day);
        keys.of_day[t] = 32 * month + day;
    }
    return keys;
}

AfcDayKeys afc_keys_by_day_of_month(int first_day, int days)
{
    int *keys = afc_keys_by_date(first_day, days + 3).of_day;
    for (int t = 0; t < days; t++) {
        int day = keys[t] % 32, three_days_on = keys[t + 3] % 32;
        keys[t] = three_days_on < day ? 28 + three_days_on : day;
    }
    return (AfcDayKeys){32, keys};
}

AfcDayKeys afc_keys_by_holiday(AfcHolidays holidays, int first_day, int days)
{
    constexpr int width = 2 * REACH + 1;
    const char *names[MOST_NAMES];
    int name_count = 0, *of_day = AFC_NEW(int, days);
    for (int i = 0; i < holidays.count; i++) {
        const AfcHoliday *holiday = &holidays.at[i];
        int place = holiday->day - first_day, name = 0;
        if (place < -REACH || place >= days + REACH)
            continue;
        afc_check_interrupts();
        while (name < name_count && names[name] != holiday->name &&
               strcmp(names[name], holiday->name) != 0)
            name++;
        if (name == MOST_NAMES)
            continue;
        names[name] = holiday->name;
        name_count = afc_max(name_count, name + 1);
        int last = afc_min(place + afc_min(holiday->after, REACH), days - 1);
        for (int t = afc_max(place - afc_min(holiday->before, REACH), 0); t <= last; t++)
            if (!of_day[t] || abs(t - place) < abs((of_day[t] - 1) % width - REACH))
                of_day[t] = 1 + name * width + REACH + t - place;
    }
    return (AfcDayKeys){1 + name_count * width, of_day};
}

AfcDayKeys afc_keys_by_feast(int feast, int first_day, int days)
{
    assert(feast >= 0 && feast < AFC_MOVING_FEASTS);
    int first = moving_feasts[feast].first, last = moving_feasts[feast].last;
    AfcDayKeys keys = {last - first + 2, AFC_NEW(int, days)};
    AfcInts dates =
        afc_feast_days(moving_feasts[feast].feast, afc_year_within_range(first_day - last),
                       afc_year_within_range(first_day + days - first));
    for (int i = 0; i < dates.count; i++)
        for (int offset = first; offset <= last; offset++) {
            int t = dates.at[i] + offset - first_day;
            if (t >= 0 && t < days)
                keys.of_day[t] = 1 + offset - first;
        }
    return keys;
}
