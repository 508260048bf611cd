#include "numeric/stats/level_ratio.h"

#include "base/util.h"
#include "numeric/stats/summary.h"

/* The band is open, so the shift goes a little past its edge. */
constexpr double MARGIN = 1e-9;

AfcLevelRatio afc_level_ratio_test(const double *y, int n)
{
    int first = afc_first_known(y, n);
    n = afc_known_end(y, n) - first;
    y += first;
    double width = 2.0 / (n + 1), step_room = expm1(width);
    AfcLevelRatio test = {
        .min_ratio = NAN, .max_ratio = NAN, .lower = exp(-width), .upper = exp(width)};
    double needed = -INFINITY, size = 0;
    for (int t = 0, last = -1; t < n; t++) {
        if (isnan(y[t]))
            continue;
        if (last >= 0) {
            int steps = t - last;
            double ratio = steps == 1 ? y[last] / y[t] : pow(y[last] / y[t], 1.0 / steps);
            if (isfinite(ratio)) {
                test.min_ratio = ratio >= test.min_ratio ? test.min_ratio : ratio;
                test.max_ratio = ratio <= test.max_ratio ? test.max_ratio : ratio;
            }
            /* (high + c) / (low + c) < 1 + room, solved for c. */
            double room = steps == 1 ? step_room : expm1(width * steps);
            double low = y[last] < y[t] ? y[last] : y[t];
            double least = fabs(y[t] - y[last]) / room - low;
            needed = least > needed ? least : needed;
        }
        size = fabs(y[t]) > size ? fabs(y[t]) : size;
        last = t;
    }
    test.passed = needed < 0;
    if (!test.passed)
        test.shift = size > 0 ? needed + MARGIN * (needed + size) : 1;
    return test;
}
