/* What each row asks of the solver: how far it may move, and whether it may go below 0. */
#include "analysis/reconcile_solver.h"

/* Against the largest value, a spread that is smaller than this is rounding error. */
constexpr double LEAST_SPREAD = 1e-15;

/* A leaf with no forecast has this many times the variance of all else in its surest total. */
constexpr double UNKNOWN_VARIANCE = 1e4;

/* A fixed total is met far more closely than this share of it. */
constexpr double SHORTFALL = 1e-6;

typedef struct Task {
    const AfcGrouping *grouping;
    const AfcEstimate *rows;
    int count;
    double unit;
    AfcTargets targets;
} Task;

/* An interval that was cut off at 0 shows its uncertainty on the upper side. */
static double spread_of(AfcEstimate row)
{
    double half_width = row.upper / 2 - row.lower / 2;
    return row.lower == 0 ? fmax(half_width, row.upper - row.forecast) : half_width;
}

/* A power of two, so that a forecast that doesn't move keeps its bits. */
static double choose_unit(const AfcEstimate *rows, int count)
{
    double largest = 0;
    for (int i = 0; i < count; i++)
        largest = fmax(largest, fmax(fabs(rows[i].forecast), spread_of(rows[i])));
    return largest > 0 ? ldexp(1, ilogb(largest)) : 1;
}

/* Without intervals, a row's variance is its number of leaves. */
static void set_variances(Task *task)
{
    const AfcGrouping *grouping = task->grouping;
    double *variance = task->targets.variance;
    for (int i = 0; i < grouping->leaves; i++) {
        variance[i] = 1;
        afc_add_above(grouping, i, 1, variance + grouping->leaves);
    }
    for (int i = 0; i < task->count; i++) {
        double spread = spread_of(task->rows[i]) / task->unit;
        if (!isnan(spread))
            variance[i] = spread > LEAST_SPREAD ? afc_square(spread) : 0;
    }
}

/* A negative forecast shows that these are net figures. Then only an interval rules out a sign. */
static void set_signs(Task *task)
{
    const AfcGrouping *grouping = task->grouping;
    bool are_net = false;
    for (int i = 0; i < task->count; i++)
        are_net |= task->rows[i].forecast < 0;
    double *signed_leaves = AFC_NEW(double, grouping->totals);
    for (int i = 0; i < grouping->leaves; i++) {
        task->targets.is_signed[i] = are_net && !(task->rows[i].lower >= 0);
        afc_add_above(grouping, i, task->targets.is_signed[i], signed_leaves);
    }
    for (int j = 0; j < grouping->totals; j++)
        task->targets.is_signed[grouping->leaves + j] = signed_leaves[j] > 0;
}

/* The least of the values of the totals above a leaf, or `otherwise` if all are NaN. */
static double least_above(const AfcGrouping *grouping, int leaf, const double *totals,
                          double otherwise)
{
    double least = NAN;
    for (int k = grouping->first[leaf]; k < grouping->first[leaf + 1]; k++)
        least = fmin(least, totals[grouping->above[k]]);
    return isnan(least) ? otherwise : least;
}

/* A leaf with no forecast starts at its share of what its totals leave over, and moves freely. */
static void stand_in_for_missing(Task *task)
{
    const AfcGrouping *grouping = task->grouping;
    int leaves = grouping->leaves, totals = grouping->totals;
    double *value = task->targets.value, *variance = task->targets.variance;
    double *left_over = afc_copy(value + leaves, totals), *missing = AFC_NEW(double, totals);
    double *uncertainty = afc_copy(variance + leaves, totals);
    for (int i = 0; i < leaves; i++) {
        if (isnan(value[i])) {
            afc_add_above(grouping, i, 1, missing);
        } else {
            afc_add_above(grouping, i, -value[i], left_over);
            afc_add_above(grouping, i, variance[i], uncertainty);
        }
    }
    for (int j = 0; j < totals; j++) {
        left_over[j] /= fmax(missing[j], 1);
        if (isnan(left_over[j]) || uncertainty[j] == 0)
            uncertainty[j] = NAN;
    }
    for (int i = 0; i < leaves; i++)
        if (isnan(value[i])) {
            value[i] = least_above(grouping, i, left_over, 0);
            variance[i] = UNKNOWN_VARIANCE * least_above(grouping, i, uncertainty, 1);
        }
}

/* Under a total that is certainly 0, whatever can move is exactly 0. */
static void close_under_closed_totals(Task *task)
{
    const AfcGrouping *grouping = task->grouping;
    AfcTargets targets = task->targets;
    double *is_closed = AFC_NEW(double, grouping->totals);
    for (int j = 0, row = grouping->leaves; j < grouping->totals; j++, row++)
        is_closed[j] =
            targets.value[row] == 0 && targets.variance[row] == 0 && !targets.is_signed[row];
    for (int i = 0; i < grouping->leaves; i++)
        if (targets.variance[i] > 0 && afc_sum_above(grouping, i, is_closed) > 0)
            targets.value[i] = targets.variance[i] = 0;
}

/* Such a forecast says that the series doesn't operate, however much it might carry if it did. */
static bool is_idle(const Task *task, int leaf)
{
    AfcEstimate row = task->rows[leaf];
    return row.forecast == 0 && !(row.lower < 0) && !task->targets.is_signed[leaf];
}

/* Whether a total came out below its interval, or without one, below half its forecast. */
static bool falls_short(const Task *task, int row, double solution)
{
    AfcEstimate total = task->rows[row];
    double least = isnan(total.lower) ? total.forecast / 2 : total.lower;
    return solution < (1 - SHORTFALL) * least / task->unit;
}

/* Idle leaves are held at 0, unless a total above them can't be met by the others. */
static int solve(const Task *task, double *solution)
{
    const AfcGrouping *grouping = task->grouping;
    AfcTargets held = task->targets;
    held.variance = afc_copy(held.variance, task->count);
    for (int i = 0; i < grouping->leaves; i++)
        if (is_idle(task, i))
            held.variance[i] = 0;
    int culprit = afc_nearest_coherent(grouping, held, solution);
    if (culprit >= 0)
        return culprit;

    double *is_short = AFC_NEW(double, grouping->totals);
    for (int j = 0, row = grouping->leaves; j < grouping->totals; j++, row++)
        is_short[j] = falls_short(task, row, solution[row]);
    bool released = false;
    for (int i = 0; i < grouping->leaves; i++)
        if (held.variance[i] < task->targets.variance[i] &&
            afc_sum_above(grouping, i, is_short) > 0) {
            held.variance[i] = task->targets.variance[i];
            released = true;
        }
    return released ? afc_nearest_coherent(grouping, held, solution) : -1;
}

/* Errors at different levels are strongly correlated, so agreement doesn't narrow an interval. */
static AfcEstimate moved(AfcEstimate row, double forecast, bool is_signed)
{
    double change = forecast - row.forecast;
    return (AfcEstimate){forecast,
                         afc_clamp(row.lower + change, is_signed ? -INFINITY : 0, forecast),
                         afc_clamp(row.upper + change, forecast, INFINITY)};
}

AfcStatus afc_reconcile(const AfcGrouping *grouping, AfcEstimate *rows, int *culprit)
{
    int count = grouping->leaves + grouping->totals;
    Task task = {.grouping = grouping,
                 .rows = rows,
                 .count = count,
                 .unit = choose_unit(rows, count),
                 .targets = {AFC_NEW(double, count), AFC_NEW(double, count), AFC_NEW(bool, count)}};
    for (int i = 0; i < count; i++)
        task.targets.value[i] = rows[i].forecast / task.unit;
    set_variances(&task);
    set_signs(&task);
    stand_in_for_missing(&task);
    close_under_closed_totals(&task);

    double *solution = AFC_NEW(double, count);
    *culprit = solve(&task, solution);
    if (*culprit >= 0)
        return afc_hint(afc_fail(AFC_NUMERICAL, "the total could not be reconciled with its parts"),
                        "Look for a wild forecast or interval under it.");
    for (int i = 0; i < count; i++)
        if (!isnan(rows[i].forecast))
            rows[i] = moved(rows[i], task.unit * solution[i], task.targets.is_signed[i]);
    return AFC_OK;
}
