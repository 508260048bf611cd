/*
 * NeuralProphet: Triebe and others, "NeuralProphet: explainable forecasting at scale". Prophet's
 * parts are taken out of y and of each lagged regressor, and AR-Net learns from what remains.
 */
#ifndef AFC_PROPHET_NEURAL_H
#define AFC_PROPHET_NEURAL_H

#include "kinds/prophet/ar_net.h"
#include "kinds/prophet/parts.h"

typedef struct AfcNeuralOptions {
    AfcProphetOptions prophet;
    int lags;
    AfcInts hidden;
    AfcInts lagged_regressors; /* places in x, from 1 */
    int loss;                  /* AfcLoss */
    int steps, regressor_lags, seed;
} AfcNeuralOptions;

/* One of the network's series: y, or a lagged regressor. */
typedef struct AfcNeuralInput {
    AfcProphetParts parts;
    double unit; /* the size of what the parts leave, in their scale; 0 if they leave nothing */
} AfcNeuralInput;

typedef struct AfcNeuralState {
    AFC_LIST_OF(AfcNeuralInput) inputs;
    int lags, regressor_lags;
    AfcReals weights;
    double sigma; /* of the errors one step ahead, in the first input's unit */
} AfcNeuralState;

/* The network's unit in the input's own. */
static inline double afc_neural_unit(const AfcModel *model, int index)
{
    const AfcNeuralInput *input = &((const AfcNeuralState *)model->state)->inputs.at[index];
    return input->unit * input->parts.scale;
}

AfcArNet afc_neural_net(const AfcModel *model);
AfcProphet afc_neural_parts(const AfcModel *model, int input);

AfcStatus afc_neural_check_size(const AfcNeuralOptions *options, int lags, int regressor_lags);
AfcStatus afc_neural_check_places(const AfcNeuralOptions *options, int regressors);
bool afc_neural_is_lagged(const AfcNeuralOptions *options, int regressor);

AfcStatus afc_neural_fit(AfcModel *model, const AfcData *data, AfcPurpose purpose);
AfcStatus afc_neural_run(const AfcModel *model, const AfcData *data, AfcPath *path);

#endif
