#include "kinds/auto/lags.h"

#include "model/path.h"
#include "numeric/linalg/dense.h"
#include "numeric/linalg/linalg.h"
#include "numeric/stats/summary.h"

constexpr int MOST_LAGS = 16;
constexpr int FEWEST_ROWS = 100;
constexpr double RIDGE = 1e-8;
constexpr double LEEWAY = 0.1; /* of its range, by which a forecast may leave the history's */
constexpr double MOST_GROWTH = 1e3;

static const AfcField lags_fields[] = {
    AFC_INT(AfcLags, lags, 1, 2 * AFC_MAX_PERIOD + 1, AFC_LIST(1, MOST_LAGS)),
    AFC_REAL(AfcLags, weights, -1e6, 1e6, AFC_LIST(0, MOST_LAGS)),
    AFC_ANY_REAL(AfcLags, constant),
    AFC_REAL(AfcLags, sigma, 0, DBL_MAX),
};

AFC_DEFINE_RECORD(afc_lags_record, AfcLags, lags_fields);

static AfcInts choose_lags(AfcSeasons seasons, int n)
{
    int day = seasons.period, week = seasons.long_period;
    const int wanted[] = {1, 2, 3, day - 1, day, day + 1, 2 * day, week - 1, week, week + 1};
    AfcInts lags = {0, AFC_NEW(int, AFC_COUNT(wanted))};
    for (int i = 0; i < (n >= 3 * week ? AFC_COUNT(wanted) : AFC_COUNT(wanted) - 3); i++)
        if (lags.count == 0 || wanted[i] > lags.at[lags.count - 1])
            AFC_APPEND(lags, wanted[i]);
    return lags;
}

bool afc_lags_fit(AfcLags *model, const double *z, const double *known, int n, AfcSeasons seasons)
{
    AfcInts lags = choose_lags(seasons, n);
    int first = lags.at[lags.count - 1], rows = n - first, columns = lags.count + 1;
    int used = rows > 0 ? afc_count_known(known + first, rows) : 0;
    if (used < afc_max(FEWEST_ROWS, rows / 2) || rows < first)
        return false;
    double mean = afc_mean(z, n), *x = AFC_NEW(double, (size_t)rows *(size_t)(columns + 1));
    double *y = x + (size_t)rows * (size_t)columns;
    for (int j = 0; j <= columns; j++) {
        int lag = j < lags.count ? lags.at[j] : 0;
        for (int t = first; t < n; t++)
            if (!isnan(known[t]))
                x[(size_t)j * (size_t)rows + (size_t)(t - first)] =
                    j == lags.count ? 1 : z[t - lag] - mean;
    }
    double *gram = AFC_NEW(double, columns *columns), *weights = AFC_NEW(double, columns);
    afc_gram(x, rows, rows, columns, gram);
    afc_column_dots(x, rows, rows, columns, y, weights);
    for (int j = 0; j < columns; j++)
        gram[j * columns + j] *= 1 + RIDGE;
    if (!afc_cholesky(gram, columns))
        return false;
    afc_cholesky_solve(gram, columns, weights, 1);
    for (int j = 0; j < columns; j++)
        afc_axpy(-weights[j], x + (size_t)j * (size_t)rows, y, rows);
    *model = (AfcLags){lags,
                       {lags.count, weights},
                       weights[lags.count],
                       sqrt(afc_dot(y, y, rows) / (used - columns))};
    return true;
}

static double weighted_past(const AfcLags *model, const double *values, int t)
{
    double sum = 0;
    for (int j = 0; j < model->lags.count; j++)
        sum += t >= model->lags.at[j] ? model->weights.at[j] * values[t - model->lags.at[j]] : 0;
    return sum;
}

AfcPrediction afc_lags_run(const AfcLags *model, const double *z, int n, int horizon)
{
    int length = n + horizon, first = model->lags.at[model->lags.count - 1];
    double *psi = AFC_NEW(double, horizon), *centred = AFC_NEW(double, length);
    AfcPrediction prediction = {afc_filled(NAN, (size_t)length),
                                afc_filled(model->sigma, (size_t)length), nullptr, psi};
    double mean = afc_mean(z, n), least, greatest, squares = 0;
    afc_range(z, n, &least, &greatest);
    double leeway = LEEWAY * (greatest - least);
    for (int t = 0; t < n; t++)
        centred[t] = z[t] - mean;
    for (int t = first; n >= first && t < length; t++) {
        prediction.mean[t] = afc_clamp(mean + model->constant + weighted_past(model, centred, t),
                                       least - leeway, greatest + leeway);
        if (t < n)
            continue;
        centred[t] = prediction.mean[t] - mean;
        psi[t - n] =
            t == n ? 1 : afc_clamp(weighted_past(model, psi, t - n), -MOST_GROWTH, MOST_GROWTH);
        squares += afc_square(psi[t - n]);
        prediction.deviation[t] = fmin(model->sigma * sqrt(squares), greatest - least);
    }
    return prediction;
}
