#include "numeric/trees/boosting.h"

#include "numeric/stats/random.h"
#include "numeric/stats/summary.h"
#include "numeric/trees/medians.h"
#include "numeric/trees/store.h"

#include <float.h>

/*
 * The packed derivatives' sizes are scaled to add up to this, and scaled anew once they are off by
 * the factor. With a unit of rounding for each row, any sum of them then stays below 2^31.
 */
constexpr double PACKED_SUM = 0x1p29;
constexpr double PACKED_DRIFT = 2;
/* No leaf moves a logarithm or log odds further than this, before the rate is applied. */
constexpr double LONGEST_STEP = 4;
/* The mean of a y that is all 0, or all 1, is taken to lie this near it. */
constexpr double LEAST_MEAN = 1e-12;
/* Errors below this share of y's largest size are rounding, which is not worth a tree. */
constexpr double ROUNDING = 1e-13;
/*
 * Under absolute loss, an error below this share of y's interquartile range counts by its size, as
 * in Huber's loss. By its sign alone, rows that are all but fitted would hide those that are not.
 */
constexpr double SMALL_ERROR = 0.02;
/* The trees still gain if the best of those tried on held-out rows lies past this share of them. */
constexpr double STILL_GAINING = 0.7;
/* All the rows bear this many times the trees that suited most of them. */
constexpr double MORE_TREES = 1.3;
/* So few rows are trained on anew in any case, since each of them matters and the cost is small. */
constexpr int CHEAP_ROWS = 400;
/* A leaf's median is that of an even sample of at least this many of its rows. */
constexpr int MEDIAN_ROWS = 2000;

typedef struct Booster {
    const AfcBoosting *settings;
    int n, padded;     /* rows: all, and those in whole vectors */
    uint64_t *trained; /* a bit for each row that is not held out */
    AfcInts held_out;
    double unit; /* of y, which keeps its squares in range */
    double *y, *scores;
    AfcBinned binned;
    AfcGrower grower;
    AfcDerivativeSizes scale;
    double dispersion; /* as in AfcSplitter */
    AfcRandom random;
    double *residuals; /* room for the medians */
} Booster;

static bool scores_are_in_y_units(AfcTreeLoss loss)
{
    return loss == AFC_TREE_SQUARED || loss == AFC_TREE_ABSOLUTE;
}

static double score_unit(const Booster *booster)
{
    return scores_are_in_y_units(booster->settings->loss) ? booster->unit : 1;
}

static bool is_trained(const Booster *booster, int row)
{
    return booster->trained[row / AFC_ROWS_IN_WORD] >> row % AFC_ROWS_IN_WORD & 1;
}

static void hold_out(Booster *booster, int count)
{
    int n = booster->n, words = booster->binned.words;
    booster->trained = memset(AFC_NEW(uint64_t, words), 0xff, (size_t)words * sizeof(uint64_t));
    booster->trained[words - 1] >>= words * AFC_ROWS_IN_WORD - n;
    booster->held_out = (AfcInts){.at = AFC_NEW(int, count)};
    for (int k = 0; k < count; k++) {
        int row = booster->settings->spreads_held_out
                      ? afc_row_of_run(&booster->random, k, count, n)
                      : n - count + k;
        booster->trained[row / AFC_ROWS_IN_WORD] ^= UINT64_C(1) << row % AFC_ROWS_IN_WORD;
        AFC_APPEND(booster->held_out, row);
    }
}

/* The padding repeats the last row. It is in no sample, and only its size matters. */
static double *padded_copy(const Booster *booster, const double *values, double unit)
{
    double *copy = afc_aligned((size_t)booster->padded);
    for (int i = 0; i < booster->padded; i++)
        copy[i] = values[afc_min(i, booster->n - 1)] / unit;
    return copy;
}

/* The constant score with the least loss. */
static double best_constant(const Booster *booster)
{
    AfcTreeLoss loss = booster->settings->loss;
    double sum = 0;
    int count = 0;
    for (int i = 0; i < booster->n; i++) {
        if (!is_trained(booster, i))
            continue;
        if (loss == AFC_TREE_ABSOLUTE)
            booster->residuals[count] = booster->y[i];
        sum += booster->y[i];
        count++;
    }
    if (loss == AFC_TREE_ABSOLUTE)
        return afc_lower_median(booster->residuals, count);
    double mean = sum / count;
    if (loss == AFC_TREE_SQUARED)
        return mean;
    if (loss == AFC_TREE_POISSON)
        return log(fmax(mean, LEAST_MEAN));
    return log(fmax(mean, LEAST_MEAN) / fmax(1 - mean, LEAST_MEAN));
}

/* False if there is nothing left to learn. */
static bool differentiate(Booster *booster)
{
    for (bool is_rescaled = false;; is_rescaled = true) {
        afc_check_interrupts();
        AfcDerivativeSizes *scale = &booster->scale;
        AfcDerivativeSizes sums = AFC_DISPATCH(afc_differentiate)(
            booster->settings->loss, booster->y, booster->scores, afc_padded(booster->n), *scale,
            booster->grower.derivatives);
        if (!(sums.gradient > ROUNDING * booster->n && sums.hessian > ROUNDING) ||
            !isfinite(sums.gradient + sums.hessian))
            return false;
        booster->dispersion =
            sums.squares * afc_square(scale->gradient) / fmax(1, sums.hessian * scale->hessian);
        double most = fmax(sums.gradient * scale->gradient, sums.hessian * scale->hessian);
        double least = fmin(sums.gradient * scale->gradient, sums.hessian * scale->hessian);
        if (is_rescaled || (most < PACKED_SUM * PACKED_DRIFT && least > PACKED_SUM / PACKED_DRIFT))
            return true;
        /* A whole number for a hessian of 1 loses nothing to rounding. */
        *scale = (AfcDerivativeSizes){PACKED_SUM / sums.gradient, PACKED_SUM / sums.hessian};
        if (scale->hessian > 1)
            scale->hessian = floor(scale->hessian);
    }
}

/* Newton's step; under Poisson loss, the exact one. */
static double own_step(const Booster *booster, AfcDerivatives total)
{
    double step = -(afc_gradient(total) / booster->scale.gradient) /
                  (fmax(1, afc_hessian(total)) / booster->scale.hessian);
    if (booster->settings->loss == AFC_TREE_POISSON)
        step = log(fmax(1 + step, DBL_MIN));
    return booster->settings->loss == AFC_TREE_SQUARED
               ? step
               : afc_clamp(step, -LONGEST_STEP, LONGEST_STEP);
}

/* Each node's step lies between its own and its parent's, nearer its own the more rows it has. */
static void newton_steps(const Booster *booster, double *by_slot)
{
    const AfcGrower *grower = &booster->grower;
    double steps[2 * AFC_MAX_LEAVES];
    steps[0] = 0;
    for (int k = 0; k < grower->node_count; k++) {
        const AfcNode *node = &grower->nodes[k];
        double trust = node->rows / fmax(1, node->rows + booster->settings->shrinkage);
        steps[k] = trust * own_step(booster, node->total) + (1 - trust) * steps[node->parent];
        if (node->left == 0)
            by_slot[node->slot] = steps[k];
    }
}

static void median_steps(Booster *booster, double *by_slot)
{
    const AfcGrower *grower = &booster->grower;
    struct {
        int first, next; /* of its residuals */
        int stride, wait;
    } leaves[AFC_MAX_LEAVES] = {};
    int taken = 0;
    for (const AfcNode *node = grower->nodes; node < grower->nodes + grower->node_count; node++) {
        if (node->left != 0)
            continue;
        int stride = afc_max(1, node->rows / MEDIAN_ROWS);
        /* Each tree starts elsewhere, so that no row is always passed over. */
        int wait = afc_random_below(&booster->random, stride);
        leaves[node->slot] = (typeof(*leaves)){taken, taken, stride, wait};
        taken += (node->rows + stride - 1) / stride;
    }
    for (int word = 0; word < booster->binned.words; word++) {
        for (uint64_t bits = grower->sample[word]; bits; bits &= bits - 1) {
            int i = word * AFC_ROWS_IN_WORD + __builtin_ctzll(bits);
            typeof(*leaves) *leaf = &leaves[grower->leaf_of[i]];
            if (leaf->wait-- > 0)
                continue;
            leaf->wait = leaf->stride - 1;
            booster->residuals[leaf->next++] = booster->y[i] - booster->scores[i];
        }
    }
    for (int slot = 0; slot < grower->most_leaves; slot++)
        if (leaves[slot].next > leaves[slot].first)
            by_slot[slot] = afc_lower_median(booster->residuals + leaves[slot].first,
                                             leaves[slot].next - leaves[slot].first);
}

static double row_loss(AfcTreeLoss loss, double y, double score)
{
    switch (loss) {
    case AFC_TREE_SQUARED:
        return afc_square(y - score);
    case AFC_TREE_ABSOLUTE:
        return fabs(y - score);
    case AFC_TREE_POISSON:
        return 2 * (exp(score) - y + (y > 0 ? y * (log(y) - score) : 0));
    default:
        return fmax(score, 0) - y * score + log(1 + exp(-fabs(score)));
    }
}

static double held_out_loss(const Booster *booster)
{
    double sum = 0;
    for (int k = 0; k < booster->held_out.count; k++) {
        int i = booster->held_out.at[k];
        sum += row_loss(booster->settings->loss, booster->y[i], booster->scores[i]);
    }
    return sum / booster->held_out.count;
}

static void add_gains(const Booster *booster, double *gains)
{
    const AfcGrower *grower = &booster->grower;
    double unpacked = booster->scale.hessian / afc_square(booster->scale.gradient);
    for (const AfcNode *node = grower->nodes; node < grower->nodes + grower->node_count; node++)
        if (node->left != 0)
            gains[node->split.input] += unpacked * node->split.gain;
}

/* False, and no tree, if there is nothing left to learn. */
static bool add_tree(Booster *booster, AfcBoosted *boosted)
{
    if (booster->binned.input_count == 0 || !differentiate(booster))
        return false;
    double steps[AFC_MAX_LEAVES] = {};
    memcpy(booster->grower.sample, booster->trained,
           (size_t)booster->binned.words * sizeof(uint64_t));
    afc_grow(&booster->grower, booster->dispersion);
    if (booster->settings->loss == AFC_TREE_ABSOLUTE)
        median_steps(booster, steps);
    else
        newton_steps(booster, steps);
    for (int slot = 0; slot < booster->grower.most_leaves; slot++)
        steps[slot] *= booster->settings->rate;
    const uint8_t *leaf_of = booster->grower.leaf_of;
    double *scores = booster->scores;
    for (int i = 0, count = afc_padded(booster->n); i < count; i++)
        scores[i] += steps[leaf_of[i]];
    afc_store_tree(&booster->grower, steps, score_unit(booster), &boosted->trees);
    add_gains(booster, boosted->gains);
    return true;
}

static double unit_of(const AfcTreeExamples *examples, AfcTreeLoss loss)
{
    if (loss == AFC_TREE_LOGISTIC)
        return 1;
    double magnitude = afc_magnitude(examples->y, examples->n);
    if (loss != AFC_TREE_ABSOLUTE)
        return magnitude;
    double quartile_range =
        afc_quantile(examples->y, examples->n, 0.75) - afc_quantile(examples->y, examples->n, 0.25);
    return fmax(SMALL_ERROR * quartile_range, fmax(ROUNDING * magnitude, DBL_MIN));
}

static void set_up(Booster *booster, const AfcTreeExamples *examples, const AfcBoosting *settings)
{
    int n = examples->n;
    *booster = (Booster){.settings = settings,
                         .n = n,
                         .unit = unit_of(examples, settings->loss),
                         .binned = afc_bin(examples, settings->bins),
                         .random = {settings->seed}};
    booster->padded = afc_padded(n);
    hold_out(booster, settings->held_out);
    booster->y = padded_copy(booster, examples->y, booster->unit);
    booster->scores = afc_aligned((size_t)booster->padded);
    if (settings->loss == AFC_TREE_ABSOLUTE)
        booster->residuals = AFC_NEW(double, n);
    booster->grower = afc_grower_new(&booster->binned, settings);
}

/* Forgets all trees. */
static void start(Booster *booster, const AfcTreeExamples *examples, AfcBoosted *boosted)
{
    AfcTreeLoss loss = booster->settings->loss;
    double unit = score_unit(booster);
    double constant = best_constant(booster);
    for (int i = 0; i < booster->padded; i++)
        booster->scores[i] = constant;
    AfcTrees *trees = &boosted->trees;
    trees->base = scores_are_in_y_units(loss) ? constant * unit : constant + log(booster->unit);
    trees->loss = loss;
    trees->roots.count = trees->links.count = trees->places.count = trees->leaves.count = 0;
    trees->bits.count = AFC_THRESHOLD_WORDS;
    memset(boosted->gains, 0, (size_t)examples->inputs * sizeof *boosted->gains);
}

/* Adds up to `most` trees, and returns them as they stood when the held-out rows liked them best.
 */
static AfcBoosted stop_early(Booster *booster, AfcBoosted *grown, int most)
{
    const AfcBoosting *settings = booster->settings;
    int inputs = booster->binned.input_count;
    AfcBoosted best = {grown->trees, AFC_NEW(double, inputs), held_out_loss(booster)};
    double least = best.held_out_loss;
    /* Few rows judge poorly, and too few trees do more harm than too many. */
    double tolerance = 1.0 / settings->held_out;
    while (grown->trees.roots.count < most &&
           grown->trees.roots.count - best.trees.roots.count < settings->patience &&
           add_tree(booster, grown)) {
        double loss = held_out_loss(booster);
        if (!(loss < least * (1 + tolerance)))
            continue;
        least = fmin(least, loss);
        best.trees = grown->trees;
        best.held_out_loss = loss;
        memcpy(best.gains, grown->gains, (size_t)inputs * sizeof *best.gains);
    }
    if (settings->loss == AFC_TREE_SQUARED)
        best.held_out_loss = sqrt(best.held_out_loss);
    best.held_out_loss *= booster->unit;
    return best;
}

/*
 * Only half of the trees are tried on the held-out rows. If the last of those still gain, the rest
 * go on from there, which costs no more than training once.
 */
static int choose_count(Booster *booster, const AfcTreeExamples *examples, AfcBoosted *grown)
{
    int most = booster->settings->trees, tried = (most + 1) / 2;
    AfcBoosted best = stop_early(booster, grown, tried);
    grown->held_out_loss = best.held_out_loss;
    hold_out(booster, 0);
    bool still_gains = best.trees.roots.count >= STILL_GAINING * tried;
    if (!still_gains || booster->n < CHEAP_ROWS)
        start(booster, examples, grown);
    return still_gains ? most : (int)ceil(MORE_TREES * best.trees.roots.count);
}

AfcBoosted afc_boost(const AfcTreeExamples *examples, const AfcBoosting *settings)
{
    assert(settings->held_out >= 0 && settings->held_out < examples->n);
    assert(settings->trees >= 0 && settings->trees <= AFC_MAX_TREES);
    Booster booster;
    set_up(&booster, examples, settings);
    AfcBoosted boosted = {afc_room_for_trees(&booster.grower, settings->trees),
                          AFC_NEW(double, examples->inputs), NAN};
    start(&booster, examples, &boosted);
    int count = settings->trees;
    if (settings->held_out > 0)
        count = choose_count(&booster, examples, &boosted);
    while (boosted.trees.roots.count < count && add_tree(&booster, &boosted))
        continue;
    afc_store_cuts(&booster.binned, &boosted.trees);
    return boosted;
}
