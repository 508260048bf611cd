#include "numeric/linalg/correlation.h"

#include "base/util.h"
#include "numeric/linalg/dense.h"

/* Least squares takes a column that varies by less than this share of its mean as constant. */
constexpr double CONSTANT_TOLERANCE = 2e-11;

AfcStatus afc_correlations(AfcQr *qr, AfcCorrelations *correlations)
{
    int size = qr->width - 1;
    const double *triangle = afc_qr_triangle(qr), *means = afc_qr_means(qr);
    double *units = AFC_NEW(double, (size_t)size *size);
    for (size_t j = 0; j < (size_t)size; j++) {
        afc_check_interrupts();
        const double *centred = triangle + (j + 1) * qr->width + 1;
        double length = 0;
        for (size_t i = 0; i <= j; i++)
            length = hypot(length, centred[i]);
        if (!isfinite(length) || !isfinite(means[j]))
            return afc_hint(afc_fail(AFC_NUMERICAL, "the values are too large to correlate"),
                            "Look for extreme values, or change their units.");
        bool varies = length / sqrt((double)qr->rows) > CONSTANT_TOLERANCE * fabs(means[j]);
        for (size_t i = 0; varies && i <= j; i++)
            units[j * size + i] = centred[i] / length;
    }
    *correlations =
        (AfcCorrelations){size, AFC_NEW(double, (size_t)size *size), AFC_NEW(bool, size)};
    afc_gram(units, size, size, size, correlations->cells);
    return AFC_OK;
}

void afc_sweep(AfcCorrelations *correlations, int column)
{
    afc_check_interrupts();
    size_t size = (size_t)correlations->size, k = (size_t)column;
    double *cells = correlations->cells, *own = cells + k * size, pivot = own[k];
    for (size_t j = 0; j < size; j++)
        if (j != k)
            afc_axpy(-own[j] / pivot, own, cells + j * size, correlations->size);
    double scale = (correlations->swept[k] ? -1 : 1) / pivot;
    for (size_t j = 0; j < size; j++)
        cells[j * size + k] = own[j] = own[j] * scale;
    own[k] = -1 / pivot;
    correlations->swept[k] = !correlations->swept[k];
}

/* Rounding errors in what the swept columns leave of another grow with its coefficients on them. */
static bool is_explained(const AfcCorrelations *correlations, int column)
{
    double squares = 1;
    for (int j = 0; j < correlations->size; j++)
        if (correlations->swept[j])
            squares += afc_square(afc_correlation(correlations, j, column));
    return afc_correlation(correlations, column, column) <= AFC_NO_VARIANCE * squares;
}

AfcStatus afc_variance_inflation(AfcQr *qr, double *factors)
{
    AfcCorrelations correlations;
    AFC_TRY(afc_correlations(qr, &correlations));
    int count = afc_qr_regressors(qr);
    for (int j = 0; j < count; j++)
        factors[j] = afc_correlation(&correlations, j, j) == 0 ? NAN : INFINITY;
    for (int j = 0; j < count; j++)
        if (!is_explained(&correlations, j))
            afc_sweep(&correlations, j);
    for (int j = 0; j < count; j++) {
        if (!correlations.swept[j])
            continue;
        /* A column is itself explained if an explained one needs it. */
        double factor = -afc_correlation(&correlations, j, j);
        bool needed = false;
        for (int k = 0; k < count; k++)
            needed |= !correlations.swept[k] &&
                      afc_square(afc_correlation(&correlations, j, k)) > AFC_NO_VARIANCE * factor;
        factors[j] = needed ? INFINITY : fmax(1, factor);
    }
    return AFC_OK;
}
