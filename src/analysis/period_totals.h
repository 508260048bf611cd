/* The total of each calendar period that a forecast completes: what is known, and what is to come.
 */
#ifndef AFC_PERIOD_TOTALS_H
#define AFC_PERIOD_TOTALS_H

#include "analysis/steps.h"
#include "analysis/total.h"
#include "time/periods.h"

typedef struct AfcPeriodTotal {
    AfcSpan span;
    double actual; /* of the finished steps */
    double value;  /* of the whole period */
    AfcBounds interval;
    char note[sizeof AFC_MEMBER(AfcPath, note)];
} AfcPeriodTotal;

/* Takes each total in turn. */
typedef void (*AfcTotalSink)(void *context, const AfcPeriodTotal *total);

/* The periods have passed afc_check_periods. Fails if the horizon completes none. */
AfcStatus afc_period_totals(const AfcForecast *forecast, AfcSteps steps, AfcPeriods periods,
                            double deviate, AfcTotalSink sink, void *context);

/* The sum of the forecasts alone, with no span. */
AfcStatus afc_horizon_total(const AfcForecast *forecast, AfcSteps steps, double deviate,
                            AfcPeriodTotal *total);

#endif
