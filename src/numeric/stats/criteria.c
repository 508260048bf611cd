#include "numeric/stats/criteria.h"

#include <math.h>
#include <stddef.h>

const char *const afc_criterion_names[] = {"aic", "aicc", "bic", nullptr};

double afc_criterion(AfcCriterion criterion, double log_likelihood, int parameters, int n)
{
    double k = parameters;
    if (criterion == AFC_BIC)
        return -2 * log_likelihood + k * log(n);
    double aic = -2 * log_likelihood + 2 * k;
    if (criterion == AFC_AIC)
        return aic;
    return n > k + 1 ? aic + 2 * k * (k + 1) / (n - k - 1) : INFINITY;
}
