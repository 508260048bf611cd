/* Least squares first, so that the likelihood is maximised in units that suit it. */
#include "kinds/sarima/regression.h"

#include "numeric/linalg/dense.h"
#include "numeric/stats/interpolate.h"

constexpr double ROUNDING = 1e-13; /* of a variable's largest value */
/* Of a filled value's error, since the filter's diffuse start is finite. */
constexpr double GAP_LEAK = 1e-8;

/* A holiday of which the differences leave less than this share belongs to the season. */
constexpr double LEAST_HOLIDAY_SHARE = 0.1;

/* Writes the differences of the values over their largest, and returns that. Gaps are filled. */
static double normalise(const AfcSarimaHistory *history, const double *values, AfcOrder order,
                        double *to)
{
    AfcScope *scope = afc_scope_open();
    int n = history->n, lost = afc_order_lost(order);
    double *copy = afc_copy(values, (size_t)n), largest = DBL_MIN;
    for (int t = 0; t < n && history->missing; t++)
        copy[t] = history->missing[t] ? NAN : copy[t];
    for (int t = 0; t < n; t++)
        largest = fabs(copy[t]) > largest ? fabs(copy[t]) : largest;
    for (int t = 0; t < n; t++)
        copy[t] /= largest;
    if (history->missing)
        copy = afc_interpolate(copy, n, order.D > 0 ? order.period : 1);
    afc_order_difference(order, copy, n);
    memcpy(to, copy + lost, (size_t)(n - lost) * sizeof *to);
    afc_scope_close(scope);
    return largest;
}

/* Room for the rows of an AfcArmaFilter. */
static double *new_rows(int n, int columns)
{
    return AFC_NEW(double, (size_t)n *(size_t)columns + 2 * AFC_MAX_LANES) + AFC_MAX_LANES;
}

static void set_column(double *rows, int columns, int column, const double *values, int n)
{
    afc_check_interrupts();
    for (size_t t = 0; t < (size_t)n; t++)
        rows[t * (size_t)columns + (size_t)column] = values[t];
}

/* Differences across a gap depend on how it was filled. Their innovations don't. */
static double *whiten(const AfcSarimaHistory *history, AfcOrder order, const double *table, int n,
                      int terms, int *scored)
{
    double *white = AFC_NEW(double, (size_t)n *(size_t)(terms + 1));
    AfcScope *scope = afc_scope_open();
    double *rows = new_rows(n, terms);
    for (int j = 0; j < terms; j++)
        set_column(rows, terms, j, table + (size_t)(j + 1) * (size_t)n, n);
    AfcArmaFilter filter = {.order = {.d = order.d, .D = order.D, .period = order.period},
                            .n = n,
                            .missing = history->missing,
                            .variants = 1,
                            .columns = terms,
                            .series = table,
                            .rows = rows};
    afc_arma_filter_prepare(&filter);
    AFC_DISPATCH(afc_arma_filter)(&filter);
    for (size_t j = 0; j <= (size_t)terms; j++) {
        afc_check_interrupts();
        for (size_t t = 0; t < (size_t)n; t++)
            white[j * (size_t)n + t] = filter.innovations[t * (size_t)filter.width + j];
    }
    *scored = (int)filter.scored[0];
    afc_scope_close(scope);
    return white;
}

static double root_mean_square(const double *values, int n)
{
    return sqrt(afc_dot(values, values, n) / n);
}

/* The size under which what is left of a column of the table counts as nothing. */
static double negligible(const AfcSarimaHistory *history, const double *differences, int n)
{
    bool leaks = history->missing && n < history->n;
    return ROUNDING + (leaks ? GAP_LEAK * root_mean_square(differences, n) : 0);
}

/*
 * A holiday on a fixed date belongs to the season. Its share of a month differs from year to year
 * too little for an effect to be told.
 */
static void clear_empty_terms(const AfcSarimaHistory *history,
                              const AfcSarimaRegression *regression, const double *table,
                              double *white)
{
    const AfcSarimaColumns *columns = &history->columns;
    int n = regression->sample.n;
    for (int j = 0; j < columns->count; j++) {
        int place = 1 + regression->constant + j;
        size_t at = (size_t)place * (size_t)n;
        double least = negligible(history, table + at, n);
        afc_check_interrupts();
        if (j >= columns->first_holiday && j < columns->first_fourier)
            least += LEAST_HOLIDAY_SHARE * root_mean_square(columns->at[j], history->n) /
                     regression->units[place];
        if (root_mean_square(white + at, n) < least)
            memset(white + at, 0, (size_t)n * sizeof *white);
    }
}

static AfcStatus least_squares(const double *table, int n, int terms, AfcQrSolution *solution)
{
    if (terms == 0) {
        *solution = (AfcQrSolution){.residual_norm = sqrt(afc_dot(table, table, n))};
        return AFC_OK;
    }
    AfcQr *qr = afc_qr_new(terms, false);
    qr->is_rough = true; /* the climb goes on from its solution */
    afc_qr_add_rows(qr, table + n, n, table, n);
    return afc_qr_solve(qr, solution);
}

/* Rounding hides the last bits, in which the same series in other units would differ. */
static void round_off(double *values, int n, double scale)
{
    constexpr double shift = 0x1.8p22; /* adding it leaves 30 bits after the point */
    for (int t = 0; t < n; t++)
        values[t] = (values[t] * scale + shift) - shift;
}

/* The table has y and then the terms, n values each. Its y becomes the sample's series. */
static void make_sample(AfcSarimaRegression *regression, double *table, int n, int terms)
{
    const AfcQrSolution *solution = &regression->solution;
    double root = sqrt(regression->scored), *rows = new_rows(n, solution->rank);
    double *column = AFC_NEW(double, terms > 0 ? n : 0);
    for (int j = 0, kept = 0; j < terms; j++) {
        if (solution->redundant[j])
            continue;
        afc_axpy(-solution->coefficients[j], table + (size_t)(j + 1) * (size_t)n, table, n);
        memset(column, 0, (size_t)n * sizeof *column);
        afc_add_product(table + n, n, n, j + 1, solution->inverse + j * terms, column);
        round_off(column, n, root);
        set_column(rows, solution->rank, kept++, column, n);
    }
    round_off(table, n, regression->unit > 0 ? root / solution->residual_norm : 0);
    regression->sample.series = table;
    regression->sample.columns = solution->rank;
    regression->sample.rows = rows;
}

AfcStatus afc_sarima_regress(const AfcSarimaHistory *history, AfcOrder order, bool constant,
                             AfcSarimaRegression *regression)
{
    int n = history->n - afc_order_lost(order), terms = constant + history->columns.count;
    assert(n > 0);
    *regression = (AfcSarimaRegression){.sample = {.n = n, .missing = history->missing},
                                        .constant = constant,
                                        .terms = terms,
                                        .scored = n,
                                        .units = afc_filled(1, (size_t)terms + 1)};
    double *table = AFC_NEW(double, (size_t)n *(size_t)(terms + 1));
    regression->units[0] = normalise(history, history->y, order, table);
    for (int t = 0; t < n && constant; t++)
        table[n + t] = 1;
    for (int j = 1 + constant; j <= terms; j++)
        regression->units[j] = normalise(history, history->columns.at[j - 1 - constant], order,
                                         table + (size_t)j * (size_t)n);

    double *white =
        history->missing ? whiten(history, order, table, n, terms, &regression->scored) : table;
    clear_empty_terms(history, regression, table, white);
    AFC_TRY(least_squares(white, n, terms, &regression->solution));
    double rest = regression->solution.residual_norm / sqrt(afc_max(regression->scored, 1));
    regression->unit = rest > negligible(history, table, n) ? rest * regression->units[0] : 0;
    make_sample(regression, table, n, terms);
    return AFC_OK;
}

double afc_sarima_log_likelihood(const AfcSarimaRegression *regression, const AfcArmaFit *fit)
{
    return fit->log_likelihood - fit->scored * log(regression->unit);
}

static void store_term(const AfcSarimaRegression *regression, int term, const double *weights,
                       const double *covariance, int size, double *estimate, double *error)
{
    const AfcQrSolution *solution = &regression->solution;
    int rank = solution->rank;
    AfcScope *scope = afc_scope_open();
    double *row = AFC_NEW(double, rank), unit = regression->units[0] / regression->units[term + 1];
    double scale = regression->unit > 0 ? solution->residual_norm : 0;
    for (int j = 0, kept = 0; j < regression->terms; j++)
        if (!solution->redundant[j])
            row[kept++] = solution->inverse[j * regression->terms + term] * scale;
    *estimate = (solution->coefficients[term] + afc_dot(row, weights, rank)) * unit;
    double variance = 0;
    for (int j = 0; j < rank && covariance; j++)
        variance += row[j] * afc_dot(covariance + j * size, row, rank);
    *error = covariance ? sqrt(variance) * unit : NAN;
    afc_scope_close(scope);
}

void afc_sarima_store(const AfcSarimaRegression *regression, const AfcArmaFit *fit,
                      const double *covariance, AfcSarimaState *state)
{
    AfcOrder order = fit->order;
    int first = afc_order_coefficients(order), size = first + regression->sample.columns;
    int count = first + regression->terms;
    double *estimates = afc_filled(NAN, (size_t)count), *errors = afc_filled(NAN, (size_t)count);
    for (int i = 0; i < first; i++) {
        estimates[i] = fit->parameters[i];
        errors[i] = covariance ? sqrt(covariance[i * size + i]) : NAN;
    }
    for (int j = 0; j < regression->terms; j++)
        if (!regression->solution.redundant[j])
            store_term(regression, j, fit->parameters + first,
                       covariance ? covariance + first * size + first : nullptr, size,
                       &estimates[first + j], &errors[first + j]);
    state->p = order.p;
    state->d = order.d;
    state->q = order.q;
    state->P = order.P;
    state->D = order.D;
    state->Q = order.Q;
    state->period = order.period;
    state->constant = regression->constant;
    state->estimates = (AfcReals){count, estimates};
    state->errors = (AfcReals){count, errors};
    state->sigma = sqrt(fit->variance) * regression->unit;
    state->log_likelihood = regression->unit > 0 ? afc_sarima_log_likelihood(regression, fit) : NAN;
    state->scored = regression->scored;
}
