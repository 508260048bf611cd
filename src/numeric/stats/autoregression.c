#include "numeric/stats/autoregression.h"

#include "numeric/linalg/dense.h"
#include "numeric/linalg/linalg.h"
#include "numeric/stats/summary.h"

constexpr double RIDGE = 1e-8;      /* of the diagonal, so that an exact cycle can be solved */
constexpr double MOST_GROWTH = 1e3; /* of an error, in an explosive model */

double afc_autoregression_fit(const double *z, const double *known, int n, AfcInts lags, int fewest,
                              double *weights)
{
    int first = lags.at[lags.count - 1], columns = lags.count + 1;
    int rows = n > first ? afc_count_known(known + first, n - first) : 0;
    if (rows < afc_max(fewest, columns + 1))
        return NAN;
    double *x = afc_filled(1, (size_t)rows * (size_t)columns), *y = AFC_NEW(double, rows);
    for (int t = first, row = 0; t < n; t++) {
        if (isnan(known[t]))
            continue;
        for (int j = 0; j < lags.count; j++)
            x[(size_t)j * (size_t)rows + (size_t)row] = z[t - lags.at[j]];
        y[row++] = z[t];
    }
    double *gram = AFC_NEW(double, columns *columns);
    afc_gram(x, rows, rows, columns, gram);
    double *ridge = AFC_NEW(double, columns);
    for (int j = 0; j < columns; j++)
        ridge[j] = RIDGE * gram[j * columns + j];
    afc_column_dots(x, rows, rows, columns, y, weights);
    if (!afc_ridge_solve(gram, columns, ridge, weights))
        return NAN;
    for (int j = 0; j < columns; j++)
        afc_axpy(-weights[j], x + (size_t)j * (size_t)rows, y, rows);
    return sqrt(afc_dot(y, y, rows) / (rows - columns));
}

double *afc_autoregression_psi(AfcInts lags, const double *weights, int count)
{
    double *psi = afc_filled(1, (size_t)count);
    for (int j = 1; j < count; j++)
        psi[j] = afc_clamp(afc_weighted_past(lags, weights, psi, j), -MOST_GROWTH, MOST_GROWTH);
    return psi;
}
