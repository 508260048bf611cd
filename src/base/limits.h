/* The stated limits (docs/limits.md). Each is checked before anything is allocated for it. */
#ifndef AFC_LIMITS_H
#define AFC_LIMITS_H

#include <stddef.h>

constexpr int AFC_MAX_LENGTH = 2000000;
constexpr int AFC_MAX_HORIZON = 100000;
constexpr int AFC_MAX_PERIOD = 100000;
constexpr int AFC_MAX_REGRESSORS = 500;
constexpr int AFC_MAX_CELLS = 25000000;
constexpr int AFC_MAX_MODEL_DEPTH = 8;
constexpr int AFC_MAX_MODEL_NODES = 256;
constexpr int AFC_MAX_MODEL_BYTES = 64 << 20;
constexpr int AFC_MAX_FITS = 100000;
constexpr int AFC_MAX_FITTED_STEPS = 2000000000; /* fits times the length of the history */
constexpr size_t AFC_MAX_WORKING_BYTES = (size_t)2 << 30;
constexpr int AFC_MAX_RESULT_ROWS = 10000000;

/* The longest x of a nested model, which wrappers may widen. A row of it fits on the stack. */
constexpr int AFC_MAX_INPUTS = 4 * AFC_MAX_REGRESSORS;

#endif
