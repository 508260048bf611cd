/* Calendar periods: hours to years, fiscal years, and the airlines' scheduling seasons. */
#ifndef AFC_PERIODS_H
#define AFC_PERIODS_H

#include "time/step.h"

/* Less than this many days is rounding. */
constexpr double AFC_SLIVER = 1e-8;

typedef enum AfcPer : int {
    AFC_PER_HOUR,
    AFC_PER_DAY,
    AFC_PER_WEEK,
    AFC_PER_MONTH,
    AFC_PER_QUARTER,
    AFC_PER_SEASON,
    AFC_PER_YEAR,
    AFC_CALENDAR_PERIODS,
} AfcPer;

#define AFC_PER_NAMES "hour", "day", "week", "month", "quarter", "season", "year"

typedef struct AfcPeriods {
    AfcPer per;
    int year_start; /* the month, 1 to 12, from which years and quarters are counted */
} AfcPeriods;

/* In days since 2000-01-01 on the wall clock; the end is not part of it. */
typedef struct AfcSpan {
    double begin, end;
} AfcSpan;

AfcSpan afc_period_holding(AfcPeriods periods, double day);

/* The time that a position of a dated step stands for. A day is a day, whatever hour labels it. */
AfcSpan afc_position_span(AfcStep step, int64_t position);

/* Fails unless steps of this size can be summed into the periods. */
AfcStatus afc_check_periods(AfcPeriods periods, AfcStep step);

#endif
