/* Feed-forward networks with linear outputs: prediction, the loss and its derivatives. */
#ifndef AFC_NETWORK_H
#define AFC_NETWORK_H

#include "base/util.h"

#include <stddef.h>

constexpr int AFC_MAX_HIDDEN_UNITS = 256;
constexpr int AFC_MAX_HIDDEN_LAYERS = 4;

typedef enum AfcActivation : int { AFC_TANH, AFC_LOGISTIC } AfcActivation;
typedef enum AfcLoss : int { AFC_SQUARED_LOSS, AFC_ABSOLUTE_LOSS, AFC_HUBER_LOSS } AfcLoss;

extern const char *const afc_activation_names[];
extern const char *const afc_loss_names[];

/*
 * A shape; the weights are kept apart. They run layer by layer and unit by unit: one for each unit
 * of the layer below, then the bias. Without hidden layers the network is a linear map.
 */
typedef struct AfcNetwork {
    int layers;                           /* of weights: the hidden layers and the output */
    int width[AFC_MAX_HIDDEN_LAYERS + 2]; /* width[0] inputs, width[layers] outputs */
    AfcActivation activation;
} AfcNetwork;

AfcNetwork afc_network(int inputs, const int *hidden, int hidden_layers, int outputs,
                       AfcActivation activation);

/* Where a layer's weights begin; `layers` gives the count of all weights. */
int afc_layer_start(const AfcNetwork *network, int layer);

static inline int afc_weight_count(const AfcNetwork *network)
{
    return afc_layer_start(network, network->layers);
}

/* One row; allocates nothing. */
void afc_network_predict(const AfcNetwork *network, const double *weights, const double *x,
                         double *outputs);

/*
 * Training rows, scaled to about unit size. Input j of row i is x[i + j * x_stride], and likewise
 * for y, so a stride of 1 reads the lags of a series in place. A NaN in y is left out of the loss;
 * x has none.
 */
typedef struct AfcExamples {
    int n;
    const double *x, *y;
    ptrdiff_t x_stride, y_stride;
    AfcLoss loss;     /* e^2 / 2; |e|, rounded off within 0.001; or Huber's */
    double threshold; /* Huber's: where e^2 / 2 turns into a straight line */
} AfcExamples;

AfcExamples afc_examples_slice(const AfcExamples *examples, int from, int n);

/* A network's room to work in, allocated once in the current scope. */
typedef struct AfcNetworkWork AfcNetworkWork;

AfcNetworkWork *afc_network_work(const AfcNetwork *network);

/* The loss summed over rows and outputs, and its gradient unless that is NULL. */
double afc_network_loss(AfcNetworkWork *work, const double *weights, const AfcExamples *examples,
                        double *gradient);

/* For one output: the lower triangle of J'J, where J is its derivative by the weights. */
void afc_network_curvature(AfcNetworkWork *work, const double *weights, const AfcExamples *examples,
                           double *matrix);

#endif
