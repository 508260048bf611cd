/* auto()'s fitted constants. bench/fit_constants.py builds with AFC_FITTING to vary them. */
#ifndef AFC_AUTO_CONSTANTS_H
#define AFC_AUTO_CONSTANTS_H

/* What is plausible depends on how much happens within a step. */
typedef enum AfcFrequency : int {
    AFC_EACH_YEAR,
    AFC_EACH_QUARTER,
    AFC_EACH_MONTH,
    AFC_MORE_OFTEN,
    AFC_FREQUENCIES
} AfcFrequency;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names being declared */
#ifdef AFC_FITTING
#define AFC_CONSTANT(name, least, most, value) extern double name;
#define AFC_BY_FREQUENCY(name, least, most, ...) extern double name[AFC_FREQUENCIES];
#else
#define AFC_CONSTANT(name, least, most, value) constexpr double name = (value);
#define AFC_BY_FREQUENCY(name, least, most, ...)                                                   \
    [[maybe_unused]] constexpr double name[AFC_FREQUENCIES] = {__VA_ARGS__};
#endif
/* NOLINTEND(bugprone-macro-parentheses) */
#include "kinds/auto/constants.def"
#undef AFC_CONSTANT
#undef AFC_BY_FREQUENCY

#endif
