/* The data as the optimiser wants it: differenced, free of units, and with orthonormal columns. */
#ifndef AFC_SARIMA_REGRESSION_H
#define AFC_SARIMA_REGRESSION_H

#include "kinds/sarima/state.h"
#include "kinds/sarima/arma_fit.h"
#include "numeric/linalg/qr.h"

/* The history on the scale that is modelled. */
typedef struct AfcSarimaHistory {
    int n;
    const double *y;
    const bool *missing; /* NULL without gaps */
    int gaps;
    AfcSarimaColumns columns;
} AfcSarimaHistory;

/* Whether the order is within the limits on this history, with a constant too. */
static inline bool afc_sarima_can_fit(const AfcSarimaHistory *history, AfcOrder order)
{
    return afc_sarima_is_affordable(order, history->n, history->gaps, history->columns.count + 1);
}

typedef struct AfcSarimaRegression {
    AfcArmaSample sample; /* of what least squares leaves */
    bool constant;
    int terms;     /* the constant and the columns, redundant ones too */
    int scored;    /* observations that the differences leave */
    double unit;   /* of the sample's series, in y; 0 when least squares leaves nothing */
    double *units; /* of y, then of each term */
    AfcQrSolution solution;
} AfcSarimaRegression;

/* Uses the order's differences alone. The history must be longer than they are. */
AfcStatus afc_sarima_regress(const AfcSarimaHistory *history, AfcOrder order, bool constant,
                             AfcSarimaRegression *regression);

/* The log-likelihood of y, from that of a sample of the regression. */
double afc_sarima_log_likelihood(const AfcSarimaRegression *regression, const AfcArmaFit *fit);

/* Writes the estimates in y's and x's units; the covariance may be NULL. */
void afc_sarima_store(const AfcSarimaRegression *regression, const AfcArmaFit *fit,
                      const double *covariance, AfcSarimaState *state);

#endif
