#include "pg/runtime/arrays.h"

#include "access/htup_details.h"
#include "catalog/pg_type.h"
#include "miscadmin.h"

AfcReals afc_array_reals(ArrayType *array, bool **nulls)
{
    AfcReals reals = {ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array)),
                      (double *)ARR_DATA_PTR(array)};
    *nulls = nullptr;
    if (!ARR_HASNULL(array) || !array_contains_nulls(array))
        return reals;

    const double *stored = reals.at;
    const uint8 *present = ARR_NULLBITMAP(array);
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
        ARR_NULLBITMAP(array)[i / 8] |= (uint8)(1 << (i % 8));
        memcpy(next, (const char *)values + (size_t)i * size, size);
        next += size;
    }
    return PointerGetDatum(array);
}
