/*
 * A network from the last values of some series to the next values of the first: Triebe, Laptev
 * and Rajagopal, "AR-Net: a simple auto-regressive neural network for time-series".
 */
#ifndef AFC_PROPHET_AR_NET_H
#define AFC_PROPHET_AR_NET_H

#include "numeric/optimize/network.h"

constexpr int AFC_MAX_AR_INPUTS = 2000;
constexpr int AFC_MAX_AR_WEIGHTS = 100000;

/* Huber's threshold, in standard deviations, that is 95% efficient under normal noise. */
constexpr double AFC_HUBER_THRESHOLD = 1.345;

/* Inputs run series by series, from lag 1 back. All series have about unit size and mean zero. */
typedef struct AfcArNet {
    AfcNetwork network;
    int lags;           /* of series 0, the one forecast */
    int others;         /* series after it */
    int regressor_lags; /* of each of those */
    double *weights;
} AfcArNet;

static inline int afc_ar_net_lags(const AfcArNet *net, int series)
{
    return series == 0 ? net->lags : net->regressor_lags;
}

static inline int afc_ar_net_reach(const AfcArNet *net)
{
    return afc_max(net->lags, net->others > 0 ? net->regressor_lags : 0);
}

/*
 * Sets the weights from n slots of each series, without NaN. The targets are series 0 with its gaps
 * left as NaN, and `noise` is a first guess at the size of the errors.
 */
void afc_ar_net_train(const AfcArNet *net, double *const *series, const double *targets, int n,
                      AfcLoss loss, double noise, int seed);

/* The value of series 0 in slot t, from those before it. Slots before 0 count as zero. */
double afc_ar_net_next(const AfcArNet *net, double *const *series, int t);

/*
 * Fills series 0 over [from, to), as many slots at once as there are outputs, each block from those
 * before it. Values are kept within the bound, so that an unstable network stays finite.
 */
void afc_ar_net_extend(const AfcArNet *net, double *const *series, int from, int to, double bound);

#endif
