/* cmocka, and the assertions that the core's tests add to it. */
#ifndef AFC_CHECK_H
#define AFC_CHECK_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/util.h"

#define assert_close(actual, expected, tolerance)                                                  \
    do {                                                                                           \
        double actual_ = (actual), expected_ = (expected);                                         \
        if (!(fabs(actual_ - expected_) <= (tolerance)))                                           \
            fail_msg("%s is %.17g, not %.17g", #actual, actual_, expected_);                       \
    } while (0)

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        AfcStatus status_ = (call);                                                                \
        if (status_)                                                                               \
            fail_msg("%s failed: %s", #call, afc_error()->message);                                \
    } while (0)

#endif
