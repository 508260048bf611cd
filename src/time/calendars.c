/*
 * The public calendars. A window covers the days on which travel differs, which are more than the
 * days off. Days on either side of a moving feast have their own names, since traffic moves one way
 * before it and another way after.
 */
#include "time/calendars.h"

constexpr int FIRST_YEAR = 1990;
constexpr int LAST_YEAR = 2060;
constexpr int CHINA_REFORM = 2008; /* three traditional festivals replaced the Golden Week of May */

const char *const afc_calendar_names[] = {"CN", "US", "EU", nullptr};

/* Lunar dates as 100 * month + day, one for each year; bench/lunar_dates.py checks them. */
static const short spring_festivals[LAST_YEAR - FIRST_YEAR + 1] = {
    127, 215, 204, 123, 210, 131, 219, 207, 128, 216, 205, 124, 212, 201, 122, 209, 129, 218,
    207, 126, 214, 203, 123, 210, 131, 219, 208, 128, 216, 205, 125, 212, 201, 122, 210, 129,
    217, 206, 126, 213, 203, 123, 211, 131, 219, 208, 128, 215, 204, 124, 212, 201, 122, 210,
    130, 217, 206, 126, 214, 202, 123, 211, 201, 219, 208, 128, 215, 204, 124, 212, 202,
};
static const short dragon_boat_festivals[LAST_YEAR - CHINA_REFORM + 1] = {
    608, 528, 616, 606, 623, 612, 602, 620, 609, 530, 618, 607, 625, 614, 603, 622, 610, 531,
    619, 609, 528, 616, 605, 624, 612, 601, 620, 610, 530, 618, 607, 527, 614, 603, 622, 611,
    531, 619, 608, 529, 615, 604, 623, 613, 601, 620, 610, 530, 617, 606, 625, 614, 603,
};
static const short mid_autumn_festivals[LAST_YEAR - CHINA_REFORM + 1] = {
    914,  1003, 922, 912,  930, 919,  908,  927, 915,  1004, 924, 913,  1001, 921,
    910,  929,  917, 1006, 925, 915,  1003, 922, 912,  1001, 919, 908,  927,  916,
    1004, 924,  913, 1002, 920, 910,  928,  917, 1005, 925,  915, 1004, 922,  911,
    930,  919,  907, 926,  916, 1005, 924,  913, 1002, 921,  909,
};

static int day_of_code(int year, int code)
{
    return afc_day_of_date(year, code / 100, code % 100);
}

int afc_spring_festival(int year)
{
    if (year < FIRST_YEAR || year > LAST_YEAR)
        return AFC_UNSET;
    return day_of_code(year, spring_festivals[year - FIRST_YEAR]);
}

static int dragon_boat(int year)
{
    return day_of_code(year, dragon_boat_festivals[year - CHINA_REFORM]);
}

static int mid_autumn(int year)
{
    return day_of_code(year, mid_autumn_festivals[year - CHINA_REFORM]);
}

/* The sun reaches longitude 15 degrees once a tropical year: in 2000, on day 94.81 in Beijing. */
static int qingming(int year)
{
    return (int)(94.81 + 365.2422 * (year - 2000));
}

/* The Sunday after the Paschal full moon, which follows from the Gregorian epact. */
int afc_easter(int year)
{
    int golden = (int)afc_floor_mod(year, 19) + 1, century = (int)afc_floor_div(year, 100) + 1;
    int dropped_leap_days = 3 * century / 4 - 12, moon_drift = (8 * century + 5) / 25 - 5;
    int epact = (int)afc_floor_mod(11 * golden + 20 + moon_drift - dropped_leap_days, 30);
    epact += epact == 24 || (epact == 25 && golden > 11);
    int full_moon = afc_day_of_date(year, 3, 21) + (int)afc_floor_mod(23 - epact, 30);
    return full_moon + 7 - (int)afc_floor_mod(full_moon - 1, 7);
}

/* Days since 2000-01-01, modulo 7; shifted by one, so that 0 is no rule. */
enum { ANY_DAY, SATURDAY, SUNDAY, MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY };

typedef struct Rule {
    const char *name;
    int before, after;
    int date;               /* 100 * month + day */
    int weekday;            /* moves the date on to the first such day */
    int (*feast)(int year); /* in place of a date */
    int offset;             /* from the feast */
    int since, until;       /* years; 0 is no bound */
} Rule;

/* The travel rush (chunyun) is the 40 days from the 15th before Spring Festival. */
static const Rule china[] = {
    {"New Year's Day", 1, 1, .date = 101},
    {"Spring Festival outward rush", 13, 0, .feast = afc_spring_festival, .offset = -2},
    {"Spring Festival", 1, 6, .feast = afc_spring_festival},
    {"Spring Festival return rush", 0, 17, .feast = afc_spring_festival, .offset = 7},
    {"Qingming", 1, 1, .feast = qingming, .since = CHINA_REFORM},
    {"Labour Day", 1, 0, .date = 501, .until = 1999},
    {"Labour Day", 1, 6, .date = 501, .since = 2000, .until = CHINA_REFORM - 1},
    {"Labour Day", 1, 1, .date = 501, .since = CHINA_REFORM, .until = 2018},
    {"Labour Day", 1, 3, .date = 501, .since = 2019, .until = 2019},
    {"Labour Day", 1, 4, .date = 501, .since = 2020},
    {"Dragon Boat Festival", 1, 1, .feast = dragon_boat, .since = CHINA_REFORM},
    {"Mid-Autumn Festival", 1, 1, .feast = mid_autumn, .since = CHINA_REFORM},
    {"National Day", 1, 1, .date = 1001, .until = 1998},
    {"National Day", 1, 7, .date = 1001, .since = 1999},
    {nullptr},
};

static const Rule united_states[] = {
    {"New Year's Day", 1, 1, .date = 101},
    {"Martin Luther King Day", 3, 0, .date = 115, .weekday = MONDAY},
    {"Presidents' Day", 3, 0, .date = 215, .weekday = MONDAY},
    {"Good Friday", 1, 1, .feast = afc_easter, .offset = -2},
    {"Easter", 0, 0, .feast = afc_easter},
    {"Memorial Day", 3, 0, .date = 525, .weekday = MONDAY},
    {"Juneteenth", 0, 0, .date = 619, .since = 2021},
    {"Independence Day", 1, 1, .date = 704},
    {"Labor Day", 3, 0, .date = 901, .weekday = MONDAY},
    {"Columbus Day", 0, 0, .date = 1008, .weekday = MONDAY},
    {"Veterans Day", 0, 0, .date = 1111},
    {"Thanksgiving", 2, 4, .date = 1122, .weekday = THURSDAY},
    {"Christmas Day", 3, 3, .date = 1225},
    {nullptr},
};

/* The Union has no calendar of its own: these are the days that many of its states share. */
static const Rule europe[] = {
    {"New Year's Day", 1, 1, .date = 101},
    {"Good Friday", 4, 1, .feast = afc_easter, .offset = -2},
    {"Easter", 0, 0, .feast = afc_easter},
    {"Easter Monday", 0, 6, .feast = afc_easter, .offset = 1},
    {"Labour Day", 0, 0, .date = 501},
    {"Ascension Day", 1, 1, .feast = afc_easter, .offset = 39},
    {"Whit Monday", 2, 0, .feast = afc_easter, .offset = 50},
    {"Assumption Day", 0, 0, .date = 815},
    {"All Saints' Day", 0, 0, .date = 1101},
    {"Christmas Day", 3, 5, .date = 1225},
    {nullptr},
};

static int day_of_rule(const Rule *rule, int year)
{
    if (rule->feast)
        return rule->feast(year) + rule->offset;
    int day = day_of_code(year, rule->date);
    if (rule->weekday == ANY_DAY)
        return day;
    return day + (int)afc_floor_mod(rule->weekday - SATURDAY - day, 7);
}

AfcHolidays afc_public_holidays(AfcCalendar calendar, int first_year, int last_year)
{
    const Rule *rules = (const Rule *[]){china, united_states, europe}[calendar];
    int rule_count = 0;
    while (rules[rule_count].name)
        rule_count++;
    first_year = afc_max(first_year, FIRST_YEAR);
    last_year = afc_min(last_year, LAST_YEAR);
    int years = last_year < first_year ? 0 : last_year - first_year + 1;

    AfcHolidays holidays = {.at = AFC_NEW(AfcHoliday, years * rule_count)};
    for (int year = first_year; year <= last_year; year++)
        for (const Rule *rule = rules; rule->name; rule++)
            if (year >= rule->since && (!rule->until || year <= rule->until))
                AFC_APPEND(holidays, (AfcHoliday){rule->name, day_of_rule(rule, year), rule->before,
                                                  rule->after, afc_calendar_names[calendar]});
    return holidays;
}
