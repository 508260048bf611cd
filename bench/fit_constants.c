/* auto() on one array, with its constants as variables, for fit_constants.py. */
#define AFC_FITTING 1

#include "analysis/forecast.h"
#include "kinds/auto/constants.h"
#include "kinds/registry.h"

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared */
#define AFC_CONSTANT(name, least, most, value) double name = (value);
#define AFC_BY_FREQUENCY(name, least, most, ...) double name[AFC_FREQUENCIES] = {__VA_ARGS__};
/* NOLINTEND(bugprone-macro-parentheses) */
#include "kinds/auto/constants.def"

/* Writes a row of `horizon` values for the forecast and for each probability. False on a failure.
 */
bool forecast_array(const double *y, int n, int horizon, int unit, int64_t size, int64_t phase,
                    int64_t start, const double *probabilities, int count, double *rows);

bool forecast_array(const double *y, int n, int horizon, int unit, int64_t size, int64_t phase,
                    int64_t start, const double *probabilities, int count, double *rows)
{
    AfcScope *scope = afc_scope_open();
    AfcData data = {.n = n,
                    .horizon = horizon,
                    .y = y,
                    .step = {(AfcStepUnit)unit, size, phase},
                    .start = start};
    AfcForecast forecast;
    bool made = afc_forecast(afc_model_new(&afc_auto_kind), &data, AFC_DEFAULT_BOUNDS,
                             AFC_WANT_FORECASTS, &forecast) == AFC_OK;
    for (int i = 0; made && i <= count; i++) {
        double deviate = i > 0 ? afc_deviate(&forecast, probabilities[i - 1]) : 0;
        for (int h = 0; h < horizon; h++)
            *rows++ = i > 0 ? afc_forecast_at(&forecast, n + h, deviate)
                            : afc_forecast_value(&forecast, n + h);
    }
    afc_scope_close(scope);
    return made;
}
