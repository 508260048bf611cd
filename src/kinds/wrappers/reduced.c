#include "kinds/wrappers/reduced.h"

double *afc_replace_regressors(const AfcData *data, int count, AfcData *reduced)
{
    int slots = data->n + data->horizon;
    double *x = AFC_NEW(double, (size_t)count *(size_t)slots);
    *reduced = *data;
    reduced->regressors = count;
    reduced->had_regressors |= data->regressors > 0;
    reduced->x = x;
    reduced->x_stride = slots;
    reduced->roles = nullptr;
    reduced->levels = nullptr;
    return x;
}

double *afc_add_regressors(const AfcData *data, int count, AfcData *widened)
{
    double *column = afc_replace_regressors(data, data->regressors + count, widened);
    AfcRole *roles = AFC_NEW(AfcRole, widened->regressors);
    for (int j = 0; j < data->regressors; j++, column += widened->x_stride) {
        afc_check_interrupts();
        memcpy(column, afc_regressor(data, j), (size_t)widened->x_stride * sizeof *column);
        roles[j] = afc_role(data, j);
    }
    widened->roles = roles;
    return column;
}

AfcStatus afc_run_reduced(const AfcModel *model, const AfcModel *fitted, const AfcData *reduced,
                          const char *what, AfcPath *path)
{
    AFC_TRY(afc_run(fitted, reduced, path));
    if (model->training.regressors > 0)
        afc_path_title(path, "%s on %d of %d %s", afc_format("%s", path->title),
                       reduced->regressors, model->training.regressors, what);
    return AFC_OK;
}
