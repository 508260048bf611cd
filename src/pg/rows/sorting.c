/*
 * Rows are dealt into buckets by where one column's value lies in its range, and each bucket is
 * sorted in the same way; one whose values are all equal goes on to the next column. Smooth data
 * takes one pass, and values that keep crowding into a bucket are sorted by comparison.
 */
#include "pg/rows/sorting.h"

#include "postgres.h"

#include "miscadmin.h"

#include "base/util.h"

#include <float.h>

constexpr int FEW_ROWS = 6;
constexpr int MOST_BUCKETS = 4096; /* so that their ends stay in the cache */
constexpr int MOST_PASSES = 12;

typedef AfcSortedRow Keyed; /* whose key is the row's value in the column at hand */

typedef struct Columns {
    int first, end;
} Columns;

static inline double key_of(double value)
{
    return isnan(value) ? -INFINITY : value;
}

static inline int compare(const Keyed *a, const Keyed *b, const Columns *columns)
{
    double one = a->key, other = b->key;
    for (int j = columns->first + 1; one == other && j < columns->end; j++) {
        one = key_of(a->row[j]);
        other = key_of(b->row[j]);
    }
    return (one > other) - (one < other);
}

#define ST_SORT sort_by_comparison
#define ST_ELEMENT_TYPE Keyed
#define ST_COMPARE(a, b, columns) compare(a, b, columns)
#define ST_COMPARE_ARG_TYPE const Columns
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static void sort_by_insertion(Keyed *rows, int count, const Columns *columns)
{
    for (int i = 1; i < count; i++) {
        Keyed moved = rows[i];
        int place = i;
        for (; place > 0 && compare(&rows[place - 1], &moved, columns) > 0; place--)
            rows[place] = rows[place - 1];
        rows[place] = moved;
    }
}

typedef struct Range {
    double least, greatest; /* of the values that aren't missing */
    bool has_missing;
} Range;

static Range range_of(const Keyed *rows, int count)
{
    Range range = {DBL_MAX, -DBL_MAX};
    for (int i = 0; i < count; i++) {
        double key = rows[i].key;
        range.has_missing |= key == -INFINITY;
        if (key < range.least && key != -INFINITY)
            range.least = key;
        if (key > range.greatest)
            range.greatest = key;
    }
    return range;
}

/* Bucket 0 is for missing values. */
static inline int bucket_of(double key, double least, double density)
{
    return key < least ? 0 : 1 + (int)((key - least) * density);
}

static void sort(Keyed *rows, Keyed *spare, int count, Columns columns, int passes)
{
    Range range = {};
    while (count > FEW_ROWS) {
        CHECK_FOR_INTERRUPTS();
        range = range_of(rows, count);
        if (range.least < range.greatest || (range.has_missing && range.least == range.greatest))
            break;
        if (++columns.first == columns.end)
            return;
        for (int i = 0; i < count; i++)
            rows[i].key = key_of(rows[i].row[columns.first]);
    }
    int buckets = Min(count, MOST_BUCKETS);
    double width = range.greatest - range.least, density = width > 0 ? (buckets - 2) / width : 0;
    if (count <= FEW_ROWS) {
        sort_by_insertion(rows, count, &columns);
        return;
    }
    if (passes == MOST_PASSES || !isfinite(width) || !isfinite(density)) {
        sort_by_comparison(rows, (size_t)count, &columns);
        return;
    }
    int ends[MOST_BUCKETS + 1];
    memset(ends, 0, (size_t)(buckets + 1) * sizeof *ends);
    for (int i = 0; i < count; i++)
        ends[bucket_of(rows[i].key, range.least, density) + 1]++;
    for (int bucket = 1; bucket < buckets; bucket++)
        ends[bucket] += ends[bucket - 1];
    for (int i = 0; i < count; i++)
        spare[ends[bucket_of(rows[i].key, range.least, density)]++] = rows[i];
    memcpy(rows, spare, (size_t)count * sizeof *rows);
    for (int bucket = 0, start = 0; bucket < buckets; start = ends[bucket++])
        if (ends[bucket] - start > 1)
            sort(rows + start, spare, ends[bucket] - start, columns, passes + 1);
}

void afc_sort_rows(AfcSortedRow *rows, int count, int width)
{
    AfcScope *scope = afc_scope_open();
    for (int i = 0; i < count; i++)
        rows[i].key = key_of(rows[i].key);
    sort(rows, AFC_NEW(Keyed, count), count, (Columns){0, width}, 0);
    afc_scope_close(scope);
}
