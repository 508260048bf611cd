#include "numeric/trees/bins.h"

#include "numeric/stats/summary.h"

/* The cuts come from a sample of this many rows for each bin. */
constexpr int SAMPLED_FOR_A_BIN = 32;
/* A search waits for each comparison, so this many go side by side. */
constexpr int SEARCHES = 8;
constexpr int ROWS_BETWEEN_CHECKS = 1 << 16;
/* Values that differ by less than this share of the range differ by rounding alone. */
constexpr double ROUNDING = 1e-12;
/*
 * A cut lies just past the middle of a gap: on evenly spaced values the middle itself is often a
 * value too, and rounding would choose its side.
 */
constexpr double CUT_PLACE = 0.5 + 0x1p-12;

/* One row from each of `most` equal runs, in order of value and without the missing ones. */
static int sorted_sample(const double *x, int n, int most, double *sample)
{
    AfcRandom random = {};
    int runs = afc_min(n, most), count = 0;
    for (int k = 0; k < runs; k++) {
        double value = x[afc_row_of_run(&random, k, runs, n)];
        if (!isnan(value))
            sample[count++] = value;
    }
    afc_sort(sample, count);
    return count;
}

/* Returns the number of cuts. While there are bins to spare, each value has its own. */
static int choose_cuts(const double *sample, int count, int bins, double *cuts)
{
    if (count == 0)
        return 0;
    double rounding = ROUNDING * (sample[count - 1 - count / 4] - sample[count / 4]);
    int gaps = 0, made = 0, start = 0;
    for (int i = 1; i < count; i++)
        gaps += sample[i] - sample[i - 1] > rounding;
    for (int i = 1; i < count && made < bins - 1; i++) {
        if (!(sample[i] - sample[i - 1] > rounding))
            continue;
        int bins_left = bins - made, fair_size = (count - start) / bins_left;
        bool next_fills_a_bin = i + fair_size < count && sample[i + fair_size] == sample[i];
        if (gaps < bins_left || i - start >= fair_size || next_fills_a_bin) {
            double cut = (1 - CUT_PLACE) * sample[i - 1] + CUT_PLACE * sample[i];
            cuts[made++] = cut < sample[i] ? cut : sample[i - 1];
            start = i;
        }
        gaps--;
    }
    return made;
}

/* Binary searches without branches; the cuts are padded with infinity. */
static inline void search(const double *cuts, int first_step, const double *x, int count,
                          uint8_t *bins)
{
    int below[SEARCHES] = {};
    for (int step = first_step; step > 0; step /= 2)
        for (int i = 0; i < count; i++)
            below[i] += step & -(x[i] > cuts[below[i] + step - 1]);
    for (int i = 0; i < count; i++)
        bins[i] = isnan(x[i]) ? 0 : (uint8_t)(below[i] + 1);
}

static void bin_numbers(const double *x, int n, int most, double *sample, AfcBinnedInput *input)
{
    input->cuts = afc_filled(INFINITY, AFC_BINS);
    int sampled = sorted_sample(x, n, SAMPLED_FOR_A_BIN * AFC_BINS, sample);
    int cuts = choose_cuts(sample, sampled, most, input->cuts), first_step = 1;
    input->bins = cuts + 2;
    while (2 * first_step <= cuts)
        first_step *= 2;
    int i = 0;
    for (; i + SEARCHES <= n; i += SEARCHES) {
        if (i % ROWS_BETWEEN_CHECKS == 0)
            afc_check_interrupts();
        search(input->cuts, first_step, x + i, SEARCHES, input->column + i);
    }
    search(input->cuts, first_step, x + i, n - i, input->column + i);
}

static void bin_categories(const double *x, int n, AfcBinnedInput *input)
{
    input->bins = 2;
    for (int i = 0; i < n; i++) {
        int bin = x[i] >= 0 && x[i] < AFC_MAX_CATEGORIES ? (int)x[i] + 1 : 0;
        input->column[i] = (uint8_t)bin;
        input->bins = afc_max(input->bins, bin + 1);
    }
}

static AfcPanel make_panel(const AfcBinned *binned, int first)
{
    size_t rows = (size_t)binned->words * AFC_ROWS_IN_WORD;
    AfcPanel panel = {.inputs = afc_min(AFC_PANEL, binned->input_count - first),
                      .start = binned->cells,
                      .rows = AFC_NEW(uint8_t, rows *AFC_PANEL)};
    for (int lane = 0; lane < panel.inputs; lane++) {
        afc_check_interrupts();
        const AfcBinnedInput *input = &binned->inputs[first + lane];
        const uint8_t *column = input->column;
        panel.bins = afc_max(panel.bins, input->bins);
        for (size_t i = 0; i < rows; i++)
            panel.rows[i * AFC_PANEL + lane] = column[i];
    }
    return panel;
}

AfcBinned afc_bin(const AfcTreeExamples *examples, int most)
{
    assert(most >= 2 && most < AFC_BINS);
    int n = examples->n;
    AfcBinned binned = {.words = (n + AFC_ROWS_IN_WORD - 1) / AFC_ROWS_IN_WORD,
                        .input_count = examples->inputs,
                        .panel_count = (examples->inputs + AFC_PANEL - 1) / AFC_PANEL,
                        .inputs = AFC_NEW(AfcBinnedInput, examples->inputs)};
    double *sample = AFC_NEW(double, afc_min(n, SAMPLED_FOR_A_BIN * AFC_BINS));
    for (int j = 0; j < examples->inputs; j++) {
        const double *x = examples->x + (size_t)j * (size_t)examples->stride;
        AfcBinnedInput *input = &binned.inputs[j];
        input->is_category = examples->is_category && examples->is_category[j];
        input->column = AFC_NEW(uint8_t, (size_t)binned.words *AFC_ROWS_IN_WORD);
        if (input->is_category)
            bin_categories(x, n, input);
        else
            bin_numbers(x, n, most, sample, input);
    }
    binned.panels = AFC_NEW(AfcPanel, binned.panel_count);
    for (int p = 0; p < binned.panel_count; p++) {
        binned.panels[p] = make_panel(&binned, p * AFC_PANEL);
        binned.cells += binned.panels[p].bins * AFC_PANEL;
    }
    return binned;
}
