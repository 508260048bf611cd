/*
 * Levenberg-Marquardt with Bayesian regularisation: MacKay, "A practical Bayesian framework for
 * backpropagation networks", and Foresee and Hagan, "Gauss-Newton approximation to Bayesian
 * learning". Weights fall into groups, each with a normal prior whose variance is learned. The
 * weights from one input are a group, so an input that doesn't help fades out.
 */
#include "numeric/optimize/training.h"

#include "numeric/linalg/dense.h"
#include "numeric/linalg/linalg.h"

/* A round is a few steps at fixed priors, after which the priors are learned again. */
constexpr int MOST_ROUNDS = 16;
constexpr int STEPS_PER_ROUND = 3;
constexpr int MOST_TRIALS = 12;        /* of one step, each with four times the damping */
constexpr double ENOUGH_GAIN = 0.01;   /* a round that gains a smaller share is the last */
constexpr double FIRST_DAMPING = 0.01; /* for each row */

/* The curvature only steers the steps, so a sample of the rows gives it. */
constexpr int CURVATURE_ROWS_PER_WEIGHT = 8;
constexpr int FEWEST_CURVATURE_ROWS = 512;

/* The errors' variance, with y scaled to 1. */
constexpr double FIRST_NOISE = 0.02;
constexpr double LEAST_NOISE = 1e-10;

/* How many weights' worth the variance of all inputs has for each one. */
constexpr double INPUT_PRIOR_WEIGHT = 0.2;

/*
 * The linearised network understates how freely hidden units fit noise. So each determined weight
 * uses up more than one row, and the variances of biases and output weights are cut.
 */
constexpr double ROWS_PER_PARAMETER = 1.5;
constexpr double OUTPUT_SHRINKAGE = 0.4;

typedef struct Point {
    double *weights, *gradient; /* of the loss alone */
    double loss;
} Point;

typedef struct Group {
    double first_variance, variance; /* of the prior */
    double squares, determined;      /* sums over its weights */
} Group;

typedef struct Search {
    AfcNetworkWork *work;
    const AfcExamples *examples;
    AfcExamples sample; /* gives the curvature */
    int inputs, count, group_count;
    Group *groups, **group_of;
    double noise;      /* the errors' variance */
    double determined; /* the effective number of parameters */
    double damping;
    Point at, trial;
    double *curvature, *factor, *inverse_factor, *step;
} Search;

/* One group for each input, then for each layer its biases and, above the first, its weights. */
static void form_groups(Search *search, const AfcNetwork *network)
{
    search->group_count = network->width[0] + 2 * network->layers;
    search->groups = AFC_NEW(Group, search->group_count);
    search->group_of = AFC_NEW(Group *, search->count);
    double gain = network->activation == AFC_TANH ? 1 : 4;
    for (int layer = 0, k = 0; layer < network->layers; layer++) {
        int inputs = network->width[layer];
        Group *own = search->groups + network->width[0] + 2 * layer;
        for (int u = 0; u < network->width[layer + 1]; u++) {
            for (int i = 0; i <= inputs; i++, k++) {
                Group *group = own; /* of the biases */
                if (i < inputs)
                    group = layer > 0 ? own + 1 : search->groups + i;
                group->first_variance = i == inputs ? gain : gain / inputs;
                group->variance = group->first_variance;
                search->group_of[k] = group;
            }
        }
    }
}

static double decay(const Search *search, int k)
{
    return search->noise / search->group_of[k]->variance;
}

static double objective(const Search *search, const Point *point)
{
    double penalty = 0;
    for (int k = 0; k < search->count; k++)
        penalty += decay(search, k) * afc_square(point->weights[k]);
    return point->loss + penalty / 2;
}

static void evaluate(Search *search, Point *point)
{
    point->loss = afc_network_loss(search->work, point->weights, search->examples, point->gradient);
}

static bool factorise(Search *search, double damping)
{
    size_t count = (size_t)search->count;
    double rows_per_sampled = (double)search->examples->n / search->sample.n;
    for (size_t k = 0; k < count; k++) {
        for (size_t i = k * count + k; i < (k + 1) * count; i++)
            search->factor[i] = rows_per_sampled * search->curvature[i];
        search->factor[k * count + k] += decay(search, (int)k) + damping;
    }
    return afc_cholesky(search->factor, search->count);
}

/* Returns the gain in the objective as a share of the gain that the quadratic model expects. */
static double try_step(Search *search)
{
    if (!factorise(search, search->damping))
        return 0;
    const Point *at = &search->at;
    for (int k = 0; k < search->count; k++)
        search->step[k] = at->gradient[k] + decay(search, k) * at->weights[k];
    afc_cholesky_solve(search->factor, search->count, search->step, 1);
    double expected = 0;
    for (int k = 0; k < search->count; k++) {
        double step = search->step[k], slope = at->gradient[k] + decay(search, k) * at->weights[k];
        search->trial.weights[k] = at->weights[k] - step;
        expected += step * (slope + search->damping * step) / 2;
    }
    evaluate(search, &search->trial);
    return (objective(search, at) - objective(search, &search->trial)) / expected;
}

/* The damping follows Nielsen, "Damping parameter in Marquardt's method". */
static void take_step(Search *search)
{
    for (int trial = 1; trial <= MOST_TRIALS; trial++) {
        double share = try_step(search), excess = 2 * share - 1;
        if (share > 0) {
            search->damping *= fmax(1.0 / 3, 1 - excess * excess * excess);
            Point former = search->at;
            search->at = search->trial;
            search->trial = former;
            afc_network_curvature(search->work, search->at.weights, &search->sample,
                                  search->curvature);
            return;
        }
        search->damping = fmin(search->damping * 4, 1e12);
    }
}

/* The diagonal of (L L')^-1 holds the squared lengths of the rows of L^-T. */
static void invert_diagonal(Search *search, double *diagonal)
{
    int count = search->count, stride = afc_padded(count);
    double row[AFC_MAX_MARQUARDT_WEIGHTS];
    memset(diagonal, 0, (size_t)count * sizeof *diagonal);
    for (int j = 0; j < count; j++) {
        double *column = search->inverse_factor + (ptrdiff_t)j * stride;
        double reciprocal = 1 / search->factor[j * count + j];
        for (int k = 0; k < j; k++)
            row[k] = -reciprocal * search->factor[k * count + j];
        memset(column, 0, (size_t)stride * sizeof *column);
        afc_check_interrupts();
        afc_add_product(search->inverse_factor, stride, afc_padded(j), j, row, column);
        column[j] = reciprocal;
        for (int i = 0; i <= j; i++)
            diagonal[i] += afc_square(column[i]);
    }
}

/* Each input's variance is drawn toward that of all inputs, and the rest toward the first guess. */
static void learn_priors(Search *search)
{
    double squares = 0, determined = 0;
    for (int g = 0; g < search->inputs; g++) {
        squares += search->groups[g].squares;
        determined += search->groups[g].determined;
    }
    for (int g = 0; g < search->group_count; g++) {
        Group *group = &search->groups[g];
        double guess = group->first_variance, prior_weight = 1;
        if (g < search->inputs) {
            guess = (squares + guess) / (determined + 1);
            prior_weight = INPUT_PRIOR_WEIGHT;
        }
        group->variance =
            (group->squares + prior_weight * guess) / (group->determined + prior_weight);
        if (g >= search->inputs)
            group->variance *= OUTPUT_SHRINKAGE;
    }
}

/*
 * The data determine the share 1 - decay * inverse(Hessian)[k][k] of weight k. A variance is then a
 * sum of squares over a count of determined weights, and the noise is the squared errors over the
 * rows that remain. The first guesses count a little too, so that a few rows can't drive any to 0.
 */
static void learn_variances(Search *search)
{
    if (!factorise(search, 0))
        return;
    double *inverse = search->step;
    invert_diagonal(search, inverse);
    for (int g = 0; g < search->group_count; g++)
        search->groups[g].squares = search->groups[g].determined = 0;
    search->determined = 0;
    for (int k = 0; k < search->count; k++) {
        double share = afc_clamp(1 - decay(search, k) * inverse[k], 0, 1);
        search->group_of[k]->squares += afc_square(search->at.weights[k]);
        search->group_of[k]->determined += share;
        search->determined += share;
    }
    learn_priors(search);
    double spare = fmax(search->examples->n - ROWS_PER_PARAMETER * search->determined, 0);
    double guess = FIRST_NOISE * exp(-spare / 4);
    search->noise = fmax(LEAST_NOISE, (2 * search->at.loss + guess / 2) / (spare + 0.5));
}

/*
 * With few inputs, gentle units are all alike. Steeper ones divide the space among them: Nguyen and
 * Widrow, "Improving the learning speed of 2-layer neural networks by choosing initial values of
 * the adaptive weights".
 */
static void steepen_first_layer(const AfcNetwork *network, double *weights)
{
    for (int k = 0; k < afc_layer_start(network, 1); k++)
        weights[k] *= 1 + 8.0 / afc_max(1, network->width[0]);
}

double afc_train_by_marquardt(const AfcNetwork *network, const AfcExamples *examples,
                              double *weights)
{
    AfcScope *scope = afc_scope_open();
    int count = afc_weight_count(network);
    int sampled = afc_max(FEWEST_CURVATURE_ROWS, CURVATURE_ROWS_PER_WEIGHT * count);
    steepen_first_layer(network, weights);
    Search search = {
        .work = afc_network_work(network),
        .examples = examples,
        .sample = afc_examples_slice(examples, 0, afc_min(examples->n, sampled)),
        .inputs = network->width[0],
        .count = count,
        .noise = FIRST_NOISE,
        .damping = FIRST_DAMPING * examples->n,
        .at = {afc_copy(weights, (size_t)count), AFC_NEW(double, count)},
        .trial = {AFC_NEW(double, count), AFC_NEW(double, count)},
        .curvature = AFC_NEW(double, count *count),
        .factor = AFC_NEW(double, count *count),
        .inverse_factor = afc_aligned((size_t)count * (size_t)afc_padded(count)),
        .step = AFC_NEW(double, count),
    };
    form_groups(&search, network);
    evaluate(&search, &search.at);
    afc_network_curvature(search.work, weights, &search.sample, search.curvature);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        double before = objective(&search, &search.at);
        for (int step = 0; step < STEPS_PER_ROUND; step++)
            take_step(&search);
        bool settled = objective(&search, &search.at) > (1 - ENOUGH_GAIN) * before;
        if (settled && round > 2)
            break;
        if (round >= 1)
            learn_variances(&search);
    }
    memcpy(weights, search.at.weights, (size_t)count * sizeof *weights);
    afc_scope_close(scope);
    return search.determined;
}
