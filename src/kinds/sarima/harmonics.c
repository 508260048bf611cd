/*
 * Chooses the number of Fourier terms by AICc. Sines stay sines under an AR filter, so regressing y
 * on its last value, a line and the terms fits them with AR(1) errors, and one QR factorisation has
 * the residual of every number of terms.
 */
#include "time/fourier.h"
#include "kinds/sarima/choose.h"
#include "numeric/stats/interpolate.h"
#include "numeric/stats/summary.h"

constexpr int MOST_ROWS = 4000;    /* a longer series is sampled */
constexpr double MOST_CELLS = 1e7; /* terms times steps, which keeps the fit within its limits */
constexpr double LEAST_VARIANCE = 1e-22; /* exact fits tie here */
constexpr double TIE = 1e-3;             /* in AICc; fewer terms win it */

enum { LINE, LAST_VALUE, WAVES };

/* A permutation, so that the first rows are a sample of them all. */
static int scattered_row(int row, int rows)
{
    const int64_t prime = 2654435761;
    return (int)(row * prime % rows);
}

static AfcQr *factorise(const AfcData *data, const double *y, double period, int waves)
{
    int n = data->n, first = (int)fmax(1, n - fmax(MOST_ROWS, 4 * period));
    double unit = afc_magnitude(y, n), *row = AFC_NEW(double, WAVES + waves);
    const double *filled = afc_interpolate(y, n, 1);
    AfcQr *qr = afc_qr_new(WAVES + waves, true);
    qr->is_rough = true;
    for (int i = 0; i < n - first && qr->rows < MOST_ROWS; i++) {
        int t = first + scattered_row(i, n - first);
        if (isnan(y[t]))
            continue;
        double angle = 2 * M_PI * (t - first) / period;
        row[LINE] = (double)t / n;
        row[LAST_VALUE] = filled[t - 1] / unit;
        row[WAVES] = cos(angle);
        row[WAVES + 1] = sin(angle);
        afc_fourier_harmonics(row + WAVES, 1, 1, waves);
        afc_qr_add_row(qr, row, y[t] / unit);
    }
    return qr;
}

int afc_choose_harmonics(const AfcData *data, const double *y, double period)
{
    int known = afc_count_known(y, data->n);
    int most = (int)fmin(fmin(AFC_SARIMA_MAX_HARMONICS, period / 2),
                         fmin((known - data->regressors) / 4.0, MOST_CELLS / 2 / data->n));
    /* In less than a cycle and a half, a season can't be told from a trend. */
    if (most < 1 || data->n < 1.5 * period)
        return 0;
    AfcScope *scope = afc_scope_open();
    AfcQr *qr = factorise(data, y, period, afc_fourier_count(period, most));
    int width = qr->width, rows = (int)qr->rows, chosen = 0;
    const double *explained = afc_qr_triangle(qr) + (width - 1) * width;
    double best = INFINITY;
    for (int harmonics = 0; harmonics <= most; harmonics++) {
        int columns = 1 + WAVES + afc_fourier_count(period, harmonics);
        double squares = rows * LEAST_VARIANCE;
        for (int i = columns; i < width; i++)
            squares += afc_square(explained[i]);
        double score = afc_criterion(AFC_AICC, -log(squares) * rows / 2, columns + 1, rows);
        if (score < best - TIE) {
            best = score;
            chosen = harmonics;
        }
    }
    afc_scope_close(scope);
    return chosen;
}
