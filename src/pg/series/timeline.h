/*
 * The regular times of a series. A step is a place on the user's timeline, counted from the first
 * row. A slot is a place in the arrays that models see. They differ only for a timestamptz series
 * of an hour or less: its slots follow the wall clock, so that a daily peak stays at its local
 * hour. The hour skipped in spring is then a slot with no step, and the one repeated in autumn a
 * slot with two.
 */
#ifndef AFC_TIMELINE_H
#define AFC_TIMELINE_H

#include "pg/series/month_label.h"
#include "pg/series/value.h"

#include "model/data.h"

typedef enum AfcGrid : int { AFC_GRID_MONTHS, AFC_GRID_WALL, AFC_GRID_ELAPSED } AfcGrid;

typedef struct AfcTimeline {
    AfcLabeller labeller;
    AfcClock clock;
    AfcGrid grid;        /* numbers are on the elapsed grid */
    int64 origin, size;  /* step 0, and a step's length: in months, or else like a time */
    AfcMonthLabel label; /* on the month grid */
    int64 time_of_day;
    bool follows_clock; /* slots are not steps */
    AfcStep step;
    int64 start; /* the position of slot 0 */
} AfcTimeline;

/* From distinct ascending times and what align stated. Gives each row's step too. */
AfcStatus afc_infer_timeline(const AfcSeriesValue *value, AfcTimeline *timeline, int64 *steps);

/* The greatest common divisor of the gaps between times; 0 unless there are some, all positive. */
int64 afc_common_gap(const int64 *units, int rows);

/* Sets what follows from the grid: step, start, follows_clock and the labeller. */
void afc_finish_timeline(AfcTimeline *timeline);

/* Fails unless this many steps have times that the type can hold. */
AfcStatus afc_check_reach(const AfcTimeline *timeline, int steps);

int64 afc_step_time(const AfcTimeline *timeline, int step);
int afc_step_slot(AfcTimeline *timeline, int step);

/* The step whose period holds this time; it may lie outside the series. */
int64 afc_step_holding(AfcTimeline *timeline, int64 time);

#endif
