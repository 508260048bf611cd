/* One-step fits and forecasts of a seasonal ARIMA process whose coefficients are known. */
#ifndef AFC_ARMA_PREDICT_H
#define AFC_ARMA_PREDICT_H

#include "kinds/sarima/arma.h"

typedef struct AfcArmaProcess {
    AfcOrder order;
    const double *coefficients;
    double mean; /* of the differenced series */
} AfcArmaProcess;

/*
 * Fills n + horizon predictions and their variances, in units of the shocks' variance. The series
 * has at least afc_order_lost values, with its gaps filled and flagged as for AfcArmaFilter. What
 * the past doesn't determine has a variance above AFC_ARMA_DIFFUSE. False if the filter broke down.
 */
bool afc_arma_predict(const AfcArmaProcess *process, const double *y, const bool *missing, int n,
                      int horizon, double *values, double *variances);

/*
 * Replaces n differenced values with those of a series that has the same innovations and no gap:
 * its innovation at a gap is 0.
 */
void afc_arma_bridge_gaps(const AfcArmaProcess *process, const bool *missing, double *changes,
                          int n);

/* Replaces n differenced values with their innovations, of equal variance; 0 at a gap. */
void afc_arma_whiten(const AfcArmaProcess *process, const bool *missing, double *changes, int n);

/* The response of the series to one shock. */
void afc_arma_psi_weights(const AfcArmaProcess *process, double *weights, int count);

#endif
