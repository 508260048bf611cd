/* Values that a model can't account for, and the kind of event that each belongs to. */
#ifndef AFC_ANOMALIES_H
#define AFC_ANOMALIES_H

#include "analysis/forecast.h"

typedef struct AfcAnomalies {
    AfcForecast expected; /* its path holds the value and spread of each slot of the history */
    double deviate;       /* of the interval's upper end */
    const char **kinds;   /* by slot: spike, shift or shock; NULL for an ordinary value */
} AfcAnomalies;

AfcStatus afc_find_anomalies(const AfcModel *model, const AfcData *data, double level,
                             AfcBounds bounds, AfcAnomalies *anomalies);

#endif
