#include "numeric/optimize/box.h"

#include "base/util.h"

constexpr int ROUNDS_PER_VARIABLE = 8; /* ends a cycle that rounding might start */

static double pull(const AfcBox *box, const double *x, int i)
{
    double sum = box->descent[i];
    for (int j = 0; j < box->size; j++)
        sum -= box->hessian[i * box->size + j] * x[j];
    return sum;
}

/* The way from x to the minimum over the `count` free variables. */
static void newton_step(const AfcBox *box, const double *x, const int *free, int count,
                        double *step)
{
    double *a = box->scratch;
    for (int i = 0; i < count; i++) {
        step[i] = pull(box, x, free[i]);
        for (int j = i; j < count; j++)
            a[i * count + j] = box->hessian[free[i] * box->size + free[j]];
    }
    for (int i = 0; i < count; i++) {
        double *pivot = a + (size_t)i * count;
        pivot[i] = pivot[i] > 0 ? 1 / pivot[i] : 0;
        for (int k = i + 1; k < count; k++) {
            double factor = pivot[k] * pivot[i];
            for (int j = k; j < count; j++)
                a[k * count + j] -= factor * pivot[j];
            step[k] -= factor * step[i];
        }
    }
    for (int i = count - 1; i >= 0; i--) {
        for (int j = i + 1; j < count; j++)
            step[i] -= a[i * count + j] * step[j];
        step[i] *= a[i * count + i];
    }
}

/* Moves as far as the box allows. Returns the variable that met its bound, or -1. */
static int advance(const AfcBox *box, const bool *held, double *x)
{
    int free[AFC_MAX_BOX_SIZE], count = 0, blocked = -1;
    for (int i = 0; i < box->size; i++)
        if (!held[i])
            free[count++] = i;
    double step[AFC_MAX_BOX_SIZE], length = 1, met = 0;
    newton_step(box, x, free, count, step);
    for (int i = 0; i < count; i++) {
        double bound = (step[i] > 0 ? box->high : box->low)[free[i]];
        if (fabs(step[i]) * length > fabs(bound - x[free[i]])) {
            length = fabs((bound - x[free[i]]) / step[i]);
            blocked = free[i];
            met = bound;
        }
    }
    for (int i = 0; i < count; i++)
        x[free[i]] =
            afc_clamp(x[free[i]] + length * step[i], box->low[free[i]], box->high[free[i]]);
    if (blocked >= 0)
        x[blocked] = met;
    return blocked;
}

/* The held variable that is pulled hardest into the box, or -1. */
static int most_pulled(const AfcBox *box, const bool *held, const double *x)
{
    int chosen = -1;
    double hardest = 0;
    for (int i = 0; i < box->size; i++) {
        double force = held[i] ? pull(box, x, i) : 0;
        if (fabs(force) > hardest && (force > 0 ? x[i] < box->high[i] : x[i] > box->low[i])) {
            hardest = fabs(force);
            chosen = i;
        }
    }
    return chosen;
}

void afc_solve_in_box(const AfcBox *box, double *x)
{
    bool held[AFC_MAX_BOX_SIZE];
    for (int i = 0; i < box->size; i++) {
        x[i] = 0;
        held[i] = (box->descent[i] > 0 ? box->high : box->low)[i] == 0;
    }
    for (int round = 0; round < ROUNDS_PER_VARIABLE * box->size; round++) {
        afc_check_interrupts();
        int changed = advance(box, held, x);
        if (changed < 0)
            changed = most_pulled(box, held, x);
        if (changed < 0)
            return;
        held[changed] = !held[changed];
    }
}
