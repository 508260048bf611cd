#include "numeric/optimize/lbfgs.h"

#include "base/util.h"
#include "numeric/linalg/dense.h"

constexpr int MEMORY = 10;                   /* past steps that stand in for the curvature */
constexpr int MOST_HALVINGS = 30;            /* of one step */
constexpr double SUFFICIENT_DECREASE = 1e-4; /* Armijo's condition */

/* An earlier step, and the change of the gradient over it. */
typedef struct Pair {
    double *step, *change;
    double curvature; /* step . change */
} Pair;

struct AfcLbfgs {
    AfcSmoothFunction function;
    void *context;
    int n;
    double value, *x, *gradient;
    double *direction, *trial, *trial_gradient;
    Pair pairs[MEMORY]; /* newest first */
    int pair_count;
    double scale; /* of the initial inverse Hessian */
};

static void add_multiple(const double *a, double factor, const double *b, double *sum, int n)
{
    for (int i = 0; i < n; i++)
        sum[i] = a[i] + factor * b[i];
}

AfcLbfgs *afc_lbfgs_start(AfcSmoothFunction function, void *context, double *x, int n)
{
    AfcLbfgs *search = AFC_NEW(AfcLbfgs, 1);
    *search = (AfcLbfgs){.function = function,
                         .context = context,
                         .n = n,
                         .x = x,
                         .gradient = AFC_NEW(double, n),
                         .direction = AFC_NEW(double, n),
                         .trial = AFC_NEW(double, n),
                         .trial_gradient = AFC_NEW(double, n)};
    for (int k = 0; k < MEMORY; k++)
        search->pairs[k] = (Pair){AFC_NEW(double, n), AFC_NEW(double, n), 0};
    search->value = function(context, x, search->gradient);
    search->scale = 1 / fmax(1, sqrt(afc_dot(search->gradient, search->gradient, n)));
    return search;
}

/* The two-loop recursion: the inverse Hessian times the gradient, which points uphill. */
static void find_direction(AfcLbfgs *search)
{
    int n = search->n;
    double *direction = search->direction, share[MEMORY];
    memcpy(direction, search->gradient, (size_t)n * sizeof *direction);
    for (int k = 0; k < search->pair_count; k++) {
        const Pair *pair = &search->pairs[k];
        share[k] = afc_dot(pair->step, direction, n) / pair->curvature;
        afc_axpy(-share[k], pair->change, direction, n);
    }
    for (int i = 0; i < n; i++)
        direction[i] *= search->scale;
    for (int k = search->pair_count - 1; k >= 0; k--) {
        const Pair *pair = &search->pairs[k];
        double excess = afc_dot(pair->change, direction, n) / pair->curvature;
        afc_axpy(share[k] - excess, pair->step, direction, n);
    }
}

static void move_to_trial(AfcLbfgs *search, double value)
{
    int n = search->n;
    Pair pair = search->pairs[MEMORY - 1];
    add_multiple(search->trial, -1, search->x, pair.step, n);
    add_multiple(search->trial_gradient, -1, search->gradient, pair.change, n);
    pair.curvature = afc_dot(pair.step, pair.change, n);
    double change = afc_dot(pair.change, pair.change, n);
    if (pair.curvature > 1e-12 * change && change > 0) {
        memmove(search->pairs + 1, search->pairs, (MEMORY - 1) * sizeof pair);
        search->pairs[0] = pair;
        search->pair_count = afc_min(search->pair_count + 1, MEMORY);
        search->scale = pair.curvature / change;
    } else {
        /* The function is flat or concave here, so the model's steps are too short. */
        search->pair_count = 0;
        search->scale *= 2;
    }
    memcpy(search->x, search->trial, (size_t)n * sizeof(double));
    memcpy(search->gradient, search->trial_gradient, (size_t)n * sizeof(double));
    search->value = value;
}

bool afc_lbfgs_step(AfcLbfgs *search)
{
    find_direction(search);
    double slope = afc_dot(search->gradient, search->direction, search->n);
    for (int halvings = 0; slope > 0 && halvings < MOST_HALVINGS; halvings++) {
        afc_check_interrupts();
        double length = ldexp(1, -halvings);
        add_multiple(search->x, -length, search->direction, search->trial, search->n);
        double value = search->function(search->context, search->trial, search->trial_gradient);
        if (value < search->value - SUFFICIENT_DECREASE * length * slope) {
            move_to_trial(search, value);
            return true;
        }
    }
    return false;
}

double afc_lbfgs_value(const AfcLbfgs *search)
{
    return search->value;
}
