/* The training rows' inputs as bins, a byte each. */
#ifndef AFC_BINS_H
#define AFC_BINS_H

#include "numeric/stats/random.h"
#include "numeric/trees/boosting.h"

/* A set of rows is a bit for each, so arrays of rows are padded to whole words of this many. */
constexpr int AFC_ROWS_IN_WORD = 64;

/* Inputs are counted and searched in panels of this many, one to a vector lane. */
constexpr int AFC_PANEL = 8;

typedef struct AfcBinnedInput {
    int bins; /* bin 0 included */
    bool is_category;
    double *cuts;    /* a number in bin b > 0 lies above cuts[b - 2], and not above cuts[b - 1] */
    uint8_t *column; /* each row's bin */
} AfcBinnedInput;

typedef struct AfcPanel {
    int inputs, bins; /* the most bins of any of them */
    int start;        /* of its cells in a histogram; bin b of lane j is cell b * AFC_PANEL + j */
    uint8_t *rows;    /* AFC_PANEL bins for each row */
} AfcPanel;

typedef struct AfcBinned {
    int words; /* of rows */
    int input_count, panel_count;
    int cells; /* in a histogram */
    AfcBinnedInput *inputs;
    AfcPanel *panels;
} AfcBinned;

/* A random row from the k-th of `runs` <= n equal runs. */
static inline int afc_row_of_run(AfcRandom *random, int k, int runs, int n)
{
    int from = (int)((int64_t)k * n / runs), to = (int)((int64_t)(k + 1) * n / runs);
    return from + afc_random_below(random, to - from);
}

/* A number gets at most `most` bins, which hold about as many rows each. */
AfcBinned afc_bin(const AfcTreeExamples *examples, int most);

#endif
