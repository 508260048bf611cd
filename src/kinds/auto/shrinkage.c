#include "kinds/auto/shrinkage.h"

#include "kinds/auto/calendar.h"
#include "numeric/linalg/dense.h"
#include "numeric/linalg/linalg.h"

constexpr double REGRESSOR_PRIOR = 1e4; /* the prior deviation of an effect, in one-step errors */
constexpr double HOLIDAY_PRIOR = 4.0;
constexpr double LEAP_DAY_MEAN = 0.9; /* of the prior on the elasticity to a month's length */
constexpr double LEAP_DAY_DEVIATION = 0.4;

static double residual_variance(const AfcSystem *system, double estimated)
{
    return afc_dot(system->residual, system->residual, system->n) /
               fmax(system->known - 1 - estimated, 1) +
           1e-20;
}

static void move_residual(AfcSystem *system, int first, int count, double sign)
{
    for (int j = first; j < first + count; j++)
        if (system->weights[j] != 0)
            afc_axpy(sign * system->weights[j], afc_column_of(system, j), system->residual,
                     system->n);
}

/* X'X and X'r of some columns, and r'r, where r is the residual. */
typedef struct Products {
    int count;
    double *gram, *dots, squares;
    double *factor; /* of the last solution */
} Products;

static Products products_of(const AfcSystem *system, int first, int count)
{
    Products products = {count, AFC_NEW(double, count *count), AFC_NEW(double, count),
                         afc_dot(system->residual, system->residual, system->n) +
                             1e-6 * system->known,
                         AFC_NEW(double, count *count)};
    afc_gram(afc_column_of(system, first), system->n, system->n, count, products.gram);
    afc_column_dots(afc_column_of(system, first), system->n, system->n, count, system->residual,
                    products.dots);
    return products;
}

/* Ridge regression. Returns the logarithm of the Bayes factor against leaving the columns out. */
static double solve_ridge(const Products *products, const double *ridge, double known,
                          double *weights)
{
    int count = products->count;
    double *factor = products->factor;
    memcpy(factor, products->gram, (size_t)count * (size_t)count * sizeof *factor);
    memcpy(weights, products->dots, (size_t)count * sizeof *weights);
    if (!afc_ridge_solve(factor, count, ridge, weights)) {
        memset(weights, 0, (size_t)count * sizeof *weights);
        return -INFINITY;
    }
    double left = fmax(1 - afc_dot(weights, products->dots, count) / products->squares, 1e-12);
    double evidence = -log(left) * (known - 1) / 2;
    for (int j = 0; j < count; j++)
        evidence -= log(factor[j * count + j] / sqrt(ridge[j]));
    return evidence;
}

/* The covariance of the last solution, variance * (X'X + ridge)^-1, and the errors from it. */
static const double *find_errors(const Products *products, double variance, double *errors)
{
    int count = products->count;
    afc_cholesky_invert(products->factor, count);
    for (int i = 0; i < count * count; i++)
        products->factor[i] *= variance;
    for (int j = 0; j < count; j++)
        errors[j] = sqrt(products->factor[j * count + j]);
    return products->factor;
}

/* The ridge shrinks with the residual, so that an exact effect is kept whole. */
const double *afc_solve_given(AfcSystem *system, int regressors, int count, double first_prior)
{
    const int rounds = 3;
    Products products = products_of(system, 0, count);
    double *ridge = AFC_NEW(double, count), total = residual_variance(system, 0), left = total;
    for (int round = 0; round < rounds; round++) {
        for (int j = 0; j < count; j++) {
            /* Regressors that outnumber the data can't all be free. */
            bool is_free = j < regressors && system->known > 2 * regressors + 2;
            double prior = total * afc_square(is_free ? REGRESSOR_PRIOR : HOLIDAY_PRIOR);
            if (j == 0 && first_prior > 0)
                prior = afc_square(first_prior);
            ridge[j] = left / prior + 1e-12 * products.gram[j * count + j] + 1e-30;
        }
        if (solve_ridge(&products, ridge, system->known, system->weights) == -INFINITY)
            return nullptr;
        move_residual(system, 0, count, -1);
        left = fmin(total, residual_variance(system, fmin(count, system->known / 2)));
        if (round < rounds - 1)
            move_residual(system, 0, count, 1);
    }
    return find_errors(&products, left, system->errors);
}

/*
 * The posterior mean over several cases: no effect, and effects of ever larger sizes. An effect
 * fades out as its probability falls from 0.6 to 0.2. Returns whether any is left.
 */
static bool solve_group(AfcSystem *system, int first, AfcCalendarGroup group, bool wants_errors)
{
    static const double multiples[] = {1, 4, 30}, rarity[] = {1, 1, 0.1};
    constexpr int CASES = AFC_COUNT(multiples);
    double *weights = system->weights + first, *errors = system->errors + first;
    move_residual(system, first, group.count, 1);
    Products products = products_of(system, first, group.count);
    double each[CASES][AFC_CALENDAR_COLUMNS], ridges[CASES][AFC_CALENDAR_COLUMNS], chance[CASES],
        some = 0;
    int best = 0;
    for (int i = 0; i < CASES; i++) {
        for (int j = 0; j < group.count; j++)
            ridges[i][j] = 1 / afc_square(multiples[i] * group.size);
        chance[i] = solve_ridge(&products, ridges[i], system->known, each[i]);
        best = chance[i] > chance[best] ? i : best;
    }
    double top = fmax(chance[best], 0);
    for (int i = 0; i < CASES; i++)
        some += chance[i] = group.odds * rarity[i] * exp(chance[i] - top);
    double total = some + exp(-top), kept = afc_clamp(2.5 * some / total - 0.5, 0, 1);
    memset(weights, 0, (size_t)group.count * sizeof *weights);
    for (int i = 0; i < CASES; i++)
        afc_axpy(kept * chance[i] / total, each[i], weights, group.count);
    move_residual(system, first, group.count, -1);
    if (wants_errors && kept > 0 &&
        solve_ridge(&products, ridges[best], system->known, each[best]) > -INFINITY)
        find_errors(&products, residual_variance(system, 0), errors);
    return kept > 0;
}

/* Leap years are few, so the estimate leans on what the other months' lengths show. */
static void solve_leap_day(AfcSystem *system, int column)
{
    const double *x = afc_column_of(system, column);
    move_residual(system, column, 1, 1);
    double variance = residual_variance(system, 0),
           ridge = variance / afc_square(LEAP_DAY_DEVIATION);
    double precision = afc_dot(x, x, system->n) + ridge;
    system->weights[column] =
        (afc_dot(x, system->residual, system->n) + ridge * LEAP_DAY_MEAN) / precision;
    system->errors[column] = sqrt(variance / precision);
    move_residual(system, column, 1, -1);
}

/* Group by group; a second round lets those that were kept allow for each other. */
void afc_solve_calendar(AfcSystem *system, int first, bool by_length, bool wants_errors)
{
    /* The last period may be unfinished, and nothing yet tells that from a feast. */
    system->residual[system->n - 1] = 0;
    for (int j = first; j < first + AFC_CALENDAR_COLUMNS; j++)
        afc_column_of(system, j)[system->n - 1] = 0;
    bool dropped[AFC_CALENDAR_GROUPS] = {};
    for (int round = 0; round < 2; round++) {
        for (int g = AFC_CALENDAR_GROUPS - 1; g > AFC_LEAP_DAY; g--)
            if (!dropped[g])
                dropped[g] = !solve_group(system, first + afc_calendar_groups[g].first,
                                          afc_calendar_groups[g], wants_errors);
        if (by_length)
            solve_leap_day(system, first);
    }
}
