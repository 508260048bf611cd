#include "pg/runtime/raise.h"

#include "mb/pg_wchar.h"

static int sqlstate(AfcStatus class)
{
    switch (class) {
    case AFC_ARGUMENT:
        return ERRCODE_INVALID_PARAMETER_VALUE;
    case AFC_DATA:
        return ERRCODE_DATA_EXCEPTION;
    case AFC_NUMERICAL:
        return ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE;
    default:
        return ERRCODE_PROGRAM_LIMIT_EXCEEDED;
    }
}

void afc_raise(AfcStatus failure)
{
    ereport(ERROR, errcode(sqlstate(failure)),
            errmsg("%s", afc_whole_characters(afc_error()->message)),
            afc_error()->hint[0] ? errhint("%s", afc_whole_characters(afc_error()->hint)) : 0);
}

const char *afc_whole_characters(const char *text)
{
    int length = (int)strlen(text);
    int valid = pg_encoding_verifymbstr(GetDatabaseEncoding(), text, length);
    if (valid == length)
        return text;
    return afc_format("%.*s%s", valid, text, afc_whole_characters(text + valid + 1));
}
