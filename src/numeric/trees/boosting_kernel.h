/* The passes over rows and bins in which boosting spends its time. */
#ifndef AFC_BOOSTING_KERNEL_H
#define AFC_BOOSTING_KERNEL_H

#include "numeric/simd/vector.h"
#include "numeric/trees/bins.h"

/*
 * The loss's first and second derivatives, rounded to whole numbers and packed as
 * gradient * 2^32 + hessian. One addition then adds both, and sums are exact in any order. See Shi
 * et al., "Quantized Training of Gradient Boosting Decision Trees".
 */
typedef uint64_t AfcDerivatives;

static inline double afc_gradient(AfcDerivatives packed)
{
    return (int32_t)(packed >> 32);
}

static inline double afc_hessian(AfcDerivatives packed)
{
    return (uint32_t)packed;
}

typedef struct AfcDerivativeSizes {
    double gradient, hessian;
    double squares; /* of the gradients; not used in a scale */
} AfcDerivativeSizes;

/*
 * Packs each row's derivatives times `scale`, and returns the sums of their sizes before scaling.
 * The count is a multiple of AFC_MAX_LANES.
 */
AFC_DECLARE_KERNEL(AfcDerivativeSizes, afc_differentiate,
                   (AfcTreeLoss loss, const double *y, const double *scores, int count,
                    AfcDerivativeSizes scale, AfcDerivatives *packed));

/* The rows of one leaf that move to another. */
typedef struct AfcMove {
    uint8_t from, to;
    bool by_set;
    uint8_t first, span;  /* of a number: bins first to first + span, counted round past 255 */
    bool bins[AFC_BINS];  /* of a category */
    uint8_t table[2][16]; /* the same: bin b is bit b / 16 % 8 of table[b / 128][b % 16] */
} AfcMove;

/* Changes those rows' leaves, and sets their bits in `moved`. */
AFC_DECLARE_KERNEL(void, afc_move_rows,
                   (const AfcMove *move, const uint8_t *column, int words, uint8_t *leaves,
                    uint64_t *moved));

/* Lists the rows that are in both sets, and returns their count. `rows` has a word to spare. */
AFC_DECLARE_KERNEL(int, afc_list_rows,
                   (const uint64_t *one, const uint64_t *other, int from, int to, int *rows));

AFC_DECLARE_KERNEL(void, afc_count_rows,
                   (const AfcPanel *panel, const int *rows, int count, const AfcDerivatives *packed,
                    AfcDerivatives *cells));

AFC_DECLARE_KERNEL(void, afc_subtract_cells,
                   (AfcDerivatives *restrict cells, const AfcDerivatives *restrict taken,
                    int count));

/* For each lane of a panel: the best last bin of the left side, and its worth; -1 if none. */
typedef struct AfcThresholds {
    double worth[AFC_PANEL]; /* G_left^2 / H_left + G_right^2 / H_right */
    double bin[AFC_PANEL];
} AfcThresholds;

/* For each lane: the first bin to try as the last of the left side, and how far on the next is. */
typedef struct AfcCandidates {
    double start[AFC_PANEL], stride[AFC_PANEL];
} AfcCandidates;

/* The left side starts at bin `first`. Each side needs a hessian of at least `least`. */
AFC_DECLARE_KERNEL(void, afc_search_thresholds,
                   (const AfcPanel *panel, const AfcDerivatives *cells, AfcDerivatives total,
                    int first, double least, const AfcCandidates *candidates, AfcThresholds *best));

#endif
