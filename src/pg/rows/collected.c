#include "pg/rows/collected.h"

#include "miscadmin.h"

constexpr int CELLS_IN_LINE = 8;

/* A row is these cells, then its x, then y. */
enum { WIDTH, KEY, HEAD };

typedef struct SortedRow {
    double key;
    const AfcCell *cells;
} SortedRow;

static inline int compare_rows(const SortedRow *a, const SortedRow *b)
{
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    for (int64 j = HEAD; j <= HEAD + a->cells[WIDTH].whole; j++)
        if (a->cells[j].real != b->cells[j].real)
            return a->cells[j].real < b->cells[j].real ? -1 : 1;
    return 0;
}

#define ST_SORT sort_rows
#define ST_ELEMENT_TYPE SortedRow
#define ST_COMPARE(a, b) compare_rows(a, b)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

void afc_collect_row(AfcCells *cells, double key, const AfcInputs *x, double y)
{
    if (cells->rows > 0)
        afc_check_same_width((int)cells->at[WIDTH].whole, x->count);
    AfcCell *row = afc_cells_add_row(cells, HEAD + x->count + 1, x->count + 1);
    row[WIDTH].whole = x->count;
    row[KEY].real = key;
    /* Adding 0 turns -0 into 0, so rows that compare equal have the same bits. */
    for (int j = 0; j < x->count; j++)
        row[HEAD + j].real = x->at[j] + 0.0;
    row[HEAD + x->count].real = y + 0.0;
}

/* Workers' rows meet only here, so their widths are compared again. */
static const SortedRow *sorted_rows(const AfcCells *cells, int width)
{
    SortedRow *rows = AFC_NEW(SortedRow, cells->rows);
    int64 size = HEAD + width + 1;
    for (int64 i = 0; i < cells->rows; i++) {
        CHECK_FOR_INTERRUPTS();
        const AfcCell *row = cells->at + i * size;
        if (i * size < cells->count)
            afc_check_same_width(width, (int)row[WIDTH].whole);
        afc_require_valid_state((i + 1) * size <= cells->count && row[WIDTH].whole == width);
        rows[i] = (SortedRow){row[KEY].real, row};
    }
    sort_rows(rows, (size_t)cells->rows);
    return rows;
}

AfcData afc_collected_rows(const AfcCells *cells, double *keys)
{
    afc_require_valid_state((uint64)cells->at[WIDTH].whole <= AFC_MAX_REGRESSORS);
    int n = (int)cells->rows, width = (int)cells->at[WIDTH].whole;
    double *columns = AFC_NEW(double, (size_t)n *(width + 1));
    AfcScope *scope = afc_scope_open();
    const SortedRow *rows = sorted_rows(cells, width);
    for (int i = 0; i < n; i++) {
        CHECK_FOR_INTERRUPTS();
        for (int j = 0; i + AFC_ROWS_AHEAD < n && j <= width + CELLS_IN_LINE; j += CELLS_IN_LINE)
            __builtin_prefetch(rows[i + AFC_ROWS_AHEAD].cells + HEAD + Min(j, width));
        for (int j = 0; j <= width; j++)
            columns[(size_t)j * n + i] = rows[i].cells[HEAD + j].real;
        if (keys)
            keys[i] = rows[i].key;
    }
    afc_scope_close(scope);
    return (AfcData){
        .n = n, .y = columns + (size_t)width * n, .regressors = width, .x = columns, .x_stride = n};
}
