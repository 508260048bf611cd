/*
 * A series' times are spread evenly, so one pass deals nearly every row to its place. Rows that
 * share a bucket are then compared, which bounds the cost whatever the times are.
 */
#include "pg/series/order.h"

#include "miscadmin.h"

#include "base/util.h"

#define ST_SORT sort_bucket
#define ST_ELEMENT_TYPE AfcTimedRow
#define ST_COMPARE(a, b) (((a)->time > (b)->time) - ((a)->time < (b)->time))
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static bool is_sorted(const AfcTimedRow *rows, int count)
{
    for (int i = 1; i < count; i++)
        if (rows[i].time < rows[i - 1].time)
            return false;
    return true;
}

static int bucket_of(int64 time, int64 first, double density)
{
    return (int)((double)((uint64)time - (uint64)first) * density + 0.5);
}

const AfcTimedRow *afc_sort_by_time(AfcTimedRow *rows, int count)
{
    if (is_sorted(rows, count))
        return rows;
    int64 first = PG_INT64_MAX, last = PG_INT64_MIN;
    for (int i = 0; i < count; i++) {
        first = Min(first, rows[i].time);
        last = Max(last, rows[i].time);
    }
    double density = (count - 1) / (double)((uint64)last - (uint64)first);
    AfcTimedRow *sorted = AFC_NEW(AfcTimedRow, count);
    int *next = AFC_NEW(int, count + 1);
    for (int i = 0; i < count; i++) {
        CHECK_FOR_INTERRUPTS();
        next[bucket_of(rows[i].time, first, density) + 1]++;
    }
    for (int bucket = 1; bucket < count; bucket++)
        next[bucket] += next[bucket - 1];
    for (int i = 0; i < count; i++) {
        CHECK_FOR_INTERRUPTS();
        sorted[next[bucket_of(rows[i].time, first, density)]++] = rows[i];
    }
    for (int bucket = 0, start = 0; bucket < count; start = next[bucket++])
        if (next[bucket] - start > 1)
            sort_bucket(sorted + start, (size_t)(next[bucket] - start));
    return sorted;
}
