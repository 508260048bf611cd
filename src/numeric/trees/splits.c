#include "numeric/trees/splits.h"

/* In ordering categories, each is drawn toward the leaf's mean as if by this many rows. */
constexpr double CATEGORY_PRIOR_ROWS = 10;
/*
 * Each category beyond two gives a split more room to fit noise, so its gain is charged this many
 * times the dispersion for it. By chance alone it would gain 2 / pi; the rest was chosen by trial.
 */
constexpr double CATEGORY_CHARGE = 0.8;
/* A gain below this share of the worth is rounding, and so is a smaller lead over another split. */
constexpr double ROUNDING = 1e-7;

typedef struct Leaf {
    AfcDerivatives total;
    double worth;       /* G^2 / H, unsplit */
    double row_hessian; /* the mean */
    double least;       /* hessian on a side */
    double dispersion;
    double thresholds; /* to try for each number */
} Leaf;

static double worth_of(AfcDerivatives sum)
{
    return afc_square(afc_gradient(sum)) / afc_hessian(sum);
}

static bool improves(const Leaf *leaf, double worth, const AfcSplit *best)
{
    return worth > (leaf->worth + best->gain) * (1 + ROUNDING);
}

/* Many keys are first dealt by their two highest bytes, which leaves insertion little to do. */
static void sort_keys(uint64_t *keys, int count)
{
    constexpr int FEW = 32;
    if (count > FEW) {
        uint64_t spare[AFC_BINS], *from = keys, *to = spare;
        for (int shift = 48; shift < 64; shift += 8) {
            uint16_t next[256 + 1] = {};
            for (int i = 0; i < count; i++)
                next[(from[i] >> shift & 0xff) + 1]++;
            for (int digit = 1; digit < 256; digit++)
                next[digit] += next[digit - 1];
            for (int i = 0; i < count; i++)
                to[next[from[i] >> shift & 0xff]++] = from[i];
            to = from;
            from = spare;
        }
    }
    for (int i = 1; i < count; i++) {
        uint64_t key = keys[i];
        int place = i;
        for (; place > 0 && keys[place - 1] > key; place--)
            keys[place] = keys[place - 1];
        keys[place] = key;
    }
}

/* A key that sorts as the value does, with the bin in its low bits. */
static uint64_t key_of(float value, int bin)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    bits ^= bits >> 31 ? UINT32_MAX : 1U << 31;
    return (uint64_t)bits << 32 | (uint64_t)bin;
}

/*
 * The best division of categories is a cut in the order of their means: Fisher, "On Grouping for
 * Maximum Homogeneity". One that the leaf lacks goes where the leaf's own mean would.
 */
static void try_categories(const Leaf *leaf, const AfcDerivatives *cells, int bins, int input,
                           AfcSplit *best)
{
    uint64_t keys[AFC_BINS];
    double mean = afc_gradient(leaf->total) / afc_hessian(leaf->total);
    double prior = CATEGORY_PRIOR_ROWS * leaf->row_hessian;
    int count = 0, last = -1;
    for (int bin = 0; bin < bins; bin++) {
        AfcDerivatives cell = cells[bin * AFC_PANEL];
        double excess = afc_gradient(cell) - mean * afc_hessian(cell);
        keys[count] = key_of((float)(excess / (afc_hessian(cell) + prior)), bin);
        count += cell != 0;
    }
    sort_keys(keys, count);
    AfcDerivatives left = 0;
    double charge = CATEGORY_CHARGE * (count - 2) * leaf->dispersion;
    for (int k = 0; k + 1 < count; k++) {
        left += cells[(uint8_t)keys[k] * AFC_PANEL];
        AfcDerivatives right = leaf->total - left;
        if (afc_hessian(left) < leaf->least || afc_hessian(right) < leaf->least)
            continue;
        double worth = worth_of(left) + worth_of(right) - charge;
        if (improves(leaf, worth, best)) {
            best->gain = worth - leaf->worth;
            best->left = left;
            last = k;
        }
    }
    if (last < 0)
        return;
    bool absent_go_right = keys[last] < key_of(0, 0);
    best->input = input;
    memset(best->right, absent_go_right ? 0xff : 0, sizeof best->right);
    for (int k = 0; k < count; k++)
        if ((k > last) != absent_go_right)
            best->right[(uint8_t)keys[k] / 64] ^= UINT64_C(1) << keys[k] % 64;
    best->missing = afc_bin_goes_right(best, 0) ? AFC_MISSING_RIGHT : AFC_MISSING_LEFT;
}

static void try_numbers(const Leaf *leaf, AfcSplitter *splitter, int p, const AfcDerivatives *cells,
                        AfcMissingRule missing, AfcSplit *best)
{
    const AfcBinned *binned = splitter->binned;
    const AfcPanel *panel = &binned->panels[p];
    AfcCandidates candidates = {};
    for (int lane = 0; lane < panel->inputs && leaf->thresholds > 0; lane++) {
        double stride = binned->inputs[p * AFC_PANEL + lane].bins / leaf->thresholds;
        candidates.stride[lane] = stride;
        candidates.start[lane] = stride * afc_random_uniform(&splitter->random) - 1;
    }
    AfcThresholds found;
    AFC_DISPATCH(afc_search_thresholds)(panel, cells, leaf->total, missing == AFC_MISSING_RIGHT,
                                        leaf->least, &candidates, &found);
    for (int lane = 0; lane < panel->inputs; lane++) {
        int input = p * AFC_PANEL + lane;
        if (!binned->inputs[input].is_category && improves(leaf, found.worth[lane], best))
            *best = (AfcSplit){.gain = found.worth[lane] - leaf->worth,
                               .input = input,
                               .missing = missing,
                               .last_left = (int)found.bin[lane]};
    }
}

/* Sums the left side, and moves the threshold to the middle of any empty bins that follow it. */
static void finish_threshold(const AfcDerivatives *cells, int bins, AfcSplit *split)
{
    for (int bin = split->missing == AFC_MISSING_RIGHT; bin <= split->last_left; bin++)
        split->left += cells[bin * AFC_PANEL];
    int next = split->last_left + 1;
    while (next < bins && cells[next * AFC_PANEL] == 0)
        next++;
    if (next == bins)
        split->last_left = bins - 1;
    else if (split->last_left > 0)
        split->last_left += (next - 1 - split->last_left) / 2;
}

AfcSplit afc_best_split(AfcSplitter *splitter, const AfcDerivatives *histogram,
                        AfcDerivatives total, int rows)
{
    const AfcBinned *binned = splitter->binned;
    int least_rows = splitter->settings->leaf_rows;
    AfcSplit best = {};
    if (rows < 2 * least_rows)
        return best;
    Leaf leaf = {total, worth_of(total), afc_hessian(total) / rows};
    leaf.least = (least_rows - 0.5) * leaf.row_hessian;
    leaf.dispersion = splitter->dispersion;
    leaf.thresholds = splitter->settings->thresholds * sqrt((double)splitter->all_rows / rows);
    for (int p = 0; p < binned->panel_count; p++) {
        const AfcDerivatives *cells = histogram + binned->panels[p].start;
        bool has_missing = false;
        for (int lane = 0; lane < binned->panels[p].inputs; lane++) {
            const AfcBinnedInput *input = &binned->inputs[p * AFC_PANEL + lane];
            if (input->is_category)
                try_categories(&leaf, cells + lane, input->bins, p * AFC_PANEL + lane, &best);
            else
                has_missing |= cells[lane] != 0;
        }
        try_numbers(&leaf, splitter, p, cells, AFC_MISSING_LEFT, &best);
        if (has_missing)
            try_numbers(&leaf, splitter, p, cells, AFC_MISSING_RIGHT, &best);
    }
    if (best.gain == 0)
        return best;
    const AfcBinnedInput *input = &binned->inputs[best.input];
    const AfcDerivatives *cells =
        histogram + binned->panels[best.input / AFC_PANEL].start + best.input % AFC_PANEL;
    if (!input->is_category)
        finish_threshold(cells, input->bins, &best);
    if (cells[0] == 0)
        best.missing = AFC_MISSING_BOTH;
    return best;
}
