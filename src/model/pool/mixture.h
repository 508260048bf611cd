/*
 * The pooled forecast: exp(growth) times a weighted mean of the candidates. The weights are a
 * softmax of scores, and the scores, the growth and the log of the error's size are each linear in
 * traits of the series. See Jacobs, Jordan, Nowlan and Hinton, "Adaptive mixtures of local
 * experts".
 */
#ifndef AFC_POOL_MIXTURE_H
#define AFC_POOL_MIXTURE_H

#include "model/pool/candidates.h"

constexpr int AFC_TRAITS = 13;
constexpr int AFC_PROFILE_TRAITS = 5;
constexpr int AFC_GROWTH_TERMS = 47;
constexpr int AFC_MAX_CANDIDATES = AFC_MAX_PROFILES * AFC_LEVEL_WINDOWS;

/* The share of errors that are smaller than AfcPoolMixture.error. */
constexpr double AFC_ERROR_QUANTILE = 0.9;

/* What a pool learns. mixture.c names each trait and term. */
typedef struct AfcCoefficients {
    double source[AFC_SIBLINGS + 1][AFC_TRAITS];
    double window[AFC_LEVEL_WINDOWS][AFC_TRAITS];
    double distance[AFC_TRAITS]; /* of a candidate from their median */
    double group[AFC_MAX_GROUPS];
    double profile[AFC_PROFILE_TRAITS];
    double growth[AFC_GROWTH_TERMS];
    double error[AFC_TRAITS + 1]; /* the last is for the candidates' disagreement */
} AfcCoefficients;

constexpr int AFC_COEFFICIENTS = sizeof(AfcCoefficients) / sizeof(double);

/* The same numbers as one vector, for an optimiser and for storage. */
typedef union AfcWeights {
    AfcCoefficients named;
    double all[AFC_COEFFICIENTS];
} AfcWeights;

/* What a pool starts from, and a small one stays near. */
const AfcWeights *afc_starting_weights(bool has_capacity, bool is_seasonal);

typedef struct AfcCandidate {
    int profile;
    AfcLevelWindow window;
    double value, distance, weight;
} AfcCandidate;

/* Values are in units of the outlook's level. */
typedef struct AfcPoolMixture {
    double value;
    double seasonal; /* the part of it that the profiles give */
    double error;
    double borrowed[AFC_MAX_GROUPS]; /* the weight on each group's profile */

    /* For the gradient. */
    double traits[AFC_TRAITS + 1], terms[AFC_GROWTH_TERMS];
    double mean, growth, distance_slope;
    int count;
    AfcCandidate candidates[AFC_MAX_CANDIDATES];
} AfcPoolMixture;

/* The forecast `ahead` steps on, from 1. False if no candidate reaches that step. */
bool afc_mix(const AfcWeights *weights, const AfcPoolOutlook *outlook, int ahead,
             AfcPoolMixture *mixture);

/* Adds `importance` times the gradient of the absolute error, and that of the error's own loss. */
void afc_add_gradient(const AfcPoolOutlook *outlook, const AfcPoolMixture *mixture, double actual,
                      double importance, AfcWeights *gradient);

#endif
