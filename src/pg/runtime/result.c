#include "pg/runtime/result.h"

#include "access/htup_details.h"
#include "miscadmin.h"
#include "utils/tuplestore.h"

void afc_row_datum(AfcRow *row, Datum value)
{
    row->nulls[row->count] = false;
    row->values[row->count++] = value;
}

void afc_row_null(AfcRow *row)
{
    row->nulls[row->count] = true;
    row->values[row->count++] = 0;
}

void afc_row_real(AfcRow *row, double value)
{
    if (!isfinite(value))
        afc_row_null(row);
    else
        afc_row_datum(row, Float8GetDatum(value));
}

void afc_row_text(AfcRow *row, const char *text)
{
    if (text && text[0])
        afc_row_datum(row, CStringGetTextDatum(afc_whole_characters(text)));
    else
        afc_row_null(row);
}

/* A library may be newer than the installed script, whose types then lack the last columns. */
static TupleDesc row_type(FunctionCallInfo fcinfo, const AfcRow *row)
{
    TupleDesc type = afc_site(fcinfo)->result;
    if (type->natts > row->count)
        elog(ERROR, "%s made %d of %d columns", afc_site(fcinfo)->function, row->count,
             type->natts);
    return type;
}

Datum afc_row_result(FunctionCallInfo fcinfo, AfcRow *row)
{
    return HeapTupleGetDatum(heap_form_tuple(row_type(fcinfo, row), row->values, row->nulls));
}

void afc_check_result_rows(double rows)
{
    if (rows > AFC_MAX_RESULT_ROWS)
        afc_raise(afc_fail(AFC_LIMIT, "the call would return %.0f rows, past the limit of %d", rows,
                           AFC_MAX_RESULT_ROWS));
}

/*
 * InitMaterializedSRF would look the row type up again for every group. The executor knows a named
 * result type without setDesc, which it would free.
 */
void afc_begin_rows(FunctionCallInfo fcinfo)
{
    ReturnSetInfo *set = (ReturnSetInfo *)fcinfo->resultinfo;
    if (!set || !IsA(set, ReturnSetInfo) || !(set->allowedModes & SFRM_Materialize))
        ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
                errmsg("set-valued function called in context that cannot accept a set"));
    MemoryContext caller = MemoryContextSwitchTo(set->econtext->ecxt_per_query_memory);
    set->returnMode = SFRM_Materialize;
    set->setResult =
        tuplestore_begin_heap((set->allowedModes & SFRM_Materialize_Random) != 0, false, work_mem);
    MemoryContextSwitchTo(caller);
}

void afc_emit_row(FunctionCallInfo fcinfo, AfcRow *row)
{
    CHECK_FOR_INTERRUPTS();
    tuplestore_putvalues(((ReturnSetInfo *)fcinfo->resultinfo)->setResult, row_type(fcinfo, row),
                         row->values, row->nulls);
    row->count = 0;
}
