/* Least squares from a factorisation, without the columns that the others explain. */
#include "numeric/linalg/dense.h"
#include "numeric/linalg/qr_cells.h"
#include "numeric/stats/summary.h"

constexpr double LM_TOLERANCE = 1e-7; /* R's lm drops a column below this */
constexpr double DEPENDENCE_TOLERANCE = 1e-11;

/* R without its redundant columns, as they are found. */
typedef struct Reduced {
    int width, rank;
    Extended *r;
    int *kept;       /* the column whose diagonal lies in each row */
    double *lengths; /* of the columns as given, whose size sets their rounding errors */
} Reduced;

static Extended *column_of(const Reduced *reduced, int column)
{
    return reduced->r + (size_t)column * reduced->width;
}

/* Givens rotations gather what a column has below the kept rows into the next one. */
static void gather_column(Reduced *reduced, int column)
{
    Extended *own = column_of(reduced, column);
    for (int i = column; i > reduced->rank; i--) {
        if (own[i] == 0)
            continue;
        Extended length = hypotl(own[i - 1], own[i]);
        Extended cosine = own[i - 1] / length, sine = own[i] / length;
        for (int j = column; j < reduced->width; j++) {
            Extended *pair = column_of(reduced, j) + i - 1, upper = pair[0];
            pair[0] = cosine * upper + sine * pair[1];
            pair[1] = cosine * pair[1] - sine * upper;
        }
    }
}

/* Overwrites the top of a column with its coefficients on the kept ones. */
static void substitute(const Reduced *reduced, Extended *values)
{
    for (int k = reduced->rank - 1; k >= 0; k--) {
        const Extended *column = column_of(reduced, reduced->kept[k]);
        values[k] /= column[k];
        for (int i = 0; i < k; i++)
            values[i] -= values[k] * column[i];
    }
}

/*
 * Whether what the kept columns leave of this one is only their rounding errors. Unlike lm's
 * tolerance alone, this keeps the powers of a high polynomial, and a minute of epoch seconds.
 */
static bool is_explained(const Reduced *reduced, int column, Extended *work)
{
    const Extended *own = column_of(reduced, column);
    Extended rest = fabsl(own[reduced->rank]), magnitude = reduced->lengths[column];
    if (rest > LM_TOLERANCE * magnitude)
        return false;
    memcpy(work, own, reduced->rank * sizeof *work);
    substitute(reduced, work);
    for (int k = 0; k < reduced->rank; k++)
        magnitude += fabsl(work[k]) * reduced->lengths[reduced->kept[k]];
    return rest <= DEPENDENCE_TOLERANCE * magnitude;
}

static Reduced reduce(const AfcQr *qr, bool *redundant)
{
    int width = qr->width;
    Reduced reduced = {.width = width,
                       .r = new_extended(triangle_size(width) + width),
                       .kept = AFC_NEW(int, width),
                       .lengths = AFC_NEW(double, width)};
    for (int j = 0; j < width; j++) {
        Extended *column = column_of(&reduced, j);
        for (int i = 0; i <= j; i++)
            column[i] = get_cell(qr, i, j);
        Extended top = column[0] + reduced.r[0] * origin_of(qr)[j];
        reduced.lengths[j] = (double)sqrtl(top * top + dot_extended(column + 1, column + 1, j));
    }
    for (int j = 0; j < width - 1; j++) {
        afc_check_interrupts();
        gather_column(&reduced, j);
        redundant[j] =
            reduced.rank >= qr->rows || is_explained(&reduced, j, column_of(&reduced, width));
        if (!redundant[j])
            reduced.kept[reduced.rank++] = j;
    }
    gather_column(&reduced, width - 1);
    return reduced;
}

/* Column j of R^-1 is (e[j] - R^-1 R[.., j]) / R[j, j], from the columns before it. */
static double *invert(const Reduced *reduced)
{
    int size = reduced->width - 1;
    double *inverse = AFC_NEW(double, triangle_size(size)), *weights = AFC_NEW(double, size);
    for (int k = 0; k < reduced->rank; k++) {
        afc_check_interrupts();
        int j = reduced->kept[k];
        const Extended *column = column_of(reduced, j);
        Extended reciprocal = 1 / column[k];
        for (int i = 0; i < k; i++)
            weights[reduced->kept[i]] = (double)(-column[i] * reciprocal);
        afc_add_product(inverse, size, j, j, weights, inverse + (size_t)j * size);
        inverse[(size_t)j * size + j] = (double)reciprocal;
    }
    return inverse;
}

AfcStatus afc_qr_solve(AfcQr *qr, AfcQrSolution *solution)
{
    afc_qr_flush(qr);
    int size = qr->width - 1;
    bool *redundant = AFC_NEW(bool, size);
    Reduced reduced = reduce(qr, redundant);
    Extended *y = column_of(&reduced, size), *centred = y + qr->intercept;
    *solution = (AfcQrSolution){
        .rank = reduced.rank,
        .redundant = redundant,
        .coefficients = AFC_NEW(double, size),
        .origin = afc_copy(origin_of(qr), qr->width),
        .inverse = invert(&reduced),
        .residual_norm = reduced.rank < qr->rows ? (double)fabsl(y[reduced.rank]) : 0,
        .explained_norm =
            (double)sqrtl(dot_extended(centred, centred, reduced.rank - qr->intercept)),
    };
    substitute(&reduced, y);
    for (int k = 0; k < reduced.rank; k++)
        solution->coefficients[reduced.kept[k]] = (double)y[k] + 0.0;
    if (!afc_all_finite(reduced.lengths, qr->width) ||
        !afc_all_finite(solution->coefficients, size) ||
        !afc_all_finite(solution->inverse, triangle_size(size)))
        return afc_hint(
            afc_fail(AFC_NUMERICAL, "the values are too large or too small for least squares"),
            "Look for extreme values, or change their units.");
    return AFC_OK;
}
