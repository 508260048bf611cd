#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>

static AfcError last_error;

AfcStatus afc_fail(AfcErrorClass class, const char *format, ...)
{
    /* Built aside, since an argument may quote the previous error. */
    AfcError error = {.class = class};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    last_error = error;
    return &last_error;
}

AfcStatus afc_hint(AfcStatus failure, const char *format, ...)
{
    AfcError error = *failure;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.hint, sizeof error.hint, format, arguments);
    va_end(arguments);
    last_error = error;
    return &last_error;
}

AfcStatus afc_within(AfcStatus failure, const char *format, ...)
{
    AfcError inner = *failure;
    char place[sizeof inner.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    return afc_hint(afc_fail(inner.class, "%s: %s", place, inner.message), "%s", inner.hint);
}
