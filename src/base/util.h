/* Small things that every layer uses. */
#ifndef AFC_UTIL_H
#define AFC_UTIL_H

#include "base/error.h"
#include "base/host.h"
#include "base/limits.h"
#include "base/list.h"

#include <assert.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

#define AFC_COUNT(array) ((int)(sizeof(array) / sizeof((array)[0])))

static inline int afc_min(int a, int b)
{
    return a < b ? a : b;
}

static inline int afc_max(int a, int b)
{
    return a > b ? a : b;
}

static inline double afc_clamp(double value, double low, double high)
{
    return value < low ? low : value > high ? high : value;
}

static inline double afc_square(double value)
{
    return value * value;
}

/* Division and remainder that round toward minus infinity; the divisor is positive. */
static inline int64_t afc_floor_div(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline int64_t afc_floor_mod(int64_t value, int64_t divisor)
{
    int64_t remainder = value % divisor;
    return remainder < 0 ? remainder + divisor : remainder;
}

/* New arrays and strings in the current scope. */
double *afc_copy(const double *values, size_t count);
double *afc_filled(double value, size_t count);
double *afc_aligned(size_t count); /* zeros that start a cache line, for vector kernels */
AFC_PRINTF(1) char *afc_format(const char *format, ...);

/* Appends to a buffer, after the separator unless it is empty; what doesn't fit is cut. */
void afc_append(char *buffer, size_t size, const char *separator, const char *text);

#endif
