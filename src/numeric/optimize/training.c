#include "numeric/optimize/training.h"

#include "numeric/optimize/lbfgs.h"

constexpr double OUTPUT_GAIN = 0.3; /* small, so that training starts near the mean */
constexpr int ROUND = 10;           /* iterations between looks at the progress */
constexpr int PATIENCE = 5;         /* rounds without a better validation loss */

/* Each unit's summed input starts with a variance under 1, where tanh still has its slope. */
void afc_random_weights(const AfcNetwork *network, AfcRandom *random, double *weights)
{
    for (int layer = 0; layer < network->layers; layer++) {
        int inputs = network->width[layer];
        double hidden_gain = network->activation == AFC_TANH ? 1 : 2;
        double gain = layer + 1 == network->layers ? OUTPUT_GAIN : hidden_gain;
        for (int k = 0; k < (inputs + 1) * network->width[layer + 1]; k++) {
            double reach = k % (inputs + 1) == inputs ? gain : gain / sqrt(inputs);
            *weights++ = reach * (2 * afc_random_uniform(random) - 1);
        }
    }
}

void afc_round_for_training(double *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (i % 65536 == 0)
            afc_check_interrupts();
        values[i] = rint(values[i] * 0x1p20) * 0x1p-20;
    }
}

typedef struct Objective {
    const AfcNetwork *network;
    AfcNetworkWork *work;
    const AfcExamples *examples;
    double decay;
} Objective;

static double penalised_loss(void *context, const double *weights, double *gradient)
{
    const Objective *objective = context;
    const AfcNetwork *network = objective->network;
    double loss = afc_network_loss(objective->work, weights, objective->examples, gradient);
    double squares = 0;
    for (int layer = 0, k = 0; layer < network->layers; layer++) {
        for (int u = 0; u < network->width[layer + 1]; u++, k++) {
            for (int i = 0; i < network->width[layer]; i++, k++) {
                squares += afc_square(weights[k]);
                gradient[k] += objective->decay * weights[k];
            }
        }
    }
    return loss + objective->decay * squares / 2;
}

/* False when there is no more to gain. */
static bool descend_one_round(AfcLbfgs *search, int steps, double tolerance)
{
    double before = afc_lbfgs_value(search);
    for (int step = 0; step < steps; step++)
        if (!afc_lbfgs_step(search))
            return false;
    return before - afc_lbfgs_value(search) > tolerance * before;
}

void afc_train_by_descent(const AfcNetwork *network, const AfcExamples *examples,
                          const AfcDescent *descent, double *weights)
{
    AfcScope *scope = afc_scope_open();
    int count = afc_weight_count(network), stale = 0;
    Objective objective = {network, afc_network_work(network), examples, descent->decay};
    double *current = afc_copy(weights, (size_t)count), best = INFINITY;
    AfcLbfgs *search = afc_lbfgs_start(penalised_loss, &objective, current, count);
    bool gaining = true;
    for (int left = descent->iterations; gaining && left > 0 && stale < PATIENCE; left -= ROUND) {
        gaining = descend_one_round(search, afc_min(ROUND, left), descent->tolerance);
        double loss = descent->validation
                          ? afc_network_loss(objective.work, current, descent->validation, nullptr)
                          : afc_lbfgs_value(search);
        stale = loss < best ? 0 : stale + 1;
        if (loss < best) {
            best = loss;
            memcpy(weights, current, (size_t)count * sizeof *weights);
        }
    }
    afc_scope_close(scope);
}
