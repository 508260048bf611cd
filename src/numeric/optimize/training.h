/* Fitting a network's weights. Both methods start from the weights given and update them. */
#ifndef AFC_TRAINING_H
#define AFC_TRAINING_H

#include "numeric/optimize/network.h"
#include "numeric/stats/random.h"

/* Beyond this many weights, a Levenberg-Marquardt step costs more than it gains. */
constexpr int AFC_MAX_MARQUARDT_WEIGHTS = 400;

/* Starting weights for inputs of unit size. */
void afc_random_weights(const AfcNetwork *network, AfcRandom *random, double *weights);

/*
 * Rounds scaled values to multiples of 2^-20. Training magnifies a difference in the last bit, so
 * the same data in other units must come to the very same numbers.
 */
void afc_round_for_training(double *values, size_t count);

typedef struct AfcDescent {
    double decay;     /* adds decay * w^2 / 2 to the summed loss for each weight but the biases */
    int iterations;   /* at most */
    double tolerance; /* stops when ten iterations gain less than this share of the objective */
    const AfcExamples *validation; /* optional: the weights that do best on these rows are kept */
} AfcDescent;

/* L-BFGS, for any shape and loss; an iteration's time grows with rows times weights. */
void afc_train_by_descent(const AfcNetwork *network, const AfcExamples *examples,
                          const AfcDescent *descent, double *weights);

/*
 * Levenberg-Marquardt for one output and squared loss, with weight decay learned from the data.
 * Rows must be in random order, since the first few hundred stand for all in the curvature.
 * Returns the effective number of parameters.
 */
double afc_train_by_marquardt(const AfcNetwork *network, const AfcExamples *examples,
                              double *weights);

#endif
