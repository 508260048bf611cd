/* Hoare's selection with random pivots, in expected linear time. */
#include "numeric/trees/medians.h"

#include "base/util.h"
#include "numeric/stats/random.h"

/* Moves the items below the bound to the front, without a branch; gives their count and weight. */
static int take_below(AfcWeighted *items, int count, double bound, double *weight)
{
    int below = 0;
    double sum = 0;
    afc_check_interrupts();
    for (int i = 0; i < count; i++) {
        AfcWeighted item = items[i];
        items[i] = items[below];
        items[below] = item;
        below += item.value < bound;
    }
    for (int i = 0; i < below; i++)
        sum += items[i].weight;
    *weight = sum;
    return below;
}

double afc_weighted_median(AfcWeighted *items, int count)
{
    assert(count >= 1);
    AfcRandom random = {};
    double wanted = 0, weight;
    for (int i = 0; i < count; i++)
        wanted += items[i].weight / 2;
    for (;;) {
        double pivot = items[afc_random_below(&random, count)].value;
        int below = take_below(items, count, pivot, &weight);
        if (below > 0 && weight >= wanted) {
            count = below;
            continue;
        }
        if (below == 0) { /* the pivot is the least, so its equals are set aside */
            below = take_below(items, count, nextafter(pivot, INFINITY), &weight);
            if (weight >= wanted || below == count || below == 0)
                return pivot;
        }
        wanted -= weight;
        items += below;
        count -= below;
    }
}
