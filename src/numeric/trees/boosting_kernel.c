#include "numeric/trees/boosting_kernel.h"

#include "numeric/simd/vector_exp.h"

constexpr int PARTS = AFC_MAX_LANES / AFC_LANES;

typedef uint64_t Words __attribute__((vector_size(AFC_LANES * 8), aligned(8), may_alias));

/* Bytes in 512 bits would need instructions that the widest kernels may not use. */
#define BYTES (AFC_LANES == 2 ? 16 : 32)
typedef uint8_t Bytes __attribute__((vector_size(BYTES), aligned(1), may_alias));

/* Adding this rounds to a whole number, and leaves that in the low bits. */
constexpr double ROUNDER = 0x1.8p52;

AFC_INLINE void derivatives(AfcTreeLoss loss, AfcVector y, AfcVector score, AfcVector *gradient,
                            AfcVector *hessian)
{
    AfcVector one = afc_splat(1);
    switch (loss) {
    case AFC_TREE_SQUARED:
        *gradient = score - y;
        *hessian = one;
        break;
    case AFC_TREE_ABSOLUTE:
        *gradient = afc_lesser(afc_greater(score - y, -one), one); /* the sign, beyond one unit */
        *hessian = one;
        break;
    case AFC_TREE_POISSON:
        *hessian = afc_vector_exp(score);
        *gradient = *hessian - y;
        break;
    default:
        AfcVector odds_against = afc_vector_exp(-score), chance = 1 / (1 + odds_against);
        *gradient = chance - y;
        *hessian = chance * (chance * odds_against);
    }
}

AfcDerivativeSizes AFC_KERNEL(afc_differentiate)(AfcTreeLoss loss, const double *y,
                                                 const double *scores, int count,
                                                 AfcDerivativeSizes scale, AfcDerivatives *packed)
{
    AfcVector gradients[PARTS] = {}, hessians[PARTS] = {}, squares[PARTS] = {};
    for (int i = 0; i < count; i += AFC_MAX_LANES) {
        for (int part = 0; part < PARTS; part++) {
            int at = i + part * AFC_LANES;
            AfcVector gradient, hessian;
            derivatives(loss, afc_load(y + at), afc_load(scores + at), &gradient, &hessian);
            gradients[part] += afc_greater(gradient, -gradient);
            hessians[part] += hessian;
            squares[part] += gradient * gradient;
            Words high = (Words)(gradient * scale.gradient + ROUNDER);
            Words low = (Words)(afc_greater(hessian * scale.hessian, afc_splat(1)) + ROUNDER);
            *(Words *)(packed + at) = high << 32 | (low & UINT32_MAX);
        }
    }
    AfcDerivativeSizes sums = {};
    for (int lane = 0; lane < AFC_MAX_LANES; lane++) {
        sums.gradient += gradients[lane / AFC_LANES][lane % AFC_LANES];
        sums.squares += squares[lane / AFC_LANES][lane % AFC_LANES];
        sums.hessian += hessians[lane / AFC_LANES][lane % AFC_LANES];
    }
    return sums;
}

/* A bit for each byte of a comparison's result. */
AFC_INLINE uint64_t bits_of(Bytes mask)
{
#if AFC_LANES > 2
    return (uint32_t)_mm256_movemask_epi8((__m256i)mask);
#elifdef __x86_64__
    return (uint32_t)_mm_movemask_epi8((__m128i)mask);
#else
    uint64_t bits = 0;
    for (int i = 0; i < BYTES; i++)
        bits |= (uint64_t)(mask[i] & 1) << i;
    return bits;
#endif
}

AFC_INLINE Bytes in_set(const AfcMove *move, const uint8_t *bins)
{
#if AFC_LANES > 2
    /* A shuffle looks up by the low four bits, and gives 0 where the top bit is set. */
    __m256i low = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)move->table[0]));
    __m256i high = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)move->table[1]));
    __m256i powers = _mm256_set1_epi64x((int64_t)0x8040201008040201);
    Bytes bin = *(const Bytes *)bins;
    Bytes byte = (Bytes)(_mm256_shuffle_epi8(low, (__m256i)bin) |
                         _mm256_shuffle_epi8(high, (__m256i)(bin ^ 0x80)));
    Bytes bit = (Bytes)_mm256_shuffle_epi8(powers, (__m256i)(bin >> 4));
    return (Bytes)((byte & bit) == bit);
#else
    uint8_t found[BYTES];
    for (int i = 0; i < BYTES; i++)
        found[i] = move->bins[bins[i]];
    return -*(const Bytes *)found;
#endif
}

/* Comparing every row's bytes costs less than keeping each leaf's rows in a list. */
void AFC_KERNEL(afc_move_rows)(const AfcMove *given, const uint8_t *column, int words,
                               uint8_t *leaves, uint64_t *moved)
{
    const AfcMove move = *given; /* a store to a leaf could otherwise change it */
    uint8_t change = move.from ^ move.to;
    for (size_t word = 0; word < (size_t)words; word++) {
        uint64_t bits = 0;
        for (int i = 0; i < AFC_ROWS_IN_WORD; i += BYTES) {
            const uint8_t *bins = column + word * AFC_ROWS_IN_WORD + i;
            Bytes *leaf = (Bytes *)(leaves + word * AFC_ROWS_IN_WORD + i);
            Bytes moves = move.by_set ? in_set(&move, bins)
                                      : (Bytes)(*(const Bytes *)bins - move.first <= move.span);
            moves &= (Bytes)(*leaf == move.from);
            *leaf ^= moves & change;
            bits |= bits_of(moves) << i;
        }
        moved[word] = bits;
    }
}

/* Both ways write past the word's last row, rather than branch on each bit. */
AFC_INLINE void list_word(uint64_t bits, int first, int *rows)
{
#if AFC_LANES == 8
    __m512i places = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    for (int i = 0; i < AFC_ROWS_IN_WORD; i += 16) {
        __mmask16 some = (__mmask16)(bits >> i);
        __m512i all = _mm512_add_epi32(places, _mm512_set1_epi32(first + i));
        _mm512_storeu_si512(rows, _mm512_mask_compress_epi32(all, some, all));
        rows += __builtin_popcount(some);
    }
#else
    constexpr int AT_ONCE = 4;
    do {
        for (int i = 0; i < AT_ONCE; i++, bits &= bits - 1)
            rows[i] = first + __builtin_ctzll(bits | UINT64_C(1) << 63);
        rows += AT_ONCE;
    } while (bits);
#endif
}

int AFC_KERNEL(afc_list_rows)(const uint64_t *one, const uint64_t *other, int from, int to,
                              int *rows)
{
    int count = 0;
    for (int word = from; word < to; word++) {
        uint64_t bits = one[word] & other[word];
        list_word(bits, word * AFC_ROWS_IN_WORD, rows + count);
        count += __builtin_popcountll(bits);
    }
    return count;
}

AFC_INLINE void count_row(int lanes, const uint8_t *panel_rows, size_t row,
                          const AfcDerivatives *packed, AfcDerivatives *cells)
{
    const uint8_t *bins = panel_rows + row * AFC_PANEL;
    AfcDerivatives added = packed[row];
    for (int lane = 0; lane < lanes; lane++)
        cells[(size_t)bins[lane] * AFC_PANEL + lane] += added;
}

/* Neighbours in sorted rows share bins, and would wait for each other, so the halves alternate. */
AFC_INLINE void count_lanes(int lanes, const uint8_t *panel_rows, const int *rows, int count,
                            const AfcDerivatives *packed, AfcDerivatives *cells)
{
    int half = count / 2;
    for (int i = 0; i < half; i++) {
        count_row(lanes, panel_rows, (size_t)rows[i], packed, cells);
        count_row(lanes, panel_rows, (size_t)rows[half + i], packed, cells);
    }
    if (count % 2)
        count_row(lanes, panel_rows, (size_t)rows[count - 1], packed, cells);
}

/* Each number of lanes gets its own unrolled loop. */
void AFC_KERNEL(afc_count_rows)(const AfcPanel *panel, const int *rows, int count,
                                const AfcDerivatives *packed, AfcDerivatives *cells)
{
#pragma GCC unroll 8
    for (int lanes = 1; lanes <= AFC_PANEL; lanes++)
        if (lanes == panel->inputs)
            count_lanes(lanes, panel->rows, rows, count, packed, cells);
}

void AFC_KERNEL(afc_subtract_cells)(AfcDerivatives *restrict cells,
                                    const AfcDerivatives *restrict taken, int count)
{
    for (int i = 0; i < count; i++)
        cells[i] -= taken[i];
}

/* Whole numbers below 2^32 as doubles, which no narrow vector converts by itself. */
AFC_INLINE AfcVector to_real(Words whole)
{
    return (AfcVector)(whole | (Words)afc_splat(0x1p52)) - 0x1p52;
}

void AFC_KERNEL(afc_search_thresholds)(const AfcPanel *panel, const AfcDerivatives *cells,
                                       AfcDerivatives total, int first, double least,
                                       const AfcCandidates *candidates, AfcThresholds *best)
{
    double all_gradient = afc_gradient(total), all_hessian = afc_hessian(total);
    for (int lane = 0; lane < panel->inputs; lane += AFC_LANES) {
        AfcVector best_worth = afc_splat(-1), best_bin = {}, place = afc_splat(first);
        AfcVector next = afc_load(candidates->start + lane);
        AfcVector stride = afc_load(candidates->stride + lane);
        Words left = (Words){} + (UINT64_C(1) << 63); /* which keeps the gradient positive */
        for (int bin = first; bin < panel->bins; bin++, place += 1) {
            left += *(const Words *)(cells + bin * AFC_PANEL + lane);
            AfcVector gradient = to_real(left >> 32) - 0x1p31, hessian = to_real(left & UINT32_MAX);
            AfcVector other_gradient = all_gradient - gradient;
            AfcVector other_hessian = all_hessian - hessian;
            AfcVector worth =
                (gradient * gradient * other_hessian + other_gradient * other_gradient * hessian) /
                (hessian * other_hessian);
            AfcMask is_tried = place >= next;
            next = afc_select(is_tried, next + stride, next);
            is_tried &= afc_lesser(hessian, other_hessian) >= least;
            worth = afc_select(is_tried, worth, afc_splat(-1));
            best_bin = afc_select(worth > best_worth, place, best_bin);
            best_worth = afc_greater(worth, best_worth);
        }
        afc_store(best->worth + lane, best_worth);
        afc_store(best->bin + lane, best_bin);
    }
}
