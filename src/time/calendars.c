/* Turns the rules of holidays.def into days. bench/calendars.py checks every one of them. */
#include "time/calendars.h"

#include "time/feasts.h"

constexpr int FIRST_YEAR = 1990;
constexpr int LAST_YEAR = 2060;
constexpr int FIRST_INDIAN_YEAR = 2001; /* the span of the Hindu feasts' tables */
constexpr int LAST_INDIAN_YEAR = 2035;
constexpr int MOST_IN_A_YEAR = 48;

const char *const afc_calendar_names[] = {"CN", "US", "EU", "GB", "DE", "FR", "ES",
                                          "IT", "TR", "IN", "JP", "BR", "AU", nullptr};

/* Days that seldom come share a name, and so an effect that a short history can show. */
static const char OBSERVED[] = "Observed holiday";

/* The day off that is given when a holiday falls on a weekend. */
typedef enum Observance : int {
    NEVER,
    ON_NEAREST_WEEKDAY,   /* Friday for a Saturday, Monday for a Sunday */
    ON_NEXT_FREE_WEEKDAY, /* the next weekday that is no holiday */
    AFTER_SUNDAY,         /* the same, but not for a Saturday */
} Observance;

typedef struct Rule {
    AfcCalendar calendar;
    const char *name;
    int before, after;
    int date;         /* 100 * month + day */
    bool has_weekday; /* the date moves on to the first such weekday */
    AfcWeekday weekday;
    AfcFeast feast;   /* in place of a date */
    int offset;       /* from the feast */
    int since, until; /* years; 0 is no bound */
    int except[3];    /* years */
    Observance observed;
} Rule;

#define FIRST_FROM(day, code) .date = (code), .has_weekday = true, .weekday = (day)
#define MONDAY_FROM(code) FIRST_FROM(AFC_MONDAY, code)
#define EASTER(days) .feast = AFC_EASTER_SUNDAY, .offset = (days)
#define ONLY(year) .since = (year), .until = (year)
#define ONE_OFF(year, code) "One-off holiday", 0, 0, .date = (code), ONLY(year)

static const Rule rules[] = {
#include "time/holidays.def"
};

static const struct {
    int year;
    struct {
        short date, days;
    } breaks[8];
    short worked[12];
} china_breaks[] = {
#include "time/china_breaks.def"
};

/* One year of a calendar, while it is made. */
typedef struct Year {
    AfcCalendar calendar;
    int number;
    AfcHolidays holidays;
    const Rule
        *rules[MOST_IN_A_YEAR]; /* of each holiday; nullptr for a day that follows from them */
} Year;

static void add(Year *year, const Rule *rule, const char *name, int day)
{
    assert(year->holidays.count < MOST_IN_A_YEAR);
    year->rules[year->holidays.count] = rule;
    AFC_APPEND(year->holidays,
               (AfcHoliday){name, day, rule ? rule->before : 0, rule ? rule->after : 0,
                            afc_calendar_names[year->calendar]});
}

static bool applies(const Rule *rule, int year)
{
    for (int i = 0; i < AFC_COUNT(rule->except); i++)
        if (rule->except[i] == year)
            return false;
    return year >= rule->since && (!rule->until || year <= rule->until);
}

static void add_rule(Year *year, const Rule *rule)
{
    if (rule->feast == AFC_NO_FEAST) {
        int day = afc_day_of_code(year->number, rule->date);
        add(year, rule, rule->name, rule->has_weekday ? afc_next_weekday(day, rule->weekday) : day);
        return;
    }
    AfcInts days = afc_feast_days(rule->feast, year->number, year->number);
    for (int i = 0; i < days.count; i++)
        add(year, rule, rule->name, days.at[i] + rule->offset);
}

static bool is_listed(const Year *year, int day)
{
    for (int i = 0; i < year->holidays.count; i++)
        if (year->holidays.at[i].day == day)
            return true;
    return false;
}

static void add_observed_days(Year *year)
{
    for (int i = 0, count = year->holidays.count; i < count; i++) {
        Observance observed = year->rules[i]->observed;
        int day = year->holidays.at[i].day;
        bool is_saturday = afc_weekday(day) == AFC_SATURDAY;
        if (observed == NEVER || afc_weekday(day) > AFC_SUNDAY ||
            (observed == AFTER_SUNDAY && is_saturday))
            continue;
        if (observed == ON_NEAREST_WEEKDAY && is_saturday)
            day--;
        else
            while (afc_weekday(day) <= AFC_SUNDAY || is_listed(year, day))
                day++;
        add(year, nullptr, OBSERVED, day);
    }
}

/* In Japan a day between two holidays is one too. */
static void add_days_between(Year *year)
{
    for (int i = 0, count = year->holidays.count; i < count; i++) {
        int day = year->holidays.at[i].day + 1;
        for (int j = 0; j < count; j++)
            if (year->rules[i] && year->rules[j] && year->holidays.at[j].day == day + 1 &&
                !is_listed(year, day) && afc_weekday(day) != AFC_SUNDAY)
                add(year, nullptr, OBSERVED, day);
    }
}

/* In the window of a festival itself, rather than of the rush around it. */
static bool is_in_festival(const Year *year, int day)
{
    for (int i = 0; i < year->holidays.count; i++) {
        const AfcHoliday *holiday = &year->holidays.at[i];
        if (year->rules[i] && year->rules[i]->offset == 0 &&
            day >= holiday->day - holiday->before && day <= holiday->day + holiday->after)
            return true;
    }
    return false;
}

/*
 * Only the days that no festival's window holds are added. The others would share the festival's
 * effect, and that share would be lost in the years that are not yet announced.
 */
static void add_announced_days(Year *year)
{
    int place = year->number - china_breaks[0].year;
    if (place < 0 || place >= AFC_COUNT(china_breaks))
        return;
    auto announced = &china_breaks[place];
    int new_years_eve = afc_day_of_date(year->number, 12, 31);
    for (int i = 0; i < AFC_COUNT(announced->breaks) && announced->breaks[i].days; i++) {
        int first = afc_day_of_code(year->number, announced->breaks[i].date);
        for (int day = first; day < first + announced->breaks[i].days; day++) {
            bool is_next_new_year = day >= new_years_eve && day <= new_years_eve + 2;
            if (!is_in_festival(year, day) && !is_next_new_year)
                add(year, nullptr, "Announced day off", day);
        }
    }
    for (int i = 0; i < AFC_COUNT(announced->worked) && announced->worked[i]; i++)
        add(year, nullptr, "Working weekend", afc_day_of_code(year->number, announced->worked[i]));
}

AfcHolidays afc_public_holidays(AfcCalendar calendar, int first_year, int last_year)
{
    first_year = afc_max(first_year, calendar == AFC_IN ? FIRST_INDIAN_YEAR : FIRST_YEAR);
    last_year = afc_min(last_year, calendar == AFC_IN ? LAST_INDIAN_YEAR : LAST_YEAR);
    int years = last_year < first_year ? 0 : last_year - first_year + 1;
    AfcHolidays holidays = {.at = AFC_NEW(AfcHoliday, years * MOST_IN_A_YEAR)};
    for (int number = first_year; number <= last_year; number++) {
        Year year = {calendar, number, {.at = holidays.at + holidays.count}};
        for (const Rule *rule = rules; rule < rules + AFC_COUNT(rules); rule++)
            if (rule->calendar == calendar && applies(rule, number))
                add_rule(&year, rule);
        add_observed_days(&year);
        if (calendar == AFC_JP)
            add_days_between(&year);
        if (calendar == AFC_CN)
            add_announced_days(&year);
        holidays.count += year.holidays.count;
    }
    return holidays;
}
