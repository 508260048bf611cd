#include "pg/series/value.h"

#include "access/htup_details.h"
#include "miscadmin.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "pg/runtime/arrays.h"
#include "pg/series/zones.h"
#include "pg/stored/stored.h"

enum { TS, Y, X, META, COLUMNS };

static const AfcField meta_fields[] = {
    AFC_TEXT(AfcMeta, time_zone, AFC_OPTIONAL),
    AFC_FLAG(AfcMeta, time_zone_stated, AFC_OPTIONAL),
    AFC_FLAG(AfcMeta, time_zone_unknown, AFC_OPTIONAL),
    AFC_INT(AfcMeta, step_months, 1, 12000, AFC_OPTIONAL),
    AFC_REAL(AfcMeta, step, 1, 0x1p55, AFC_OPTIONAL),
    AFC_REAL(AfcMeta, through, -0x1p62, 0x1p62, AFC_OPTIONAL),
    AFC_ANY_REAL(AfcMeta, fill, AFC_OPTIONAL),
    AFC_TEXT(AfcMeta, fault, AFC_OPTIONAL),
    AFC_TEXT(AfcMeta, hint, AFC_OPTIONAL),
    AFC_TEXT(AfcMeta, note, AFC_OPTIONAL),
    AFC_ANY_REAL(AfcMeta, innovations, AFC_LIST(1, AFC_MAX_LENGTH), AFC_HOLES, AFC_OPTIONAL,
                 AFC_PACKED),
    AFC_INT(AfcMeta, arma_terms, 0, 1000, AFC_OPTIONAL),
    AFC_TEXT(AfcMeta, curves, AFC_OPTIONAL),
    AFC_INT(AfcMeta, capacity, 1, AFC_MAX_REGRESSORS, AFC_OPTIONAL),
    AFC_REAL(AfcMeta, most, DBL_MIN, DBL_MAX, AFC_OPTIONAL),
    AFC_RECORDS(AfcMeta, pool, afc_pool_record, AFC_LIST(1, 1), AFC_OPTIONAL),
};

AFC_DEFINE_RECORD(afc_meta_record, AfcMeta, meta_fields);

void afc_meta_add_fault(AfcMeta *meta, AfcStatus failure)
{
    if (meta->fault)
        return;
    meta->fault = pstrdup(afc_error()->message);
    meta->hint = pstrdup(afc_error()->hint);
}

AfcStatus afc_check_alignment(const AfcMeta *meta, Oid type)
{
    AFC_TRY(afc_record_check(&afc_meta_record, meta, "align"));
    if (meta->step_months != AFC_UNSET && (type == INT8OID || !isnan(meta->step)))
        return afc_fail(AFC_ARGUMENT, "a step cannot mix months with other units");
    if (fmod(meta->step, type == DATEOID ? (double)USECS_PER_DAY : 1) > 0)
        return afc_hint(afc_fail(AFC_ARGUMENT, "the step is not a whole number of %s",
                                 type == DATEOID ? "days" : "units"),
                        "For a step under a day, build the series on timestamps.");
    if (!isnan(meta->through) && !afc_time_is_plausible(type, (int64)meta->through))
        return afc_fail(AFC_ARGUMENT, "through is out of range");
    if (meta->time_zone && type != TIMESTAMPTZOID)
        return afc_fail(AFC_ARGUMENT, "time_zone applies only to a series of timestamptz");
    return AFC_OK;
}

Oid afc_series_time_type(TupleDesc series_type)
{
    return get_element_type(TupleDescAttr(series_type, TS)->atttypid);
}

/* Returns the row type, which the caller releases. */
static TupleDesc take_apart(Datum series, Datum columns[COLUMNS], bool nulls[COLUMNS])
{
    HeapTupleHeader header = DatumGetHeapTupleHeader(series);
    HeapTupleData tuple = {.t_len = HeapTupleHeaderGetDatumLength(header), .t_data = header};
    TupleDesc type = lookup_rowtype_tupdesc(HeapTupleHeaderGetTypeId(header), -1);
    if (type->natts != COLUMNS)
        elog(ERROR, "a series type has been altered");
    heap_deform_tuple(&tuple, type, columns, nulls);
    return type;
}

static void read_times(ArrayType *array, AfcSeriesValue *value)
{
    const uint8 *present = ARR_NULLBITMAP(array);
    const char *stored = ARR_DATA_PTR(array);
    int size = value->clock.type == DATEOID ? sizeof(int32) : sizeof(int64);
    value->ts = AFC_NEW(int64, value->rows);
    value->ts_nulls = present ? AFC_NEW(bool, value->rows) : nullptr;
    for (int i = 0; i < value->rows; i++) {
        if (present && att_isnull(i, present)) {
            value->ts_nulls[i] = true;
            continue;
        }
        value->ts[i] = afc_time_of_datum(value->clock.type, fetch_att(stored, true, size));
        stored += size;
    }
}

static AfcStatus read_arrays(ArrayType *const arrays[META], AfcSeriesValue *value)
{
    int counts[META];
    for (int i = 0; i < META; i++)
        counts[i] = ArrayGetNItems(ARR_NDIM(arrays[i]), ARR_DIMS(arrays[i]));
    int x_rows = counts[X] > 0 ? ARR_DIMS(arrays[X])[0] : counts[TS];
    if (ARR_NDIM(arrays[TS]) > 1 || ARR_NDIM(arrays[Y]) > 1 || ARR_NDIM(arrays[X]) > 2 ||
        counts[Y] != counts[TS] || x_rows != counts[TS])
        return afc_hint(afc_fail(AFC_DATA, "the series has %d times, %d values and %d rows of x",
                                 counts[TS], counts[Y], counts[X] > 0 ? x_rows : 0),
                        "Build it with the series() aggregate.");
    value->rows = counts[TS];
    value->regressors = counts[X] > 0 ? counts[X] / x_rows : 0;
    afc_raise_if(afc_check_series_size(value->rows, value->regressors, AFC_LIMIT));
    read_times(arrays[TS], value);
    value->y = afc_array_reals(arrays[Y], &value->y_nulls).at;
    value->x = afc_array_reals(arrays[X], &value->x_nulls).at;
    return AFC_OK;
}

AfcStatus afc_check_series_size(int64 length, int regressors, AfcStatus class)
{
    if (length > AFC_MAX_LENGTH)
        return afc_hint(
            afc_fail(class, "the series is longer than the limit of %d steps", AFC_MAX_LENGTH),
            "Gaps count. Use a coarser step or a shorter history, and check for a "
            "mistyped time or a missing GROUP BY key.");
    if (regressors > AFC_MAX_REGRESSORS)
        return afc_fail(class, "the series has %d regressors, past the limit of %d", regressors,
                        AFC_MAX_REGRESSORS);
    if (length * (regressors + 1) > AFC_MAX_CELLS)
        return afc_hint(
            afc_fail(class, "the series holds more than %d values of y and x", AFC_MAX_CELLS),
            "Gaps count. Use a shorter history or fewer regressors.");
    return AFC_OK;
}

AfcSeriesValue afc_read_series(Datum series)
{
    Datum columns[COLUMNS];
    bool nulls[COLUMNS];
    TupleDesc type = take_apart(series, columns, nulls);
    AfcSeriesValue value = {.row_type = type->tdtypeid, .clock.type = afc_series_time_type(type)};
    ReleaseTupleDesc(type);

    afc_record_reset(&afc_meta_record, &value.meta);
    if (!nulls[META])
        afc_read_record(DatumGetJsonbP(columns[META]), &afc_meta_record, &value.meta, "series");
    if (value.clock.type == TIMESTAMPTZOID)
        value.clock.zone = afc_find_zone(value.meta.time_zone ? value.meta.time_zone : "UTC");

    ArrayType *arrays[META];
    for (int i = 0; i < META; i++)
        arrays[i] = nulls[i] ? construct_empty_array(FLOAT8OID) : DatumGetArrayTypeP(columns[i]);
    AfcStatus mismatch = read_arrays(arrays, &value);
    if (mismatch)
        afc_meta_add_fault(&value.meta, mismatch);
    return value;
}

/*
 * At the largest size heap_form_tuple, and an aggregate's copy of its result, can't be cancelled
 * for 250 ms. So it makes only the header, which differs between releases, around small values.
 */
static Datum form_tuple(TupleDesc type, Datum columns[COLUMNS], bool nulls[COLUMNS])
{
    Datum small[COLUMNS] = {columns[META], columns[META], columns[META], columns[META]};
    HeapTupleHeader header = heap_form_tuple(type, small, nulls)->t_data;
    size_t size = heap_compute_data_size(type, columns, nulls);
    HeapTupleHeader tuple = memcpy(afc_alloc(header->t_hoff + size, 1), header, header->t_hoff);
    HeapTupleHeaderSetDatumLength(tuple, header->t_hoff + size);
    heap_fill_tuple(type, columns, nulls, (char *)tuple + tuple->t_hoff, size, &tuple->t_infomask,
                    header->t_infomask & HEAP_HASNULL ? tuple->t_bits : nullptr);
    return HeapTupleHeaderGetDatum(tuple);
}

/* Releases the row type. */
static Datum put_together(TupleDesc type, Datum columns[COLUMNS], bool nulls[COLUMNS],
                          const AfcMeta *meta)
{
    columns[META] = afc_record_datum(&afc_meta_record, meta);
    nulls[META] = false;
    Datum series = form_tuple(type, columns, nulls);
    ReleaseTupleDesc(type);
    return series;
}

static Datum times_datum(const AfcSeriesValue *value)
{
    Oid type = value->clock.type;
    if (type != DATEOID)
        return afc_packed_array(type, sizeof(int64), value->ts, value->ts_nulls, value->rows, 0);
    int32 *days = AFC_NEW(int32, value->rows);
    for (int i = 0; i < value->rows; i++)
        days[i] = DatumGetInt32(afc_time_datum(type, value->ts[i]));
    return afc_packed_array(type, sizeof(int32), days, value->ts_nulls, value->rows, 0);
}

Datum afc_series_datum(const AfcSeriesValue *value)
{
    Datum columns[COLUMNS] = {
        [TS] = times_datum(value),
        [Y] = afc_packed_array(FLOAT8OID, sizeof(double), value->y, value->y_nulls, value->rows, 0),
    };
    bool nulls[COLUMNS] = {[X] = value->regressors == 0};
    if (!nulls[X])
        columns[X] = afc_packed_array(FLOAT8OID, sizeof(double), value->x, value->x_nulls,
                                      value->rows, value->regressors);
    return put_together(lookup_rowtype_tupdesc(value->row_type, -1), columns, nulls, &value->meta);
}

Datum afc_with_meta(Datum series, const AfcMeta *meta)
{
    Datum columns[COLUMNS];
    bool nulls[COLUMNS];
    TupleDesc type = take_apart(series, columns, nulls);
    return put_together(type, columns, nulls, meta);
}
