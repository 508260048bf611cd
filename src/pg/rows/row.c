#include "pg/rows/row.h"

#include "access/tupmacs.h"

#include "pg/runtime/arrays.h"

/* What follows the length word of an array with one dimension. */
typedef struct ListHeader {
    int32 dimensions, data_offset;
    Oid type;
    int32 length, lower_bound;
} ListHeader;

void afc_check_finite(const char *name, double value)
{
    if (!isfinite(value))
        afc_raise(afc_hint(afc_fail(AFC_DATA, "%s is %s", name, isnan(value) ? "NaN" : "infinite"),
                           "Use NULL for a missing value, or leave the row out with WHERE."));
}

/* A scan reads a page's rows from its end backward, which the processor is slow to foresee. */
static void prefetch_later_row(const char *bytes, size_t size)
{
    constexpr size_t AHEAD = 1024;
    constexpr size_t LINE = 64;
    for (size_t done = 0; done < Min(size + LINE, AHEAD); done += LINE)
        __builtin_prefetch((const void *)((uintptr_t)bytes - AHEAD + done));
}

/* A short array lies unaligned in its table, and detoasting it would cost as much as the scan. */
static bool read_in_place(const struct varlena *array, AfcInputs *x)
{
    ListHeader header;
    if (VARATT_IS_EXTERNAL(array) || VARATT_IS_COMPRESSED(array) ||
        VARSIZE_ANY_EXHDR(array) < sizeof header)
        return false;
    const char *bytes = VARDATA_ANY(array);
    memcpy(&header, bytes, sizeof header);
    if (header.dimensions != 1 || header.data_offset != 0 || header.length > AFC_MAX_REGRESSORS)
        return false;
    prefetch_later_row(bytes, sizeof header + header.length * sizeof(double));
    /* Only an exponent of all ones carries into the sign. Unlike isfinite, this is vectorised. */
    uint64 carries = 0;
    for (int j = 0; j < header.length; j++) {
        uint64 bits;
        memcpy(&bits, bytes + sizeof header + j * sizeof bits, sizeof bits);
        carries |= (bits & UINT64CONST(0x7ff) << 52) + (UINT64CONST(1) << 52);
        memcpy(&x->at[j], &bits, sizeof bits);
    }
    x->count = header.length;
    return carries >> 63 == 0;
}

static pg_noinline bool read_any_array(Datum array, const char *name, AfcInputs *x)
{
    bool *nulls;
    AfcReals values = afc_array_reals(DatumGetArrayTypeP(array), &nulls);
    if (values.count > AFC_MAX_REGRESSORS)
        afc_raise(afc_fail(AFC_LIMIT, "%s has %d values, past the limit of %d", name, values.count,
                           AFC_MAX_REGRESSORS));
    x->count = values.count;
    for (int j = 0; j < values.count; j++) {
        x->at[j] = values.at[j];
        if (!isfinite(x->at[j]) && !(nulls && nulls[j]))
            afc_check_finite(afc_format("%s[%d]", name, j + 1), x->at[j]);
    }
    return !nulls;
}

bool afc_read_list(FunctionCallInfo fcinfo, int index, const char *name, AfcInputs *list)
{
    return read_in_place(PG_GETARG_RAW_VARLENA_P(index), list) ||
           read_any_array(PG_GETARG_DATUM(index), name, list);
}

bool afc_read_inputs(FunctionCallInfo fcinfo, int index, bool is_array, AfcInputs *x)
{
    x->count = -1;
    if (PG_ARGISNULL(index))
        return false;
    if (is_array)
        return afc_read_list(fcinfo, index, "x", x);
    x->count = 1;
    x->at[0] = PG_GETARG_FLOAT8(index);
    afc_check_finite("x", x->at[0]);
    return true;
}

bool afc_read_labels(FunctionCallInfo fcinfo, int index, int numbers, AfcRowLabels *labels)
{
    labels->count = -1;
    if (PG_ARGISNULL(index))
        return false;
    ArrayType *array = PG_GETARG_ARRAYTYPE_P(index);
    labels->count = ArrayGetNItems(ARR_NDIM(array), ARR_DIMS(array));
    if (Max(numbers, 0) + labels->count > AFC_MAX_REGRESSORS)
        afc_raise(afc_fail(AFC_LIMIT, "x and labels have %d values, past the limit of %d",
                           Max(numbers, 0) + labels->count, AFC_MAX_REGRESSORS));
    const char *element = ARR_DATA_PTR(array);
    bool is_complete = true;
    for (int k = 0; k < labels->count; k++) {
        labels->at[k] = (typeof(*labels->at)){};
        if (ARR_HASNULL(array) && att_isnull(k, ARR_NULLBITMAP(array))) {
            is_complete = false;
            continue;
        }
        labels->at[k].text = VARDATA_ANY(element);
        labels->at[k].length = (int)VARSIZE_ANY_EXHDR(element);
        element += INTALIGN(VARSIZE_ANY(element));
    }
    return is_complete;
}

bool afc_read_row(FunctionCallInfo fcinfo, int index, bool is_array, double *y, AfcInputs *x)
{
    if (PG_ARGISNULL(index) || !afc_read_inputs(fcinfo, index + 1, is_array, x))
        return false;
    *y = PG_GETARG_FLOAT8(index);
    afc_check_finite("y", *y);
    return true;
}

void afc_check_same_width(int one, int other)
{
    if (one != other)
        afc_raise(afc_hint(
            afc_fail(AFC_DATA, "x has length %d in one row, but length %d in another", one, other),
            "Give every row the same regressors, with NULL for one that is missing."));
}
