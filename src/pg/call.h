/* A SQL call: its arguments by name, arrays, and the rows that it returns. */
#ifndef AFC_CALL_H
#define AFC_CALL_H

#include "pg/raise.h"

#include "fmgr.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "models/fields.h"

typedef struct AfcModelCache AfcModelCache;

/* What is looked up once for each place in a query that calls a function. It owns fn_extra. */
typedef struct AfcSite {
    const char *function;
    char **names; /* of the arguments; NULL if they have none */
    Oid *types;
    TupleDesc result; /* NULL unless it is a composite */
    AfcModelCache *models;
} AfcSite;

AfcSite *afc_site(FunctionCallInfo fcinfo);

/* The place of the argument with this name, or -1 if the function has none. */
int afc_argument_index(FunctionCallInfo fcinfo, const char *name);

/* False when the function has no such argument, or it is NULL. */
bool afc_optional_argument(FunctionCallInfo fcinfo, const char *name, Datum *value);

/* These raise for NULL. An integer above `most` is past a limit; below `least` it is invalid. */
Datum afc_required_argument(FunctionCallInfo fcinfo, const char *name);
int afc_int_argument(FunctionCallInfo fcinfo, const char *name, int least, int most);
int afc_choice_argument(FunctionCallInfo fcinfo, const char *name, const char *const *choices);

/*
 * A float8[] of any shape as a flat list, which may point into the array. `nulls` is set to NULL if
 * there is none, else to a flag for each element; their values are then NaN.
 */
AfcReals afc_array_reals(ArrayType *array, bool **nulls);

/* A float8[] in which NaN becomes NULL: 1-dimensional if `columns` is 0, else rows by columns. */
Datum afc_reals_datum(const double *values, int rows, int columns);

/* The same shapes for any type of 4 or 8 bytes, from packed values; `nulls` may be NULL. */
Datum afc_packed_array(Oid type, size_t size, const void *values, const bool *nulls, int rows,
                       int columns);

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
