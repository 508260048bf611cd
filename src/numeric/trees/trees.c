#include "numeric/trees/trees.h"

/* Trees that are descended side by side, so that no step waits for the one before it. */
constexpr int TREES_AT_ONCE = 128;

/* One input of a row, ready for both kinds of split. */
typedef struct Input {
    double value;
    int word, bit; /* of a category in a set; no bit for a number */
    bool is_missing, is_unknown;
} Input;

static AfcStatus check_split(const AfcTrees *trees, int node, int end)
{
    AfcLink link = afc_unpack_link(trees->links.at[node]);
    if (link.input >= trees->categories.count || link.missing > AFC_MISSING_BOTH)
        return afc_fail(AFC_ARGUMENT, "node %d of the trees splits on no input", node);
    if (link.step == 0 || node + link.step + 1 >= end)
        return afc_fail(AFC_ARGUMENT, "node %d of the trees has a child outside its tree", node);
    int categories = trees->categories.at[link.input];
    double place = trees->values.at[node];
    bool has_set = place >= 0 && place + afc_set_words(categories) <= trees->sets.count;
    if (link.by_set != (categories > 0) || (link.by_set && !has_set))
        return afc_fail(AFC_ARGUMENT, "node %d of the trees does not suit its input", node);
    return AFC_OK;
}

/* A node with two parents could make the average over both sides take exponential time. */
static AfcStatus check_tree(const AfcTrees *trees, int root, int end)
{
    bool has_parent[2 * AFC_MAX_LEAVES] = {};
    if (root >= end || end > trees->links.count || end - root >= AFC_COUNT(has_parent))
        return afc_fail(AFC_ARGUMENT, "the tree at node %d has no nodes, or too many", root);
    for (int node = root; node < end; node++) {
        if (trees->links.at[node] == 0)
            continue;
        AFC_TRY(check_split(trees, node, end));
        bool *children = has_parent + (node - root) + afc_unpack_link(trees->links.at[node]).step;
        if (children[0] || children[1])
            return afc_fail(AFC_ARGUMENT, "node %d of the trees shares a child", node);
        children[0] = children[1] = true;
    }
    return AFC_OK;
}

AfcStatus afc_trees_check(const AfcTrees *trees, int inputs)
{
    if (trees->categories.count != inputs || trees->values.count != trees->links.count)
        return afc_fail(AFC_ARGUMENT, "the lists of the trees differ in length");
    for (int k = 0; k < trees->roots.count; k++) {
        afc_check_interrupts();
        int end = k + 1 < trees->roots.count ? trees->roots.at[k + 1] : trees->links.count;
        AFC_TRY(check_tree(trees, trees->roots.at[k], end));
    }
    return AFC_OK;
}

static Input read_input(double value, int categories)
{
    Input input = {.value = value, .is_missing = isnan(value)};
    if (categories == 0 || input.is_missing)
        return input;
    if (value >= 0 && value < categories) {
        int bin = (int)value + 1;
        input.word = bin / AFC_BITS_IN_WORD;
        input.bit = 1 << bin % AFC_BITS_IN_WORD;
        input.value = -INFINITY; /* so that the comparison for numbers says nothing */
    } else {
        input.is_missing = input.is_unknown = true;
    }
    return input;
}

/* Without a branch, since none could be predicted. */
static inline bool goes_right(const int *sets, AfcLink link, double value, const Input *input)
{
    int place = (int)afc_clamp(value, 0, INT_MAX) & -(int)link.by_set;
    return (input->value > value) | ((sets[place + input->word] & input->bit) != 0);
}

static const int *sets_of(const AfcTrees *trees)
{
    static const int none[1];
    return trees->sets.count > 0 ? trees->sets.at : none;
}

/* The average of both sides is from Quinlan, "C4.5: Programs for Machine Learning". */
static double descend(const AfcTrees *trees, const Input *inputs, int node)
{
    while (trees->links.at[node] != 0) {
        AfcLink link = afc_unpack_link(trees->links.at[node]);
        const Input *input = &inputs[link.input];
        int left = node + link.step;
        if (!input->is_missing) {
            node = left + goes_right(sets_of(trees), link, trees->values.at[node], input);
        } else if (!input->is_unknown && link.missing != AFC_MISSING_BOTH) {
            node = left + (link.missing == AFC_MISSING_RIGHT);
        } else {
            double share = link.right_share / 255.0;
            return (1 - share) * descend(trees, inputs, left) +
                   share * descend(trees, inputs, left + 1);
        }
    }
    return trees->values.at[node];
}

/* Moves each node down to a leaf, or to a split on a missing input. */
static void descend_together(const AfcTrees *trees, const Input *inputs, int *nodes, int count)
{
    const int *links = trees->links.at, *sets = sets_of(trees);
    const double *values = trees->values.at;
    int moving[TREES_AT_ONCE], left = 0;
    for (int k = 0; k < count; k++) {
        moving[left] = k;
        left += links[nodes[k]] != 0;
    }
    while (left > 0) {
        int kept = 0;
        for (int i = 0; i < left; i++) {
            int k = moving[i], node = nodes[k];
            AfcLink link = afc_unpack_link(links[node]);
            const Input *input = &inputs[link.input];
            if (input->is_missing)
                continue;
            nodes[k] = node += link.step + goes_right(sets, link, values[node], input);
            moving[kept] = k;
            kept += links[node] != 0;
        }
        left = kept;
    }
}

double afc_trees_score(const AfcTrees *trees, const double *x)
{
    Input inputs[AFC_MAX_INPUTS];
    for (int j = 0; j < trees->categories.count; j++)
        inputs[j] = read_input(x[j], trees->categories.at[j]);
    double sum = 0;
    for (int first = 0; first < trees->roots.count; first += TREES_AT_ONCE) {
        int nodes[TREES_AT_ONCE], count = afc_min(TREES_AT_ONCE, trees->roots.count - first);
        memcpy(nodes, trees->roots.at + first, (size_t)count * sizeof *nodes);
        descend_together(trees, inputs, nodes, count);
        for (int k = 0; k < count; k++) {
            bool is_leaf = trees->links.at[nodes[k]] == 0;
            sum += is_leaf ? trees->values.at[nodes[k]] : descend(trees, inputs, nodes[k]);
        }
    }
    return trees->base + sum;
}

double afc_score_to_y(AfcLoss loss, double score)
{
    switch (loss) {
    case AFC_POISSON_LOSS:
        return exp(score);
    case AFC_LOGISTIC_LOSS:
        return 1 / (1 + exp(-score));
    default:
        return score;
    }
}
