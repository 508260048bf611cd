#include "kinds/auto/lags.h"

#include "model/path.h"
#include "numeric/stats/autoregression.h"
#include "numeric/stats/summary.h"

constexpr int MOST_LAGS = 16;
constexpr int FEWEST_ROWS = 100;
constexpr double LEEWAY = 0.1; /* of its range, by which a forecast may leave the history's */

static const AfcField lags_fields[] = {
    AFC_INT(AfcLags, lags, 1, 2 * AFC_MAX_PERIOD + 1, AFC_LIST(1, MOST_LAGS)),
    AFC_REAL(AfcLags, weights, -1e6, 1e6, AFC_LIST(0, MOST_LAGS)),
    AFC_ANY_REAL(AfcLags, constant),
    AFC_REAL(AfcLags, sigma, 0, DBL_MAX),
};

AFC_DEFINE_RECORD(afc_lags_record, AfcLags, lags_fields);

static AfcInts choose_lags(AfcSeasons seasons, int n)
{
    int day = seasons.period, week = n >= 3 * seasons.long_period ? seasons.long_period : 0;
    const int wanted[] = {1,       2,        3,    day - 1,  day,      day + 1,   day + 2,
                          2 * day, week - 1, week, week + 1, week + 2, week + day};
    AfcInts lags = {0, AFC_NEW(int, AFC_COUNT(wanted))};
    for (int i = 0; i < AFC_COUNT(wanted); i++)
        if (lags.count == 0 || wanted[i] > lags.at[lags.count - 1])
            AFC_APPEND(lags, wanted[i]);
    return lags;
}

static double *about_mean(const double *z, int n, int length)
{
    double mean = afc_mean(z, n), *centred = AFC_NEW(double, length);
    for (int t = 0; t < n; t++)
        centred[t] = z[t] - mean;
    return centred;
}

bool afc_lags_fit(AfcLags *model, const double *z, const double *known, int n, AfcSeasons seasons)
{
    AfcInts lags = choose_lags(seasons, n);
    int longest = lags.at[lags.count - 1], fewest = afc_max(FEWEST_ROWS, (n - longest) / 2);
    if (n < 2 * longest)
        return false;
    double *weights = AFC_NEW(double, lags.count + 1);
    double sigma = afc_autoregression_fit(about_mean(z, n, n), known, n, lags, fewest, weights);
    *model = (AfcLags){lags, {lags.count, weights}, weights[lags.count], sigma};
    return !isnan(sigma);
}

AfcPrediction afc_lags_run(const AfcLags *model, const double *z, int n, int horizon)
{
    int length = n + horizon, first = model->lags.at[model->lags.count - 1];
    double *psi = afc_autoregression_psi(model->lags, model->weights.at, horizon);
    double *centred = about_mean(z, n, length);
    AfcPrediction prediction = {afc_filled(NAN, (size_t)length),
                                afc_filled(model->sigma, (size_t)length), nullptr, psi};
    double mean = afc_mean(z, n), least, greatest, squares = 0;
    afc_range(z, n, &least, &greatest);
    double leeway = LEEWAY * (greatest - least);
    for (int t = first; n >= first && t < length; t++) {
        prediction.mean[t] = afc_clamp(
            mean + model->constant + afc_weighted_past(model->lags, model->weights.at, centred, t),
            least - leeway, greatest + leeway);
        if (t < n)
            continue;
        centred[t] = prediction.mean[t] - mean;
        squares += afc_square(psi[t - n]);
        prediction.deviation[t] = fmin(model->sigma * sqrt(squares), greatest - least);
    }
    return prediction;
}
