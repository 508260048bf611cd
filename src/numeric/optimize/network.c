#include "numeric/optimize/network.h"

#include "numeric/optimize/network_kernel.h"

constexpr double ABSOLUTE_LOSS_ROUNDING = 0.001; /* within it of 0, |e| is a parabola */

const char *const afc_activation_names[] = {"tanh", "logistic", nullptr};
const char *const afc_loss_names[] = {"squared", "absolute", "huber", nullptr};

/* Blocks by layer, as in `width`. A column of ones follows each layer's outputs, for the biases. */
struct AfcNetworkWork {
    AfcNetwork network;
    double *output[AFC_MAX_HIDDEN_LAYERS + 2];
    double *delta[AFC_MAX_HIDDEN_LAYERS + 2]; /* the derivative by each unit's summed input */
    double *jacobian;                         /* allocated when first needed */
};

AfcNetwork afc_network(int inputs, const int *hidden, int hidden_layers, int outputs,
                       AfcActivation activation)
{
    AfcNetwork network = {.layers = hidden_layers + 1, .width = {inputs}, .activation = activation};
    for (int layer = 1; layer <= hidden_layers; layer++)
        network.width[layer] = hidden[layer - 1];
    network.width[network.layers] = outputs;
    return network;
}

int afc_layer_start(const AfcNetwork *network, int layer)
{
    int start = 0;
    for (int below = 0; below < layer; below++)
        start += (network->width[below] + 1) * network->width[below + 1];
    return start;
}

void afc_network_predict(const AfcNetwork *network, const double *weights, const double *x,
                         double *outputs)
{
    double hidden[2][AFC_MAX_HIDDEN_UNITS + AFC_MAX_LANES];
    for (int layer = 0; layer < network->layers; layer++) {
        int inputs = network->width[layer], units = network->width[layer + 1];
        bool is_hidden = layer + 1 < network->layers;
        double *sums = is_hidden ? hidden[layer % 2] : outputs;
        for (int u = 0; u < units; u++, weights += inputs + 1) {
            double sum = 0;
            for (int i = 0; i < inputs; i++)
                sum += weights[i] * x[i];
            sums[u] = sum + weights[inputs];
        }
        if (is_hidden) {
            memset(sums + units, 0, AFC_MAX_LANES * sizeof *sums);
            AFC_DISPATCH(afc_activate)(network->activation, sums, units);
        }
        x = sums;
    }
}

AfcExamples afc_examples_slice(const AfcExamples *examples, int from, int n)
{
    AfcExamples slice = *examples;
    slice.n = n;
    slice.x += from;
    slice.y += from;
    return slice;
}

static double *new_block(int columns)
{
    return afc_aligned((size_t)columns * AFC_BLOCK_STRIDE);
}

static double *column(double *block, int index)
{
    return block + index * AFC_BLOCK_STRIDE;
}

static void fill_column(double *values, double value)
{
    for (int r = 0; r < AFC_BLOCK_ROWS; r++)
        values[r] = value;
}

AfcNetworkWork *afc_network_work(const AfcNetwork *network)
{
    AfcNetworkWork *work = AFC_NEW(AfcNetworkWork, 1);
    work->network = *network;
    for (int layer = 0; layer <= network->layers; layer++) {
        work->output[layer] = new_block(network->width[layer] + 1);
        fill_column(column(work->output[layer], network->width[layer]), 1);
        work->delta[layer] = layer > 0 ? new_block(network->width[layer]) : nullptr;
    }
    return work;
}

static AfcExamples block_at(const AfcExamples *examples, int from)
{
    afc_check_interrupts();
    return afc_examples_slice(examples, from, afc_min(AFC_BLOCK_ROWS, examples->n - from));
}

/* Returns the padded count of rows. The padding holds earlier rows, whose deltas must be 0. */
static int pass_forward(AfcNetworkWork *work, const double *weights, const AfcExamples *block)
{
    const AfcNetwork *network = &work->network;
    int rows = (block->n + AFC_ROW_GROUP - 1) / AFC_ROW_GROUP * AFC_ROW_GROUP;
    for (int j = 0; j < network->width[0]; j++)
        memcpy(column(work->output[0], j), block->x + j * block->x_stride,
               (size_t)block->n * sizeof(double));
    for (int layer = 0; layer < network->layers; layer++) {
        int inputs = network->width[layer] + 1, units = network->width[layer + 1];
        AfcLinks links = {weights + afc_layer_start(network, layer), inputs, units, 1, inputs};
        double *above = work->output[layer + 1];
        AFC_DISPATCH(afc_propagate)(&links, work->output[layer], above, rows);
        for (int u = 0; layer + 1 < network->layers && u < units; u++)
            AFC_DISPATCH(afc_activate)(network->activation, column(above, u), rows);
    }
    return rows;
}

/* From the output's deltas to every hidden layer's. */
static void pass_backward(AfcNetworkWork *work, const double *weights, int rows)
{
    const AfcNetwork *network = &work->network;
    for (int layer = network->layers - 1; layer > 0; layer--) {
        int units = network->width[layer];
        AfcLinks links = {weights + afc_layer_start(network, layer), network->width[layer + 1],
                          units, units + 1, 1};
        double *output = work->output[layer], *delta = work->delta[layer];
        AFC_DISPATCH(afc_propagate)(&links, work->delta[layer + 1], delta, rows);
        for (int u = 0; u < units; u++) {
            double *outputs = column(output, u), *deltas = column(delta, u);
            AFC_DISPATCH(afc_apply_slope)(network->activation, outputs, deltas, rows);
        }
    }
}

/* All three losses are Huber's: with no threshold, a tiny one, or the caller's. */
static double score_block(AfcNetworkWork *work, const AfcExamples *block, int rows)
{
    int top = work->network.layers;
    const double thresholds[] = {[AFC_SQUARED_LOSS] = INFINITY,
                                 [AFC_ABSOLUTE_LOSS] = ABSOLUTE_LOSS_ROUNDING,
                                 [AFC_HUBER_LOSS] = block->threshold};
    double threshold = thresholds[block->loss];
    double weight = block->loss == AFC_ABSOLUTE_LOSS ? 1 / threshold : 1, loss = 0;
    for (int k = 0; k < work->network.width[top]; k++) {
        const double *y = block->y + k * block->y_stride, *output = column(work->output[top], k);
        double *delta = column(work->delta[top], k);
        for (int r = 0; r < block->n; r++) {
            double error = isnan(y[r]) ? 0 : output[r] - y[r];
            double slope = afc_clamp(error, -threshold, threshold);
            delta[r] = weight * slope;
            loss += delta[r] * (error - slope / 2);
        }
        memset(delta + block->n, 0, (size_t)(rows - block->n) * sizeof *delta);
    }
    return loss;
}

double afc_network_loss(AfcNetworkWork *work, const double *weights, const AfcExamples *examples,
                        double *gradient)
{
    const AfcNetwork *network = &work->network;
    double loss = 0;
    if (gradient)
        memset(gradient, 0, (size_t)afc_weight_count(network) * sizeof *gradient);
    for (int from = 0; from < examples->n; from += AFC_BLOCK_ROWS) {
        AfcExamples block = block_at(examples, from);
        int rows = pass_forward(work, weights, &block);
        loss += score_block(work, &block, rows);
        if (!gradient)
            continue;
        pass_backward(work, weights, rows);
        for (int layer = 0; layer < network->layers; layer++) {
            afc_check_interrupts();
            AFC_DISPATCH(afc_add_column_products)
            (work->delta[layer + 1], network->width[layer + 1], work->output[layer],
             network->width[layer] + 1, gradient + afc_layer_start(network, layer), rows);
        }
    }
    return loss;
}

static void fill_jacobian(AfcNetworkWork *work, int rows)
{
    const AfcNetwork *network = &work->network;
    double *products = work->jacobian;
    for (int layer = 0; layer < network->layers; layer++) {
        int inputs = network->width[layer] + 1;
        for (int u = 0; u < network->width[layer + 1]; u++, products = column(products, inputs))
            AFC_DISPATCH(afc_multiply_columns)
        (column(work->delta[layer + 1], u), work->output[layer], inputs, products, rows);
    }
}

void afc_network_curvature(AfcNetworkWork *work, const double *weights, const AfcExamples *examples,
                           double *matrix)
{
    int count = afc_weight_count(&work->network);
    double *delta = work->delta[work->network.layers];
    if (!work->jacobian)
        work->jacobian = new_block(count);
    memset(matrix, 0, (size_t)count * (size_t)count * sizeof *matrix);
    for (int from = 0; from < examples->n; from += AFC_BLOCK_ROWS) {
        AfcExamples block = block_at(examples, from);
        int rows = pass_forward(work, weights, &block);
        for (int r = 0; r < rows; r++)
            delta[r] = r < block.n && !isnan(block.y[r]);
        pass_backward(work, weights, rows);
        fill_jacobian(work, rows);
        AFC_DISPATCH(afc_add_column_products)
        (work->jacobian, count, work->jacobian, count, matrix, rows);
    }
}
