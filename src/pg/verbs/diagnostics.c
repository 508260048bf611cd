/* adf_test(), kpss_test(), ljung_box(), shapiro_wilk() and acf(). */
#include "pg/verbs/verb.h"

#include "numeric/stats/diagnostics.h"
#include "numeric/stats/distributions.h"
#include "numeric/stats/interpolate.h"
#include "numeric/stats/stationarity.h"
#include "numeric/stats/summary.h"

constexpr int MOST_LAGS = 10000; /* a stated limit */

/* The known span of a series, scaled into [-1, 1], and the lags to take on it. */
typedef struct Sample {
    double *y;
    int n, known, lags;
} Sample;

typedef struct Request {
    int lags;              /* AFC_UNSET to choose them */
    int fitted_parameters; /* AFC_UNSET for those of the model that left these residuals */
    bool counts_start;     /* values that only start the differences count as errors of 0 */
} Request;

static int optional_int(FunctionCallInfo fcinfo, const char *name, int least, int most)
{
    Datum unused;
    bool is_given = afc_optional_argument(fcinfo, name, &unused);
    return is_given ? afc_int_argument(fcinfo, name, least, most) : AFC_UNSET;
}

static Request read_request(FunctionCallInfo fcinfo, int least_lags, int most_lags)
{
    return (Request){.lags = optional_int(fcinfo, "lags", least_lags, most_lags)};
}

static bool has_innovations(const AfcSeries *series)
{
    return series->history > 0 && series->value.meta.innovations.count == series->history;
}

/* The values to test: for residuals, the model's innovations, which should be white noise. */
static const double *tested_values(const AfcSeries *series, bool counts_start)
{
    if (!has_innovations(series))
        return series->y;
    double *values = afc_copy(series->value.meta.innovations.at, (size_t)series->history);
    for (int t = 0; t < series->history && !counts_start; t++)
        if (isnan(series->y[t]))
            values[t] = NAN;
    return values;
}

static AfcStatus take_sample(const AfcVerb *verb, const Request *request, Sample *sample)
{
    const char *function = afc_site(verb->fcinfo)->function;
    const double *y = tested_values(&verb->series, request->counts_start);
    int n = verb->series.history, known = afc_count_known(y, n);
    *sample = (Sample){.known = known, .lags = request->lags};
    AFC_TRY(afc_require_observations(function, known, 3));
    if (request->lags >= known)
        return afc_hint(afc_fail(AFC_DATA, "%s with %d lags needs %d observations, but has %d",
                                 function, request->lags, request->lags + 1, known),
                        "Use fewer lags or a longer series.");
    int first = afc_first_known(y, n);
    y += first;
    n -= first;
    double least, greatest;
    afc_range(y, n, &least, &greatest);
    double unit = fmax(-least, greatest);
    if (greatest - least <= 8 * DBL_EPSILON * unit)
        return afc_hint(afc_fail(AFC_DATA, "%s needs a series that varies, but every value is %g",
                                 function, least),
                        "Use on_error => 'note' to pass over such a series.");
    sample->n = n;
    sample->y = AFC_NEW(double, n);
    for (int t = 0; t < n; t++)
        sample->y[t] = y[t] / unit;
    return AFC_OK;
}

static void default_lags(Sample *sample, double lags)
{
    if (sample->lags == AFC_UNSET)
        sample->lags = (int)fmin(lags, afc_min(sample->known - 1, MOST_LAGS));
}

static AfcStatus two_cycles(AfcVerb *verb, int *steps)
{
    AfcData data;
    AFC_TRY(afc_series_data(&verb->series, verb->series.history, 0, &data));
    *steps = 2 * afc_main_period(data.step, 0);
    return AFC_OK;
}

static void emit_test(AfcVerb *verb, AfcTest test, int lags, const char *remark)
{
    char note[1024] = "";
    if (test.beyond_table)
        afc_append(note, sizeof note, "; ",
                   afc_format("the p-value is %s than %g, where its table ends",
                              test.beyond_table < 0 ? "smaller" : "greater", test.p_value));
    if (remark)
        afc_append(note, sizeof note, "; ", remark);
    if (verb->series.note[0])
        afc_append(note, sizeof note, "; ", verb->series.note);
    afc_row_real(&verb->row, test.statistic);
    afc_row_real(&verb->row, test.p_value);
    afc_row_shared(&verb->row, (NullableDatum){Int32GetDatum(lags), lags == AFC_UNSET});
    afc_row_text(&verb->row, note);
    afc_emit_row(verb->fcinfo, &verb->row);
}

/* Whether the series has a strong season, and the lags are too few to take it out. */
static bool misses_season(const Sample *sample, int period)
{
    if (period == 1 || sample->lags >= period || sample->n < 2 * period)
        return false;
    const double *whole = afc_interpolate(sample->y, sample->n, period);
    return afc_seasonal_strength(whole, sample->n, period) > AFC_STRONG_SEASON;
}

static AfcStatus emit_adf(AfcVerb *verb, const void *request)
{
    Sample sample;
    AfcTest test;
    AFC_TRY(take_sample(verb, request, &sample));
    default_lags(&sample, pow(sample.known - 1, 1.0 / 3));
    AFC_TRY(afc_dickey_fuller(sample.y, sample.n, sample.lags, &test));
    int cycles;
    AFC_TRY(two_cycles(verb, &cycles));
    const char *remark = nullptr;
    if (misses_season(&sample, cycles / 2))
        remark =
            afc_format("the season can pass for stationarity: use at least %d lags", cycles / 2);
    emit_test(verb, test, sample.lags, remark);
    return AFC_OK;
}

static AfcStatus emit_kpss(AfcVerb *verb, const void *request)
{
    Sample sample;
    AFC_TRY(take_sample(verb, request, &sample));
    default_lags(&sample, 4 * pow(sample.known / 100.0, 0.25));
    emit_test(verb, afc_kpss(sample.y, sample.n, sample.lags), sample.lags, nullptr);
    return AFC_OK;
}

/* Default lags: Hyndman and Athanasopoulos, "Forecasting: Principles and Practice". */
static AfcStatus emit_ljung_box(AfcVerb *verb, const void *request)
{
    Sample sample;
    Request asked = *(const Request *)request;
    int cycles, fitted = afc_max(asked.fitted_parameters, 0);
    if (asked.fitted_parameters == AFC_UNSET && has_innovations(&verb->series)) {
        /* As R's checkresiduals. */
        fitted = afc_max(verb->series.value.meta.arma_terms, 0);
        asked.counts_start = true;
    }
    AFC_TRY(take_sample(verb, &asked, &sample));
    AFC_TRY(two_cycles(verb, &cycles));
    default_lags(&sample,
                 fmax(fitted + 3, fmin(cycles > 2 ? cycles : 10, round(sample.known / 5.0))));
    AfcTest test = afc_ljung_box(sample.y, sample.n, sample.lags, fitted);
    if (isnan(test.p_value))
        return afc_hint(
            afc_fail(AFC_DATA, "the series has pairs of values at no more than %d lags", fitted),
            "Use more lags or a longer series.");
    emit_test(verb, test, sample.lags, nullptr);
    return AFC_OK;
}

static AfcStatus emit_shapiro_wilk(AfcVerb *verb, const void *request)
{
    Sample sample;
    AFC_TRY(take_sample(verb, request, &sample));
    emit_test(verb, afc_shapiro_wilk(sample.y, sample.n), AFC_UNSET,
              sample.known > AFC_SHAPIRO_WILK_FITTED_TO
                  ? afc_format("the p-value is rough beyond %d values", AFC_SHAPIRO_WILK_FITTED_TO)
                  : nullptr);
    return AFC_OK;
}

static AfcStatus emit_acf(AfcVerb *verb, const void *request)
{
    Sample sample;
    int cycles;
    AFC_TRY(take_sample(verb, request, &sample));
    AFC_TRY(two_cycles(verb, &cycles));
    default_lags(&sample, fmax(cycles, 10 * log10(sample.known)));
    const double *correlations = afc_autocorrelations(sample.y, sample.n, sample.lags);
    const double *partials = afc_partial_autocorrelations(correlations, sample.lags);
    double bound = -afc_normal_quantile((1 - verb->level) / 2) / sqrt(sample.known);
    NullableDatum note = afc_shared_text(verb->series.note);
    for (int lag = 1; lag <= sample.lags; lag++) {
        afc_row_datum(&verb->row, Int32GetDatum(lag));
        afc_row_real(&verb->row, correlations[lag]);
        afc_row_real(&verb->row, partials[lag]);
        afc_row_real(&verb->row, bound);
        afc_row_shared(&verb->row, note);
        afc_emit_row(verb->fcinfo, &verb->row);
    }
    return AFC_OK;
}

static Datum run(FunctionCallInfo fcinfo, AfcVerbBody body, Request request)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    return afc_run_verb(&verb, body, &request);
}

/* Each lag is a regressor. */
PG_FUNCTION_INFO_V1(afc_adf_row);
Datum afc_adf_row(PG_FUNCTION_ARGS)
{
    return run(fcinfo, emit_adf, read_request(fcinfo, 0, AFC_MAX_REGRESSORS));
}

PG_FUNCTION_INFO_V1(afc_kpss_row);
Datum afc_kpss_row(PG_FUNCTION_ARGS)
{
    return run(fcinfo, emit_kpss, read_request(fcinfo, 0, MOST_LAGS));
}

PG_FUNCTION_INFO_V1(afc_ljung_box_row);
Datum afc_ljung_box_row(PG_FUNCTION_ARGS)
{
    Request request = read_request(fcinfo, 1, MOST_LAGS);
    request.fitted_parameters = optional_int(fcinfo, "fitted_parameters", 0, MOST_LAGS - 1);
    if (request.lags != AFC_UNSET && request.lags <= request.fitted_parameters)
        afc_raise(
            afc_hint(afc_fail(AFC_ARGUMENT, "lags must exceed fitted_parameters, %d, but is %d",
                              request.fitted_parameters, request.lags),
                     "Their difference is the test's degrees of freedom."));
    return run(fcinfo, emit_ljung_box, request);
}

PG_FUNCTION_INFO_V1(afc_shapiro_wilk_row);
Datum afc_shapiro_wilk_row(PG_FUNCTION_ARGS)
{
    return run(fcinfo, emit_shapiro_wilk, (Request){AFC_UNSET});
}

PG_FUNCTION_INFO_V1(afc_acf_rows);
Datum afc_acf_rows(PG_FUNCTION_ARGS)
{
    return run(fcinfo, emit_acf, read_request(fcinfo, 1, MOST_LAGS));
}
