#include "pg/runtime/call.h"

#include "access/htup_details.h"
#include "catalog/pg_proc.h"
#include "utils/syscache.h"

#include <ctype.h>

/* An update renames a function that views may depend on to aviafc_<name>_<digit>. */
static char *public_name(const char *name)
{
    static const char prefix[] = "aviafc_";
    size_t length = strlen(name), skipped = strlen(prefix);
    bool is_renamed = length > skipped + 2 && strncmp(name, prefix, skipped) == 0 &&
                      name[length - 2] == '_' && isdigit((unsigned char)name[length - 1]);
    return is_renamed ? pnstrdup(name + skipped, length - skipped - 2) : pstrdup(name);
}

AfcSite *afc_site(FunctionCallInfo fcinfo)
{
    FmgrInfo *function = fcinfo->flinfo;
    if (function->fn_extra)
        return function->fn_extra;

    MemoryContext caller = MemoryContextSwitchTo(function->fn_mcxt);
    AfcSite *site = palloc0(sizeof *site);
    HeapTuple procedure = SearchSysCache1(PROCOID, ObjectIdGetDatum(function->fn_oid));
    if (!HeapTupleIsValid(procedure))
        elog(ERROR, "cache lookup failed for function %u", function->fn_oid);
    char *modes;
    site->function = public_name(NameStr(((Form_pg_proc)GETSTRUCT(procedure))->proname));
    get_func_arg_info(procedure, &site->types, &site->names, &modes);
    ReleaseSysCache(procedure);
    if (get_call_result_type(fcinfo, nullptr, &site->result) == TYPEFUNC_COMPOSITE)
        site->result = BlessTupleDesc(site->result);
    MemoryContextSwitchTo(caller);
    return function->fn_extra = site;
}

int afc_argument_index(FunctionCallInfo fcinfo, const char *name)
{
    char **names = afc_site(fcinfo)->names;
    for (int i = 0; names && i < PG_NARGS(); i++)
        if (names[i][0] == name[0] && strcmp(names[i], name) == 0)
            return i;
    return -1;
}

bool afc_optional_argument(FunctionCallInfo fcinfo, const char *name, Datum *value)
{
    int index = afc_argument_index(fcinfo, name);
    if (index < 0 || PG_ARGISNULL(index))
        return false;
    *value = PG_GETARG_DATUM(index);
    return true;
}

Datum afc_required_argument(FunctionCallInfo fcinfo, const char *name)
{
    Datum value;
    if (!afc_optional_argument(fcinfo, name, &value))
        afc_raise(afc_fail(AFC_ARGUMENT, "%s must not be NULL", name));
    return value;
}

int afc_int_argument(FunctionCallInfo fcinfo, const char *name, int least, int most)
{
    int value = DatumGetInt32(afc_required_argument(fcinfo, name));
    if (value < least || value > most)
        afc_raise(afc_hint(afc_fail(value > most ? AFC_LIMIT : AFC_ARGUMENT,
                                    "%s is out of range: %d", name, value),
                           "It must be at %s %d.", value > most ? "most" : "least",
                           value > most ? most : least));
    return value;
}

int afc_choice_argument(FunctionCallInfo fcinfo, const char *name, const char *const *choices)
{
    int index;
    afc_raise_if(afc_find_choice(name, choices,
                                 TextDatumGetCString(afc_required_argument(fcinfo, name)), &index));
    return index;
}
