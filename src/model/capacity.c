#include "model/capacity.h"

AfcData afc_without_capacity(const AfcData *data)
{
    int column = afc_find_role(data, AFC_CAPACITY);
    if (column < 0)
        return *data;
    AfcData rest = afc_without_regressors(data);
    size_t slots = (size_t)data->n + (size_t)data->horizon;
    double *x = AFC_NEW(double, slots *(size_t)(data->regressors - 1));
    AfcRole *roles = AFC_NEW(AfcRole, data->regressors);
    for (int j = 0; j < data->regressors; j++) {
        if (j == column)
            continue;
        memcpy(x + (size_t)rest.regressors * slots, afc_regressor(data, j), slots * sizeof *x);
        roles[rest.regressors++] = afc_role(data, j);
    }
    rest.x = x;
    rest.x_stride = (int)slots;
    rest.roles = roles;
    return rest;
}

AfcStatus afc_check_capacity(const AfcData *data)
{
    int column = afc_find_role(data, AFC_CAPACITY), flown = 0, over = 0;
    if (column < 0)
        return AFC_OK;
    const double *capacity = afc_regressor(data, column);
    for (int t = 0; t < data->n + data->horizon; t++) {
        if (capacity[t] < 0)
            return afc_hint(
                afc_fail(AFC_DATA, "the capacity is %g at %s", capacity[t], afc_label(data, t)),
                "Use 0 for no service, and NULL for a capacity that is unknown.");
        if (t < data->n && data->y[t] > 0 && capacity[t] > 0) {
            flown++;
            /* A full flight is not over its seats for the rounding of a product. */
            over += data->y[t] > data->most * capacity[t] * (1 + 1e-9);
        }
    }
    if (2 * over <= flown)
        return AFC_OK;
    return afc_hint(afc_fail(AFC_DATA, "y is over %g times its capacity in %d of %d periods",
                             data->most, over, flown),
                    "Check which regressor is the capacity. If it is in other units, such as "
                    "flights, give capacity() a higher most, or most => NULL.");
}

AfcData afc_as_load_factors(const AfcData *data)
{
    int column = afc_find_role(data, AFC_CAPACITY);
    if (column < 0)
        return *data;
    const double *capacity = afc_regressor(data, column);
    double *loads = AFC_NEW(double, data->n);
    for (int t = 0; t < data->n; t++)
        loads[t] = capacity[t] > 0 ? data->y[t] / capacity[t] : NAN;
    AfcData rest = afc_without_capacity(data);
    rest.y = loads;
    return rest;
}
