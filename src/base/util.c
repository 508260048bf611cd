#include "base/util.h"

#include <stdarg.h>
#include <stdio.h>

double *afc_copy(const double *values, size_t count)
{
    double *copy = AFC_NEW(double, count);
    if (count > 0)
        memcpy(copy, values, count * sizeof(double));
    return copy;
}

double *afc_filled(double value, size_t count)
{
    double *values = AFC_NEW(double, count);
    for (size_t i = 0; i < count; i++)
        values[i] = value;
    return values;
}

double *afc_aligned(size_t count)
{
    const size_t line = 64 / sizeof(double);
    double *values = AFC_NEW(double, count + line);
    return values + (line - (uintptr_t)values / sizeof(double) % line) % line;
}

char *afc_format(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(nullptr, 0, format, arguments) + 1;
    va_end(arguments);

    char *text = AFC_NEW(char, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void afc_append(char *buffer, size_t size, const char *separator, const char *text)
{
    size_t used = strlen(buffer);
    snprintf(buffer + used, size - used, "%s%s", used > 0 ? separator : "", text);
}
