/* Round tick positions and short labels for a chart's axes. */
#ifndef AFC_CHART_AXIS_H
#define AFC_CHART_AXIS_H

#include "time/step.h"

constexpr int AFC_MAX_TICKS = 16;

typedef struct AfcTick {
    double at;
    const char *label;
    const char *context; /* a second line, where the larger unit changes; or nullptr */
} AfcTick;

typedef struct AfcAxis {
    double low, high; /* low < high */
    int count;
    AfcTick ticks[AFC_MAX_TICKS];
} AfcAxis;

/*
 * Widens the range to round numbers, with about this many intervals at most. A range that is NaN
 * gives 0 to 1. Labels are like 12,500 and 1.5M.
 */
AfcAxis afc_value_axis(double low, double high, int intervals);

/* Whole numbers that count time, such as years: written in full. */
AfcAxis afc_number_axis(double low, double high);

/* In days since 2000-01-01. No tick is finer than the series' step. */
AfcAxis afc_calendar_axis(double low, double high, double step_days);

/* For a sentence: a value in the style of the labels, and a time as fine as the step needs. */
const char *afc_value_in_words(double value);
const char *afc_time_in_words(double time, AfcStep step);

/* From 0 at the low end to 1 at the high end. Halved first, so that no difference overflows. */
static inline double afc_axis_share(const AfcAxis *axis, double value)
{
    return afc_clamp((value / 2 - axis->low / 2) / (axis->high / 2 - axis->low / 2), 0, 1);
}

#endif
