#include "pg/series/network.h"

static AfcStatus check_column(int column, int regressors)
{
    if (column <= regressors)
        return AFC_OK;
    return afc_hint(afc_fail(AFC_DATA, "the capacity is x[%d], but the series has %d regressors",
                             column, regressors),
                    "Give the seats as x: capacity(series(ts, passengers, seats)).");
}

AfcStatus afc_add_network(const AfcMeta *meta, AfcData *data)
{
    if (meta->capacity != AFC_UNSET) {
        AFC_TRY(check_column(meta->capacity, data->regressors));
        AfcRole *roles = AFC_NEW(AfcRole, data->regressors);
        roles[meta->capacity - 1] = AFC_CAPACITY;
        data->roles = roles;
        data->most = isnan(meta->most) ? INFINITY : meta->most;
    }
    if (meta->pool.at) {
        AfcPool *pool = AFC_NEW(AfcPool, 1);
        *pool = meta->pool.at[0];
        pool->reach = data->start + data->n + data->horizon;
        pool->used = AFC_NEW(bool, 1);
        data->pool = pool;
    }
    return AFC_OK;
}

void afc_forget_network(AfcMeta *meta)
{
    meta->capacity = AFC_UNSET;
    meta->most = NAN;
    meta->pool = (AfcPools){};
}

void afc_note_unused_pool(const AfcData *data, AfcPath *path)
{
    if (data->pool && !*data->pool->used)
        afc_path_note(path, "the pool is not used: only auto() borrows from siblings");
}

PG_FUNCTION_INFO_V1(afc_capacity);
Datum afc_capacity(PG_FUNCTION_ARGS)
{
    int column = afc_int_argument(fcinfo, "regressor", 1, AFC_MAX_REGRESSORS);
    Datum given;
    double most = afc_optional_argument(fcinfo, "most", &given) ? DatumGetFloat8(given) : INFINITY;
    if (!(most >= DBL_MIN))
        afc_raise(afc_hint(afc_fail(AFC_ARGUMENT, "most must be positive, not %g", most),
                           "For no ceiling, use most => NULL."));
    if (PG_ARGISNULL(0))
        PG_RETURN_NULL();
    AfcSeriesValue value = afc_read_series(PG_GETARG_DATUM(0));
    value.meta.capacity = column;
    value.meta.most = isinf(most) ? NAN : most;
    return afc_with_meta(PG_GETARG_DATUM(0), &value.meta);
}
