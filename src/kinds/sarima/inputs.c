/* What fitting and running both make of the data, and the limits on it. */
#include "time/fourier.h"
#include "kinds/sarima/state.h"
#include "numeric/stats/seasonal.h"
#include "numeric/stats/summary.h"

/* Multiplications in one pass of the filter: about a second. */
constexpr double MOST_WORK = 1e10;
constexpr int MOST_COLUMNS = 2000;

AfcStatus afc_sarima_columns(const AfcModel *model, const AfcData *data, AfcSarimaColumns *columns)
{
    const AfcSarimaOptions *options = model->options;
    const AfcSarimaState *state = model->state;
    AfcHolidayColumns holidays;
    AFC_TRY(afc_holiday_columns(options->holidays, data, &holidays));
    int waves = afc_fourier_count(state->fourier_period, state->harmonics);
    size_t length = (size_t)data->n + (size_t)data->horizon;
    double *fourier = AFC_NEW(double, length *(size_t)waves);
    if (waves > 0)
        afc_fourier_terms(data->start, data->n + data->horizon, state->fourier_period,
                          state->harmonics, fourier, length);

    columns->first_holiday = data->regressors;
    columns->first_fourier = columns->first_holiday + holidays.count;
    columns->count = columns->first_fourier + waves;
    columns->at = AFC_NEW(const double *, columns->count);
    for (int j = 0; j < data->regressors; j++)
        columns->at[j] = afc_regressor(data, j);
    for (int j = 0; j < holidays.count; j++)
        columns->at[columns->first_holiday + j] = holidays.x + (size_t)j * length;
    for (int j = 0; j < waves; j++)
        columns->at[columns->first_fourier + j] = fourier + (size_t)j * length;
    return AFC_OK;
}

AfcStatus afc_sarima_logarithms(const AfcData *data, const double **y)
{
    double *logarithms = AFC_NEW(double, data->n);
    *y = logarithms;
    for (int t = 0; t < data->n; t++) {
        if (data->y[t] <= 0)
            return afc_hint(afc_fail(AFC_DATA,
                                     "the log transform needs positive values, but y is %g at %s",
                                     data->y[t], afc_label(data, t)),
                            "Use transform => 'none' or 'auto', or leave that value out.");
        logarithms[t] = log(data->y[t]);
    }
    return AFC_OK;
}

double *afc_sarima_weekday_column(const AfcSarimaState *state, const AfcData *data)
{
    int period = state->weekday_effects.count, length = data->n + data->horizon;
    if (period == 0)
        return nullptr;
    double *column = AFC_NEW(double, length);
    int phase = (int)afc_floor_mod(data->start, period);
    for (int t = 0; t < length; t++, phase = afc_next_phase(phase, period))
        column[t] = state->weekday_effects.at[phase];
    return column;
}

const bool *afc_sarima_gaps(const double *y, int n)
{
    if (afc_count_known(y, n) == n)
        return nullptr;
    bool *missing = AFC_NEW(bool, n);
    for (int t = 0; t < n; t++)
        missing[t] = isnan(y[t]);
    return missing;
}

AfcStatus afc_sarima_check_order(AfcOrder order, AfcStatus class)
{
    int size = afc_order_state_size(order);
    if (size <= AFC_SARIMA_MAX_STATE)
        return AFC_OK;
    return afc_hint(afc_fail(class,
                             "these orders at period %d need a state of %d values, but the limit "
                             "is %d",
                             order.period, size, AFC_SARIMA_MAX_STATE),
                    "Leave seasonal out: a long period then gets Fourier terms.");
}

/* A step updates the state and a column for each recent gap, then the lanes' cross products. */
bool afc_sarima_is_affordable(AfcOrder order, int n, int gaps, int columns)
{
    int size = afc_order_state_size(order);
    double lanes = fmax(AFC_MAX_LANES, 1 + afc_order_coefficients(order) + columns);
    double work = n * lanes * (size * (1.0 + afc_min(gaps, size / 2)) + lanes / 2);
    return size <= AFC_SARIMA_MAX_STATE && work <= MOST_WORK && columns <= MOST_COLUMNS &&
           (double)n * columns <= AFC_MAX_CELLS;
}

AfcStatus afc_sarima_check_work(AfcOrder order, const AfcData *data, int columns)
{
    int gaps = data->n - afc_count_known(data->y, data->n), size = afc_order_state_size(order);
    if (afc_sarima_is_affordable(order, data->n, gaps, columns))
        return AFC_OK;
    return afc_hint(afc_fail(AFC_DATA_LIMIT,
                             "sarima with a state of %d values and %d regression terms is past its "
                             "limit on %d steps with %d missing",
                             size, columns, data->n, gaps),
                    "Use a shorter history, as recent() does, or lower orders or fewer terms.");
}
