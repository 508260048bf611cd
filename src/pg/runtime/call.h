/* A SQL call, and its arguments by name. */
#ifndef AFC_CALL_H
#define AFC_CALL_H

#include "pg/runtime/raise.h"

#include "fmgr.h"
#include "funcapi.h"
#include "utils/array.h"
#include "utils/builtins.h"

#include "model/fields.h"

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

#endif
