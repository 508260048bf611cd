/* Hoare's selection with random pivots, in expected linear time. */
#include "numeric/trees/medians.h"

#include "base/util.h"
#include "numeric/stats/random.h"

/* Moves the values below the bound to the front, without a branch, and gives their count. */
static int take_below(double *values, int count, double bound)
{
    int below = 0;
    afc_check_interrupts();
    for (int i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < bound;
    }
    return below;
}

double afc_lower_median(double *values, int count)
{
    assert(count >= 1);
    AfcRandom random = {};
    for (int rank = (count + 1) / 2;;) {
        double pivot = values[afc_random_below(&random, count)];
        int below = take_below(values, count, pivot);
        if (below >= rank) {
            count = below;
            continue;
        }
        if (below == 0) { /* the pivot is the least, so its equals are set aside */
            below = take_below(values, count, nextafter(pivot, INFINITY));
            if (below >= rank || below == 0)
                return pivot;
        }
        rank -= below;
        values += below;
        count -= below;
    }
}
