/*
 * Prophet's curve and its posterior mode, on scaled data: Taylor and Letham, "Forecasting at
 * scale".
 *
 *   line(t)  = offset + rate * t + sum of change[j] * max(t - knot[j], 0)
 *   trend(t) = line(t), or capacity / (1 + exp(-line(t)))
 *   y(t)     = trend(t) + X beta, or trend(t) * (1 + X beta); plus normal noise
 */
#ifndef AFC_PROPHET_CURVE_H
#define AFC_PROPHET_CURVE_H

#include "base/util.h"

typedef enum AfcGrowth : int { AFC_LINEAR_GROWTH, AFC_LOGISTIC_GROWTH, AFC_FLAT_GROWTH } AfcGrowth;

/* Slots are read this many at a time, so that they stay in cache; an odd number of cache lines. */
constexpr int AFC_CURVE_CHUNK = 136;

/* The longest cycle of a column: a week of minutes, and more than a year of hours. */
constexpr int AFC_CURVE_LONGEST_CYCLE = 10080;

/*
 * A column of X. One that repeats after `cycle` slots holds only AFC_CURVE_CHUNK more than that, so
 * that a long series' seasons stay in cache. Otherwise `cycle` is 0 and it holds every slot.
 */
typedef struct AfcCurveColumn {
    const double *values;
    int cycle;
} AfcCurveColumn;

/* The column's values from this slot on, for a chunk or up to the last slot. */
static inline const double *afc_column_from(AfcCurveColumn column, int slot)
{
    return column.values + (column.cycle > 0 && slot >= column.cycle ? slot % column.cycle : slot);
}

typedef struct AfcCurve {
    AfcGrowth growth;
    bool multiplicative;
    double capacity;
    int knot_count;
    const double *knots; /* ascending */
    double first, span;  /* slot i lies at t = (first + i) / span */
    int slots;
    int columns;
    AfcCurveColumn *x;
} AfcCurve;

/* Parameters lie in one array: offset, rate, beta, then the changes. */
enum { AFC_CURVE_OFFSET, AFC_CURVE_RATE, AFC_CURVE_BETA };

static inline int afc_curve_changes_at(const AfcCurve *curve)
{
    return AFC_CURVE_BETA + curve->columns;
}

static inline int afc_curve_size(const AfcCurve *curve)
{
    return afc_curve_changes_at(curve) + curve->knot_count;
}

static inline double afc_curve_time(const AfcCurve *curve, int slot)
{
    return (curve->first + slot) / curve->span;
}

static inline double afc_curve_value(const AfcCurve *curve, double trend, double effect)
{
    return trend + (curve->multiplicative ? trend * effect : effect);
}

/* The derivative of that value by the line. */
static inline double afc_curve_derivative(const AfcCurve *curve, double trend, double effect)
{
    double gain = curve->growth == AFC_LOGISTIC_GROWTH ? trend * (1 - trend / curve->capacity) : 1;
    return curve->multiplicative ? gain * (1 + effect) : gain;
}

void afc_curve_trend(const AfcCurve *curve, const double *parameters, double *trend);

/* X beta over the columns [from, to). */
void afc_curve_effect(const AfcCurve *curve, const double *parameters, int from, int to,
                      double *effect);

/* The curve at some parameters, slot by slot. */
typedef struct AfcCurveFit {
    double *trend, *effect;
    double *error; /* times the slot's weight */
} AfcCurveFit;

/*
 * J'J and J'e, where J is the derivative of the values by the parameters, each row times its
 * weight. The time taken hardly grows with the knots.
 */
void afc_curve_normal_equations(const AfcCurve *curve, const AfcCurveFit *fit,
                                const double *weights, double *curvature, double *descent);

typedef struct AfcPosterior {
    const AfcCurve *curve;
    const double *y;           /* NaN is missing */
    const double *weights;     /* multiply the errors; 0 where y is missing */
    int known;                 /* values of y */
    const double *beta_scales; /* the standard deviations of their normal priors */
    double change_scale;       /* of their Laplace prior */
} AfcPosterior;

/* Starting parameters: the trend without changes that fits best, and nothing else. */
double *afc_posterior_start(const AfcPosterior *posterior);

/* Moves the parameters to the mode. Returns the log posterior there, without its constants. */
double afc_posterior_climb(const AfcPosterior *posterior, double *parameters);

#endif
