#include "pg/verbs/model_text.h"

#include "mb/pg_wchar.h"

#include "kinds/registry.h"

/* Of the user's text, the most that an error quotes. */
constexpr int QUOTED_BYTES = 60;

/* The constructor that the text names, alone or before parentheses; nullptr if there is none. */
static const char *named_constructor(const char *text)
{
    static const struct {
        const char *alias, *name;
    } aliases[] = {{"arima", "sarima"},
                   {"auto.arima", "sarima"},
                   {"auto_arima", "sarima"},
                   {"holt_winters", "holt_winters"},
                   {"snaive", "seasonal_naive"}};
    const char *word = pnstrdup(text, strcspn(text, "( "));
    for (const char *const *name = afc_kind_names; *name; name++)
        if (pg_strcasecmp(word, *name) == 0)
            return *name;
    for (int i = 0; i < AFC_COUNT(aliases); i++)
        if (pg_strcasecmp(word, aliases[i].alias) == 0)
            return aliases[i].name;
    return nullptr;
}

const AfcModel *afc_model_of_text(FunctionCallInfo fcinfo, int index)
{
    const char *given = TextDatumGetCString(PG_GETARG_DATUM(index));
    given += strspn(given, " \t\r\n");
    if (*given == '{')
        return afc_read_model(
            DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(given))));

    int quoted = pg_mbcliplen(given, (int)strlen(given), QUOTED_BYTES);
    AfcStatus failure =
        afc_fail(AFC_ARGUMENT, "a model is a function call, not the text '%.*s'", quoted, given);
    const char *name = named_constructor(given);
    if (name)
        afc_raise(afc_hint(failure, "Write %s(), without quotes.", name));
    afc_raise(afc_hint(failure, "Write a call such as auto(), sarima() or ets(), without quotes. "
                                "Name any other argument, as in level => 0.8."));
}
