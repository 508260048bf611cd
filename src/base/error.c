#include "base/error.h"

#include <assert.h>
#include <stdarg.h>
#include <stdio.h>

static AfcError last_error;

const AfcError *afc_error(void)
{
    return &last_error;
}

AfcStatus afc_write_message(AfcStatus failure, const char *format, ...)
{
    assert(failure != AFC_OK);
    /* Built aside, since an argument may quote the previous error. */
    AfcError error = {};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.message, sizeof error.message, format, arguments);
    va_end(arguments);
    last_error = error;
    return failure;
}

AfcStatus afc_write_hint(AfcStatus failure, const char *format, ...)
{
    assert(failure != AFC_OK);
    AfcError error = last_error;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error.hint, sizeof error.hint, format, arguments);
    va_end(arguments);
    last_error = error;
    return failure;
}

AfcStatus afc_write_place(AfcStatus failure, const char *format, ...)
{
    AfcError inner = last_error;
    char place[sizeof inner.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(place, sizeof place, format, arguments);
    va_end(arguments);
    return afc_hint(afc_fail(failure, "%s: %s", place, inner.message), "%s", inner.hint);
}
