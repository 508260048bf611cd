/* Round tick positions and short labels for a chart's axes. */
#ifndef AFC_CHART_AXIS_H
#define AFC_CHART_AXIS_H

#include "base/util.h"

constexpr int AFC_MAX_TICKS = 16;

typedef struct AfcTick {
    double at;
    const char *label;
    const char *context; /* a second line, where the larger unit changes; or NULL */
} AfcTick;

typedef struct AfcAxis {
    double low, high; /* low < high */
    int count;
    AfcTick ticks[AFC_MAX_TICKS];
} AfcAxis;

/* Widens the range to round numbers. Labels are like 12,500 and 1.5M. */
AfcAxis afc_value_axis(double low, double high);

/* Whole numbers that count time, such as years: written in full. */
AfcAxis afc_number_axis(double low, double high);

/* In days since 2000-01-01. No tick is finer than the series' step. */
AfcAxis afc_calendar_axis(double low, double high, double step_days);

/* From 0 at the low end to 1 at the high end. Halved first, so that no difference overflows. */
static inline double afc_axis_share(const AfcAxis *axis, double value)
{
    return afc_clamp((value / 2 - axis->low / 2) / (axis->high / 2 - axis->low / 2), 0, 1);
}

#endif
