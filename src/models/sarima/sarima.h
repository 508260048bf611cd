/* The options of afc_sarima_kind, for models that nest it. Whatever is absent is chosen. */
#ifndef AFC_SARIMA_H
#define AFC_SARIMA_H

#include "models/holidays.h"

typedef enum AfcSarimaTransform {
    AFC_SARIMA_NO_TRANSFORM,
    AFC_SARIMA_LOG,
    AFC_SARIMA_AUTO_TRANSFORM,
} AfcSarimaTransform;

typedef struct AfcSarimaOptions {
    AfcInts pdq, seasonal; /* three orders each; any of them may be AFC_UNSET */
    int period;
    int constant;
    int transform; /* AfcSarimaTransform */
    int criterion; /* AfcCriterion */
    AfcHolidays holidays;
} AfcSarimaOptions;

#endif
