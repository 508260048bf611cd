/*
 * A coarse grid, then a walk from its best point over a finer one, as Hsu, Chang and Lin advise in
 * "A practical guide to support vector classification". Candidates that the user lists are all
 * tried. One kernel matrix serves every fold, and each fold starts from its last solution.
 */
#include "kinds/svr/search.h"

#include "model/holdout.h"
#include "model/learner.h"
#include "numeric/stats/random.h"
#include "kinds/svr/smo.h"
#include "numeric/stats/summary.h"

/* The search costs the square of its rows, so it takes a sample, and fewer folds of a large one. */
constexpr int MOST_SAMPLED_ROWS = 1250;
constexpr int MOST_ROWS_FOR_TEN_FOLDS = 1000;
/* A rough solution is enough to compare settings. */
constexpr double TOLERANCE = 0.01;
constexpr int STEPS_PER_ROW = 200;
/* A gain of a smaller share of the error is a tie, which the earlier point wins. */
constexpr double LEAST_GAIN = 0.001;
/* Once the error has risen by this factor, a higher cost is not worth trying. */
constexpr double OVERFITTED = 1.02;

/* Standard errors by which a point must beat the best. A few wild rows would otherwise choose. */
constexpr double GRID_CERTAINTY = 1.0;
constexpr double WALK_CERTAINTY = 0.5;

/* The coarse grid takes every `stride`th value from `first` to `last`. */
typedef struct Axis {
    int count;
    const double *values;
    int first, last, stride;
} Axis;

static const double costs[] = {0x1p-6, 0x1p-5, 0x1p-4, 0.125, 0.25, 0.5, 1,    2,    4,   8,
                               16,     32,     64,     128,   256,  512, 1024, 2048, 4096};
static const double gammas[] = {0x1p-9, 0x1p-8, 0x1p-7, 0x1p-6, 0x1p-5, 0x1p-4, 0.125, 0.25, 0.5,
                                1,      2,      4,      8,      16,     32,     64,    128,  256};
static const double epsilons[] = {0.001, 0.003, 0.01, 0.025, 0.05, 0.1, 0.2, 0.35, 0.5, 0.75};

static const Axis default_axes[AFC_SVR_SETTINGS] = {
    [AFC_COST] = {AFC_COUNT(costs), costs, 4, 12, 2},
    [AFC_GAMMA] = {AFC_COUNT(gammas), gammas, 4, 12, 2},
    [AFC_EPSILON] = {AFC_COUNT(epsilons), epsilons, 5, 5, 1},
};

/* An index on each axis. */
typedef struct Point {
    int at[AFC_SVR_SETTINGS];
} Point;

/* The best settings lie along a ridge where the cost rises as gamma falls. */
static const Point moves[] = {{{0, 0, 1}}, {{0, 0, -1}}, {{-1, 0, 0}}, {{1, 0, 0}}, {{0, -1, 0}},
                              {{0, 1, 0}}, {{-1, 1, 0}}, {{1, -1, 0}}, {{2, -1, 0}}};

typedef struct Search {
    Axis axes[AFC_SVR_SETTINGS];
    AfcData rows;
    AfcRbf *kernel;
    int folds;
    const int *fold;
    bool *left_out;
    double *coefficients, *errors;  /* the first for each fold */
    double *squares, *best_squares; /* each row's held-out error, squared */
    double *scores;                 /* NaN until tried */
    Point best;
    double best_score;
} Search;

/* Rows keep their order, so that blocks of the sample are blocks in time. */
static AfcData sample_rows(const AfcData *rows)
{
    int wanted = afc_min(rows->n, MOST_SAMPLED_ROWS), count = 0, *slots = AFC_NEW(int, wanted);
    AfcRandom random = {};
    for (int i = 0; count < wanted; i++)
        if (afc_random_below(&random, rows->n - i) < wanted - count)
            slots[count++] = i;
    return afc_take_rows(rows, slots, count);
}

static double setting(const Search *search, Point point, AfcSvrSetting which)
{
    return search->axes[which].values[point.at[which]];
}

static double cross_validate(Search *search, Point point)
{
    int n = search->rows.n;
    afc_rbf_set_gamma(search->kernel, setting(search, point, AFC_GAMMA));
    AfcSvrProblem problem = {.n = n,
                             .kernel = search->kernel,
                             .y = search->rows.y,
                             .left_out = search->left_out,
                             .cost = setting(search, point, AFC_COST),
                             .epsilon = setting(search, point, AFC_EPSILON),
                             .tolerance = TOLERANCE,
                             .most_steps = (int64_t)STEPS_PER_ROW * n};
    for (int held = 0; held < search->folds; held++) {
        for (int i = 0; i < n; i++)
            search->left_out[i] = search->fold[i] == held;
        AfcSvrSolution solution = {search->coefficients + (ptrdiff_t)held * n, search->errors};
        afc_solve_svr(&problem, &solution);
        for (int i = 0; i < n; i++)
            if (search->left_out[i])
                search->squares[i] = afc_square(search->errors[i]);
    }
    return sqrt(afc_mean(search->squares, n));
}

/* The gain of the point just tried over the best, in standard errors of the rows' gains. */
static double certainty(const Search *search)
{
    int n = search->rows.n;
    double *gains = search->errors;
    for (int i = 0; i < n; i++)
        gains[i] = search->best_squares[i] - search->squares[i];
    return afc_mean(gains, n) * sqrt(n) / afc_standard_deviation(gains, n);
}

/* Infinite off the grid. */
static double try_point(Search *search, Point point, double least_certainty)
{
    int index = 0;
    for (int which = 0; which < AFC_SVR_SETTINGS; which++) {
        if (point.at[which] < 0 || point.at[which] >= search->axes[which].count)
            return INFINITY;
        index = index * search->axes[which].count + point.at[which];
    }
    if (!isnan(search->scores[index]))
        return search->scores[index];
    search->scores[index] = cross_validate(search, point);
    if (search->scores[index] < (1 - LEAST_GAIN) * search->best_score &&
        (least_certainty == 0 || isinf(search->best_score) ||
         certainty(search) >= least_certainty)) {
        memcpy(search->best_squares, search->squares, (size_t)search->rows.n * sizeof(double));
        search->best = point;
        search->best_score = search->scores[index];
    }
    return search->scores[index];
}

static void try_costs(Search *search, int gamma, int epsilon)
{
    const Axis *axis = &search->axes[AFC_COST];
    double previous = INFINITY;
    for (int cost = axis->first; cost <= axis->last; cost += axis->stride) {
        double score = try_point(search, (Point){{cost, gamma, epsilon}},
                                 axis->values == costs ? GRID_CERTAINTY : 0);
        if (axis->values == costs && score > OVERFITTED * previous)
            break;
        previous = score;
    }
}

static void try_coarse_grid(Search *search)
{
    const Axis *gamma = &search->axes[AFC_GAMMA], *epsilon = &search->axes[AFC_EPSILON];
    for (int g = gamma->first; g <= gamma->last; g += gamma->stride)
        for (int e = epsilon->first; e <= epsilon->last; e += epsilon->stride)
            try_costs(search, g, e);
}

/* Repeats each move for as long as it gains. */
static void walk_downhill(Search *search)
{
    for (int move = 0, failures = 0; failures < AFC_COUNT(moves);) {
        Point next = search->best;
        double before = search->best_score;
        for (int which = 0; which < AFC_SVR_SETTINGS; which++)
            next.at[which] += moves[move].at[which];
        try_point(search, next, WALK_CERTAINTY);
        failures = search->best_score < before ? 0 : failures + 1;
        move = (move + (failures > 0)) % AFC_COUNT(moves);
    }
}

static Axis axis_of(AfcReals candidates)
{
    double *values = afc_copy(candidates.at, (size_t)candidates.count);
    afc_sort(values, candidates.count);
    return (Axis){candidates.count, values, 0, candidates.count - 1, 1};
}

AfcSvrChoice afc_search_svr(const AfcData *rows, const AfcSvrSearch *request)
{
    AfcScope *scope = afc_scope_open();
    Search search = {.rows = sample_rows(rows), .best_score = INFINITY};
    int n = search.rows.n, points = 1;
    for (int which = 0; which < AFC_SVR_SETTINGS; which++) {
        AfcReals candidates = request->candidates[which];
        search.axes[which] = candidates.at ? axis_of(candidates) : default_axes[which];
        points *= search.axes[which].count;
    }
    int default_folds = n <= MOST_ROWS_FOR_TEN_FOLDS ? 10 : 5;
    search.folds = afc_min(n, request->folds == AFC_UNSET ? default_folds : request->folds);
    search.fold = afc_assign_folds(n, search.folds, request->in_time);
    search.left_out = AFC_NEW(bool, n);
    search.coefficients = AFC_NEW(double, n *search.folds);
    search.errors = AFC_NEW(double, n);
    search.squares = AFC_NEW(double, n);
    search.best_squares = AFC_NEW(double, n);
    search.scores = afc_filled(NAN, (size_t)points);
    search.kernel = afc_rbf_new((AfcPoints){n, rows->regressors, search.rows.x}, NAN);
    afc_rbf_keep_distances(search.kernel);

    try_coarse_grid(&search);
    walk_downhill(&search);
    AfcSvrChoice choice = {.error = search.best_score};
    for (int which = 0; which < AFC_SVR_SETTINGS; which++)
        choice.settings[which] = setting(&search, search.best, which);
    afc_scope_close(scope);
    return choice;
}
