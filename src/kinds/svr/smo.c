#include "kinds/svr/smo.h"

#include "numeric/linalg/dense.h"
#include "kinds/svr/svr_kernel.h"
#include "kinds/svr/newton.h"
#include "numeric/stats/summary.h"

/* Newton's step and shrinking are considered after each round of steps on pairs. */
constexpr int MOST_STEPS_IN_A_ROUND = 1000;
/* Its factorisation costs the cube of the free rows. */
constexpr int MOST_NEWTON_ROWS = 1000;
/* The cache holds the kernel of this many rows. More are solved a chunk at a time. */
constexpr int MOST_ROWS_AT_ONCE = 2800;
constexpr int CHUNK_ROWS = 1200;
/* Fewer rows don't repay being packed anew. */
constexpr int FEWEST_ROWS_TO_SHRINK = 96;
/* A subset is solved to this share of the gap, and then the rows set aside are looked at again. */
constexpr double PROGRESS_IN_A_CHUNK = 0.1;
constexpr double PROGRESS_WHILE_SHRUNK = 0.03;

static_assert(AFC_MAX_SVR_ROWS + AFC_MAX_LANES <= 1 << AFC_INDEX_BITS, "a tag holds any row");

typedef struct Budget {
    int64_t steps_left;
    double work_on_pairs; /* since the last Newton step, in multiplications */
} Budget;

/* The rows that may move: all of them, or those that shrinking kept. */
typedef struct Active {
    const AfcSvrProblem *problem;
    Budget *budget;
    AfcRbf *kernel;
    double *coefficients;
    AfcSlopes slopes;
    AfcSteepest steepest;
} Active;

static AfcSlopes new_slopes(int n)
{
    size_t room = (size_t)afc_padded(n);
    AfcSlopes slopes = {n, afc_aligned(room), afc_aligned(room), afc_aligned(room)};
    for (size_t i = 0; i < room; i++) {
        slopes.rise[i] = AFC_BARRED;
        slopes.fall[i] = -AFC_BARRED;
    }
    return slopes;
}

static void set_coefficient(Active *active, int i, double value)
{
    double cost = active->problem->cost, epsilon = active->problem->epsilon;
    active->coefficients[i] = value;
    /* The slope of epsilon |coefficient| on each side of the value, unless a bound is there. */
    double above = value >= 0 ? epsilon : -epsilon, below = value <= 0 ? -epsilon : epsilon;
    active->slopes.rise[i] = value >= cost ? AFC_BARRED : above;
    active->slopes.fall[i] = value <= -cost ? -AFC_BARRED : below;
}

static double rising_slope(const Active *active, int i)
{
    return active->slopes.gradient[i] + active->slopes.rise[i];
}

static double falling_slope(const Active *active, int i)
{
    return active->slopes.gradient[i] + active->slopes.fall[i];
}

/* At the optimum it is not positive. */
static double gap(const Active *active)
{
    return falling_slope(active, active->steepest.faller) -
           rising_slope(active, active->steepest.riser);
}

static void find_steepest(Active *active)
{
    const double *any = active->slopes.rise;
    active->steepest = AFC_DISPATCH(afc_shift_slopes)(&active->slopes, 0, any, any);
}

/* One coefficient rises and another falls, to their best values or until one meets 0 or a bound. */
static void take_step(Active *active)
{
    int i = active->steepest.riser;
    double slope = rising_slope(active, i), cost = active->problem->cost;
    const double *risen = afc_rbf_row(active->kernel, i);
    int j = AFC_DISPATCH(afc_best_faller)(&active->slopes, slope, risen);
    const double *fallen = afc_rbf_row(active->kernel, j);

    double low = active->coefficients[i], high = active->coefficients[j];
    double ceiling = low < 0 ? 0 : cost, floor = high > 0 ? 0 : -cost;
    double room = ceiling - low < high - floor ? ceiling - low : high - floor;
    double step =
        afc_clamp((falling_slope(active, j) - slope) / (2 + 2e-12 - 2 * risen[j]), 0, room);
    set_coefficient(active, i, step == ceiling - low ? ceiling : low + step);
    set_coefficient(active, j, step == high - floor ? floor : high - step);
    active->steepest = AFC_DISPATCH(afc_shift_slopes)(&active->slopes, step, risen, fallen);
    active->budget->steps_left--;
    active->budget->work_on_pairs += 6 * active->slopes.n + 1000;
    afc_check_interrupts();
}

/* The rows that are part of some pair which violates optimality. */
static int list_movable(const Active *active, int *rows)
{
    double least = rising_slope(active, active->steepest.riser);
    double greatest = falling_slope(active, active->steepest.faller);
    int count = 0;
    for (int i = 0; i < active->slopes.n; i++) {
        rows[count] = i;
        count += rising_slope(active, i) <= greatest || falling_slope(active, i) >= least;
    }
    return count;
}

static void add_to_gradient(Active *active, int i, double change)
{
    afc_check_interrupts();
    if (change != 0)
        afc_axpy(change, afc_rbf_row(active->kernel, i), active->slopes.gradient, active->slopes.n);
}

static void move_coefficient(Active *active, int i, double value)
{
    add_to_gradient(active, i, value - active->coefficients[i]);
    set_coefficient(active, i, value);
}

static bool is_free(const Active *active, int i)
{
    double size = fabs(active->coefficients[i]);
    return size > 0 && size < active->problem->cost;
}

static int list_free(const Active *active, int *rows)
{
    int count = 0;
    for (int i = 0; i < active->slopes.n; i++) {
        rows[count] = i;
        count += is_free(active, i);
    }
    return count;
}

/* Moves all the free coefficients at once, which pairs do slowly when the kernel is smooth. */
static void take_newton_step(Active *active, const int *rows, int count)
{
    AfcScope *scope = afc_scope_open();
    double *matrix = AFC_NEW(double, count *count), *slopes = AFC_NEW(double, count);
    double *values = AFC_NEW(double, count), *floors = AFC_NEW(double, count);
    for (int k = 0; k < count; k++) {
        const double *row = afc_rbf_row(active->kernel, rows[k]);
        for (int i = k; i < count; i++)
            matrix[k * count + i] = row[rows[i]];
        slopes[k] = rising_slope(active, rows[k]);
        values[k] = active->coefficients[rows[k]];
        floors[k] = values[k] > 0 ? 0 : -active->problem->cost;
    }
    afc_newton_in_box(&(AfcNewtonProblem){count, matrix, slopes, floors, active->problem->cost},
                      values);
    for (int k = 0; k < count; k++)
        move_coefficient(active, rows[k], values[k]);
    afc_scope_close(scope);
    find_steepest(active);
}

/* Newton's turn comes when the pairs have had about as much time as it will take. */
static void consider_newton_step(Active *active, int *rows)
{
    int count = list_free(active, rows);
    double price = count * (count * (count * 1.5 + 150) + active->slopes.n); /* as measured */
    if (count > 2 && count <= MOST_NEWTON_ROWS && active->budget->work_on_pairs > price) {
        take_newton_step(active, rows, count);
        active->budget->work_on_pairs = 0;
    }
}

static bool can_gain(const Active *active, double tolerance)
{
    return gap(active) > tolerance && active->budget->steps_left > 0;
}

static void descend(Active *active, double tolerance);

/* Shrinking: solves for these rows alone, packed together, then brings the others up to date. */
static void descend_on_subset(Active *active, const int *rows, int count, double tolerance)
{
    AfcScope *scope = afc_scope_open();
    Active subset = {.problem = active->problem,
                     .budget = active->budget,
                     .kernel = afc_rbf_subset(active->kernel, rows, count),
                     .coefficients = AFC_NEW(double, count),
                     .slopes = new_slopes(count)};
    for (int k = 0; k < count; k++) {
        set_coefficient(&subset, k, active->coefficients[rows[k]]);
        subset.slopes.gradient[k] = active->slopes.gradient[rows[k]];
    }
    /* Rounding must not let the subset pass as solved, round after round, without a step. */
    active->budget->steps_left--;
    descend(&subset, fmin(tolerance, 0.9 * gap(active)));
    for (int k = 0; k < count; k++)
        move_coefficient(active, rows[k], subset.coefficients[k]);
    afc_scope_close(scope);
    find_steepest(active);
}

static void descend_by_pairs(Active *active, double tolerance)
{
    int n = active->slopes.n, *rows = AFC_NEW(int, n);
    int round = afc_min(n / 4 + 16, MOST_STEPS_IN_A_ROUND);
    find_steepest(active);
    while (can_gain(active, tolerance)) {
        for (int step = 0; step < round && can_gain(active, tolerance); step++)
            take_step(active);
        if (can_gain(active, tolerance))
            consider_newton_step(active, rows);
        int count = n >= FEWEST_ROWS_TO_SHRINK ? list_movable(active, rows) : n;
        if (count <= n / 2 && can_gain(active, tolerance))
            descend_on_subset(active, rows, count,
                              fmax(tolerance, PROGRESS_WHILE_SHRUNK * gap(active)));
    }
}

/* The free rows, up to half a chunk, and the steepest risers and fallers among the rest. */
static int list_chunk(const Active *active, int *rows, double *slopes)
{
    int n = active->slopes.n, count = 0, free_count = list_free(active, rows);
    bool keeps_free = free_count <= CHUNK_ROWS / 2;
    int room = (CHUNK_ROWS - (keeps_free ? free_count : 0)) / 2, risers = 0, fallers = 0;
    for (int i = 0; i < n; i++)
        slopes[i] = rising_slope(active, i);
    double low = afc_quantile_in_place(slopes, n, (double)room / n);
    for (int i = 0; i < n; i++)
        slopes[i] = falling_slope(active, i);
    double high = afc_quantile_in_place(slopes, n, 1 - (double)room / n);
    for (int i = 0; i < n; i++) {
        /* Ties could fill the room before the steepest are reached. */
        bool is_steepest = i == active->steepest.riser || i == active->steepest.faller;
        bool rises = risers < room && rising_slope(active, i) <= low;
        bool falls = fallers < room && falling_slope(active, i) >= high;
        risers += rises;
        fallers += falls;
        if (is_steepest || rises || falls || (keeps_free && is_free(active, i)))
            rows[count++] = i;
    }
    return count;
}

/*
 * Rows of a kernel too large to cache are dear, so many steps are taken within a chunk for each row
 * computed: Joachims, "Making large-scale SVM learning practical".
 */
static void descend_in_chunks(Active *active, double tolerance)
{
    int n = active->slopes.n, *rows = AFC_NEW(int, n);
    double *slopes = AFC_NEW(double, n);
    find_steepest(active);
    while (can_gain(active, tolerance)) {
        int count = list_movable(active, rows);
        bool shrinks = count <= n / 2;
        if (!shrinks)
            count = list_chunk(active, rows, slopes);
        double progress = shrinks ? PROGRESS_WHILE_SHRUNK : PROGRESS_IN_A_CHUNK;
        descend_on_subset(active, rows, count, fmax(tolerance, progress * gap(active)));
    }
}

static void descend(Active *active, double tolerance)
{
    if (active->slopes.n > MOST_ROWS_AT_ONCE)
        descend_in_chunks(active, tolerance);
    else
        descend_by_pairs(active, tolerance);
}

/* Starts from the best multiple of the earlier solution that the bounds allow. */
static void start_from(Active *active)
{
    const AfcSvrProblem *problem = active->problem;
    const double *earlier = active->coefficients;
    double *gradient = active->slopes.gradient, gain = 0, largest = 0;
    for (int i = 0; i < problem->n; i++) {
        add_to_gradient(active, i, earlier[i]);
        gain += problem->y[i] * earlier[i] - problem->epsilon * fabs(earlier[i]);
        largest = fmax(largest, fabs(earlier[i]));
    }
    double curvature = afc_dot(gradient, earlier, problem->n), most = problem->cost / largest;
    double multiple = gain > 0 && curvature > 0 ? fmin(gain / curvature, most) : 0;
    for (int i = 0; i < problem->n; i++) {
        gradient[i] = multiple * gradient[i] - problem->y[i];
        if (!problem->left_out || !problem->left_out[i])
            set_coefficient(active, i,
                            multiple == most ? earlier[i] / largest * problem->cost
                                             : multiple * earlier[i]);
    }
}

/* Minus the mean slope of the free coefficients; without any, the middle of what is allowed. */
static double find_bias(const Active *active)
{
    double sum = 0;
    int count = 0;
    for (int i = 0; i < active->slopes.n; i++) {
        if (is_free(active, i)) {
            sum += rising_slope(active, i);
            count++;
        }
    }
    return count > 0 ? -sum / count
                     : -rising_slope(active, active->steepest.riser) - gap(active) / 2;
}

void afc_solve_svr(const AfcSvrProblem *problem, AfcSvrSolution *solution)
{
    AfcScope *scope = afc_scope_open();
    Budget budget = {problem->most_steps, 0};
    Active all = {.problem = problem,
                  .budget = &budget,
                  .kernel = problem->kernel,
                  .coefficients = solution->coefficients,
                  .slopes = new_slopes(problem->n)};
    start_from(&all);
    descend(&all, problem->tolerance);
    solution->converged = gap(&all) <= problem->tolerance;
    solution->bias = find_bias(&all);
    for (int i = 0; i < problem->n; i++)
        solution->errors[i] = all.slopes.gradient[i] + solution->bias;
    afc_scope_close(scope);
}
