/* Forecasts beside actuals: accuracy(), combine_weights() and weighted(). */
#include "pg/runtime/arrays.h"
#include "pg/runtime/result.h"
#include "pg/rows/row.h"

#include "numeric/stats/weights.h"

/* The sums that accuracy() keeps. Their method is ACCURACY, which no weighting is. */
enum { BIAS, SQUARED, ABSOLUTE, RELATIVE, SYMMETRIC, COVERED, SCALED, MEASURES };
enum { ACCURACY = -1 };

static const char *const methods[] = {AFC_WEIGHTING_NAMES, nullptr};

static AfcSums *state_for(FunctionCallInfo fcinfo, int method, int width)
{
    if (!PG_ARGISNULL(0)) {
        AfcSums *sums = (AfcSums *)PG_GETARG_POINTER(0);
        if (sums->method != method)
            afc_raise(afc_fail(AFC_ARGUMENT, "the method must be the same in every row"));
        if (sums->width != width)
            afc_raise(
                afc_hint(afc_fail(AFC_DATA, "there are %d forecasts in one row, but %d in another",
                                  sums->width, width),
                         "Give every row the same members, with NULL for one that is missing."));
        return sums;
    }
    if (method != ACCURACY)
        afc_raise_if(afc_weighting_check(method, width));
    MemoryContext caller = MemoryContextSwitchTo(afc_group_memory(fcinfo));
    AfcSums *sums = method == ACCURACY ? afc_sums_new(method, width, MEASURES)
                                       : afc_weighting_new(method, width);
    MemoryContextSwitchTo(caller);
    return sums;
}

PG_FUNCTION_INFO_V1(afc_tally_combine);
Datum afc_tally_combine(PG_FUNCTION_ARGS)
{
    if (PG_ARGISNULL(1))
        return afc_unchanged_state(fcinfo);
    const AfcSums *more = (AfcSums *)PG_GETARG_POINTER(1);
    AfcSums *sums = state_for(fcinfo, more->method, more->width);
    afc_require_valid_state(sums->count == more->count);
    afc_sums_merge(sums, more);
    PG_RETURN_POINTER(sums);
}

PG_FUNCTION_INFO_V1(afc_tally_serialize);
Datum afc_tally_serialize(PG_FUNCTION_ARGS)
{
    const AfcSums *sums = (AfcSums *)PG_GETARG_POINTER(0);
    return afc_state_bytes(sums, afc_sums_size(sums->count));
}

PG_FUNCTION_INFO_V1(afc_tally_deserialize);
Datum afc_tally_deserialize(PG_FUNCTION_ARGS)
{
    size_t size;
    AfcSums *sums = afc_state_of_bytes(PG_GETARG_DATUM(0), &size);
    afc_require_valid_state(afc_sums_is_valid(sums, size) && sums->method >= ACCURACY &&
                            sums->method < AFC_WEIGHTINGS && sums->width > 0);
    PG_RETURN_POINTER(sums);
}

static double finite_argument(FunctionCallInfo fcinfo, int index, const char *name)
{
    double value = PG_GETARG_FLOAT8(index);
    if (!isfinite(value))
        afc_check_finite(name, value);
    return value;
}

static void add_measure(AfcSums *sums, int measure, double value)
{
    if (!isfinite(value))
        afc_raise(afc_hint(afc_fail(AFC_NUMERICAL, "an error measure is out of range"),
                           "Look for extreme values, or an actual or scale that is nearly 0."));
    afc_sum_add(&sums->at[measure], value);
}

/* A bound may be infinite: the interval is then open on that side. */
static bool is_covered(double actual, double lower, double upper)
{
    if (!(lower <= upper))
        afc_raise(afc_hint(afc_fail(AFC_DATA, "%g to %g is not an interval", lower, upper),
                           "The order is actual, forecast, lower, upper, scale."));
    return lower <= actual && actual <= upper;
}

PG_FUNCTION_INFO_V1(afc_accuracy_add);
Datum afc_accuracy_add(PG_FUNCTION_ARGS)
{
    if (PG_ARGISNULL(1) || PG_ARGISNULL(2))
        return afc_unchanged_state(fcinfo);
    double actual = finite_argument(fcinfo, 1, "actual");
    double forecast = finite_argument(fcinfo, 2, "forecast"), error = fabs(forecast - actual);
    AfcSums *sums = state_for(fcinfo, ACCURACY, 1);
    add_measure(sums, BIAS, forecast - actual);
    add_measure(sums, SQUARED, error * error);
    add_measure(sums, ABSOLUTE, error);
    if (actual != 0)
        add_measure(sums, RELATIVE, 100 * error / fabs(actual));
    add_measure(sums, SYMMETRIC, error > 0 ? 200 * error / (fabs(actual) + fabs(forecast)) : 0);
    if (PG_NARGS() > 4 && !PG_ARGISNULL(3) && !PG_ARGISNULL(4))
        add_measure(sums, COVERED,
                    100 * is_covered(actual, PG_GETARG_FLOAT8(3), PG_GETARG_FLOAT8(4)));
    double scale = PG_NARGS() > 5 && !PG_ARGISNULL(5) ? finite_argument(fcinfo, 5, "scale") : 0;
    if (scale < 0)
        afc_raise(afc_fail(AFC_DATA, "scale is %g, but cannot be negative", scale));
    if (scale > 0)
        add_measure(sums, SCALED, error / scale);
    PG_RETURN_POINTER(sums);
}

PG_FUNCTION_INFO_V1(afc_accuracy_finish);
Datum afc_accuracy_finish(PG_FUNCTION_ARGS)
{
    const AfcSums *sums = (AfcSums *)PG_GETARG_POINTER(0);
    afc_require_valid_state(sums->method == ACCURACY);
    AfcRow row = {};
    afc_row_datum(&row, Int64GetDatum(sums->at[BIAS].terms));
    for (int measure = 0; measure < MEASURES; measure++) {
        double mean = afc_sum_mean(&sums->at[measure]);
        afc_row_real(&row, mean);
        if (measure == SQUARED)
            afc_row_real(&row, sqrt(mean));
    }
    return afc_row_result(fcinfo, &row);
}

static int method_argument(FunctionCallInfo fcinfo)
{
    if (PG_NARGS() < 4 || PG_ARGISNULL(3))
        return AFC_WEIGH_MIN_SSE;
    const text *name = PG_GETARG_TEXT_PP(3);
    int method = PG_ARGISNULL(0) ? 0 : ((AfcSums *)PG_GETARG_POINTER(0))->method;
    size_t length = VARSIZE_ANY_EXHDR(name);
    if (length != strlen(methods[method]) ||
        memcmp(VARDATA_ANY(name), methods[method], length) != 0)
        afc_raise_if(afc_find_choice("method", methods, text_to_cstring(name), &method));
    return method;
}

PG_FUNCTION_INFO_V1(afc_weights_add);
Datum afc_weights_add(PG_FUNCTION_ARGS)
{
    int method = method_argument(fcinfo);
    AfcInputs forecasts;
    if (PG_ARGISNULL(1) || PG_ARGISNULL(2) || !afc_read_list(fcinfo, 2, "forecasts", &forecasts))
        return afc_unchanged_state(fcinfo);
    AfcSums *sums = state_for(fcinfo, method, forecasts.count);
    afc_raise_if(afc_weighting_add(sums, finite_argument(fcinfo, 1, "actual"), forecasts.at));
    PG_RETURN_POINTER(sums);
}

PG_FUNCTION_INFO_V1(afc_weights_finish);
Datum afc_weights_finish(PG_FUNCTION_ARGS)
{
    const AfcSums *sums = (AfcSums *)PG_GETARG_POINTER(0);
    afc_require_valid_state(sums->method != ACCURACY);
    double weights[AFC_MAX_MEMBERS];
    if (!afc_weighting_solve(sums, weights))
        PG_RETURN_NULL();
    return afc_reals_datum(weights, sums->width, 0);
}

PG_FUNCTION_INFO_V1(afc_weighted);
Datum afc_weighted(PG_FUNCTION_ARGS)
{
    AfcInputs forecasts, weights;
    bool complete = afc_read_list(fcinfo, 0, "forecasts", &forecasts);
    complete &= afc_read_list(fcinfo, 1, "weights", &weights);
    if (forecasts.count != weights.count)
        afc_raise(afc_hint(afc_fail(AFC_DATA, "there are %d forecasts, but %d weights",
                                    forecasts.count, weights.count),
                           "Give one weight for each forecast, in the same order."));
    if (!complete || forecasts.count == 0)
        PG_RETURN_NULL();
    double sum = 0;
    for (int i = 0; i < forecasts.count; i++)
        sum += forecasts.at[i] * weights.at[i];
    if (!isfinite(sum))
        afc_raise(afc_fail(AFC_NUMERICAL, "the weighted sum is out of range"));
    PG_RETURN_FLOAT8(sum);
}
