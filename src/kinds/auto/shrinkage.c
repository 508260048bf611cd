#include "kinds/auto/shrinkage.h"

#include "kinds/auto/calendar.h"
#include "numeric/linalg/dense.h"
#include "numeric/linalg/linalg.h"

constexpr double REGRESSOR_PRIOR = 1e4; /* standard deviations of an effect, in one-step errors */
constexpr double HOLIDAY_PRIOR = 4.0;
constexpr double WEEKDAY_PRIOR = 0.25;
constexpr double EASTER_PRIOR = 0.7;
constexpr double FESTIVAL_PRIOR = 1.0;
constexpr double WEEKDAY_ODDS = 1.0; /* of each size against none, before any data */
constexpr double EASTER_ODDS = 0.3;
constexpr double FESTIVAL_ODDS = 0.01;
constexpr double LEAP_DAY_PRIOR = 0.9;
constexpr double LEAP_DAY_DOUBT = 0.4;

constexpr double LEAST_CHANCE = 0.4;

static double residual_variance(const AfcSystem *system, int estimated)
{
    return afc_dot(system->residual, system->residual, system->n) /
               afc_max(system->known - 1 - estimated, 1) +
           1e-20;
}

static void move_residual(AfcSystem *system, int first, int count, const double *weights,
                          double sign)
{
    for (int j = 0; j < count; j++)
        afc_axpy(sign * weights[j], afc_column_of(system, first + j), system->residual, system->n);
}

/*
 * Ridge regression of the residual on some columns, given their Gram matrix and the ridge of each.
 * Returns the logarithm of the Bayes factor against leaving them out.
 */
static double solve_ridge(const AfcSystem *system, int first, int count, const double *gram,
                          const double *ridge, double *weights)
{
    double *factor = afc_copy(gram, (size_t)count * (size_t)count), *dots = AFC_NEW(double, count);
    for (int j = 0; j < count; j++)
        factor[j * count + j] += ridge[j];
    afc_column_dots(afc_column_of(system, first), system->n, system->n, count, system->residual,
                    dots);
    memset(weights, 0, (size_t)count * sizeof *weights);
    if (!afc_cholesky(factor, count))
        return -INFINITY;
    memcpy(weights, dots, (size_t)count * sizeof *weights);
    afc_cholesky_solve(factor, count, weights, 1);
    double squares = afc_dot(system->residual, system->residual, system->n) + 1e-6 * system->known;
    double left = fmax(1 - afc_dot(weights, dots, count) / squares, 1e-12);
    double evidence = -log(left) * (system->known - 1) / 2;
    for (int j = 0; j < count; j++)
        evidence -= log(factor[j * count + j] / sqrt(ridge[j]));
    return evidence;
}

static double *gram_of(const AfcSystem *system, int first, int count)
{
    double *gram = AFC_NEW(double, count *count);
    afc_gram(afc_column_of(system, first), system->n, system->n, count, gram);
    return gram;
}

/* The ridge shrinks with the residual, so that an exact effect is kept whole. */
void afc_solve_given(AfcSystem *system, int regressors, int count, double *weights)
{
    const double *gram = gram_of(system, 0, count);
    double *ridge = AFC_NEW(double, count), total = residual_variance(system, 0), left = total;
    for (int round = 0; round < 3; round++) {
        for (int j = 0; j < count; j++) {
            /* Regressors that outnumber the data can't all be free. */
            bool is_free = j < regressors && system->known > 2 * regressors + 2;
            ridge[j] = left / total / afc_square(is_free ? REGRESSOR_PRIOR : HOLIDAY_PRIOR) +
                       1e-12 * gram[j * count + j] + 1e-30;
        }
        solve_ridge(system, 0, count, gram, ridge, weights);
        move_residual(system, 0, count, weights, -1);
        left = fmin(total, residual_variance(system, afc_min(count, system->known / 2)));
        move_residual(system, 0, count, weights, round < 2);
    }
}

/* The posterior mean over several cases: no effect, and effects of ever larger sizes. */
static void solve_optional(AfcSystem *system, int first, int count, double size, double odds,
                           double *weights)
{
    static const double multiples[] = {1, 4, 30}, rarity[] = {1, 1, 0.1};
    enum { CASES = AFC_COUNT(multiples) };
    move_residual(system, first, count, weights, 1);
    const double *gram = gram_of(system, first, count);
    double each[CASES][AFC_CALENDAR_COLUMNS], chance[CASES], top = 0, some = 0;
    for (int i = 0; i < CASES; i++) {
        const double *ridge = afc_filled(pow(multiples[i] * size, -2), (size_t)count);
        chance[i] = solve_ridge(system, first, count, gram, ridge, each[i]);
        top = fmax(top, chance[i]);
    }
    for (int i = 0; i < CASES; i++)
        some += chance[i] = odds * rarity[i] * exp(chance[i] - top);
    double total = some + exp(-top);
    memset(weights, 0, (size_t)count * sizeof *weights);
    for (int i = 0; i < CASES && some >= LEAST_CHANCE * total; i++)
        afc_axpy(chance[i] / total, each[i], weights, count);
    move_residual(system, first, count, weights, -1);
}

/* Leap years are few, so the estimate leans on what the other months' lengths show. */
static void solve_leap_day(AfcSystem *system, int column, double *weight)
{
    const double *x = afc_column_of(system, column);
    move_residual(system, column, 1, weight, 1);
    double ridge = residual_variance(system, 0) / afc_square(LEAP_DAY_DOUBT);
    *weight = (afc_dot(x, system->residual, system->n) + ridge * LEAP_DAY_PRIOR) /
              (afc_dot(x, x, system->n) + ridge);
    move_residual(system, column, 1, weight, -1);
}

void afc_solve_calendar(AfcSystem *system, int first, bool by_length, double *weights)
{

    const double sizes[] = {0, WEEKDAY_PRIOR, EASTER_PRIOR, FESTIVAL_PRIOR};
    const double odds[] = {0, WEEKDAY_ODDS, EASTER_ODDS, FESTIVAL_ODDS};
    for (int round = 0; round < 2; round++) {
        for (int g = AFC_SPRING_FESTIVAL; g > AFC_LEAP_DAY; g--) {
            AfcCalendarGroup group = afc_calendar_groups[g];
            solve_optional(system, first + group.first, group.count, sizes[g], odds[g],
                           weights + group.first);
        }
        if (by_length)
            solve_leap_day(system, first, weights);
    }
}
