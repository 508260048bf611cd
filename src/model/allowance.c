#include "model/allowance.h"

#include "numeric/stats/summary.h"

/*
 * The k-th error weighs k^4, so the last third of the history has 87% of the weight. Such a mean of
 * m squares is as steady as a plain one of (sum w)^2 / sum w^2 = 9 m / 25: Satterthwaite, "An
 * approximate distribution of estimates of variance components".
 */
constexpr double EFFECTIVE_SHARE = 9.0 / 25;

/* The weights don't take the degrees of freedom below this, the fewest at which t has a variance.
 */
constexpr double LEAST_FREEDOM = 3;

/* A slope that has held to within a small error is not expected to change by more such errors. */
constexpr double STEEPEST_CHANGE = 3;

static const AfcField allowance_fields[] = {
    AFC_REAL(AfcAllowance, variance_ratio, 0, 100, AFC_OPTIONAL),
    AFC_ANY_REAL(AfcAllowance, slope, AFC_OPTIONAL),
};

AFC_DEFINE_RECORD(afc_allowance_record, AfcAllowance, allowance_fields);

double afc_recent_variance_ratio(const double *errors, int n)
{
    double per_unit = 1 / afc_magnitude(errors, n);
    double count = 0, squares = 0, weights = 0, weighted = 0;
    for (int t = 0; t < n; t++) {
        if (!isfinite(errors[t]))
            continue;
        double square = afc_square(errors[t] * per_unit), weight = afc_square(afc_square(++count));
        squares += square;
        weights += weight;
        weighted += weight * square;
    }
    return squares > 0 ? (weighted / weights) / (squares / count) : 1;
}

double afc_slope_across_cycles(const double *y, int n, int period)
{
    assert(!isnan(y[0]) && !isnan(y[n - 1]));
    int span = n > period ? period : 1;
    double slope = (afc_mean(y + n - span, span) - afc_mean(y, span)) / afc_max(n - span, 1);
    return isfinite(slope) ? slope : 0;
}

void afc_apply_allowance(AfcAllowance allowance, const AfcTraining *training, const AfcData *data,
                         AfcPath *path)
{
    if (isnan(allowance.variance_ratio) || isnan(allowance.slope) || data->horizon == 0)
        return;
    double *spread = path->spread + data->n;
    double slope = fmin(fabs(allowance.slope), STEEPEST_CHANGE * spread[0]);
    for (int h = 1; h <= data->horizon; h++) {
        double x = (h - 1.0) / training->length;
        double own = spread[h - 1] * sqrt(allowance.variance_ratio * (1 + x));
        spread[h - 1] = hypot(own, slope * h * sqrt(x));
    }
    path->freedom = fmax(EFFECTIVE_SHARE * path->freedom, fmin(path->freedom, LEAST_FREEDOM));
}

double afc_unseen_season_spread(const double *values, int n, AfcPath *path)
{
    double least, greatest;
    afc_range(values, n, &least, &greatest);
    afc_path_note(path, "a season that was never observed is interpolated");
    return (greatest - least) / 4; /* so that a 95% interval is as wide as their range */
}
