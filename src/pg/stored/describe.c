/* coefficients() and fit_statistics(). */
#include "pg/runtime/result.h"
#include "pg/stored/stored.h"

#include "catalog/pg_type.h"

static const char *const *regressor_names(FunctionCallInfo fcinfo, const AfcModel *fitted)
{
    Datum given, *texts;
    bool *nulls;
    int count;
    if (!afc_optional_argument(fcinfo, "names", &given))
        return nullptr;
    deconstruct_array(DatumGetArrayTypeP(given), TEXTOID, -1, false, TYPALIGN_INT, &texts, &nulls,
                      &count);
    if (count != fitted->training.regressors)
        afc_raise(afc_hint(afc_fail(AFC_ARGUMENT, "%d names were given for %d regressors", count,
                                    fitted->training.regressors),
                           "Name each element of x, in order, and not the intercept."));
    const char **names = AFC_NEW(const char *, count);
    for (int j = 0; j < count; j++)
        names[j] = nulls[j] ? nullptr : TextDatumGetCString(texts[j]);
    return names;
}

static Datum emit_report(FunctionCallInfo fcinfo, bool terms)
{
    afc_begin_rows(fcinfo);
    if (PG_ARGISNULL(0))
        return (Datum)0;
    AfcScope *scope = afc_scope_open();
    const AfcModel *fitted = afc_fitted_argument(fcinfo, 0);
    AfcRow row = {};
    for (const AfcReportRow *line = afc_describe(fitted, regressor_names(fcinfo, fitted)); line;
         line = line->next) {
        if (line->is_term != terms)
            continue;
        afc_row_text(&row, line->name);
        afc_row_real(&row, line->value);
        if (terms) {
            afc_row_real(&row, line->standard_error);
            afc_row_real(&row, line->statistic);
            afc_row_real(&row, line->p_value);
        }
        afc_row_text(&row, line->part);
        afc_emit_row(fcinfo, &row);
    }
    afc_scope_close(scope);
    return (Datum)0;
}

PG_FUNCTION_INFO_V1(afc_coefficients);
Datum afc_coefficients(PG_FUNCTION_ARGS)
{
    return emit_report(fcinfo, true);
}

PG_FUNCTION_INFO_V1(afc_fit_statistics);
Datum afc_fit_statistics(PG_FUNCTION_ARGS)
{
    return emit_report(fcinfo, false);
}
