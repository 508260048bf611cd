#include "model/data.h"

#include <inttypes.h>

AfcData afc_slice(const AfcData *data, int from, int n, int horizon)
{
    AfcData slice = *data;
    slice.n = n;
    slice.horizon = horizon;
    slice.y += from;
    slice.start += from;
    if (data->regressors > 0)
        slice.x += from;
    return slice;
}

AfcData afc_without_regressors(const AfcData *data)
{
    AfcData plain = *data;
    plain.regressors = 0;
    plain.x = nullptr;
    plain.roles = nullptr;
    return plain;
}

int afc_find_role(const AfcData *data, AfcRole role)
{
    for (int j = 0; j < data->regressors; j++)
        if (afc_role(data, j) == role)
            return j;
    return -1;
}

AfcData afc_only_capacity(const AfcData *data)
{
    int column = afc_find_role(data, AFC_CAPACITY);
    if (column < 0)
        return afc_without_regressors(data);
    AfcData only = *data;
    only.regressors = 1;
    only.x = afc_regressor(data, column);
    only.roles = data->roles + column;
    return only;
}

const double *afc_ceiling(const AfcData *data)
{
    int column = afc_find_role(data, AFC_CAPACITY);
    if (column < 0)
        return nullptr;
    const double *capacity = afc_regressor(data, column);
    double *ceiling = afc_filled(INFINITY, (size_t)data->n + (size_t)data->horizon);
    for (int t = 0; t < data->n + data->horizon; t++) {
        if (capacity[t] == 0)
            ceiling[t] = 0;
        else if (capacity[t] > 0)
            ceiling[t] = data->most * capacity[t];
    }
    return ceiling;
}

int afc_missing_regressor(const AfcData *data, int t)
{
    for (int j = 0; j < data->regressors; j++)
        if (isnan(afc_regressor(data, j)[t]))
            return j;
    return -1;
}

const char *afc_label(const AfcData *data, int t)
{
    if (data->labeller)
        return data->labeller->label(data->labeller, data->start + t);
    return afc_format("row %" PRId64, data->start + t + 1);
}

double afc_naive_error(const double *y, int n, int period)
{
    double sum = 0;
    int pairs = 0;
    for (int t = period; t < n; t++) {
        double change = fabs(y[t] - y[t - period]);
        if (!isnan(change)) {
            sum += change;
            pairs++;
        }
    }
    if (pairs > 0)
        return sum / pairs;
    return period > 1 ? afc_naive_error(y, n, 1) : NAN;
}
