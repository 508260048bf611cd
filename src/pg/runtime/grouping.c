#include "pg/runtime/grouping.h"

#include "catalog/pg_type.h"
#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "port/pg_bitutils.h"

constexpr int UNPLACED = -1;

/* A run of sorted rows that have the same keys given: one grouping set. */
typedef struct Level {
    uint32 given;
    int start, end;
} Level;

AfcKeyedRow afc_keyed_row(ArrayType *keys, int position, int *width)
{
    int count = ArrayGetNItems(ARR_NDIM(keys), ARR_DIMS(keys));
    if (count > AFC_MAX_KEYS)
        afc_raise(afc_fail(AFC_LIMIT, "%d keys are past the limit of %d", count, AFC_MAX_KEYS));
    if (*width >= 0 && count != *width)
        afc_raise(afc_hint(afc_fail(AFC_DATA, "one row has %d keys and another %d", *width, count),
                           "Give every row all the keys, with NULL for a total."));
    *width = count;

    AfcKeyedRow row = {AFC_NEW(const char *, count), 0, position, UNPLACED};
    ArrayIterator iterator = array_create_iterator(
        keys, 0,
        &(ArrayMetaState){.element_type = TEXTOID, .typlen = -1, .typalign = TYPALIGN_INT});
    Datum key;
    bool is_total;
    for (int k = 0; array_iterate(iterator, &key, &is_total); k++)
        if (!is_total) {
            row.keys[k] = TextDatumGetCString(key);
            row.given |= 1U << k;
        }
    array_free_iterator(iterator);
    return row;
}

static const char *quoted_keys(const AfcKeyedRow *row, int width)
{
    StringInfoData text;
    initStringInfo(&text);
    for (int k = 0; k < width; k++)
        appendStringInfo(&text, "%s%s", k ? ", " : "",
                         row->keys[k] ? quote_literal_cstr(row->keys[k]) : "NULL");
    return text.data;
}

/* On the keys that b has. */
static int compare_keys(const void *a, const void *b)
{
    const AfcKeyedRow *left = a, *right = b;
    for (uint32 rest = right->given; rest; rest &= rest - 1) {
        int k = pg_rightmost_one_pos32(rest), order = strcmp(left->keys[k], right->keys[k]);
        if (order)
            return order;
    }
    return 0;
}

/* A level comes before every level that it adds up to. */
static int compare_rows(const void *a, const void *b, void *unused)
{
    uint32 left = ((const AfcKeyedRow *)a)->given, right = ((const AfcKeyedRow *)b)->given;
    return left == right ? compare_keys(a, b) : left > right ? -1 : 1;
}

static bool adds_up_to(uint32 finer, uint32 coarser)
{
    return (coarser & ~finer) == 0;
}

/* Returns their number. */
static int find_levels(const AfcKeyedRow *rows, int count, int width, Level *levels)
{
    int found = 0;
    for (int i = 0; i < count; i++) {
        CHECK_FOR_INTERRUPTS();
        if (i == 0 || rows[i].given != rows[i - 1].given)
            levels[found++] = (Level){rows[i].given, i};
        else if (compare_keys(&rows[i - 1], &rows[i]) == 0)
            afc_raise(afc_hint(
                afc_fail(AFC_DATA, "two rows have the keys (%s)", quoted_keys(&rows[i], width)),
                "Use OVER (PARTITION BY ts) and list every key. NULL means a total, so replace a "
                "NULL in the data with coalesce() before grouping."));
        levels[found - 1].end = i + 1;
    }
    return found;
}

static bool is_hierarchy(const Level *levels, int count)
{
    for (int l = 1; l < count; l++)
        if (!adds_up_to(levels[l - 1].given, levels[l].given))
            return false;
    return true;
}

static AfcKeyedRow *find_total(const AfcKeyedRow *leaf, AfcKeyedRow *rows, Level level)
{
    if (!adds_up_to(leaf->given, level.given))
        return nullptr;
    return bsearch(leaf, rows + level.start, level.end - level.start, sizeof *rows, compare_keys);
}

AfcGrouping afc_find_grouping(AfcKeyedRow *rows, int count, int width)
{
    qsort_interruptible(rows, count, sizeof *rows, compare_rows, nullptr);
    Level *levels = AFC_NEW(Level, count);
    int level_count = find_levels(rows, count, width, levels);

    /* Where levels cross, a row with nothing under it may overlap any other, so it is no leaf. */
    int most_leaves = is_hierarchy(levels, level_count) ? count : levels[0].end;
    int64 links = (int64)most_leaves * (level_count - 1);
    if (links > AFC_MAX_CELLS)
        afc_raise(afc_hint(afc_fail(AFC_DATA_LIMIT,
                                    "%d leaves times %d levels of totals is past the limit of %d",
                                    most_leaves, level_count - 1, AFC_MAX_CELLS),
                           "List the totals that you need with GROUPING SETS."));

    int *first = AFC_NEW(int, most_leaves + 1), *above = AFC_NEW(int, links);
    bool *is_total = AFC_NEW(bool, count);
    int leaves = 0, totals = 0, linked = 0;
    for (int l = 0; l < level_count; l++)
        for (int i = levels[l].start; i < levels[l].end; i++) {
            if (is_total[i])
                continue;
            if (i >= most_leaves)
                afc_raise(afc_hint(
                    afc_fail(AFC_DATA, "the total (%s) has no forecast with every key under it",
                             quoted_keys(&rows[i], width)),
                    "Include the finest grouping, and give all series the same last period with "
                    "align(through)."));
            for (int coarser = l + 1; coarser < level_count; coarser++) {
                CHECK_FOR_INTERRUPTS();
                AfcKeyedRow *total = find_total(&rows[i], rows, levels[coarser]);
                if (!total)
                    continue;
                if (total->place == UNPLACED)
                    total->place = totals++;
                is_total[total - rows] = true;
                above[linked++] = total->place;
            }
            rows[i].place = leaves++;
            first[leaves] = linked;
        }
    for (int i = 0; i < count; i++)
        rows[i].place += is_total[i] ? leaves : 0;
    return (AfcGrouping){leaves, totals, first, above};
}
