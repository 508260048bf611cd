#include "pg/call.h"

#include "access/htup_details.h"
#include "catalog/pg_proc.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"
#include "utils/syscache.h"
#include "utils/tuplestore.h"

AfcSite *afc_site(FunctionCallInfo fcinfo)
{
    FmgrInfo *function = fcinfo->flinfo;
    if (function->fn_extra)
        return function->fn_extra;

    MemoryContext caller = MemoryContextSwitchTo(function->fn_mcxt);
    AfcSite *site = palloc0(sizeof *site);
    HeapTuple procedure = SearchSysCache1(PROCOID, ObjectIdGetDatum(function->fn_oid));
    if (!HeapTupleIsValid(procedure))
        elog(ERROR, "cache lookup failed for function %u", function->fn_oid);
    char *modes;
    site->function = pstrdup(NameStr(((Form_pg_proc)GETSTRUCT(procedure))->proname));
    get_func_arg_info(procedure, &site->types, &site->names, &modes);
    ReleaseSysCache(procedure);
    if (get_call_result_type(fcinfo, NULL, &site->result) == TYPEFUNC_COMPOSITE)
        site->result = BlessTupleDesc(site->result);
    MemoryContextSwitchTo(caller);
    return function->fn_extra = site;
}

int afc_argument_index(FunctionCallInfo fcinfo, const char *name)
{
    char **names = afc_site(fcinfo)->names;
    for (int i = 0; names && i < PG_NARGS(); i++)
        if (names[i][0] == name[0] && strcmp(names[i], name) == 0)
            return i;
    return -1;
}

bool afc_optional_argument(FunctionCallInfo fcinfo, const char *name, Datum *value)
{
    int index = afc_argument_index(fcinfo, name);
    if (index < 0 || PG_ARGISNULL(index))
        return false;
    *value = PG_GETARG_DATUM(index);
    return true;
}

Datum afc_required_argument(FunctionCallInfo fcinfo, const char *name)
{
    Datum value;
    if (!afc_optional_argument(fcinfo, name, &value))
        afc_raise(afc_fail(AFC_ARGUMENT, "%s must not be NULL", name));
    return value;
}

int afc_int_argument(FunctionCallInfo fcinfo, const char *name, int least, int most)
{
    int value = DatumGetInt32(afc_required_argument(fcinfo, name));
    if (value < least || value > most)
        afc_raise(afc_hint(afc_fail(value > most ? AFC_LIMIT : AFC_ARGUMENT,
                                    "%s is out of range: %d", name, value),
                           "It must be at %s %d.", value > most ? "most" : "least",
                           value > most ? most : least));
    return value;
}

int afc_choice_argument(FunctionCallInfo fcinfo, const char *name, const char *const *choices)
{
    int index;
    afc_raise_if(afc_find_choice(name, choices,
                                 TextDatumGetCString(afc_required_argument(fcinfo, name)), &index));
    return index;
}

AfcReals afc_array_reals(ArrayType *array, bool **nulls)
{
    AfcReals reals = {ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array)),
                      (double *)ARR_DATA_PTR(array)};
    *nulls = NULL;
    if (!ARR_HASNULL(array) || !array_contains_nulls(array))
        return reals;

    const double *stored = reals.at;
    const bits8 *present = ARR_NULLBITMAP(array);
    reals.at = AFC_NEW(double, reals.count);
    *nulls = AFC_NEW(bool, reals.count);
    for (int i = 0; i < reals.count; i++) {
        (*nulls)[i] = att_isnull(i, present);
        reals.at[i] = (*nulls)[i] ? NAN : *stored++;
    }
    return reals;
}

Datum afc_reals_datum(const double *values, int rows, int columns)
{
    int count = rows * afc_max(columns, 1);
    bool *nulls = AFC_NEW(bool, count);
    for (int i = 0; i < count; i++)
        nulls[i] = isnan(values[i]);
    return afc_packed_array(FLOAT8OID, sizeof(double), values, nulls, rows, columns);
}

/* construct_md_array does the same, but several times slower and with no way to cancel. */
Datum afc_packed_array(Oid type, size_t size, const void *values, const bool *nulls, int rows,
                       int columns)
{
    int count = rows * afc_max(columns, 1), dimensions = columns > 0 ? 2 : 1;
    if (count == 0)
        return PointerGetDatum(construct_empty_array(type));
    int stored = count;
    for (int i = 0; nulls && i < count; i++)
        stored -= nulls[i];

    size_t header = stored < count ? ARR_OVERHEAD_WITHNULLS(dimensions, count)
                                   : ARR_OVERHEAD_NONULLS(dimensions);
    ArrayType *array = afc_alloc(header + (size_t)stored * size, 1);
    SET_VARSIZE(array, header + (size_t)stored * size);
    array->ndim = dimensions;
    array->dataoffset = stored < count ? (int32)header : 0;
    array->elemtype = type;
    for (int d = 0; d < dimensions; d++) {
        ARR_DIMS(array)[d] = d == 0 ? rows : columns;
        ARR_LBOUND(array)[d] = 1;
    }
    char *next = ARR_DATA_PTR(array);
    if (stored == count)
        memcpy(next, values, (size_t)count * size);
    for (int i = 0; stored < count && i < count; i++) {
        CHECK_FOR_INTERRUPTS();
        if (nulls[i])
            continue;
        ARR_NULLBITMAP(array)[i / 8] |= (bits8)(1 << (i % 8));
        memcpy(next, (const char *)values + (size_t)i * size, size);
        next += size;
    }
    return PointerGetDatum(array);
}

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

/* InitMaterializedSRF would look the row type up again for every group. */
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
