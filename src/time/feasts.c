/* bench/calendars.py checks every date against the Python package `holidays`. */
#include "time/feasts.h"

constexpr double TROPICAL_YEAR = 365.242194; /* days */
constexpr double SYNODIC_MONTH = 29.530589;
constexpr double FIRST_NEW_MOON = 5.6; /* of 2000, by the moon's mean motion */

/* The Sunday after the Paschal full moon, which follows from the Gregorian epact. */
static int easter(int year)
{
    int golden = (int)afc_floor_mod(year, 19) + 1, century = (int)afc_floor_div(year, 100) + 1;
    int dropped_leap_days = 3 * century / 4 - 12, moon_drift = (8 * century + 5) / 25 - 5;
    int epact = (int)afc_floor_mod(11 * golden + 20 + moon_drift - dropped_leap_days, 30);
    epact += epact == 24 || (epact == 25 && golden > 11);
    int full_moon = afc_day_of_date(year, 3, 21) + (int)afc_floor_mod(23 - epact, 30);
    return afc_next_weekday(full_moon + 1, AFC_SUNDAY);
}

/* The same by the Julian calendar, which falls behind by each leap day that ours drops. */
static int orthodox_easter(int year)
{
    int julian_lag = year / 100 - year / 400 - 2;
    int full_moon = afc_day_of_date(year, 3, 21) + julian_lag + (19 * (year % 19) + 15) % 30;
    return afc_next_weekday(full_moon + 1, AFC_SUNDAY);
}

static int thanksgiving(int year)
{
    return afc_next_weekday(afc_day_of_date(year, 11, 22), AFC_THURSDAY);
}

/* A lunisolar feast's dates, as 100 * month + day, one for each year. */
typedef struct Table {
    int first_year, years;
    const short *dates;
} Table;

#define TABLE(first_year, ...)                                                                     \
    {                                                                                              \
        first_year, AFC_COUNT(((const short[]){__VA_ARGS__})), (const short[])                     \
        {                                                                                          \
            __VA_ARGS__                                                                            \
        }                                                                                          \
    }

/*
 * An Islamic month begins when the crescent is seen, or is reckoned to be visible: a day or three
 * after the mean new moon. `delays` has that count for each year from FIRST_HIJRI_YEAR. Those of
 * years to come are estimates.
 */
typedef struct Islamic {
    int month, day;
    const char *delays;
} Islamic;

constexpr int FIRST_HIJRI_YEAR = 1410;
constexpr int MONTHS_BEFORE_2000 = 12 * 1420 + 9; /* Shawwal 1420 followed FIRST_NEW_MOON */
constexpr int USUAL_DELAY = 2;

/* Each feast has one of these. */
typedef struct Feast {
    int (*rule)(int year);
    double in_2000; /* a solar term's time, in days on the local clock */
    Table table;
    Islamic islamic;
} Feast;

static const Feast feasts[AFC_FEASTS] = {
#include "time/feasts.def"
};

static int islamic_day(const Islamic *feast, int hijri_year)
{
    int lunation = 12 * hijri_year + feast->month - 1 - MONTHS_BEFORE_2000;
    int place = hijri_year - FIRST_HIJRI_YEAR;
    bool is_listed = place >= 0 && place < (int)strlen(feast->delays);
    int delay = is_listed ? feast->delays[place] - '0' : USUAL_DELAY;
    return (int)floor(FIRST_NEW_MOON + SYNODIC_MONTH * lunation) + delay + feast->day - 1;
}

static AfcInts islamic_days(const Islamic *feast, int first_year, int last_year)
{
    AfcInts days = {.at = AFC_NEW(int, 2 * (last_year - first_year + 1))};
    int first = afc_day_of_date(first_year, 1, 1), last = afc_day_of_date(last_year, 12, 31);
    int hijri_year = (int)floor((first / SYNODIC_MONTH + MONTHS_BEFORE_2000) / 12) - 1;
    for (int day; (day = islamic_day(feast, hijri_year)) <= last; hijri_year++)
        if (day >= first)
            AFC_APPEND(days, day);
    return days;
}

AfcInts afc_feast_days(AfcFeast which, int first_year, int last_year)
{
    assert(which > AFC_NO_FEAST && which < AFC_FEASTS);
    const Feast *feast = &feasts[which];
    const Table *table = &feast->table;
    first_year = afc_max(first_year, table->dates ? table->first_year : 1);
    last_year = afc_min(last_year, table->dates ? table->first_year + table->years - 1 : 9999);
    if (last_year < first_year)
        return (AfcInts){};
    if (feast->islamic.delays)
        return islamic_days(&feast->islamic, first_year, last_year);

    AfcInts days = {.at = AFC_NEW(int, last_year - first_year + 1)};
    for (int year = first_year; year <= last_year; year++) {
        if (feast->rule)
            AFC_APPEND(days, feast->rule(year));
        else if (table->dates)
            AFC_APPEND(days, afc_day_of_code(year, table->dates[year - table->first_year]));
        else
            AFC_APPEND(days, (int)floor(feast->in_2000 + TROPICAL_YEAR * (year - 2000)));
    }
    return days;
}

int afc_schedule_change(int year, bool to_winter)
{
    return afc_next_weekday(afc_day_of_date(year, to_winter ? 10 : 3, 25), AFC_SUNDAY);
}
