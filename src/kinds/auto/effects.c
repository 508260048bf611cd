#include "kinds/auto/effects.h"

#include "kinds/auto/calendar.h"
#include "numeric/linalg/dense.h"
#include "numeric/stats/summary.h"

constexpr double CLOSING_CHANCE =
    0.05;                             /* below which zeros don't coincide with a column by chance */
constexpr double COMMON_ZEROS = 0.05; /* a share of the values */
constexpr int RECENT_VALUES = 24;     /* whose effects the level has absorbed */
constexpr int MOST_EFFECTS = 2 * AFC_MAX_REGRESSORS + AFC_CALENDAR_COLUMNS;

static const AfcField effects_fields[] = {
    AFC_RECORD(AfcEffects, scale, afc_scale_record),
    AFC_ANY_REAL(AfcEffects, regressors, AFC_LIST(0, AFC_MAX_REGRESSORS), AFC_HOLES),
    AFC_ANY_REAL(AfcEffects, centres, AFC_LIST(0, AFC_MAX_REGRESSORS)),
    AFC_REAL(AfcEffects, least, DBL_MIN, DBL_MAX, AFC_LIST(0, AFC_MAX_REGRESSORS), AFC_HOLES,
             AFC_OPTIONAL),
    AFC_ANY_REAL(AfcEffects, holidays, AFC_LIST(0, AFC_MAX_REGRESSORS)),
    AFC_ANY_REAL(AfcEffects, calendar, AFC_LIST(0, AFC_CALENDAR_COLUMNS)),
    AFC_REAL(AfcEffects, errors, 0, DBL_MAX, AFC_LIST(0, MOST_EFFECTS), AFC_HOLES, AFC_OPTIONAL),
    AFC_REAL(AfcEffects, correlations, -1, 1, AFC_LIST(0, AFC_MAX_REGRESSORS *AFC_MAX_REGRESSORS),
             AFC_OPTIONAL, AFC_FOR_SPREAD),
    AFC_INT(AfcEffects, closings, 0, AFC_CLOSES_OTHERWISE, AFC_LIST(0, MOST_EFFECTS), AFC_OPTIONAL),
    AFC_FLAG(AfcEffects, keeps_zeros, AFC_DEFAULT(0)),
};

AFC_DEFINE_RECORD(afc_effects_record, AfcEffects, effects_fields);

AfcStatus afc_design(const AfcData *data, double unit, AfcHolidays holidays, AfcDesign *design)
{
    *design = (AfcDesign){.data = *data, .count = afc_count_size(data, unit, AFC_NEARLY_WHOLE)};
    design->calendar = afc_calendar_applies(data->step) ? afc_calendar_columns(data) : nullptr;
    return afc_holiday_columns(holidays, data, &design->holidays);
}

const double *afc_given_column(const AfcDesign *design, int j)
{
    const AfcData *data = &design->data;
    if (j < data->regressors)
        return afc_regressor(data, j);
    return design->holidays.x + (size_t)(j - data->regressors) * (size_t)(data->n + data->horizon);
}

void afc_find_closings(AfcEffects *effects, const AfcDesign *design, AfcSeasons seasons)
{
    const AfcData *data = &design->data;
    int given = data->regressors + design->holidays.count;
    effects->closings = (AfcInts){given, AFC_NEW(int, given)};
    for (int j = 0; j < given; j++) {
        afc_check_interrupts();
        const double *x = afc_given_column(design, j);
        double values[2] = {}, zeros[2] = {};
        for (int t = 0; t < data->n; t++) {
            values[x[t] != 0] += !isnan(data->y[t]);
            zeros[x[t] != 0] += data->y[t] == 0;
        }
        double share = (zeros[0] + zeros[1]) / (values[0] + values[1]);
        for (int side = 0; side < 2; side++)
            if (zeros[side] == values[side] && pow(share, zeros[side]) < CLOSING_CHANCE)
                effects->closings.at[j] = side ? AFC_CLOSES_OTHERWISE : AFC_CLOSES_AT_ZERO;
    }
    if (data->regressors == 0)
        return;
    AfcDesign trial = *design;
    effects->keeps_zeros = true;
    afc_set_zeros_aside(effects, &trial, seasons);
    int scattered = 0;
    for (int t = 0; t < data->n; t++)
        scattered += trial.data.y[t] == 0;
    effects->keeps_zeros = scattered > COMMON_ZEROS * afc_count_known(trial.data.y, data->n);
}

void afc_set_zeros_aside(const AfcEffects *effects, AfcDesign *design, AfcSeasons seasons)
{
    AfcData *data = &design->data;
    int n = data->n, length = n + data->horizon;
    bool *closed = AFC_NEW(bool, length);
    for (int j = 0; j < afc_min(effects->closings.count, data->regressors + design->holidays.count);
         j++) {
        const double *x = afc_given_column(design, j);
        for (int t = 0; effects->closings.at[j] != AFC_NEVER_CLOSES && t < length; t++)
            closed[t] |= (x[t] == 0) == (effects->closings.at[j] == AFC_CLOSES_AT_ZERO);
    }
    const double *given = data->y;
    double *y = AFC_NEW(double, n);
    for (int t = 0; t < n; t++)
        y[t] = closed[t] ? NAN : given[t];
    data->y = y;
    AfcOperating *operating = &design->operating;
    *operating = afc_read_operating(data, seasons, design->count > 0);
    operating->is_intermittent &= !effects->keeps_zeros;
    for (int t = 0; t < length; t++) {
        bool is_idle = operating->chance[t] < 0.1 || (t < n && operating->stopped[t]);
        if (closed[t])
            operating->chance[t] = operating->share[t] = 0;
        else if (effects->keeps_zeros && !is_idle)
            operating->chance[t] = operating->share[t] = 1;
        else if (t < n && y[t] == 0 && operating->chance[t] < 1)
            y[t] = NAN;
    }
    if (afc_count_known(y, n) == 0)
        data->y = given;
}

static bool is_logged(const AfcEffects *effects, int j)
{
    return j < effects->least.count && !isnan(effects->least.at[j]);
}

double afc_entering(const AfcEffects *effects, int j, double x)
{
    if (is_logged(effects, j) && !isnan(x))
        x = log(fmax(x, effects->least.at[j]));
    return x - effects->centres.at[j];
}

static void add_columns(const double *x, AfcReals weights, int first, int end, int length,
                        double *sum)
{
    for (int j = first; x && j < afc_min(end, weights.count); j++) {
        afc_check_interrupts();
        if (weights.at[j] != 0)
            afc_axpy(weights.at[j], x + (size_t)j * (size_t)length, sum, length);
    }
}

/*
 * In logarithms, a regressor that enters as it is multiplies y by exp(b x). Past the greatest such
 * factor in the history, the factor follows its tangent, and so grows no faster than x.
 */
static void follow_tangent(const AfcEffects *effects, const AfcData *data, double *sums)
{
    int length = data->n + data->horizon;
    double *exponent = AFC_NEW(double, length), greatest = NAN;
    for (int j = 0; j < effects->regressors.count; j++) {
        afc_check_interrupts();
        if (!is_logged(effects, j) && !isnan(effects->regressors.at[j]))
            afc_axpy(effects->regressors.at[j], afc_regressor(data, j), exponent, length);
    }
    for (int t = 0; t < data->n; t++)
        greatest = fmax(greatest, exponent[t]);
    for (int t = data->n; t < length; t++) {
        double excess = exponent[t] - greatest;
        if (excess > 0)
            sums[t] += log1p(excess) - excess;
    }
}

AfcEffectSums afc_sum_effects(const AfcEffects *effects, const AfcDesign *design)
{
    int length = design->data.n + design->data.horizon,
        feasts = afc_calendar_groups[AFC_EASTER].first;
    AfcEffectSums sums = {AFC_NEW(double, length), AFC_NEW(double, length),
                          AFC_NEW(double, length)};
    add_columns(design->holidays.x, effects->holidays, 0, design->holidays.count, length,
                sums.holidays);
    add_columns(design->calendar, effects->calendar, 0, feasts, length, sums.calendar);
    add_columns(design->calendar, effects->calendar, feasts, AFC_CALENDAR_COLUMNS, length,
                sums.holidays);
    for (int j = 0; j < effects->regressors.count; j++) {
        const double *x = afc_regressor(&design->data, j);
        double weight = isnan(effects->regressors.at[j]) ? 0 : effects->regressors.at[j];
        afc_check_interrupts();
        for (int t = 0; t < length; t++) {
            sums.regressors[t] += weight * afc_entering(effects, j, x[t]);
            if (!(is_logged(effects, j) && x[t] < effects->least.at[j]))
                continue;
            /* Below the least x seen, a power under 1 follows its tangent, which has no pole. */
            double ratio = x[t] / effects->least.at[j];
            double factor = weight > 1 ? pow(fmax(ratio, 0), weight) : 1 + weight * (ratio - 1);
            sums.regressors[t] += log(fmax(factor, 1e-300));
        }
    }
    if (effects->scale.logarithmic && design->data.regressors > 0)
        follow_tangent(effects, &design->data, sums.regressors);
    return sums;
}

AfcData afc_without_effects(const AfcEffects *effects, const AfcDesign *design, AfcEffectSums sums)
{
    AfcData plain = afc_without_regressors(&design->data);
    double *y = AFC_NEW(double, plain.n);
    for (int t = 0; t < plain.n; t++) {
        y[t] = afc_moved(effects->scale, plain.y[t],
                         -(sums.regressors[t] + sums.holidays[t] + sums.calendar[t]));
        if (isinf(y[t]))
            y[t] = NAN;
    }
    plain.y = y;
    return plain;
}

/* The variance is d' C d, where d is each column's distance from its recent mean times its error.
 */
double *afc_effect_deviations(const AfcEffects *effects, const AfcDesign *design)
{
    const AfcData *data = &design->data;
    int count = data->regressors, horizon = data->horizon,
        from = afc_max(data->n - RECENT_VALUES, 0);
    int given = afc_min(count + design->holidays.count, effects->errors.count);
    double *deviations = AFC_NEW(double, horizon), *recent = AFC_NEW(double, count),
           *d = AFC_NEW(double, count);
    for (int j = 0; j < count; j++)
        recent[j] =
            afc_entering(effects, j, afc_mean(afc_regressor(data, j) + from, data->n - from));
    for (int h = 0; given > 0 && h < horizon; h++) {
        afc_check_interrupts();
        double variance = 0;
        for (int j = 0; j < given; j++) {
            double x = afc_given_column(design, j)[data->n + h];
            double error = isnan(effects->errors.at[j]) ? 0 : effects->errors.at[j];
            if (j < count)
                d[j] = error * (afc_entering(effects, j, x) - recent[j]);
            else
                variance += afc_square(error * x);
        }
        for (int j = 0; effects->correlations.count == count * count && j < count; j++)
            variance +=
                d[j] * afc_dot(effects->correlations.at + (size_t)j * (size_t)count, d, count);
        deviations[h] = sqrt(fmax(variance, 0));
    }
    return deviations;
}
