/* The rows that a call returns. */
#ifndef AFC_RESULT_H
#define AFC_RESULT_H

#include "pg/runtime/call.h"

/* A row of the function's composite result, filled column by column from the left. */
typedef struct AfcRow {
    int count;
    Datum values[16];
    bool nulls[16];
} AfcRow;

void afc_row_datum(AfcRow *row, Datum value);
void afc_row_null(AfcRow *row);
void afc_row_real(AfcRow *row, double value);     /* NaN and infinity are NULL */
void afc_row_text(AfcRow *row, const char *text); /* NULL or empty is NULL */

/* The row as the result of a function that returns one. */
Datum afc_row_result(FunctionCallInfo fcinfo, AfcRow *row);

/* Raises if arguments ask for more rows than the limit. */
void afc_check_result_rows(double rows);

/* In a set-returning function: begin, emit each row (which empties it), then return (Datum)0. */
void afc_begin_rows(FunctionCallInfo fcinfo);
void afc_emit_row(FunctionCallInfo fcinfo, AfcRow *row);

#endif
