#include "pg/rows/collected.h"

#include "miscadmin.h"

#include "model/labels.h"
#include "numeric/linalg/qr.h"

constexpr int CELLS_IN_LINE = 8;
constexpr int32 NULL_LABEL = -1;

/* A row's cells are its shape, its numbers and y. Each label follows as a length and its bytes. */
typedef struct Shape {
    int32 numbers, labels;
} Shape;

static_assert(sizeof(Shape) == sizeof(AfcCell));

static Shape shape_at(const AfcCell *row)
{
    Shape shape;
    memcpy(&shape, row, sizeof shape);
    return shape;
}

int afc_collected_numbers(const AfcCells *cells)
{
    return shape_at(cells->at).numbers;
}

static void check_same_shape(Shape one, Shape other)
{
    afc_check_same_width(one.numbers, other.numbers);
    if (one.labels != other.labels)
        afc_raise(afc_hint(afc_fail(AFC_DATA, "there are %d labels in one row, but %d in another",
                                    one.labels, other.labels),
                           "Give every row the same labels, with NULL for one that is missing."));
}

static int64 label_cells(int32 length)
{
    return ((int64)sizeof length + Max(length, 0) + (int64)sizeof(AfcCell) - 1) /
           (int64)sizeof(AfcCell);
}

void afc_collect_row(AfcCells *cells, const AfcInputs *x, const AfcRowLabels *labels, double y)
{
    Shape shape = {x->count, labels ? labels->count : 0};
    if (cells->rows > 0)
        check_same_shape(shape_at(cells->at), shape);
    int values = shape.numbers + 1; /* an array is under a gigabyte, so this can't overflow */
    for (int k = 0; k < shape.labels; k++)
        values += (int)label_cells(labels->at[k].length);
    AfcCell *cell = afc_cells_add_row(cells, 1 + values, values);
    memcpy(cell++, &shape, sizeof shape);
    /* Adding 0 turns -0 into 0, so rows that compare equal have the same bits. */
    for (int j = 0; j < shape.numbers; j++)
        cell++->real = x->at[j] + 0.0;
    cell++->real = y + 0.0;
    for (int k = 0; k < shape.labels; k++) {
        int32 length = labels->at[k].text ? labels->at[k].length : NULL_LABEL;
        cell[label_cells(length) - 1].whole = 0;
        memcpy(cell, &length, sizeof length);
        if (length > 0)
            memcpy((char *)cell + sizeof length, labels->at[k].text, (size_t)length);
        cell += label_cells(length);
    }
}

typedef struct Level {
    const char *text;
    int length, index;
} Level;

static inline int compare_levels(const Level *a, const Level *b)
{
    int order = memcmp(a->text, b->text, (size_t)Min(a->length, b->length));
    return order != 0 ? order : a->length - b->length;
}

#define ST_SORT sort_levels
#define ST_ELEMENT_TYPE Level
#define ST_COMPARE(a, b) compare_levels(a, b)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

/* Sorts a label's texts, and changes each row's index from the order of arrival to theirs. */
static AfcTexts sorted_levels(const AfcDictionary *dictionary, const AfcCollected *collected,
                              int column)
{
    int count = dictionary->count, *ranks = AFC_NEW(int, count);
    Level *levels = AFC_NEW(Level, count);
    size_t bytes = 0;
    for (int k = 0; k < count; k++) {
        levels[k] = (Level){dictionary->entries[k].text, dictionary->entries[k].length, k};
        bytes += (size_t)levels[k].length + 1;
    }
    sort_levels(levels, (size_t)count);
    AfcTexts texts = {count, AFC_NEW(const char *, count)};
    char *copy = AFC_NEW(char, bytes);
    for (int k = 0; k < count; k++) {
        CHECK_FOR_INTERRUPTS();
        ranks[levels[k].index] = k;
        texts.at[k] = memcpy(copy, levels[k].text, (size_t)levels[k].length);
        copy += levels[k].length + 1;
    }
    for (int i = 0; i < collected->n; i++) {
        double *index = (double *)collected->rows[i].row + column;
        if (!isnan(*index))
            *index = ranks[(int)*index];
        if (column == 0)
            collected->rows[i].key = *index;
    }
    return texts;
}

/* Workers' rows meet only in the final function, so their shapes are compared again. */
static const AfcCell *past_numbers(const AfcCells *cells, const AfcCell *row, Shape shape)
{
    CHECK_FOR_INTERRUPTS();
    int64 left = cells->at + cells->count - row;
    afc_require_valid_state(left > 0);
    __builtin_prefetch(row + Min(left, AFC_ROWS_AHEAD * (shape.numbers + 2)));
    check_same_shape(shape, shape_at(row));
    afc_require_valid_state(left >= shape.numbers + 2);
    return row + shape.numbers + 2;
}

static const AfcCell *read_label(const AfcCells *cells, const AfcCell *cell,
                                 AfcDictionary *dictionary, double *index)
{
    int64 left = cells->at + cells->count - cell;
    int32 length;
    afc_require_valid_state(left > 0);
    memcpy(&length, cell, sizeof length);
    afc_require_valid_state(label_cells(length) <= left);
    *index = NAN;
    if (length >= 0)
        *index = afc_dictionary_add(dictionary, (const char *)cell + sizeof length, length);
    return cell + label_cells(length);
}

static void read_labelled_rows(const AfcCells *cells, Shape shape, AfcCollected *collected)
{
    size_t width = (size_t)collected->regressors + 1;
    double *row = AFC_NEW(double, (size_t)collected->n *width);
    AfcDictionary *dictionaries = AFC_NEW(AfcDictionary, shape.labels);
    const AfcCell *cell = cells->at;
    for (int i = 0; i < collected->n; i++, row += width) {
        const AfcCell *numbers = cell + 1;
        cell = past_numbers(cells, cell, shape);
        for (int j = 0; j < shape.numbers; j++)
            row[j] = numbers[j].real;
        for (int k = 0; k < shape.labels; k++)
            cell = read_label(cells, cell, &dictionaries[k], &row[shape.numbers + k]);
        row[collected->regressors] = numbers[shape.numbers].real;
        collected->rows[i] = (AfcSortedRow){row[0], row};
    }
    AfcRole *roles = AFC_NEW(AfcRole, collected->regressors);
    AfcTexts *levels = AFC_NEW(AfcTexts, collected->regressors);
    for (int j = shape.numbers; j < collected->regressors; j++) {
        roles[j] = AFC_LABEL;
        levels[j] = sorted_levels(&dictionaries[j - shape.numbers], collected, j);
    }
    collected->roles = roles;
    collected->levels = levels;
}

AfcCollected afc_collected(const AfcCells *cells)
{
    Shape shape = shape_at(cells->at);
    afc_require_valid_state(shape.numbers >= 0 && shape.labels >= 0 &&
                            shape.numbers <= AFC_MAX_REGRESSORS + 1 - shape.labels);
    AfcCollected collected = {(int)cells->rows, shape.numbers + shape.labels,
                              AFC_NEW(AfcSortedRow, cells->rows)};
    if (shape.labels > 0) {
        read_labelled_rows(cells, shape, &collected);
    } else {
        const AfcCell *row = cells->at;
        for (int i = 0; i < collected.n; i++) {
            const AfcCell *numbers = row + 1;
            row = past_numbers(cells, row, shape);
            collected.rows[i] = (AfcSortedRow){numbers->real, &numbers->real};
        }
    }
    afc_sort_rows(collected.rows, collected.n, collected.regressors + 1);
    return collected;
}

/* Row i, after asking for a later one. */
static inline const double *fetch_row(const AfcCollected *collected, int i)
{
    CHECK_FOR_INTERRUPTS();
    int last = collected->regressors;
    for (int j = 0; i + AFC_ROWS_AHEAD < collected->n && j < last + CELLS_IN_LINE;
         j += CELLS_IN_LINE)
        __builtin_prefetch(collected->rows[i + AFC_ROWS_AHEAD].row + Min(j, last));
    return collected->rows[i].row;
}

/* A cache line of each column is written at once. */
AfcData afc_collected_columns(const AfcCollected *collected)
{
    int n = collected->n, width = collected->regressors;
    double *columns = AFC_NEW(double, (size_t)n *(width + 1));
    for (int top = 0; top < n; top += CELLS_IN_LINE) {
        const double *rows[CELLS_IN_LINE];
        int count = Min(CELLS_IN_LINE, n - top);
        for (int i = 0; i < count; i++)
            rows[i] = fetch_row(collected, top + i);
        for (int j = 0; j <= width; j++)
            for (int i = 0; i < count; i++)
                columns[(size_t)j * n + top + i] = rows[i][j];
    }
    return (AfcData){.n = n,
                     .y = columns + (size_t)width * n,
                     .regressors = width,
                     .x = columns,
                     .x_stride = n,
                     .roles = collected->roles,
                     .levels = collected->levels};
}

AfcQr *afc_collected_factors(const AfcCollected *collected)
{
    AfcQr *qr = afc_qr_new(collected->regressors, true);
    for (int i = 0; i < collected->n; i++) {
        const double *row = fetch_row(collected, i);
        afc_qr_add_row(qr, row, row[collected->regressors]);
    }
    return qr;
}
