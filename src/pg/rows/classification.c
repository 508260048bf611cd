/*
 * The classification() aggregate: probabilities beside what happened. Each row is one cell, the
 * probability with the sign of its outcome. They are summed once sorted, so no order changes a bit.
 */
#include "pg/runtime/cells.h"
#include "pg/runtime/result.h"

#include "miscadmin.h"

#include "numeric/stats/summary.h"

#include <float.h>

/* A probability of 0 for what happened would make the log loss infinite. scikit-learn has this
 * floor. */
constexpr double LEAST_PROBABILITY = DBL_EPSILON;

static Datum add_row(FunctionCallInfo fcinfo, bool happened)
{
    double probability = PG_GETARG_FLOAT8(2);
    if (!(probability >= 0 && probability <= 1))
        afc_raise(
            afc_hint(afc_fail(AFC_DATA, "a probability must lie between 0 and 1, but one is %g",
                              probability),
                     "The order is actual, probability. logistic() and boost(loss => 'logistic') "
                     "give probabilities."));
    AfcCells *cells = afc_cells_state(fcinfo);
    afc_cells_add_row(cells, 1, 1)->real = copysign(probability, happened ? 1 : -1);
    PG_RETURN_POINTER(cells);
}

PG_FUNCTION_INFO_V1(afc_classification_add);
Datum afc_classification_add(PG_FUNCTION_ARGS)
{
    if (PG_ARGISNULL(1) || PG_ARGISNULL(2))
        return afc_unchanged_state(fcinfo);
    double actual = PG_GETARG_FLOAT8(1);
    if (actual != 0 && actual != 1)
        afc_raise(afc_hint(afc_fail(AFC_DATA, "actual must be 0 or 1, but is %g", actual),
                           "The order is actual, probability."));
    return add_row(fcinfo, actual == 1);
}

PG_FUNCTION_INFO_V1(afc_classification_add_boolean);
Datum afc_classification_add_boolean(PG_FUNCTION_ARGS)
{
    if (PG_ARGISNULL(1) || PG_ARGISNULL(2))
        return afc_unchanged_state(fcinfo);
    return add_row(fcinfo, PG_GETARG_BOOL(1));
}

/* The probabilities that were given to the rows with this outcome, ascending. */
static AfcReals probabilities_of(const AfcCells *cells, bool happened)
{
    AfcReals probabilities = {.at = AFC_NEW(double, cells->count)};
    for (int64 i = 0; i < cells->count; i++) {
        CHECK_FOR_INTERRUPTS();
        afc_require_valid_state(fabs(cells->at[i].real) <= 1);
        if (!signbit(cells->at[i].real) == happened)
            AFC_APPEND(probabilities, fabs(cells->at[i].real));
    }
    afc_sort(probabilities.at, probabilities.count);
    return probabilities;
}

/*
 * The share of pairs in which the row that happened has the higher probability, with ties counted
 * as half: Hanley and McNeil, "The meaning and use of the area under a receiver operating
 * characteristic (ROC) curve". NaN without both outcomes.
 */
static double area_under_curve(AfcReals no, AfcReals yes)
{
    int64 half_pairs = 0;
    for (int i = 0, below = 0, up_to = 0; i < yes.count; i++) {
        CHECK_FOR_INTERRUPTS();
        while (below < no.count && no.at[below] < yes.at[i])
            below++;
        while (up_to < no.count && no.at[up_to] <= yes.at[i])
            up_to++;
        half_pairs += below + up_to;
    }
    return (double)half_pairs / (2.0 * no.count * yes.count);
}

PG_FUNCTION_INFO_V1(afc_classification_finish);
Datum afc_classification_finish(PG_FUNCTION_ARGS)
{
    const AfcCells *cells = (AfcCells *)PG_GETARG_POINTER(0);
    AfcScope *scope = afc_scope_open();
    AfcReals given[] = {probabilities_of(cells, false), probabilities_of(cells, true)};
    double log_loss = 0, brier = 0, auc = area_under_curve(given[false], given[true]);
    for (int happened = false; happened <= true; happened++) {
        for (int i = 0; i < given[happened].count; i++) {
            CHECK_FOR_INTERRUPTS();
            double probability = given[happened].at[i];
            log_loss -= log(fmax(happened ? probability : 1 - probability, LEAST_PROBABILITY));
            brier += afc_square(happened - probability);
        }
    }
    afc_scope_close(scope);
    AfcRow row = {};
    afc_row_datum(&row, Int64GetDatum(cells->count));
    afc_row_real(&row, log_loss / (double)cells->count);
    afc_row_real(&row, brier / (double)cells->count);
    afc_row_real(&row, auc);
    return afc_row_result(fcinfo, &row);
}
