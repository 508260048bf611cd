/*
 * The state of an aggregate that keeps its rows: a growing run of 8-byte cells, whose layout is the
 * aggregate's own. aviafc_cells_combine, aviafc_cells_serialize and aviafc_cells_deserialize make
 * it parallel. A final function must leave it unchanged, and must check that its rows lie inside.
 */
#ifndef AFC_CELLS_H
#define AFC_CELLS_H

#include "pg/runtime/state.h"
#include "utils/jsonb.h"

/* Once sorted, rows lie all over memory, so each is prefetched this far ahead. */
constexpr int AFC_ROWS_AHEAD = 16;

typedef union AfcCell {
    double real;
    int64 whole;
} AfcCell;

typedef struct AfcCells {
    int64 rows;
    int64 values; /* the y and x among the cells, which the stated limit counts */
    int64 count, capacity;
    AfcCell *at;
    Jsonb *tag; /* what all rows share, such as a model */
} AfcCells;

/* In a transition function: the state, made at the first row. */
AfcCells *afc_cells_state(FunctionCallInfo fcinfo);

/* Room for a row of `count` cells, of which `values` count toward the limit. */
AfcCell *afc_cells_add_row(AfcCells *cells, int count, int values);

/* Keeps a detoasted copy of the first, and raises if a later one differs. */
void afc_cells_set_tag(AfcCells *cells, Datum tag);

#endif
