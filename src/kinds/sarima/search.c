/*
 * The stepwise search of Hyndman and Khandakar, "Automatic time series forecasting: the forecast
 * package for R". Every candidate gets the exact likelihood, and starts from the best fit so far.
 */
#include "kinds/sarima/choose.h"
#include "kinds/sarima/arma_predict.h"

/* These four are R's. */
constexpr int MOST_LAGS = 5;
constexpr int MOST_SEASONAL_LAGS = 2;
constexpr int MOST_CANDIDATES = 94;
constexpr double ROOT_MARGIN = 1.01;

constexpr double TIE = 0.01; /* in the criterion; the candidate tried first keeps its place */

/* A long series is searched on its last steps, or cycles if they are more. */
constexpr int MOST_STEPS = 500;
constexpr int FEWEST_CYCLES = 8;

constexpr int MOST_FREE_COLUMNS = 4;   /* that each candidate estimates anew */
constexpr int MOST_PILOT_COLUMNS = 32; /* that the pilot does */

/* Up to this many gaps, or steps, cost so little that each candidate treats them exactly. */
constexpr int FEW_GAPS = 3;
constexpr int FEW_STEPS = 300;

typedef struct Candidate {
    int lags[4]; /* p, q, P, Q */
    int regression;
} Candidate;

typedef struct Search {
    const AfcSarimaHistory *history;
    const AfcSarimaRegression *regressions;
    AfcArmaSample samples[2];
    AfcOrder base;
    Candidate least, most;
    AfcCriterion criterion;
    Candidate tried[MOST_CANDIDATES];
    int tries;
    Candidate best;
    AfcArmaFit fit;
    double score;
} Search;

static AfcOrder order_of(const Search *search, Candidate candidate)
{
    AfcOrder order = search->base;
    order.p = candidate.lags[0];
    order.q = candidate.lags[1];
    order.P = candidate.lags[2];
    order.Q = candidate.lags[3];
    return order;
}

static Candidate within_bounds(const Search *search, Candidate candidate)
{
    for (int i = 0; i < 4; i++)
        candidate.lags[i] =
            afc_min(afc_max(candidate.lags[i], search->least.lags[i]), search->most.lags[i]);
    return candidate;
}

/*
 * A root near the unit circle calls for another difference, or one fewer; given lags are exempt. A
 * seasonal MA factor's margin is per step, since near its edge the season stops adapting.
 */
static bool has_safe_roots(const Search *search, Candidate candidate, const double *coefficients)
{
    double margins[] = {ROOT_MARGIN, ROOT_MARGIN, ROOT_MARGIN,
                        pow(ROOT_MARGIN, afc_min(search->base.period, 12))};
    for (int i = 0; i < 4; coefficients += candidate.lags[i++])
        if (search->least.lags[i] < search->most.lags[i] &&
            !afc_roots_beyond(coefficients, candidate.lags[i], i % 2 ? 1 : -1, margins[i]))
            return false;
    return true;
}

static void start_from_best(const Search *search, Candidate candidate, double *parameters)
{
    const double *from = search->fit.parameters;
    for (int i = 0; i < 4; i++) {
        if (candidate.lags[i] >= search->best.lags[i])
            memcpy(parameters, from, (size_t)search->best.lags[i] * sizeof *from);
        parameters += candidate.lags[i];
        from += search->best.lags[i];
    }
}

/* True if the candidate is new and becomes the best. */
static bool try_candidate(Search *search, Candidate candidate)
{
    candidate = within_bounds(search, candidate);
    for (int i = 0; i < search->tries; i++)
        if (memcmp(&search->tried[i], &candidate, sizeof candidate) == 0)
            return false;
    const AfcSarimaRegression *regression = &search->regressions[candidate.regression];
    const AfcArmaSample *sample = &search->samples[candidate.regression];
    AfcOrder order = order_of(search, candidate);
    int parameters = afc_order_coefficients(order) + regression->sample.columns + 1;
    if (search->tries == MOST_CANDIDATES || parameters + 1 >= regression->scored ||
        !afc_sarima_can_fit(search->history, order))
        return false;
    search->tried[search->tries++] = candidate;

    AfcArmaFit fit = afc_arma_fit_new(order, sample->columns);
    start_from_best(search, candidate, fit.parameters);
    afc_arma_climb(sample, AFC_ARMA_ROUGH, nullptr, &fit);
    double score = afc_criterion(search->criterion, afc_sarima_log_likelihood(regression, &fit),
                                 parameters, fit.scored);
    if (!(score < search->score - TIE) || !has_safe_roots(search, candidate, fit.parameters))
        return false;
    search->best = candidate;
    search->fit = fit;
    search->score = score;
    return true;
}

static bool try_neighbours(Search *search)
{
    static const int moves[][2] = {{-1, 0},  {0, -1}, {1, 0},  {0, 1},
                                   {-1, -1}, {-1, 1}, {1, -1}, {1, 1}};
    for (int first = 2; first >= 0; first -= 2)
        for (int i = 0; i < AFC_COUNT(moves); i++) {
            Candidate next = search->best;
            next.lags[first] += moves[i][0];
            next.lags[first + 1] += moves[i][1];
            if (try_candidate(search, next))
                return true;
        }
    Candidate next = search->best;
    next.regression = search->most.regression - next.regression;
    return try_candidate(search, next);
}

static bool has_costly_gaps(const AfcArmaSample *sample, AfcOrder order)
{
    int gaps = 0;
    for (int t = 0; sample->missing && t < sample->n + afc_order_lost(order); t++)
        gaps += sample->missing[t];
    return gaps > FEW_GAPS && sample->n > FEW_STEPS;
}

/*
 * Keeps each candidate cheap. A long series is searched on its end. Columns keep the weights of a
 * pilot fit, or of least squares if the pilot would be slow or see only the end. Many gaps are
 * bridged by the pilot.
 */
static AfcArmaSample search_sample(const Search *search, AfcArmaSample sample)
{
    int steps = afc_max(MOST_STEPS, FEWEST_CYCLES * search->base.period),
        skipped = sample.n - steps;
    if (skipped > 0) {
        sample.n = steps;
        sample.series += skipped;
        sample.missing = sample.missing ? sample.missing + skipped : nullptr;
    }
    if (skipped > 0 || sample.columns > MOST_PILOT_COLUMNS)
        sample.columns = 0;
    bool bridges = has_costly_gaps(&sample, search->base);
    if (!bridges && sample.columns <= MOST_FREE_COLUMNS)
        return sample;

    Candidate airline = {{1, 1, search->base.D == 0, 1}};
    AfcOrder order = order_of(search, within_bounds(search, airline));
    if (!afc_sarima_can_fit(search->history, order))
        order = order_of(search, search->least);
    AfcArmaFit pilot = afc_arma_fit_new(order, sample.columns);
    afc_arma_climb(&sample, AFC_ARMA_ROUGH, nullptr, &pilot);
    double *series = AFC_NEW(double, sample.n);
    afc_arma_subtract_columns(&sample, pilot.parameters + afc_order_coefficients(order), series);
    if (bridges && isfinite(pilot.log_likelihood)) {
        afc_arma_bridge_gaps(&(AfcArmaProcess){order, pilot.parameters}, sample.missing, series,
                             sample.n);
        sample.missing = nullptr;
    }
    return (AfcArmaSample){sample.n, sample.missing, series};
}

static void set_bounds(Search *search, AfcOrder wanted)
{
    int given[] = {wanted.p, wanted.q, wanted.P, wanted.Q};
    int n = search->regressions[0].scored + afc_order_lost(wanted);
    for (int i = 0; i < 4; i++) {
        int most = i < 2 ? afc_min(MOST_LAGS, n / 3)
                         : afc_min(MOST_SEASONAL_LAGS, n / (3 * wanted.period));
        if (i < 2 && wanted.period > 1 && given[i + 2] != 0)
            most = afc_min(most, wanted.period - 1);
        search->least.lags[i] = afc_max(given[i], 0);
        search->most.lags[i] = given[i] == AFC_UNSET ? most : given[i];
    }
}

int afc_choose_order(const AfcSarimaHistory *history, const AfcSarimaRegression *regressions,
                     int count, AfcOrder wanted, AfcCriterion criterion, AfcArmaFit *start)
{
    static const Candidate openings[] = {
        {{0, 0, 0, 0}}, {{0, 1, 0, 1}}, {{1, 0, 1, 0}}, {{2, 2, 1, 1}}};
    Search search = {.history = history,
                     .regressions = regressions,
                     .base = wanted,
                     .most.regression = count - 1,
                     .criterion = criterion,
                     .score = INFINITY};
    set_bounds(&search, wanted);
    search.best = search.least;
    search.fit = afc_arma_fit_new(order_of(&search, search.least), 0);
    if (memcmp(&search.least, &search.most, sizeof search.least) != 0) {
        for (int i = 0; i < count; i++)
            search.samples[i] = search_sample(&search, regressions[i].sample);
        try_candidate(&search, search.least);
        for (int i = 0; i < AFC_COUNT(openings); i++) {
            Candidate opening = openings[i];
            opening.regression = count - 1;
            try_candidate(&search, opening);
        }
        while (try_neighbours(&search))
            continue;
    }
    *start = afc_arma_fit_new(search.fit.order, regressions[search.best.regression].sample.columns);
    start_from_best(&search, search.best, start->parameters);
    return search.best.regression;
}
