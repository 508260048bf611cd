/*
 * The window function pool(). Its first call in a partition reads every series: to agree on a step,
 * to find the last period, and to learn. Each call then hands one series its share.
 */
#include "pg/series/network.h"
#include "pg/series/series.h"

#include "miscadmin.h"
#include "windowapi.h"

#include "model/capacity.h"

constexpr int MOST_VOTES = 12;          /* a series' rows, in the vote on the step */
constexpr int FEWEST_ROWS_FOR_STEP = 4; /* with fewer, the pool's step is likelier than its own */
constexpr size_t MOST_POOL_BYTES = (size_t)3 << 29;

/* What series must have in common to be pooled. */
typedef struct Shape {
    AfcStep step;
    int64 size; /* as align states it */
    int regressors, capacity;
    int votes;
} Shape;

typedef struct Member {
    AfcPoolMember pooled;
    const char *keys[AFC_MAX_KEYS]; /* nullptr where it has none */
} Member;

typedef struct Partition {
    bool is_read;
    WindowObject window;
    int rows;
    Shape shape; /* no votes if no series could be laid out */
    int64 end;   /* the position after the last period */
    int64 last_time;
    Member **by_row; /* nullptr for a series that is not pooled */
    size_t bytes;
    AfcPoolNetwork network;
    AfcPool shared;
} Partition;

#define ORDER_BY(a, b)                                                                             \
    do {                                                                                           \
        if ((a) != (b))                                                                            \
            return (a) < (b) ? -1 : 1;                                                             \
    } while (false)

static bool is_same_step(AfcStep a, AfcStep b)
{
    return a.unit == b.unit && a.size == b.size && a.phase == b.phase;
}

static int compare_shapes(const void *first, const void *second, void *unused)
{
    const Shape *a = first, *b = second;
    ORDER_BY(a->step.unit, b->step.unit);
    ORDER_BY(a->step.size, b->step.size);
    ORDER_BY(a->step.phase, b->step.phase);
    ORDER_BY(a->size, b->size);
    ORDER_BY(a->regressors, b->regressors);
    ORDER_BY(a->capacity, b->capacity);
    return 0;
}

static bool argument_at(const Partition *partition, int argument, int row, Datum *value)
{
    bool is_null, is_out;
    CHECK_FOR_INTERRUPTS();
    *value = WinGetFuncArgInPartition(partition->window, argument, row, WINDOW_SEEK_HEAD, false,
                                      &is_null, &is_out);
    return !is_null;
}

static void choose_shape(Partition *partition)
{
    Shape *shapes = AFC_NEW(Shape, partition->rows);
    int count = 0;
    for (int row = 0; row < partition->rows; row++) {
        AfcScope *scope = afc_scope_open();
        Datum given;
        if (argument_at(partition, 0, row, &given)) {
            AfcSeries series = {.value = afc_read_series(given)};
            if (afc_lay_out_series(&series) == AFC_OK)
                shapes[count++] =
                    (Shape){series.timeline.step, series.timeline.size, series.value.regressors,
                            series.value.meta.capacity, afc_min(series.value.rows, MOST_VOTES)};
        }
        afc_scope_close(scope);
    }
    qsort_interruptible(shapes, (size_t)count, sizeof *shapes, compare_shapes, nullptr);
    for (int i = 0; i < count; i++) {
        if (i > 0 && compare_shapes(&shapes[i - 1], &shapes[i], nullptr) == 0)
            shapes[i].votes += shapes[i - 1].votes;
        if (shapes[i].votes > partition->shape.votes)
            partition->shape = shapes[i];
    }
}

/* Whether the series is sound and has the pool's step, which it takes if its own is in doubt. */
static bool lay_out_in_step(const Partition *partition, Datum given, AfcSeries *series)
{
    const Shape *shape = &partition->shape;
    *series = (AfcSeries){.value = afc_read_series(given)};
    AfcMeta *meta = &series->value.meta;
    bool is_stated = meta->step_months != AFC_UNSET || !isnan(meta->step);
    if (!is_stated && series->value.rows < FEWEST_ROWS_FOR_STEP && shape->votes > 0) {
        if (shape->step.unit == AFC_MONTHS)
            meta->step_months = (int)shape->size;
        else
            meta->step = (double)shape->size;
    }
    return afc_lay_out_series(series) == AFC_OK && is_same_step(series->timeline.step, shape->step);
}

static void find_last_period(Partition *partition)
{
    partition->end = partition->last_time = PG_INT64_MIN;
    for (int row = 0; row < partition->rows; row++) {
        AfcScope *scope = afc_scope_open();
        Datum given;
        AfcSeries series;
        if (argument_at(partition, 0, row, &given) && lay_out_in_step(partition, given, &series) &&
            series.history > 0) {
            int last = series.history - 1;
            int64 end = series.timeline.start + afc_step_slot(&series.timeline, last) + 1;
            partition->end = Max(partition->end, end);
            partition->last_time = Max(partition->last_time, afc_series_time(&series, last));
        }
        afc_scope_close(scope);
    }
}

/* Puts rows before those of a planned route, in which it has no capacity and no y. */
static Datum with_rows_before(const AfcSeries *series, int steps, const AfcMeta *meta)
{
    AfcSeriesValue later = afc_read_series(afc_laid_out_datum(series, 0)), value = later;
    int regressors = value.regressors;
    value.rows += steps;
    value.meta = *meta;
    value.ts = AFC_NEW(int64, value.rows);
    value.y = AFC_NEW(double, value.rows);
    value.y_nulls = AFC_NEW(bool, value.rows);
    value.x = AFC_NEW(double, value.rows *regressors);
    value.x_nulls = AFC_NEW(bool, value.rows *regressors);
    for (int row = 0; row < value.rows; row++) {
        CHECK_FOR_INTERRUPTS();
        int own = row - steps;
        value.ts[row] = own < 0 ? afc_step_time(&series->timeline, own) : later.ts[own];
        value.y_nulls[row] = true;
        for (int j = 0; j < regressors; j++) {
            double x = j + 1 == meta->capacity ? 0 : NAN;
            if (own >= 0)
                x = series->x[j * series->length + own];
            value.x[row * regressors + j] = x;
            value.x_nulls[row * regressors + j] = isnan(x);
        }
    }
    return afc_series_datum(&value);
}

/*
 * The series as it leaves pool(), without the pool: run to the partition's last period, unless it
 * states its own. False if it is bad or of another step.
 */
static bool run_to_last_period(const Partition *partition, Datum given, Datum *aligned)
{
    AfcSeries series;
    if (!lay_out_in_step(partition, given, &series) || partition->end == PG_INT64_MIN)
        return false;
    AfcMeta meta = series.value.meta;
    meta.pool = (AfcPools){};
    int64 last = partition->end - 1 - series.timeline.start;
    if (last >= AFC_MAX_LENGTH || last < -AFC_MAX_HORIZON)
        return false;
    if (isnan(meta.through))
        meta.through =
            (double)(series.timeline.follows_clock ? partition->last_time
                                                   : afc_step_time(&series.timeline, (int)last));
    int64 ends = afc_step_holding(&series.timeline, (int64)meta.through);
    if (ends < -AFC_MAX_HORIZON ||
        afc_check_series_size(series.length + Max(-ends, 0), series.value.regressors, AFC_DATA))
        return false;
    *aligned =
        ends < 0 ? with_rows_before(&series, (int)-ends, &meta) : afc_with_meta(given, &meta);
    return true;
}

static void reserve(Partition *partition, size_t bytes)
{
    partition->bytes += bytes;
    if (partition->bytes > MOST_POOL_BYTES)
        afc_raise(afc_hint(afc_fail(AFC_LIMIT, "the pool needs more than the limit of %zu MB",
                                    MOST_POOL_BYTES >> 20),
                           "Split it with PARTITION BY, or use a shorter history."));
}

/* The part of the history that the pool keeps, copied into the current scope. */
static AfcData kept_part(Partition *partition, const AfcData *data)
{
    int64 earliest = partition->end - afc_pool_length(data->step);
    /* Where a clock goes back, a series' last step is not its last slot. */
    int to = (int)Min(Max(partition->end - data->start, 0), data->n);
    int from = (int)Min(Max(earliest - data->start, 0), to);
    AfcData kept = afc_slice(data, from, to - from, 0);
    size_t steps = (size_t)kept.n, regressors = (size_t)kept.regressors;
    reserve(partition, sizeof(Member) + steps * (1 + regressors) * sizeof(double));
    /* One block, since the allocator rounds each up. */
    double *values = AFC_NEW(double, steps * (1 + regressors));
    memcpy(values, kept.y, steps * sizeof *values);
    for (size_t j = 0; j < regressors; j++)
        memcpy(values + (j + 1) * steps, afc_regressor(&kept, (int)j), steps * sizeof *values);
    AfcRole *roles = data->roles ? AFC_NEW(AfcRole, regressors) : nullptr;
    if (roles)
        memcpy(roles, data->roles, regressors * sizeof *roles);
    return (AfcData){.n = kept.n,
                     .y = values,
                     .regressors = kept.regressors,
                     .x = values + steps,
                     .x_stride = kept.n,
                     .roles = roles,
                     .most = kept.most,
                     .step = kept.step,
                     .start = Min(Max(kept.start, earliest), partition->end)};
}

static int read_keys(const Partition *partition, int row, const char **keys)
{
    Datum given, *elements;
    if (!argument_at(partition, 1, row, &given))
        return 0;
    bool *nulls;
    int count;
    deconstruct_array(DatumGetArrayTypeP(given), TEXTOID, -1, false, TYPALIGN_INT, &elements,
                      &nulls, &count);
    if (count > AFC_MAX_KEYS)
        afc_raise(afc_hint(
            afc_fail(AFC_LIMIT, "pool has %d keys, past the limit of %d", count, AFC_MAX_KEYS),
            "Keep those that say most about a series' seasons."));
    for (int k = 0; k < count; k++)
        keys[k] = nulls[k] ? nullptr : TextDatumGetCString(elements[k]);
    return count;
}

/* Why a sound series of the pool's step can't be a member, or nullptr. */
static const char *mismatch(const Shape *shape, const AfcSeriesValue *value)
{
    if (value->regressors != shape->regressors || value->meta.capacity != shape->capacity)
        return "its regressors or its capacity differ from those of the other series";
    if (value->regressors - (shape->capacity != AFC_UNSET) > AFC_MAX_DRIVERS)
        return afc_format("a pool takes at most %d regressors besides a capacity", AFC_MAX_DRIVERS);
    return nullptr;
}

static bool member_data(const Partition *partition, int row, AfcSeries *series, AfcData *data)
{
    Datum given, aligned;
    if (!argument_at(partition, 0, row, &given) || !run_to_last_period(partition, given, &aligned))
        return false;
    *series = (AfcSeries){.value = afc_read_series(aligned)};
    return !mismatch(&partition->shape, &series->value) && afc_lay_out_series(series) == AFC_OK &&
           afc_series_data(series, series->history, 0, data) == AFC_OK &&
           afc_check_capacity(data) == AFC_OK;
}

static Member *read_member(Partition *partition, int row)
{
    AfcScope *scope = afc_scope_open();
    const char *keys[AFC_MAX_KEYS] = {};
    int key_count = read_keys(partition, row, keys);
    AfcSeries series;
    AfcData data;
    bool is_member = member_data(partition, row, &series, &data);
    afc_scope_leave(scope);
    Member *member = nullptr;
    if (is_member) {
        member = AFC_NEW(Member, 1);
        member->pooled.data = kept_part(partition, &data);
        for (int k = 0; k < key_count; k++) {
            reserve(partition, keys[k] ? strlen(keys[k]) : 0);
            member->keys[k] = keys[k] ? pstrdup(keys[k]) : nullptr;
        }
        partition->network.groups_each = afc_max(partition->network.groups_each, 1 + key_count);
    }
    afc_scope_close(scope);
    return member;
}

static int compare_key(const void *first, const void *second, void *key)
{
    const char *a = (*(Member *const *)first)->keys[*(int *)key];
    const char *b = (*(Member *const *)second)->keys[*(int *)key];
    return a && b ? strcmp(a, b) : (a != nullptr) - (b != nullptr);
}

static int compare_values(double a, double b)
{
    ORDER_BY(isnan(a) != 0, isnan(b) != 0);
    return (a > b) - (a < b);
}

/* By keys, and then by values in the order of time, so that later values only break ties. */
static int compare_members(const void *first, const void *second, void *unused)
{
    for (int key = 0; key < AFC_MAX_KEYS; key++)
        ORDER_BY(compare_key(first, second, &key), 0);
    const AfcData *a = &(*(Member *const *)first)->pooled.data;
    const AfcData *b = &(*(Member *const *)second)->pooled.data;
    ORDER_BY(a->start, b->start);
    ORDER_BY(a->most, b->most);
    for (int t = 0; t < afc_min(a->n, b->n); t++) {
        ORDER_BY(compare_values(a->y[t], b->y[t]), 0);
        for (int j = 0; j < a->regressors; j++)
            ORDER_BY(compare_values(afc_regressor(a, j)[t], afc_regressor(b, j)[t]), 0);
    }
    ORDER_BY(a->n, b->n);
    return 0;
}

/* Numbers the groups that share this key. It reorders the members. */
static void group_by_key(AfcPoolNetwork *network, Member **members, int key)
{
    qsort_interruptible(members, (size_t)network->count, sizeof *members, compare_key, &key);
    for (int first = 0, end = 0; first < network->count; first = end) {
        while (end < network->count && compare_key(&members[first], &members[end], &key) == 0)
            end++;
        int group = members[first]->keys[key] && end - first > 1 ? network->groups++ : -1;
        for (int i = first; i < end; i++)
            members[i]->pooled.group[1 + key] = group;
    }
}

static void form_network(Partition *partition)
{
    AfcPoolNetwork *network = &partition->network;
    Member **members = AFC_NEW(Member *, partition->rows);
    network->start = partition->end - 1;
    for (int row = 0; row < partition->rows; row++) {
        Member *member = partition->by_row[row] = read_member(partition, row);
        if (member) {
            members[network->count++] = member;
            network->start = Min(network->start, member->pooled.data.start);
        }
    }
    network->n = (int)(partition->end - network->start);
    network->groups = 1;
    for (int key = 0; key < network->groups_each - 1; key++)
        group_by_key(network, members, key);
    reserve(partition, (size_t)network->groups * (size_t)network->n * sizeof(AfcLinkSum));
    qsort_interruptible(members, (size_t)network->count, sizeof *members, compare_members, nullptr);
    const AfcPoolMember **ordered = AFC_NEW(const AfcPoolMember *, network->count);
    for (int i = 0; i < network->count; i++)
        ordered[i] = &members[i]->pooled;
    network->members = ordered;
}

static void read_partition(Partition *partition, WindowObject window)
{
    /* What is learned lasts as long as the partition's own memory. */
    MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(partition));
    afc_scope_open();
    int64 rows = WinGetPartitionRowCount(window);
    *partition = (Partition){.is_read = true, .window = window};
    reserve(partition, (size_t)rows * (sizeof(Shape) + 3 * sizeof(Member *)));
    partition->rows = (int)rows;
    partition->by_row = AFC_NEW(Member *, rows);
    choose_shape(partition);
    find_last_period(partition);
    if (partition->end != PG_INT64_MIN)
        form_network(partition);
    if (partition->network.count > 0) {
        afc_sum_groups(&partition->network);
        partition->shared = afc_pack_pool(&partition->network, afc_learn(&partition->network));
    }
    MemoryContextSwitchTo(caller);
}

static Datum not_pooled(Datum series, const char *reason)
{
    AfcMeta meta = afc_read_series(series).meta;
    meta.pool = (AfcPools){};
    if (reason && !(meta.note && strstr(meta.note, reason)))
        meta.note = afc_format("%s%snot pooled: %s", meta.note ? meta.note : "",
                               meta.note ? "; " : "", reason);
    return afc_with_meta(series, &meta);
}

/* A bad series gets no reason, since the verb will find its fault. */
static const char *other_step(const Partition *partition, Datum given)
{
    AfcSeries series = {.value = afc_read_series(given)};
    if (afc_lay_out_series(&series))
        return nullptr;
    AfcStep own = series.timeline.step, pooled = partition->shape.step;
    if (partition->end == PG_INT64_MIN)
        return "no series of the partition has any history";
    if (is_same_step(own, pooled))
        return "it lies too far from the partition's last period";
    if (own.unit == pooled.unit && own.size == pooled.size)
        return "its times don't line up with those of the other series";
    return afc_format("its step is %s, and that of the other series %s", afc_step_name(own),
                      afc_step_name(pooled));
}

PG_FUNCTION_INFO_V1(afc_pool);
Datum afc_pool(PG_FUNCTION_ARGS)
{
    WindowObject window = PG_WINDOW_OBJECT();
    Partition *partition = WinGetPartitionLocalMemory(window, sizeof *partition);
    if (!partition->is_read)
        read_partition(partition, window);
    bool is_null;
    Datum given = WinGetFuncArgCurrent(window, 0, &is_null), aligned;
    if (is_null)
        PG_RETURN_NULL();
    if (!run_to_last_period(partition, given, &aligned))
        return not_pooled(given, other_step(partition, given));
    AfcSeriesValue value = afc_read_series(aligned);
    const Member *member = partition->by_row[WinGetCurrentPosition(window)];
    if (!member)
        return not_pooled(aligned, mismatch(&partition->shape, &value));
    AfcPool pool = partition->shared;
    pool.index = afc_pack_indices(&partition->network, &member->pooled);
    value.meta.pool = (AfcPools){1, &pool};
    return afc_with_meta(aligned, &value.meta);
}
