#include "numeric/trees/grow.h"

/* Rows are listed this many words at a time, so that the list stays in the cache for all panels. */
constexpr int WORDS_AT_ONCE = 128;

AfcGrower afc_grower_new(const AfcBinned *binned, const AfcBoosting *settings)
{
    assert(settings->leaves >= 1 && settings->leaves <= AFC_MAX_LEAVES && settings->leaf_rows >= 1);
    int most_leaves = afc_min(settings->leaves, binned->words * AFC_ROWS_IN_WORD);
    size_t rows = (size_t)binned->words * AFC_ROWS_IN_WORD;
    size_t listed = (size_t)(afc_min(binned->words, WORDS_AT_ONCE) + 1) * AFC_ROWS_IN_WORD;
    return (AfcGrower){
        .binned = binned,
        .most_leaves = most_leaves,
        .splitter = {binned, settings, .random = {~settings->seed}},
        .derivatives = (AfcDerivatives *)afc_aligned(rows),
        .sample = AFC_NEW(uint64_t, binned->words),
        .nodes = AFC_NEW(AfcNode, 2 * most_leaves),
        .leaf_of = (uint8_t *)afc_aligned(rows / sizeof(double)),
        .moved = AFC_NEW(uint64_t, binned->words),
        .histograms = (AfcDerivatives *)afc_aligned((size_t)most_leaves * (size_t)binned->cells),
        .listed = AFC_NEW(int, listed),
    };
}

static AfcDerivatives *histogram_of(const AfcGrower *grower, const AfcNode *leaf)
{
    return grower->histograms + (size_t)leaf->slot * (size_t)grower->binned->cells;
}

/* Fills the leaf's histogram from those of the given rows that are in the sample. */
static void count_rows(const AfcGrower *grower, const uint64_t *rows, AfcNode *leaf)
{
    const AfcBinned *binned = grower->binned;
    AfcDerivatives *histogram = histogram_of(grower, leaf);
    memset(histogram, 0, (size_t)binned->cells * sizeof *histogram);
    leaf->rows = 0;
    for (int from = 0; from < binned->words; from += WORDS_AT_ONCE) {
        afc_check_interrupts();
        int to = afc_min(from + WORDS_AT_ONCE, binned->words);
        int count = AFC_DISPATCH(afc_list_rows)(rows, grower->sample, from, to, grower->listed);
        for (int p = 0; p < binned->panel_count; p++)
            AFC_DISPATCH(afc_count_rows)(&binned->panels[p], grower->listed, count,
                                         grower->derivatives, histogram + binned->panels[p].start);
        leaf->rows += count;
    }
}

static void find_split(AfcGrower *grower, AfcNode *leaf)
{
    leaf->split =
        afc_best_split(&grower->splitter, histogram_of(grower, leaf), leaf->total, leaf->rows);
}

/* A missing number of which the leaf's sample has none is taken left. */
static AfcMove side_of(const AfcSplit *split, const AfcBinnedInput *input, bool is_right)
{
    AfcMove move = {.by_set = input->is_category};
    for (int bin = 0; move.by_set && bin < input->bins; bin++) {
        move.bins[bin] = afc_bin_goes_right(split, bin) == is_right;
        move.table[bin / 128][bin % 16] |= (uint8_t)(move.bins[bin] << bin / 16 % 8);
    }
    int first_left = split->missing == AFC_MISSING_RIGHT;
    int left_bins = split->last_left + 1 - first_left;
    move.first = (uint8_t)(is_right ? split->last_left + 1 : first_left);
    move.span = (uint8_t)((is_right ? AFC_BINS - left_bins : left_bins) - 1);
    return move;
}

/* Only the lighter child's rows are counted; the other's histogram is what the parent's has left.
 */
static void divide(AfcGrower *grower, int node, int free_slot)
{
    AfcNode *parent = &grower->nodes[node], *children = grower->nodes + grower->node_count;
    const AfcSplit *split = &parent->split;
    parent->left = grower->node_count;
    grower->node_count += 2;
    children[0] = (AfcNode){.total = split->left, .parent = node, .depth = parent->depth + 1};
    children[1] =
        (AfcNode){.total = parent->total - split->left, .parent = node, .depth = parent->depth + 1};
    bool right_is_lighter = afc_hessian(children[1].total) < afc_hessian(children[0].total);
    AfcNode *lighter = &children[right_is_lighter], *heavier = &children[!right_is_lighter];
    lighter->slot = free_slot;
    heavier->slot = parent->slot;

    const AfcBinned *binned = grower->binned;
    const AfcBinnedInput *input = &binned->inputs[split->input];
    AfcMove move = side_of(split, input, right_is_lighter);
    move.from = (uint8_t)parent->slot;
    move.to = (uint8_t)free_slot;
    AFC_DISPATCH(afc_move_rows)(&move, input->column, binned->words, grower->leaf_of,
                                grower->moved);
    count_rows(grower, grower->moved, lighter);
    heavier->rows = parent->rows - lighter->rows;
    if (free_slot + 1 == grower->most_leaves || lighter->depth == grower->splitter.settings->depth)
        return;
    AFC_DISPATCH(afc_subtract_cells)(histogram_of(grower, heavier), histogram_of(grower, lighter),
                                     binned->cells);
    find_split(grower, lighter);
    find_split(grower, heavier);
}

/* -1 if no leaf has a split. */
static int best_leaf(const AfcGrower *grower)
{
    int best = -1;
    double gain = 0;
    for (int node = 0; node < grower->node_count; node++) {
        if (grower->nodes[node].left == 0 && grower->nodes[node].split.gain > gain) {
            gain = grower->nodes[node].split.gain;
            best = node;
        }
    }
    return best;
}

void afc_grow(AfcGrower *grower, double dispersion)
{
    const AfcBinned *binned = grower->binned;
    assert(binned->panel_count > 0);
    AfcNode *root = grower->nodes;
    *root = (AfcNode){};
    grower->node_count = 1;
    memset(grower->leaf_of, 0, (size_t)binned->words * AFC_ROWS_IN_WORD);
    count_rows(grower, grower->sample, root);
    for (int bin = 0; bin < binned->panels[0].bins; bin++)
        root->total += histogram_of(grower, root)[bin * AFC_PANEL];
    grower->splitter.all_rows = root->rows;
    grower->splitter.dispersion = dispersion;
    find_split(grower, root);
    for (int leaves = 1, node; leaves < grower->most_leaves && (node = best_leaf(grower)) >= 0;)
        divide(grower, node, leaves++);
}
