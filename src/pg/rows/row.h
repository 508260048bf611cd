/* The x and y of one plain row, as a function's arguments give them. */
#ifndef AFC_ROW_H
#define AFC_ROW_H

#include "pg/runtime/state.h"

typedef struct AfcInputs {
    int count;
    double at[AFC_MAX_REGRESSORS + 1]; /* with room for a time */
} AfcInputs;

typedef struct AfcRowLabels {
    int count;
    struct {
        const char *text; /* nullptr for NULL; it doesn't end with a zero */
        int length;
    } at[AFC_MAX_REGRESSORS];
} AfcRowLabels;

/*
 * Reads a float8[] or a float8. False if it is NULL (the count is then -1) or holds a NULL (which
 * is read as NaN). Raises for NaN, infinity and too many values.
 */
bool afc_read_inputs(FunctionCallInfo fcinfo, int index, bool is_array, AfcInputs *x);

/* The same for a float8[] that is not NULL and goes by another name than x. */
bool afc_read_list(FunctionCallInfo fcinfo, int index, const char *name, AfcInputs *list);

/* The same for a text[], which counts toward the limit together with the row's numbers. */
bool afc_read_labels(FunctionCallInfo fcinfo, int index, int numbers, AfcRowLabels *labels);

void afc_check_finite(const char *name, double value);

/* Reads an aggregate's y and the x that follows it. */
bool afc_read_row(FunctionCallInfo fcinfo, int index, bool is_array, double *y, AfcInputs *x);

/* Raises unless two rows of a group have as many regressors. */
void afc_check_same_width(int one, int other);

#endif
