/*
 * At each kept lead, a ridge regression of the pickup on its terms, drawn toward the prior weights.
 * It is made robust by Huber's weights and iteration. A sold-out departure would have gained more
 * with more seats, so it counts only where the estimate falls short of it, as in Powell, "Least
 * absolute deviations estimation for the censored regression model".
 */
#include "kinds/wrappers/bookings/weights.h"

#include "numeric/linalg/linalg.h"
#include "numeric/stats/summary.h"

/* How far a weight is expected to lie from its prior. The ridge is (error / this)^2, by Bayes. */
constexpr double PRIOR_SPREAD = 0.15;

/* Markets differ most in this: early bookings foretell later ones in some, and displace them in
 * others. */
constexpr double PROPORTIONAL_SPREAD = 0.5;

/* Keeps the equations solvable where the curves are exact. The largest final count is 1. */
constexpr double LEAST_RIDGE = 1e-12;

/* A case's weight halves over the learning window, and in the spread over this share of it. */
constexpr double SPREAD_HALF_LIFE = 0.25;

constexpr int ROBUST_ROUNDS = 4;

/* A departure that ends with this share of its capacity has sold out. */
constexpr double SOLD_OUT = 0.99;

/* The mean of |T| at AFC_PICKUP_FREEDOM, which is 3 sqrt(6) / 8. */
constexpr double MEAN_SIZE_OF_T = 0.9185586535436917;
static_assert((int)AFC_PICKUP_FREEDOM == 6);

static const AfcField lead_fields[] = {
    AFC_ANY_REAL(AfcLeadWeights, weights, AFC_LIST(AFC_TERMS, AFC_TERMS)),
    AFC_REAL(AfcLeadWeights, below, 0, DBL_MAX),
    AFC_REAL(AfcLeadWeights, above, 0, DBL_MAX),
    AFC_REAL(AfcLeadWeights, departures, 0, AFC_MAX_LENGTH),
};

AFC_DEFINE_RECORD(afc_lead_weights_record, AfcLeadWeights, lead_fields);

/* A case in the regression of one kept lead, in units of the data's magnitude. */
typedef struct Row {
    const AfcCase *snapshot;
    double terms[AFC_TERMS];
    double pickup, weight;
    bool is_sold_out;
} Row;

typedef AFC_LIST_OF(Row) Rows;

/* The cases within a factor of two of the lead. Those of one departure share a weight of 1. */
static Rows rows_near(AfcCases cases, const AfcData *data, int kept, double unit,
                      double *departures)
{
    const double *ceiling = afc_ceiling(data);
    int window = afc_learning_window(data), first = data->n - window;
    double *shares = AFC_NEW(double, window);
    Rows rows = {.at = AFC_NEW(Row, cases.count)};
    for (int i = 0; i < cases.count; i++) {
        const AfcCase *snapshot = &cases.at[i];
        if (2 * snapshot->lead <= 1 << kept || snapshot->lead >= 2 << kept)
            continue;
        int t = snapshot->slot;
        Row row = {.snapshot = snapshot,
                   .pickup = (data->y[t] - snapshot->on_hand) / unit,
                   .weight = 1 - fabs(log2(snapshot->lead) - kept),
                   .is_sold_out = ceiling && data->y[t] >= SOLD_OUT * ceiling[t]};
        for (int j = 0; j < AFC_TERMS; j++)
            row.terms[j] = snapshot->terms[j] / unit;
        *departures += shares[t - first] == 0;
        shares[t - first] += row.weight;
        AFC_APPEND(rows, row);
    }
    for (int i = 0; i < rows.count; i++) {
        int t = rows.at[i].snapshot->slot;
        rows.at[i].weight *= exp2((double)(t - data->n) / window) / shares[t - first];
    }
    return rows;
}

/* NaN if the departure sold out, and the estimate says so too. */
static double error_of(const Row *row, const double *weights)
{
    double error = row->pickup;
    for (int j = 0; j < AFC_TERMS; j++)
        error -= weights[j] * row->terms[j];
    return row->is_sold_out && error < 0 ? NAN : error;
}

static double prior_spread(AfcTerm term)
{
    return term == AFC_PROPORTIONAL ? PROPORTIONAL_SPREAD : PRIOR_SPREAD;
}

/* One round of reweighted least squares. Errors beyond their median size count as linear. */
static void improve(Rows rows, double *weights)
{
    double *errors = AFC_NEW(double, rows.count);
    for (int i = 0; i < rows.count; i++)
        errors[i] = error_of(&rows.at[i], weights);
    double typical = afc_size_quantile(errors, rows.count, 0.5);

    double matrix[AFC_TERMS * AFC_TERMS] = {}, side[AFC_TERMS] = {};
    for (int i = 0; i < rows.count; i++) {
        const Row *row = &rows.at[i];
        if (isnan(errors[i]))
            continue;
        double weight = row->weight;
        if (fabs(errors[i]) > typical)
            weight *= typical / fabs(errors[i]);
        double beyond_prior = row->pickup;
        for (int j = 0; j < AFC_TERMS; j++)
            beyond_prior -= afc_prior_weights[j] * row->terms[j];
        for (int j = 0; j < AFC_TERMS; j++) {
            side[j] += weight * row->terms[j] * beyond_prior;
            for (int k = j; k < AFC_TERMS; k++)
                matrix[j * AFC_TERMS + k] += weight * row->terms[j] * row->terms[k];
        }
    }
    double ridge[AFC_TERMS];
    for (int j = 0; j < AFC_TERMS; j++)
        ridge[j] = afc_square(typical / prior_spread(j)) + LEAST_RIDGE;
    if (!afc_ridge_solve(matrix, AFC_TERMS, ridge, side))
        return;
    for (int j = 0; j < AFC_TERMS; j++)
        weights[j] = afc_prior_weights[j] + side[j];
}

/* In proportion to the square root of the departure's size. NaN if that is 0. */
static double scaled_error(const AfcCase *snapshot, const double *weights, double final)
{
    double forecast = afc_final_count(snapshot, weights), size = afc_case_size(snapshot, forecast);
    return size > 0 ? (final - forecast) / sqrt(size) : NAN;
}

/* From the mean size of the errors on each side. */
static void measure_spread(Rows rows, const AfcData *data, AfcLeadWeights *kept)
{
    double half_life = SPREAD_HALF_LIFE * afc_learning_window(data);
    double above = 0, below = 0, total = 0;
    for (int i = 0; i < rows.count; i++) {
        const Row *row = &rows.at[i];
        int t = row->snapshot->slot;
        double error = scaled_error(row->snapshot, kept->weights.at, data->y[t]);
        /* Where the seats ran out, the error is unknown. */
        if (isnan(error) || isnan(error_of(row, kept->weights.at)))
            continue;
        double weight = row->weight * exp2((t - data->n) / half_life);
        above += weight * fmax(error, 0);
        below += weight * fmax(-error, 0);
        total += weight;
    }
    if (total == 0)
        return;
    /* The weights were fitted to these errors, so new ones will be larger, as in Akaike's FPE. */
    double optimism = 1 + AFC_TERMS / (kept->departures + AFC_TERMS);
    double factor = 2 * optimism / (MEAN_SIZE_OF_T * total);
    /* A run of errors on one side may be chance, so each side leans toward their mean. */
    kept->above = factor * (2 * above + below) / 3;
    kept->below = factor * (above + 2 * below) / 3;
}

AfcWeightsByLead afc_learn_weights(AfcCases cases, const AfcData *data)
{
    double unit = afc_magnitude(data->y, data->n);
    AfcWeightsByLead by_lead = {.at = AFC_NEW(AfcLeadWeights, AFC_KEPT_LEADS)};
    for (int k = 0; k < AFC_KEPT_LEADS; k++) {
        afc_check_interrupts();
        AfcLeadWeights kept = {.weights = {AFC_TERMS, afc_copy(afc_prior_weights, AFC_TERMS)}};
        AfcScope *scope = afc_scope_open();
        Rows rows = rows_near(cases, data, k, unit, &kept.departures);
        for (int round = 0; round < ROBUST_ROUNDS && rows.count > 0; round++)
            improve(rows, kept.weights.at);
        if (rows.count > 0)
            measure_spread(rows, data, &kept);
        afc_scope_close(scope);
        AFC_APPEND(by_lead, kept);
    }
    return by_lead;
}

AfcLeadWeights afc_weights_at(const AfcWeightsByLead *by_lead, int lead, double *weights)
{
    assert(by_lead->count == AFC_KEPT_LEADS && lead >= 1 && lead <= AFC_LONGEST_LEAD);
    int k = afc_min(ilogb(lead), AFC_KEPT_LEADS - 2);
    const AfcLeadWeights *near = &by_lead->at[k], *far = &by_lead->at[k + 1];
    double share = log2(lead) - k;
    for (int j = 0; j < AFC_TERMS; j++)
        weights[j] = (1 - share) * near->weights.at[j] + share * far->weights.at[j];
    AfcLeadWeights between = {.weights = {AFC_TERMS, weights},
                              .departures =
                                  (1 - share) * near->departures + share * far->departures};
    /* A lead without cases has no spread to offer. */
    if (near->departures == 0 || far->departures == 0)
        share = near->departures == 0;
    between.below = (1 - share) * near->below + share * far->below;
    between.above = (1 - share) * near->above + share * far->above;
    return between;
}

/*
 * If a share c of each error carries over, two errors h steps ahead have the correlation
 * r = (c + h c^2) / (1 + h c^2). This solves that for c, with the r of departures that were
 * forecast on the same day. Signs are enough: r = sin(pi/2 * their mean product), by Sheppard.
 */
double afc_error_carry_over(AfcCases cases, const AfcData *data, AfcWeightsByLead by_lead)
{
    double agreement = 0, steps = 0, before = 0, weights[AFC_TERMS];
    int pairs = 0;
    for (int i = 0; i < cases.count; i++) {
        const AfcCase *snapshot = &cases.at[i];
        afc_weights_at(&by_lead, snapshot->lead, weights);
        double error = data->y[snapshot->slot] - afc_final_count(snapshot, weights);
        double sign = (error > 0) - (error < 0);
        if (i > 0 && snapshot->day - snapshot->lead == cases.at[i - 1].day - cases.at[i - 1].lead) {
            agreement += sign * before;
            steps += snapshot->lead / afc_step_days(data->step);
            pairs++;
        }
        before = sign;
    }
    if (pairs == 0)
        return 0;
    double r = afc_clamp(sin(M_PI_2 * agreement / pairs), 0, 1), h = steps / pairs;
    return fmin(2 * r / (1 + sqrt(1 + 4 * h * r * (1 - r))), 1);
}
