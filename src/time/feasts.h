/* Feasts that follow the moon or the sun rather than a date, and days that follow a weekday. */
#ifndef AFC_FEASTS_H
#define AFC_FEASTS_H

#include "base/util.h"

typedef enum AfcFeast : int {
    AFC_NO_FEAST,
    AFC_EASTER_SUNDAY,
    AFC_ORTHODOX_EASTER,
    AFC_THANKSGIVING,
    AFC_SPRING_EQUINOX, /* in Japan */
    AFC_AUTUMN_EQUINOX,
    AFC_QINGMING,
    AFC_LUNAR_NEW_YEAR,
    AFC_DRAGON_BOAT,
    AFC_MID_AUTUMN,
    AFC_SHIVARATRI,
    AFC_HOLI,
    AFC_MAHAVIR_JAYANTI,
    AFC_BUDDHA_PURNIMA,
    AFC_JANMASHTAMI,
    AFC_DUSSEHRA,
    AFC_DIWALI,
    AFC_GURU_NANAK_JAYANTI,
    AFC_EID_AL_FITR, /* in Turkey, which is within a day of the Gulf */
    AFC_EID_AL_ADHA,
    AFC_INDIAN_EID_AL_FITR,
    AFC_INDIAN_EID_AL_ADHA,
    AFC_INDIAN_ASHURA,
    AFC_INDIAN_MAWLID,
    AFC_FEASTS
} AfcFeast;

/* A day since 2000-01-01, modulo 7. */
typedef enum AfcWeekday : int {
    AFC_SATURDAY,
    AFC_SUNDAY,
    AFC_MONDAY,
    AFC_TUESDAY,
    AFC_WEDNESDAY,
    AFC_THURSDAY,
    AFC_FRIDAY
} AfcWeekday;

static inline AfcWeekday afc_weekday(int64_t day)
{
    return (AfcWeekday)afc_floor_mod(day, 7);
}

/* The first such weekday on or after the day. */
static inline int afc_next_weekday(int day, AfcWeekday weekday)
{
    return day + (int)afc_floor_mod(weekday - day, 7);
}

/* The day of a date that is written as 100 * month + day. */
static inline int afc_day_of_code(int year, int code)
{
    return afc_day_of_date(year, code / 100, code % 100);
}

/* The year of a day, or the nearest of years 1 to 9999. */
static inline int afc_year_within_range(double day)
{
    return afc_year_of_day((int)floor(afc_clamp(day, AFC_FIRST_DAY, AFC_LAST_DAY)));
}

/*
 * A feast's days in these years, in order. An Islamic feast may come twice in a year, and one that
 * is kept in a table has no days outside the table's years.
 */
AfcInts afc_feast_days(AfcFeast which, int first_year, int last_year);

/*
 * The Sunday on which the airlines' summer schedule begins, the last of March, or their winter
 * schedule, the last of October. Europe changes its clocks on the same days.
 */
int afc_schedule_change(int year, bool to_winter);

#endif
