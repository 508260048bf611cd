/*
 * Logistic regression by Newton's method, with the estimates and standard errors of R's glm.
 *
 * If the inputs separate the outcomes, the likelihood has no maximum: Albert and Anderson, "On the
 * existence of maximum likelihood estimates in logistic regression models". The coefficients then
 * get a weak normal prior, on the scales of Gelman et al., "A weakly informative default prior
 * distribution for logistic and other regression models".
 */
#include "kinds/registry.h"
#include "model/learner.h"
#include "numeric/linalg/dense.h"
#include "numeric/linalg/linalg.h"
#include "numeric/stats/summary.h"

/* The prior's standard deviations: of the level, and of each input's effect. */
constexpr double LEVEL_PRIOR = 10;
constexpr double EFFECT_PRIOR = 2.5;
/* A step that promises less than this in log likelihood is the last. */
constexpr double CONVERGED = 1e-12;
/*
 * Toward a maximum, the promise of each step shrinks quadratically. Toward infinity it shrinks by
 * e, and some row's log odds move by 1. That is taken for separation once the promise is this
 * small.
 */
constexpr double DIVERGING_PROMISE = 1e-6;
constexpr double DIVERGING_RATIO = 0.1;
constexpr double DIVERGING_MOVE = 0.5;
constexpr int MOST_STEPS = 100;
constexpr int MOST_HALVINGS = 30;
/* A regressor is sparse if at most one row in this many is not 0. */
constexpr int SPARSE = 4;
/* Rows are standardised and weighted this many at a time, which stay in the cache. */
constexpr int BAND = 512;

/* log odds = level + slopes . (x - centre) */
typedef struct State {
    double level, intercept, intercept_error;
    AfcReals centre, slopes;
    AfcReals errors; /* of the slopes; 0 for a redundant regressor */
    double log_likelihood, deviance, null_deviance;
    double sigma; /* the errors, in units of sqrt(p (1 - p)) */
    int separated;
} State;

static const AfcField state_fields[] = {
    AFC_ANY_REAL(State, level),
    AFC_ANY_REAL(State, intercept),
    AFC_REAL(State, intercept_error, 0, DBL_MAX),
    AFC_ANY_REAL(State, centre, AFC_LIST(0, AFC_MAX_INPUTS)),
    AFC_ANY_REAL(State, slopes, AFC_LIST(0, AFC_MAX_INPUTS)),
    AFC_REAL(State, errors, 0, DBL_MAX, AFC_LIST(0, AFC_MAX_INPUTS)),
    AFC_ANY_REAL(State, log_likelihood),
    AFC_ANY_REAL(State, deviance),
    AFC_ANY_REAL(State, null_deviance),
    AFC_REAL(State, sigma, 0, DBL_MAX),
    AFC_FLAG(State, separated),
};

static AfcStatus check(const AfcModel *model)
{
    const State *state = model->state;
    if (!state)
        return AFC_OK;
    AFC_TRY(afc_expect_count("centre", state->centre.count, model->training.regressors));
    AFC_TRY(afc_expect_count("slopes", state->slopes.count, model->training.regressors));
    return afc_expect_count("errors", state->errors.count, model->training.regressors);
}

static bool bounds_y(const AfcModel *model)
{
    return true;
}

/* Whether an input has only two values, and how far apart. */
typedef struct TwoValues {
    bool holds;
    double gap;
    bool has_one_outcome; /* at one of the values, which is separation for certain */
} TwoValues;

/* A row's value of a term that is mostly 0, such as a dummy. */
typedef struct Entry {
    int term;
    double value;
} Entry;

/*
 * Term 0 is the level, and the others are the regressors that aren't redundant, in units of their
 * spread. The dense ones come first, and are centred. The sparse ones are not, and so
 * cost nothing where they are 0.
 */
typedef struct Problem {
    AfcData rows;
    int terms, dense;
    struct Term {
        int column; /* its regressor */
        double centre, unit;
        TwoValues two;
    } *term;
    Entry *entries;
    int *first_entry;  /* for each row, and one past the last */
    double *precision; /* of each term's prior; 0 without one */
    double *estimates, *log_odds, *gradient;
    double *information; /* its Cholesky factor */
} Problem;

static double chance_of(double log_odds)
{
    return 1 / (1 + exp(-log_odds));
}

static double row_likelihood(double y, double log_odds)
{
    return y * log_odds - fmax(log_odds, 0) - log1p(exp(-fabs(log_odds)));
}

/* The dense terms of `count` rows from `top` on, each row times its factor. */
static void fill_band(const Problem *problem, int top, int count, const double *factors,
                      double *band)
{
    afc_check_interrupts();
    memcpy(band, factors, (size_t)count * sizeof *band);
    for (int k = 1; k < problem->dense; k++) {
        const double *x = afc_regressor(&problem->rows, problem->term[k].column) + top;
        double centre = problem->term[k].centre, scale = 1 / problem->term[k].unit;
        for (int i = 0; i < count; i++)
            band[k * BAND + i] = (x[i] - centre) * scale * factors[i];
    }
}

/* Adds a row's sparse terms, above the diagonal. `dense` is the row's place in a weighted band. */
static void add_entries(const Problem *problem, int row, const double *dense, double residual)
{
    const Entry *first = problem->entries + problem->first_entry[row];
    const Entry *end = problem->entries + problem->first_entry[row + 1];
    double root = dense[0];
    for (const Entry *entry = first; entry < end; entry++) {
        double *column = problem->information + entry->term * problem->terms;
        double weighted = entry->value * root;
        problem->gradient[entry->term] += weighted * residual;
        for (int k = 0; k < problem->dense; k++)
            column[k] += weighted * dense[k * BAND];
        for (const Entry *other = first; other <= entry; other++)
            column[other->term] += weighted * root * other->value;
    }
}

/* gradient = X'(y - p) and information = X'WX with w = p (1 - p), each with the prior's part. */
static bool differentiate(const Problem *problem)
{
    AfcScope *scope = afc_scope_open();
    int terms = problem->terms, dense = problem->dense;
    double *band = afc_aligned((size_t)dense * BAND), *part = AFC_NEW(double, dense *dense);
    memset(problem->information, 0, (size_t)(terms * terms) * sizeof(double));
    for (int k = 0; k < terms; k++) {
        problem->gradient[k] = -problem->precision[k] * problem->estimates[k];
        problem->information[k * terms + k] = problem->precision[k];
    }
    for (int top = 0; top < problem->rows.n; top += BAND) {
        int count = afc_min(BAND, problem->rows.n - top);
        double roots[BAND], residuals[BAND];
        for (int i = 0; i < count; i++) {
            double half = exp(afc_clamp(problem->log_odds[top + i], -600, 600) / 2);
            double y = problem->rows.y[top + i];
            roots[i] = 1 / (half + 1 / half);         /* sqrt(w) */
            residuals[i] = y / half - (1 - y) * half; /* (y - p) / sqrt(w) */
        }
        fill_band(problem, top, count, roots, band);
        afc_column_dots(band, BAND, count, dense, residuals, part);
        afc_axpy(1, part, problem->gradient, dense);
        afc_gram(band, BAND, count, dense, part);
        for (int k = 0; k < dense; k++)
            afc_axpy(1, part + k * dense, problem->information + k * terms, k + 1);
        for (int i = 0; i < count; i++)
            add_entries(problem, top + i, band + i, residuals[i]);
    }
    afc_scope_close(scope);
    for (int k = 0; k < terms; k++)
        for (int i = 0; i < k; i++)
            problem->information[i * terms + k] = problem->information[k * terms + i];
    return afc_cholesky(problem->information, terms);
}

/* What a step does to each row's log odds. */
static double *moves_of(const Problem *problem, const double *step)
{
    double *moves = AFC_NEW(double, problem->rows.n), *ones = afc_filled(1, BAND);
    double *band = afc_aligned((size_t)problem->dense * BAND);
    for (int top = 0; top < problem->rows.n; top += BAND) {
        int count = afc_min(BAND, problem->rows.n - top);
        fill_band(problem, top, count, ones, band);
        afc_add_product(band, BAND, count, problem->dense, step, moves + top);
        for (int i = top; i < top + count; i++)
            for (int e = problem->first_entry[i]; e < problem->first_entry[i + 1]; e++)
                moves[i] += problem->entries[e].value * step[problem->entries[e].term];
    }
    return moves;
}

/* The log of likelihood times prior, after this share of a step. */
static double objective(const Problem *problem, const double *step, const double *moves,
                        double share)
{
    double sum = 0;
    for (int i = 0; i < problem->rows.n; i++) {
        afc_check_interrupts();
        sum += row_likelihood(problem->rows.y[i], problem->log_odds[i] + share * moves[i]);
    }
    for (int k = 0; k < problem->terms; k++)
        sum -= problem->precision[k] * afc_square(problem->estimates[k] + share * step[k]) / 2;
    return sum;
}

/* Takes as much of the step as gains, and returns the longest move of the whole step. */
static double take_step(const Problem *problem, const double *step)
{
    AfcScope *scope = afc_scope_open();
    const double *moves = moves_of(problem, step);
    double longest = afc_magnitude(moves, problem->rows.n), share = 1;
    /* The curvature changes by at most e^move, so a move up to 1 always gains. */
    if (longest > 1) {
        double before = objective(problem, step, moves, 0);
        for (int k = 0; k < MOST_HALVINGS && share * longest > 1 &&
                        !(objective(problem, step, moves, share) >= before);
             k++)
            share /= 2;
    }
    afc_axpy(share, step, problem->estimates, problem->terms);
    afc_axpy(share, moves, problem->log_odds, problem->rows.n);
    afc_scope_close(scope);
    return longest;
}

/* False if the estimates run off to infinity. */
static bool maximise(Problem *problem, double mean)
{
    int terms = problem->terms;
    double odds = mean > 0 && mean < 1 ? log(mean / (1 - mean)) : 0, earlier = INFINITY;
    problem->estimates = AFC_NEW(double, terms);
    problem->estimates[0] = odds;
    problem->log_odds = afc_filled(odds, (size_t)problem->rows.n);
    bool has_prior = problem->precision[0] > 0, is_last = false;
    for (int k = 0; k < MOST_STEPS && differentiate(problem); k++) {
        if (is_last)
            return true;
        double *step = afc_copy(problem->gradient, (size_t)terms);
        afc_cholesky_solve(problem->information, terms, step, 1);
        double promise = afc_dot(step, problem->gradient, terms) / 2;
        double longest = take_step(problem, step);
        if (!has_prior && promise < DIVERGING_PROMISE && promise > DIVERGING_RATIO * earlier &&
            longest > DIVERGING_MOVE)
            return false;
        is_last = promise < CONVERGED;
        earlier = promise;
    }
    return false;
}

static TwoValues look_for_two_values(const double *x, const double *y, int n)
{
    double least, greatest, rows[2] = {}, sums[2] = {};
    afc_check_interrupts();
    afc_range(x, n, &least, &greatest);
    for (int i = 0; i < n; i++) {
        if (x[i] != least && x[i] != greatest)
            return (TwoValues){};
        rows[x[i] == greatest]++;
        sums[x[i] == greatest] += y[i];
    }
    bool has_one_outcome = false;
    for (int side = 0; side < 2; side++)
        has_one_outcome |= rows[side] > 0 && (sums[side] == 0 || sums[side] == rows[side]);
    return (TwoValues){true, greatest - least, has_one_outcome};
}

/*
 * An input's effect is that of going from one of its two values to the other, or else of two
 * standard deviations. Returns whether such an input is enough to show separation.
 */
static bool find_priors(const Problem *problem, double *precision)
{
    bool is_separated = false;
    precision[0] = 1 / afc_square(LEVEL_PRIOR);
    for (int k = 1; k < problem->terms; k++) {
        const struct Term *term = &problem->term[k];
        double span = term->two.holds ? term->two.gap / term->unit : 2;
        precision[k] = afc_square(span / EFFECT_PRIOR);
        is_separated |= term->two.has_one_outcome;
    }
    return is_separated;
}

/* One regressor's values that aren't 0, with their rows. */
typedef struct SparseColumn {
    int column, count;
    int *rows;
    double *values, *y;
} SparseColumn;

/* False if the regressor is not sparse. */
static bool compress(const AfcData *rows, int j, SparseColumn *sparse)
{
    const double *x = afc_regressor(rows, j);
    int count = 0;
    afc_check_interrupts();
    for (int i = 0; i < rows->n; i++)
        count += x[i] != 0;
    if (count > rows->n / SPARSE)
        return false;
    *sparse = (SparseColumn){j, count, AFC_NEW(int, count), AFC_NEW(double, count),
                             AFC_NEW(double, count)};
    for (int i = 0, e = 0; e < count; i++) {
        sparse->rows[e] = i;
        sparse->values[e] = x[i];
        sparse->y[e] = rows->y[i];
        e += x[i] != 0;
    }
    return true;
}

static struct Term sparse_term(const SparseColumn *sparse, int n)
{
    /* If what isn't 0 is one value, it is the other of two. */
    TwoValues two = look_for_two_values(sparse->values, sparse->y, sparse->count);
    double size = afc_root_mean_square(sparse->values, sparse->count);
    two = two.holds && two.gap == 0 ? (TwoValues){true, size, two.has_one_outcome} : (TwoValues){};
    return (struct Term){sparse->column, 0, size * sqrt((double)sparse->count / n), two};
}

static void add_sparse_terms(Problem *problem, const SparseColumn *sparse, int count)
{
    int n = problem->rows.n, *next = AFC_NEW(int, n + 2);
    for (int k = 0; k < count; k++)
        for (int e = 0; e < sparse[k].count; e++)
            next[sparse[k].rows[e] + 2]++;
    for (int i = 1; i <= n; i++)
        next[i + 1] += next[i];
    problem->entries = AFC_NEW(Entry, next[n + 1]);
    for (int k = 0; k < count; k++, problem->terms++) {
        afc_check_interrupts();
        struct Term term = problem->term[problem->terms] = sparse_term(&sparse[k], n);
        for (int e = 0; e < sparse[k].count; e++)
            problem->entries[next[sparse[k].rows[e] + 1]++] =
                (Entry){problem->terms, sparse[k].values[e] / term.unit};
    }
    problem->first_entry = next;
}

static AfcStatus pose(const AfcData *data, Problem *problem)
{
    *problem = (Problem){.rows = afc_complete_rows(data), .terms = 1};
    const AfcData *rows = &problem->rows;
    const bool *redundant;
    AFC_TRY(afc_find_redundant(rows, &redundant));
    problem->term = AFC_NEW(struct Term, rows->regressors + 1);
    SparseColumn *sparse = AFC_NEW(SparseColumn, rows->regressors);
    int sparse_count = 0;
    for (int j = 0; j < rows->regressors; j++) {
        const double *x = afc_regressor(rows, j);
        if (redundant[j])
            continue;
        if (compress(rows, j, &sparse[sparse_count]))
            sparse_count++;
        else
            problem->term[problem->terms++] =
                (struct Term){j, afc_mean(x, rows->n), afc_standard_deviation(x, rows->n),
                              look_for_two_values(x, rows->y, rows->n)};
    }
    problem->dense = problem->terms;
    add_sparse_terms(problem, sparse, sparse_count);
    problem->precision = AFC_NEW(double, problem->terms);
    problem->gradient = AFC_NEW(double, problem->terms);
    problem->information = AFC_NEW(double, problem->terms * problem->terms);
    return AFC_OK;
}

static void keep_estimates(const Problem *problem, State *state)
{
    int terms = problem->terms, count = problem->rows.regressors;
    double *covariance = problem->information, *origin = AFC_NEW(double, terms); /* x = 0 */
    afc_cholesky_invert(covariance, terms);
    state->centre = (AfcReals){count, AFC_NEW(double, count)};
    state->slopes = (AfcReals){count, AFC_NEW(double, count)};
    state->errors = (AfcReals){count, AFC_NEW(double, count)};
    origin[0] = 1;
    for (int k = 1; k < terms; k++) {
        int j = problem->term[k].column;
        double unit = problem->term[k].unit;
        state->centre.at[j] = problem->term[k].centre;
        state->slopes.at[j] = problem->estimates[k] / unit;
        state->errors.at[j] = sqrt(covariance[k * terms + k]) / unit;
        origin[k] = -state->centre.at[j] / unit;
    }
    double *product = AFC_NEW(double, terms);
    afc_column_dots(covariance, terms, terms, terms, origin, product);
    state->level = problem->estimates[0];
    state->intercept = afc_dot(origin, problem->estimates, terms);
    state->intercept_error = sqrt(afc_dot(origin, product, terms));
}

/* The log likelihood of a share that is its own probability. */
static double best_likelihood(double y)
{
    return y > 0 && y < 1 ? y * log(y) + (1 - y) * log1p(-y) : 0;
}

static void measure_fit(const Problem *problem, double mean, State *state)
{
    double likelihood = 0, saturated = 0, squares = 0, variances = 0;
    int n = problem->rows.n;
    for (int i = 0; i < n; i++) {
        afc_check_interrupts();
        double y = problem->rows.y[i], chance = chance_of(problem->log_odds[i]);
        likelihood += row_likelihood(y, problem->log_odds[i]);
        saturated += best_likelihood(y);
        squares += afc_square(y - chance);
        variances += chance * (1 - chance);
    }
    state->log_likelihood = likelihood;
    state->deviance = 2 * (saturated - likelihood);
    state->null_deviance = 2 * (saturated - n * best_likelihood(mean));
    state->sigma = sqrt(squares / fmax(variances, DBL_MIN) * n / afc_max(1, n - problem->terms));
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    State *state = model->state;
    AFC_TRY(afc_require_y_within("logistic", data, 1));
    Problem problem;
    AFC_TRY(pose(data, &problem));
    double mean = afc_mean(problem.rows.y, problem.rows.n),
           *priors = AFC_NEW(double, problem.terms);
    state->separated = find_priors(&problem, priors) || !maximise(&problem, mean);
    problem.precision = priors;
    if (state->separated && !maximise(&problem, mean))
        return afc_hint(afc_fail(AFC_NUMERICAL, "the logistic regression did not converge"),
                        "Look for extreme values in x, or use boost(loss => 'logistic').");
    keep_estimates(&problem, state);
    measure_fit(&problem, mean, state);
    return AFC_OK;
}

static double predict(const AfcModel *model, const double *x)
{
    const State *state = model->state;
    double log_odds = state->level;
    for (int j = 0; j < state->slopes.count; j++)
        log_odds += state->slopes.at[j] * (x[j] - state->centre.at[j]);
    return chance_of(log_odds);
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    afc_run_learner(model, data, chance_of(state->level), state->sigma, path);
    for (int t = data->n; t < data->n + data->horizon; t++)
        path->spread[t] *= sqrt(path->value[t] * (1 - path->value[t]));
    afc_spread_if_binary(data, path);
    afc_path_title(path, "Logistic");
    if (state->separated)
        afc_path_note(path, "the outcomes are separated, so a weak prior keeps the fit finite");
    return AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    int terms = 1, n = model->training.observations;
    afc_report_term(report, "intercept", state->intercept, state->intercept_error, INFINITY);
    for (int j = 0; j < state->slopes.count; j++) {
        bool is_kept = state->errors.at[j] > 0;
        afc_report_term(report, report->names[j], is_kept ? state->slopes.at[j] : NAN,
                        is_kept ? state->errors.at[j] : NAN, INFINITY);
        terms += is_kept;
    }
    afc_report_statistic(report, "separated", state->separated);
    afc_report_statistic(report, "deviance", state->deviance);
    afc_report_statistic(report, "null_deviance", state->null_deviance);
    afc_report_statistic(report, "degrees_of_freedom", n - terms);
    afc_report_likelihood(report, state->log_likelihood, terms, n);
}

const AfcKind afc_logistic_kind = {
    .name = "logistic",
    .flags = AFC_USES_REGRESSORS | AFC_TAKES_GAPS | AFC_TAKES_ROWS | AFC_NEEDS_REGRESSORS,
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .fit = fit,
    .run = run,
    .predict = predict,
    .bounds_y = bounds_y,
    .describe = describe,
};
