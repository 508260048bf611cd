#include "numeric/trees/trees.h"

/* Trees that are descended side by side, so that no step waits for the one before it. */
constexpr int TREES_AT_ONCE = 10;
/* The bin of a category that training never met. */
constexpr int NEW_CATEGORY = -1;

/* A tree has one leaf more than it has splits. */
static int first_leaf(const AfcTrees *trees, int tree)
{
    return (trees->roots.at[tree] + tree) / 2;
}

static int last_bin(const AfcTrees *trees, int input)
{
    return trees->sizes.at[input] + !trees->is_category.at[input];
}

static bool is_sound_node(const AfcTrees *trees, int tree, int node, int end)
{
    AfcLink link = afc_unpack_link(trees->links.at[node]);
    int place = trees->places.at[node];
    if (link.step == 0)
        return link.input == 0 && place == 0 &&
               first_leaf(trees, tree) + link.leaf < trees->leaves.count;
    return link.input < trees->sizes.count && link.missing <= AFC_MISSING_BOTH &&
           node + link.step + 1 < end &&
           ((int64_t)place + last_bin(trees, link.input)) / AFC_BITS_IN_WORD < trees->bits.count;
}

/* A node with two parents could make the average over both sides take exponential time. */
static AfcStatus check_tree(const AfcTrees *trees, int tree)
{
    bool has_parent[2 * AFC_MAX_LEAVES] = {};
    int root = trees->roots.at[tree];
    int end = tree + 1 < trees->roots.count ? trees->roots.at[tree + 1] : trees->links.count;
    if (root >= end || end > trees->links.count || end - root >= AFC_COUNT(has_parent))
        return afc_fail(AFC_ARGUMENT, "tree %d has no nodes, or too many", tree + 1);
    for (int node = root; node < end; node++) {
        if (!is_sound_node(trees, tree, node, end))
            return afc_fail(AFC_ARGUMENT, "a node of tree %d points outside its lists", tree + 1);
        int step = afc_unpack_link(trees->links.at[node]).step;
        if (step == 0)
            continue;
        bool *children = has_parent + (node - root) + step;
        if (children[0] || children[1])
            return afc_fail(AFC_ARGUMENT, "two nodes of tree %d share a child", tree + 1);
        children[0] = children[1] = true;
    }
    return AFC_OK;
}

static bool lists_agree(const AfcTrees *trees, int inputs)
{
    if (trees->is_category.count != inputs || trees->sizes.count != inputs ||
        trees->places.count != trees->links.count || trees->bits.count < AFC_THRESHOLD_WORDS)
        return false;
    int cuts = 0;
    for (int j = 0; j < inputs; j++) {
        if (trees->sizes.at[j] >= AFC_BINS || last_bin(trees, j) >= AFC_BINS)
            return false;
        cuts += trees->is_category.at[j] ? 0 : trees->sizes.at[j];
    }
    for (int word = 0; word < AFC_THRESHOLD_WORDS / 2; word++) /* which keep a leaf where it is */
        if (trees->bits.at[word] != 0)
            return false;
    return cuts == trees->cuts.count;
}

AfcStatus afc_trees_check(const AfcTrees *trees, int inputs)
{
    if (!lists_agree(trees, inputs))
        return afc_fail(AFC_ARGUMENT, "the lists of the trees do not agree");
    for (int tree = 0; tree < trees->roots.count; tree++) {
        afc_check_interrupts();
        AFC_TRY(check_tree(trees, tree));
    }
    return AFC_OK;
}

static int cuts_below(const double *cuts, int count, double value)
{
    int below = 0;
    for (int half; (half = count / 2) > 0; count -= half)
        below += half & -(value > cuts[below + half - 1]);
    return below + (count > 0 && value > cuts[below]);
}

/* Returns whether every value is known. */
static bool find_bins(const AfcTrees *trees, const double *x, int *bins)
{
    bool all_known = true;
    const double *cuts = trees->cuts.at;
    for (int j = 0; j < trees->sizes.count; j++) {
        int size = trees->sizes.at[j];
        if (trees->is_category.at[j]) {
            bins[j] = x[j] >= 0 && x[j] < size ? (int)x[j] + 1 : NEW_CATEGORY;
        } else {
            bins[j] = cuts_below(cuts, size, x[j]) + 1;
            cuts += size;
        }
        if (isnan(x[j]))
            bins[j] = 0;
        all_known &= bins[j] > 0;
    }
    return all_known;
}

static inline int goes_right(const int *bits, int place, int bin)
{
    unsigned at = (unsigned)place + (unsigned)bin;
    return bits[at / AFC_BITS_IN_WORD] >> at % AFC_BITS_IN_WORD & 1;
}

/* The average of both sides is from Quinlan, "C4.5: Programs for Machine Learning". */
static double descend(const AfcTrees *trees, const double *leaves, const int *bins, int node)
{
    AfcLink link;
    while ((link = afc_unpack_link(trees->links.at[node])).step != 0) {
        int bin = bins[link.input], left = node + link.step;
        if (bin > 0) {
            node = left + goes_right(trees->bits.at, trees->places.at[node], bin);
        } else if (bin != NEW_CATEGORY && link.missing != AFC_MISSING_BOTH) {
            node = left + (link.missing == AFC_MISSING_RIGHT);
        } else {
            double share = link.right_share / 255.0;
            return (1 - share) * descend(trees, leaves, bins, left) +
                   share * descend(trees, leaves, bins, left + 1);
        }
    }
    return leaves[link.leaf];
}

/*
 * Moves each node down to a leaf, or to a split on a value that is not known. No step branches,
 * since none could be predicted.
 */
[[gnu::always_inline]] static inline void descend_together(const AfcTrees *trees, const int *bins,
                                                           bool all_known, unsigned *nodes)
{
    const int *links = trees->links.at, *places = trees->places.at, *bits = trees->bits.at;
    for (int moved = true; moved;) {
        moved = 0;
#pragma GCC unroll 16
        for (int k = 0; k < TREES_AT_ONCE; k++) {
            AfcLink link = afc_unpack_link(links[nodes[k]]);
            int bin = bins[link.input], known = -(all_known || bin > 0);
            int step = (link.step + goes_right(bits, places[nodes[k]], bin & known)) & known;
            nodes[k] += (unsigned)step;
            moved |= step;
        }
    }
}

double afc_trees_score(const AfcTrees *trees, const double *x)
{
    int bins[AFC_MAX_INPUTS];
    bins[0] = 0; /* a leaf's link names this input, even if there is none */
    bool all_known = find_bins(trees, x, bins);
    double sum = 0;
    for (int first = 0; first < trees->roots.count; first += TREES_AT_ONCE) {
        unsigned nodes[TREES_AT_ONCE];
        int count = afc_min(TREES_AT_ONCE, trees->roots.count - first);
        for (int k = 0; k < TREES_AT_ONCE; k++)
            nodes[k] = (unsigned)trees->roots.at[first + afc_min(k, count - 1)];
        if (all_known)
            descend_together(trees, bins, true, nodes);
        else
            descend_together(trees, bins, false, nodes);
        for (int k = 0; k < count; k++) {
            const double *leaves = trees->leaves.at + first_leaf(trees, first + k);
            sum += all_known ? leaves[afc_unpack_link(trees->links.at[nodes[k]]).leaf]
                             : descend(trees, leaves, bins, (int)nodes[k]);
        }
    }
    return trees->base + sum;
}

double afc_score_to_y(AfcTreeLoss loss, double score)
{
    switch (loss) {
    case AFC_TREE_POISSON:
        return exp(score);
    case AFC_TREE_LOGISTIC:
        return 1 / (1 + exp(-score));
    default:
        return score;
    }
}
