/* level_ratio_test(). */
#include "pg/verbs/verb.h"

#include "numeric/stats/level_ratio.h"
#include "numeric/stats/summary.h"

static AfcStatus emit_test(AfcVerb *verb, const void *unused)
{
    const double *y = verb->series.y;
    int n = verb->series.history;
    AFC_TRY(afc_require_observations("level_ratio_test", afc_count_known(y, n), 2));
    AfcLevelRatio test = afc_level_ratio_test(y, n);
    if (!isfinite(test.shift))
        return afc_hint(afc_fail(AFC_NUMERICAL, "the shift that would pass the test overflows"),
                        "Use larger units.");
    afc_row_datum(&verb->row, BoolGetDatum(test.passed));
    double columns[] = {test.min_ratio, test.max_ratio, test.lower, test.upper, test.shift};
    for (int i = 0; i < AFC_COUNT(columns); i++)
        afc_row_real(&verb->row, columns[i]);
    afc_row_text(&verb->row, verb->series.note);
    afc_emit_row(verb->fcinfo, &verb->row);
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_level_ratio_row);
Datum afc_level_ratio_row(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    return afc_run_verb(&verb, emit_test, nullptr);
}
