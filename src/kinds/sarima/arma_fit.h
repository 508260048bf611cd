/* Exact maximum likelihood for a regression with seasonal ARIMA errors. */
#ifndef AFC_ARMA_FIT_H
#define AFC_ARMA_FIT_H

#include "kinds/sarima/arma.h"

/* Differenced data as in AfcArmaFilter, with the series and each column of mean square near 1. */
typedef struct AfcArmaSample {
    int n;
    const bool *missing;
    const double *series;
    int columns;
    const double *rows;
} AfcArmaSample;

typedef struct AfcArmaFit {
    AfcOrder order;
    double *parameters;    /* the order's coefficients, then one for each column */
    double log_likelihood; /* minus infinity when it could not be computed */
    double variance;
    int scored; /* observations in the likelihood */
} AfcArmaFit;

/* Writes the sample's series less its weighted columns. */
void afc_arma_subtract_columns(const AfcArmaSample *sample, const double *weights, double *series);

/* All parameters 0, and not yet scored. */
AfcArmaFit afc_arma_fit_new(AfcOrder order, int columns);

/*
 * Climbs from the fit's parameters until a step promises less log-likelihood than the tolerance, or
 * would end beside the rival, a fit of the same order that may be NULL.
 */
void afc_arma_climb(const AfcArmaSample *sample, double tolerance, const AfcArmaFit *rival,
                    AfcArmaFit *fit);

/* Tolerances: to rank one order against another, and for the estimates that are kept. */
constexpr double AFC_ARMA_ROUGH = 1e-3;
constexpr double AFC_ARMA_FINE = 1e-6;

/* The best of such climbs from the fit's parameters and, if peaks may be several, from others. */
void afc_arma_maximise(const AfcArmaSample *sample, AfcArmaFit *fit);

/*
 * The inverse of the observed information. On a ridge, where that isn't positive definite, Gauss
 * and Newton's approximation of it stands in; NULL if that is singular too.
 */
double *afc_arma_covariance(const AfcArmaSample *sample, const AfcArmaFit *fit);

#endif
