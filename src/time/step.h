/* The step of a series, its class, and the cycles that follow from it. */
#ifndef AFC_STEP_H
#define AFC_STEP_H

#include "base/util.h"

constexpr int64_t AFC_MICROSECONDS_PER_DAY = 86'400'000'000;
constexpr double AFC_DAYS_PER_YEAR = 365.25;

typedef enum AfcStepUnit : int {
    AFC_NO_TIME, /* plain rows */
    AFC_NUMBERS,
    AFC_MICROSECONDS, /* of the wall clock; days and weeks too */
    AFC_MONTHS,
} AfcStepUnit;

/*
 * Position p begins p * size + phase units after zero, which is 2000-01-01 00:00 for the calendar
 * units. A position means the same time in every series of that step and phase.
 */
typedef struct AfcStep {
    AfcStepUnit unit;
    int64_t size;
    int64_t phase; /* in [0, size) */
} AfcStep;

/* The one classing of steps. The dated classes run from fine to coarse, so they can be compared. */
typedef enum AfcStepClass : int {
    AFC_SUBDAILY,  /* hours and minutes */
    AFC_DAILY,     /* exactly a day */
    AFC_FEW_DAYS,  /* over a day and under a week */
    AFC_WEEKLY,    /* one week, and under four */
    AFC_MONTHLY,   /* four weeks to a quarter */
    AFC_HALF_YEAR, /* over a quarter, with more than one step in a year */
    AFC_YEARLY,    /* about a year, or more */
    AFC_UNDATED,   /* numbers, or plain rows */
} AfcStepClass;

AfcStepClass afc_step_class(AfcStep step);

/* The mean length of a step in days; NaN without a calendar. */
double afc_step_days(AfcStep step);

/*
 * With a calendar: when a position begins, in days since 2000-01-01 on the wall clock. A month
 * begins on its 1st, whatever day labels it.
 */
double afc_position_day(AfcStep step, int64_t position);

/* A step in words, in the current scope. */
const char *afc_step_name(AfcStep step);

typedef enum AfcCycleKind : int { AFC_DAY_CYCLE, AFC_WEEK_CYCLE, AFC_YEAR_CYCLE } AfcCycleKind;

typedef struct AfcCycle {
    AfcCycleKind kind;
    double period; /* in steps; at least 2 */
} AfcCycle;

constexpr int AFC_MAX_CYCLES = 3;

typedef struct AfcCycles {
    int count;
    AfcCycle at[AFC_MAX_CYCLES]; /* shortest first */
} AfcCycles;

/* The cycles of a step: month 12; week 52.18; day 7 and 365.25; hour 24 and 168. */
AfcCycles afc_cycles(AfcStep step);

/* For a model with one season: `chosen` if positive, else the shortest period rounded, else 1. */
int afc_main_period(AfcStep step, int chosen);

#endif
