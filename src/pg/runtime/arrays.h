/* SQL arrays of numbers, to and from C arrays. */
#ifndef AFC_ARRAYS_H
#define AFC_ARRAYS_H

#include "pg/runtime/call.h"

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

#endif
