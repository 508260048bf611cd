#include "kinds/wrappers/drivers/scaled.h"

#include "numeric/stats/summary.h"

AfcData afc_divided(const AfcData *data, const double *factors)
{
    double *y = AFC_NEW(double, data->n);
    for (int t = 0; t < data->n; t++) {
        double quotient = data->y[t] / factors[t];
        y[t] = factors[t] > 0 && isfinite(quotient) ? quotient : NAN;
    }
    AfcData divided = *data;
    divided.y = y;
    divided.pool = nullptr;
    divided.curves = nullptr;
    return divided;
}

void afc_multiply_path(AfcPath *path, const AfcData *data, const double *factors, double usual)
{
    for (int t = 0; t < data->n + data->horizon; t++) {
        if (path->want == AFC_WANT_COMPONENTS) {
            path->seasonal[t] *= usual;
            path->calendar[t] *= usual;
            path->holiday[t] *= usual;
            path->adjustment[t] *= isnan(factors[t]) ? usual : factors[t];
            path->regressors[t] *= usual;
            if (!isnan(path->value[t]))
                path->regressors[t] += (factors[t] - usual) * path->value[t];
        }
        afc_path_move_slot(path, t, factors[t], 0);
    }
    path->is_count = false;
    /* A period whose factor is unknown was not the last one that the nested model saw. */
    int last = afc_known_end(data->y, data->n) - 1;
    if (last >= 0 && factors[last] > 0) {
        path->unfinished.value *= factors[last];
        path->unfinished.spread *= factors[last];
    } else {
        path->unfinished = (AfcUnfinished){};
    }
}
