/* Bates and Granger, "The combination of forecasts", and the variants in docs/accuracy.md. */
#include "numeric/stats/weights.h"

#include "numeric/optimize/box.h"

#include <float.h>

constexpr int GRID_STEPS = 20;  /* the grid's weights are multiples of 1 / 20 */
constexpr double RIDGE = 1e-10; /* members with the same errors then share their weight */
constexpr double TIE = 1e-10;   /* squared errors closer than this share of themselves are equal */

/*
 * The sums are: each member's squared errors; its relative errors; then the products of each pair's
 * errors, or for `euclidean` the squared distance between the two members and their level.
 */
enum { SQUARES, RELATIVE, EXTRAS };

static bool uses_products(int method)
{
    return method == AFC_WEIGH_MIN_SSE || method == AFC_WEIGH_MAPE_MIN_SSE ||
           method == AFC_WEIGH_GRID;
}

static bool uses_relative_errors(int method)
{
    return method == AFC_WEIGH_MAPE || method == AFC_WEIGH_MAPE_MIN_SSE;
}

AfcStatus afc_weighting_check(AfcWeighting method, int members)
{
    if (members == 0)
        return afc_fail(AFC_ARGUMENT, "there are no forecasts to weigh");
    if (members > AFC_MAX_MEMBERS)
        return afc_fail(AFC_LIMIT, "there are %d forecasts to weigh, past the limit of %d", members,
                        AFC_MAX_MEMBERS);
    if (method == AFC_WEIGH_EUCLIDEAN && members != 2)
        return afc_hint(afc_fail(AFC_ARGUMENT, "'euclidean' weighs 2 members, not %d", members),
                        "Use 'min_sse' or 'inverse_sse'.");
    if (method == AFC_WEIGH_GRID && members > GRID_STEPS)
        return afc_hint(afc_fail(AFC_ARGUMENT,
                                 "'grid' gives each member at least 0.05, so it weighs at most %d, "
                                 "not %d",
                                 GRID_STEPS, members),
                        "Use 'min_sse'.");
    return AFC_OK;
}

AfcSums *afc_weighting_new(AfcWeighting method, int members)
{
    int extras = uses_products(method) ? members * (members - 1) / 2 : 2;
    return afc_sums_new(method, members, EXTRAS * members + extras);
}

AfcStatus afc_weighting_add(AfcSums *sums, double actual, const double *forecasts)
{
    int members = sums->width;
    double errors[AFC_MAX_MEMBERS];
    AfcExactSum *extra = &sums->at[(size_t)EXTRAS * members];
    for (int i = 0; i < members; i++) {
        errors[i] = actual - forecasts[i];
        if (!(fabs(errors[i]) < 1e150))
            return afc_fail(AFC_NUMERICAL, "the error of forecast %g for %g is out of range",
                            forecasts[i], actual);
        afc_sum_add(&sums->at[SQUARES * members + i], errors[i] * errors[i]);
        if (uses_relative_errors(sums->method) && actual != 0)
            afc_sum_add(&sums->at[RELATIVE * members + i],
                        afc_clamp(fabs(errors[i] / actual), 0, 1e300));
        for (int j = 0; uses_products(sums->method) && j < i; j++)
            afc_sum_add(extra++, errors[i] * errors[j]);
    }
    if (sums->method == AFC_WEIGH_EUCLIDEAN) {
        afc_sum_add(extra, afc_square(forecasts[0] - forecasts[1]));
        afc_sum_add(extra + 1, forecasts[0] / 2 + forecasts[1] / 2);
    }
    return AFC_OK;
}

void afc_normalise_weights(double *weights, int count)
{
    double greatest = 0, sum = 0;
    for (int i = 0; i < count; i++)
        greatest = fmax(greatest, weights[i]);
    /* Weights near the greatest double are scaled down, exactly, so that their sum is finite. */
    double scale = greatest > 1e300 ? 0x1p-16 : 1;
    for (int i = 0; i < count; i++)
        sum += weights[i] * scale;
    for (int i = 0; i < count; i++)
        weights[i] = weights[i] * scale / sum;
}

/* Members without any error share all the weight; true if there is one. */
static bool weigh_inversely(const AfcSums *sums, int part, double *weights)
{
    double least = DBL_MAX;
    for (int i = 0; i < sums->width; i++) {
        weights[i] = afc_sum_mean(&sums->at[part * sums->width + i]);
        least = fmin(least, weights[i]);
    }
    for (int i = 0; i < sums->width; i++)
        weights[i] = weights[i] > least ? least / weights[i] : 1;
    afc_normalise_weights(weights, sums->width);
    return least == 0;
}

static double *mean_products(const AfcSums *sums)
{
    int size = sums->width;
    double *products = AFC_NEW(double, (size_t)size *size);
    const AfcExactSum *extra = &sums->at[(size_t)EXTRAS * size];
    for (int i = 0; i < size; i++) {
        products[i * size + i] = afc_sum_mean(&sums->at[SQUARES * size + i]);
        for (int j = 0; j < i; j++)
            products[i * size + j] = products[j * size + i] = afc_sum_mean(extra++);
    }
    return products;
}

/*
 * With E the errors' products, the w >= 0 of sum 1 that minimises w'Ew is proportional to the v >=
 * 0 that minimises v'Ev / 2 - sum(v). E is scaled to a unit diagonal.
 */
static void minimise_squares(const AfcSums *sums, double *weights)
{
    if (weigh_inversely(sums, SQUARES, weights))
        return;
    size_t size = (size_t)sums->width;
    double *products = mean_products(sums), root[AFC_MAX_MEMBERS], descent[AFC_MAX_MEMBERS];
    for (size_t i = 0; i < size; i++) {
        root[i] = sqrt(products[i * size + i]);
        descent[i] = sqrt(weights[i]);
    }
    for (size_t i = 0; i < size; i++)
        for (size_t j = 0; j < size; j++)
            products[i * size + j] =
                i == j ? 1 + RIDGE : products[i * size + j] / (root[i] * root[j]);
    AfcBox box = {.size = sums->width,
                  .hessian = products,
                  .descent = descent,
                  .low = AFC_NEW(double, size),
                  .high = afc_filled(INFINITY, size),
                  .scratch = AFC_NEW(double, size *size)};
    afc_solve_in_box(&box, weights);
    for (size_t i = 0; i < size; i++)
        weights[i] *= descent[i];
    afc_normalise_weights(weights, sums->width);
}

typedef struct Grid {
    int size, steps[GRID_STEPS], unevenness;
    const double *products;
    double least, *weights;
} Grid;

/* Deals the steps that are left to the members from `member` on. Ties go to the most even. */
static void search_grid(Grid *grid, int member, int left, double squares, int unevenness)
{
    if (member == grid->size) {
        double margin = TIE * fabs(squares);
        if (squares < grid->least - margin ||
            (squares <= grid->least + margin && unevenness < grid->unevenness)) {
            grid->least = squares;
            grid->unevenness = unevenness;
            for (int i = 0; i < grid->size; i++)
                grid->weights[i] = (double)grid->steps[i] / GRID_STEPS;
        }
        return;
    }
    afc_check_interrupts();
    const double *row = grid->products + (size_t)member * grid->size;
    double cross = 0;
    for (int j = 0; j < member; j++)
        cross += 2 * row[j] * grid->steps[j];
    int later = grid->size - 1 - member;
    for (int steps = left - later; steps >= (later > 0 ? 1 : left); steps--) {
        grid->steps[member] = steps;
        search_grid(grid, member + 1, left - steps, squares + steps * (cross + steps * row[member]),
                    unevenness + steps * steps);
    }
}

/* The weights differ by the distance between the members in units of their mean, at most 1. */
static void weigh_by_distance(const AfcSums *sums, double *weights)
{
    const AfcExactSum *extra = &sums->at[(size_t)EXTRAS * 2];
    double apart = sqrt(afc_sum_mean(extra)) * sqrt((double)extra->terms);
    double level = fabs(afc_sum_mean(extra + 1));
    double first = afc_sum_mean(&sums->at[0]), second = afc_sum_mean(&sums->at[1]);
    double distance = apart < level ? apart / level : 1;
    if (fabs(first - second) <= TIE * first)
        distance = 0;
    weights[first > second] = (1 + distance) / 2;
    weights[first <= second] = (1 - distance) / 2;
}

bool afc_weighting_solve(const AfcSums *sums, double *weights)
{
    int members = sums->width;
    int part = uses_relative_errors(sums->method) ? RELATIVE : SQUARES;
    if (sums->at[(size_t)part * members].terms == 0)
        return false;
    double by_mape[AFC_MAX_MEMBERS];
    switch (sums->method) {
    case AFC_WEIGH_MIN_SSE:
        minimise_squares(sums, weights);
        break;
    case AFC_WEIGH_INVERSE_SSE:
        weigh_inversely(sums, SQUARES, weights);
        break;
    case AFC_WEIGH_MAPE:
        weigh_inversely(sums, RELATIVE, weights);
        break;
    case AFC_WEIGH_MAPE_MIN_SSE:
        minimise_squares(sums, weights);
        weigh_inversely(sums, RELATIVE, by_mape);
        for (int i = 0; i < members; i++)
            weights[i] = (weights[i] + by_mape[i]) / 2;
        break;
    case AFC_WEIGH_GRID:
        search_grid(&(Grid){.size = members,
                            .products = mean_products(sums),
                            .least = INFINITY,
                            .weights = weights},
                    0, GRID_STEPS, 0, 0);
        break;
    case AFC_WEIGH_EUCLIDEAN:
        weigh_by_distance(sums, weights);
        break;
    default:
        for (int i = 0; i < members; i++)
            weights[i] = 1.0 / members;
    }
    return true;
}
