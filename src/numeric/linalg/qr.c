/* Householder updating: Golub and Van Loan, "Matrix Computations". */
#include "numeric/linalg/qr.h"

#include "base/util.h"
#include "numeric/linalg/decorrelate.h"
#include "numeric/linalg/dense.h"
#include "numeric/linalg/qr_cells.h"
#include "numeric/stats/summary.h"

#include <float.h>

/*
 * A column's independence is the share of its length that the columns before it don't explain. In
 * double precision a coefficient loses about twice as many digits as that share has leading zeros.
 */
constexpr double NEEDS_EXTENDED = 3e-3;
constexpr double ROUNDING_NOISE = 1e-13;

/* Squares of values outside this range would leave a double's. */
constexpr double SMALLEST_PLAIN = 1e-100;
constexpr double LARGEST_PLAIN = 1e100;

size_t afc_qr_size(int width)
{
    return sizeof(AfcQr) + sizeof(double) * (size_t)width * (AFC_QR_BLOCK + 1 + 2 * (size_t)width);
}

AfcQr *afc_qr_new(int regressors, bool intercept)
{
    int width = intercept + regressors + 1;
    AfcQr *qr = afc_alloc(1, afc_qr_size(width));
    qr->width = width;
    qr->intercept = intercept;
    for (int i = 0; intercept && i < AFC_QR_BLOCK; i++)
        qr->cells[i] = 1;
    return qr;
}

AfcQr *afc_qr_copy(const AfcQr *qr)
{
    return memcpy(afc_alloc(1, afc_qr_size(qr->width)), qr, afc_qr_size(qr->width));
}

bool afc_qr_is_valid(const AfcQr *qr, size_t size)
{
    return size >= sizeof *qr && (qr->intercept == 0 || qr->intercept == 1) &&
           qr->width > qr->intercept && afc_qr_regressors(qr) <= AFC_MAX_REGRESSORS &&
           size == afc_qr_size(qr->width) && qr->held >= 0 && qr->held < AFC_QR_BLOCK &&
           qr->rows >= qr->held && qr->rows < INT64_MAX / 4096;
}

/* NaN for a column of zeros. */
static double independence(const double *r, int width, int j)
{
    const double *column = r + (size_t)j * width;
    return fabs(column[j]) / sqrt(afc_dot(column, column, j + 1));
}

/* Whether some regressor is nearly, but not exactly, explained by those before it. */
static bool is_nearly_singular(const double *r, int width)
{
    for (int j = 1; j < width - 1; j++) {
        double share = independence(r, width, j);
        if (share < NEEDS_EXTENDED && share > ROUNDING_NOISE)
            return true;
    }
    return false;
}

/* Reflects each column of the rows onto the diagonal of r. */
static void fold(double *r, int width, double *rows, int count)
{
    double *dots = AFC_NEW(double, width);
    for (int k = 0; k < width; k++) {
        afc_check_interrupts();
        double *pivot = rows + (size_t)k * count, *diagonal = r + (size_t)k * width + k;
        afc_column_dots(pivot, count, count, width - k, pivot, dots);
        if (dots[0] < afc_square(SMALLEST_PLAIN * ROUNDING_NOISE * ROUNDING_NOISE))
            continue;
        double length = -copysign(sqrt(afc_square(*diagonal) + dots[0]), *diagonal);
        double head = *diagonal - length, scale = 1 / (length * head);
        *diagonal = length;
        for (size_t j = 1; j < (size_t)(width - k); j++) {
            double step = (head * diagonal[j * width] + dots[j]) * scale;
            diagonal[j * width] += step * head;
            afc_axpy(step, pivot, pivot + j * count, count);
        }
    }
}

static void fold_extended(AfcQr *qr, Extended *rows, int count)
{
    for (int k = 0; k < qr->width; k++) {
        afc_check_interrupts();
        const Extended *pivot = rows + (size_t)k * count;
        Extended squares = dot_extended(pivot, pivot, count), diagonal = get_cell(qr, k, k);
        if (squares < (Extended)DBL_MIN * DBL_MIN || squares == 0)
            continue;
        Extended length = -copysignl(sqrtl(diagonal * diagonal + squares), diagonal);
        Extended head = diagonal - length;
        set_cell(qr, k, k, length);
        for (int j = k + 1; j < qr->width; j++) {
            Extended *column = rows + (size_t)j * count, cell = get_cell(qr, k, j);
            Extended step = (head * cell + dot_extended(pivot, column, count)) / (length * head);
            set_cell(qr, k, j, cell + step * head);
            for (int i = 0; i < count; i++)
                column[i] += step * pivot[i];
        }
    }
    qr->extended = is_nearly_singular(triangle_of(qr), qr->width);
}

static bool has_plain_range(const double *values, int n)
{
    double squares = afc_dot(values, values, n);
    if (squares > afc_square(SMALLEST_PLAIN))
        return squares < afc_square(LARGEST_PLAIN);
    bool zero = true;
    for (int i = 0; i < n; i++)
        zero &= values[i] == 0;
    return zero;
}

/* The held rows less the origin, in padded columns; NULL if a value is out of the plain range. */
static double *centred_block(const AfcQr *qr)
{
    size_t width = (size_t)qr->width, count = (size_t)afc_padded(qr->held);
    double *rows = afc_aligned(width * count);
    for (size_t j = 0; j < width; j++) {
        double *column = rows + j * count, origin = origin_of(qr)[j];
        for (int i = 0; i < qr->held; i++)
            column[i] = qr->cells[j * AFC_QR_BLOCK + i] - origin;
        if (!has_plain_range(column, (int)count) ||
            !(fabs(triangle_of(qr)[j * width + j]) < LARGEST_PLAIN))
            return nullptr;
    }
    return rows;
}

/* These two leave the factorisation as it was when double precision won't do. */
static bool try_plain(AfcQr *qr, double *rows)
{
    int width = qr->width;
    double *r = afc_copy(triangle_of(qr), triangle_size(width));
    fold(r, width, rows, afc_padded(qr->held));
    if (!qr->is_rough && is_nearly_singular(r, width))
        return false;
    memcpy(triangle_of(qr), r, triangle_size(width) * sizeof *r);
    memset(errors_of(qr), 0, triangle_size(width) * sizeof *r);
    return true;
}

/* What subtracting the origin rounded away: Knuth's two-sum. */
static double *centring_errors(const AfcQr *qr, const double *rows)
{
    size_t width = (size_t)qr->width, count = (size_t)afc_padded(qr->held);
    double *errors = afc_aligned(width * count);
    for (size_t j = 0; j < width; j++) {
        double origin = origin_of(qr)[j];
        for (size_t i = 0; i < (size_t)qr->held; i++) {
            double value = qr->cells[j * AFC_QR_BLOCK + i], centred = rows[j * count + i];
            double taken = value - centred;
            errors[j * count + i] = (value - (centred + taken)) + (taken - origin);
        }
    }
    return errors;
}

/* A row of R times a column of T, without T's diagonal. */
static Extended times_above(const AfcQr *qr, int row, const double *t, int column)
{
    Extended sum = 0;
    for (int k = row; k < column; k++)
        sum += get_cell(qr, row, k) * t[(size_t)column * qr->width + k];
    return sum;
}

/* The rows times T are far from singular, so double precision can fold them into R T. */
static bool try_decorrelated(AfcQr *qr, double *rows)
{
    int width = qr->width, count = afc_padded(qr->held);
    bool *empty = AFC_NEW(bool, width);
    for (int j = 0; j < width; j++)
        empty[j] = !(independence(triangle_of(qr), width, j) > ROUNDING_NOISE);
    AfcSplitColumns columns = {count, width, rows, centring_errors(qr, rows)};
    double *product = afc_aligned((size_t)width * count),
           *r = AFC_NEW(double, triangle_size(width));
    const double *t = afc_decorrelate(triangle_of(qr), empty, columns, product);
    for (int j = 0; j < width; j++) {
        afc_check_interrupts();
        if (!has_plain_range(product + (size_t)j * count, count))
            return false;
        for (int i = 0; i <= j; i++)
            r[(size_t)j * width + i] = (double)(get_cell(qr, i, j) + times_above(qr, i, t, j));
    }
    fold(r, width, product, count);
    if (is_nearly_singular(r, width) || !afc_all_finite(r, triangle_size(width)))
        return false;
    for (int j = 0; j < width; j++) {
        afc_check_interrupts();
        for (int i = 0; i <= j; i++)
            set_cell(qr, i, j, r[(size_t)j * width + i] - times_above(qr, i, t, j));
    }
    qr->extended = is_nearly_singular(triangle_of(qr), width);
    return true;
}

void afc_qr_flush(AfcQr *qr)
{
    if (qr->held == 0)
        return;
    if (qr->intercept && qr->rows == qr->held)
        for (size_t j = 1; j < (size_t)qr->width; j++)
            origin_of(qr)[j] = qr->cells[j * AFC_QR_BLOCK];
    AfcScope *scope = afc_scope_open();
    double *block = centred_block(qr);
    if (!block || !(qr->extended ? try_decorrelated : try_plain)(qr, block)) {
        Extended *rows = new_extended((size_t)qr->width * qr->held), *cell = rows;
        for (size_t j = 0; j < (size_t)qr->width; j++)
            for (int i = 0; i < qr->held; i++)
                *cell++ = (Extended)qr->cells[j * AFC_QR_BLOCK + i] - origin_of(qr)[j];
        fold_extended(qr, rows, qr->held);
    }
    afc_scope_close(scope);
    qr->held = 0;
}

/* Closes the gaps that rows with a NaN leave among the block's rows from `first` on. */
static void drop_incomplete(AfcQr *qr, int first)
{
    int kept = first;
    for (int i = first; i < qr->held; i++) {
        bool complete = true;
        for (size_t j = 0; j < (size_t)qr->width; j++) {
            double value = qr->cells[j * AFC_QR_BLOCK + i];
            qr->cells[j * AFC_QR_BLOCK + kept] = value;
            complete &= !isnan(value);
        }
        kept += complete;
    }
    qr->rows -= qr->held - kept;
    qr->held = kept;
}

void afc_qr_add_rows(AfcQr *qr, const double *x, int stride, const double *y, int rows)
{
    int regressors = afc_qr_regressors(qr);
    for (int done = 0; done < rows;) {
        afc_check_interrupts();
        int first = qr->held, count = afc_min(rows - done, AFC_QR_BLOCK - first);
        double squares = 0, *to = qr->cells + qr->intercept * AFC_QR_BLOCK + first;
        for (int j = 0; j <= regressors; j++, to += AFC_QR_BLOCK) {
            const double *from = (j < regressors ? x + (size_t)j * stride : y) + done;
            memcpy(to, from, count * sizeof *to);
            squares += afc_dot(from, from, count);
        }
        done += count;
        qr->held += count;
        qr->rows += count;
        if (isnan(squares))
            drop_incomplete(qr, first);
        if (qr->held == AFC_QR_BLOCK)
            afc_qr_flush(qr);
    }
}

/* Another R stands for its rows; moving their origin adds a multiple of the intercept's column. */
static void merge_triangle(AfcQr *qr, const AfcQr *other)
{
    int width = qr->width;
    if (qr->rows == qr->held)
        memcpy(origin_of(qr), origin_of(other), width * sizeof(double));
    AfcScope *scope = afc_scope_open();
    Extended *rows = new_extended(triangle_size(width));
    for (int j = 0; j < width; j++) {
        Extended *column = rows + (size_t)j * width;
        for (int i = 0; i <= j; i++)
            column[i] = get_cell(other, i, j);
        column[0] += get_cell(other, 0, 0) * ((Extended)origin_of(other)[j] - origin_of(qr)[j]);
    }
    fold_extended(qr, rows, width);
    afc_scope_close(scope);
    qr->rows += other->rows - other->held;
}

void afc_qr_merge(AfcQr *qr, const AfcQr *other)
{
    if (other->rows > other->held)
        merge_triangle(qr, other);
    afc_qr_add_rows(qr, other->cells + other->intercept * AFC_QR_BLOCK, AFC_QR_BLOCK,
                    other->cells + (size_t)(other->width - 1) * AFC_QR_BLOCK, other->held);
}

const double *afc_qr_triangle(AfcQr *qr)
{
    afc_qr_flush(qr);
    return afc_copy(triangle_of(qr), triangle_size(qr->width));
}

double *afc_qr_means(AfcQr *qr)
{
    afc_qr_flush(qr);
    double *means = AFC_NEW(double, qr->width - 1);
    for (int j = 1; j < qr->width; j++)
        means[j - 1] = (double)(origin_of(qr)[j] + get_cell(qr, 0, j) / get_cell(qr, 0, 0));
    return means;
}

/* R's rows have the cross-products of the rows themselves, so any linear map of R stands for them.
 */
AfcQr *afc_qr_transformed(AfcQr *qr, const double *centre, const double *weights, int count)
{
    assert(qr->intercept);
    afc_qr_flush(qr);
    int width = qr->width, regressors = afc_qr_regressors(qr);
    AfcQr *transformed = afc_qr_new(count, true);
    Extended *rows = new_extended((size_t)width * (size_t)transformed->width);
    rows[0] = get_cell(qr, 0, 0);
    for (int k = 0; k < count; k++) {
        afc_check_interrupts();
        Extended *column = rows + (size_t)(k + 1) * width;
        for (int j = 1; j <= regressors; j++) {
            double weight = weights[(size_t)k * regressors + j - 1];
            for (int i = 0; i <= j && weight != 0; i++)
                column[i] += weight * get_cell(qr, i, j);
            column[0] += weight * rows[0] * ((Extended)origin_of(qr)[j] - centre[j - 1]);
        }
    }
    for (int i = 0; i < width; i++)
        rows[(size_t)(count + 1) * width + i] = get_cell(qr, i, width - 1);
    origin_of(transformed)[count + 1] = origin_of(qr)[width - 1];
    fold_extended(transformed, rows, width);
    transformed->rows = qr->rows;
    return transformed;
}
