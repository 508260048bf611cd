/*
 * A likelihood with both AR and MA terms often has several peaks, which differ in where a root of
 * each nearly cancels the other. So further climbs start from such pairs around the unit circle.
 */
#include "kinds/sarima/arma_fit.h"

constexpr double RADIUS = 0.9;     /* of the inverse roots */
constexpr double TOLERANCE = 0.01; /* in log-likelihood: enough to tell a higher peak */

typedef struct Start {
    bool seasonal;
    int degree;    /* 1 for a real root, 2 for a complex pair */
    double cosine; /* of its angle */
} Start;

static const Start starts[] = {
    {false, 1, 1},     {false, 1, -1},  {false, 2, 0.87}, {false, 2, 0},
    {false, 2, -0.87}, {false, 2, 0.5}, {false, 2, -0.5}, {true, 1, 1},
};

/* Writes the factor as 1 + sign * (c[0] B + ...). */
static void place_root(Start start, double sign, double *c, int degree)
{
    memset(c, 0, (size_t)degree * sizeof *c);
    c[0] = -sign * start.degree * RADIUS * start.cosine;
    if (start.degree == 2)
        c[1] = sign * RADIUS * RADIUS;
}

void afc_arma_maximise(const AfcArmaSample *sample, AfcArmaFit *fit)
{
    AfcOrder order = fit->order;
    size_t bytes = (size_t)(afc_order_coefficients(order) + sample->columns) * sizeof(double);
    afc_arma_climb(sample, AFC_ARMA_FINE, nullptr, fit);
    bool has_moved = false;
    for (int i = 0; i < AFC_COUNT(starts); i++) {
        Start start = starts[i];
        int ar = start.seasonal ? order.P : order.p, ma = start.seasonal ? order.Q : order.q;
        if (afc_min(ar, ma) < start.degree)
            continue;
        AfcArmaFit other = afc_arma_fit_new(order, sample->columns);
        memcpy(other.parameters, fit->parameters, bytes);
        double *factors = other.parameters + (start.seasonal ? order.p + order.q : 0);
        place_root(start, -1, factors, ar);
        place_root(start, 1, factors + ar, ma);
        afc_arma_climb(sample, TOLERANCE, fit, &other);
        if (other.log_likelihood > fit->log_likelihood + AFC_ARMA_ROUGH) {
            *fit = other;
            has_moved = true;
        }
    }
    if (has_moved)
        afc_arma_climb(sample, AFC_ARMA_FINE, nullptr, fit);
}
