#include "numeric/trees/store.h"

static int words_for(int bins)
{
    return (bins + AFC_BITS_IN_WORD - 1) / AFC_BITS_IN_WORD;
}

/* From this place, the ones begin at the bin after `last_left`. It is its own inverse. */
static int threshold_place(int last_left)
{
    return AFC_BINS - 1 - last_left;
}

AfcTrees afc_room_for_trees(const AfcGrower *grower, int count)
{
    const AfcBinned *binned = grower->binned;
    int inputs = binned->input_count, words = 0;
    size_t leaves = (size_t)count * (size_t)grower->most_leaves;
    AfcTrees trees = {.is_category = {inputs, AFC_NEW(int, inputs)},
                      .sizes = {inputs, AFC_NEW(int, inputs)},
                      .roots.at = AFC_NEW(int, count),
                      .links.at = AFC_NEW(int, 2 * leaves),
                      .places.at = AFC_NEW(int, 2 * leaves),
                      .leaves.at = AFC_NEW(double, leaves)};
    for (int j = 0; j < inputs; j++) {
        if (!binned->inputs[j].is_category)
            continue;
        trees.is_category.at[j] = true;
        trees.sizes.at[j] = binned->inputs[j].bins - 1;
        words = afc_max(words, words_for(binned->inputs[j].bins));
    }
    size_t set_words = leaves * (size_t)words;
    trees.bits.at = AFC_NEW(int, AFC_THRESHOLD_WORDS + set_words);
    for (int word = 0; word < AFC_THRESHOLD_WORDS; word++)
        AFC_APPEND(trees.bits, word < AFC_THRESHOLD_WORDS / 2 ? 0 : UINT16_MAX);
    return trees;
}

static int store_set(const AfcSplit *split, int bins, AfcInts *bits)
{
    int place = bits->count * AFC_BITS_IN_WORD;
    for (int bin = 0; bin < bins; bin += AFC_BITS_IN_WORD)
        AFC_APPEND(*bits, (uint16_t)(split->right[bin / 64] >> bin % 64));
    return place;
}

void afc_store_tree(const AfcGrower *grower, const double *by_slot, double unit, AfcTrees *trees)
{
    AFC_APPEND(trees->roots, trees->links.count);
    for (int k = 0, leaves = 0; k < grower->node_count; k++) {
        const AfcNode *node = &grower->nodes[k];
        if (node->left == 0) {
            AFC_APPEND(trees->links, afc_pack_link((AfcLink){.leaf = leaves++}));
            AFC_APPEND(trees->places, 0);
            AFC_APPEND(trees->leaves, unit * by_slot[node->slot]);
            continue;
        }
        const AfcSplit *split = &node->split;
        const AfcBinnedInput *input = &grower->binned->inputs[split->input];
        double right_share = (double)grower->nodes[node->left + 1].rows / node->rows;
        AfcLink link = {split->input, node->left - k, split->missing,
                        .right_share = (int)(255 * right_share + 0.5)};
        AFC_APPEND(trees->links, afc_pack_link(link));
        AFC_APPEND(trees->places, input->is_category ? store_set(split, input->bins, &trees->bits)
                                                     : threshold_place(split->last_left));
    }
}

/* The node's cell in a table of inputs by bins, or -1 unless it splits a number. */
static int threshold_cell(const AfcTrees *trees, int node)
{
    AfcLink link = afc_unpack_link(trees->links.at[node]);
    if (link.step == 0 || trees->is_category.at[link.input])
        return -1;
    return link.input * AFC_BINS + threshold_place(trees->places.at[node]);
}

void afc_store_cuts(const AfcBinned *binned, AfcTrees *trees)
{
    int cells = binned->input_count * AFC_BINS;
    bool *is_used = AFC_NEW(bool, cells);
    uint8_t *renumbered = AFC_NEW(uint8_t, cells);
    for (int node = 0; node < trees->links.count; node++)
        if (threshold_cell(trees, node) >= 0)
            is_used[threshold_cell(trees, node)] = true;
    trees->cuts.at = AFC_NEW(double, afc_min(cells, trees->links.count));
    for (int j = 0; j < binned->input_count; j++) {
        const AfcBinnedInput *input = &binned->inputs[j];
        for (int bin = 1; !input->is_category && bin < input->bins; bin++) {
            renumbered[j * AFC_BINS + bin] = (uint8_t)(trees->sizes.at[j] + 1);
            /* No cut follows the last bin: such a split sends only missing values right. */
            if (is_used[j * AFC_BINS + bin] && bin + 1 < input->bins) {
                AFC_APPEND(trees->cuts, input->cuts[bin - 1]);
                trees->sizes.at[j]++;
            }
        }
    }
    for (int node = 0; node < trees->links.count; node++)
        if (threshold_cell(trees, node) >= 0)
            trees->places.at[node] = threshold_place(renumbered[threshold_cell(trees, node)]);
}
