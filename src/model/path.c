#include "model/path.h"

#include <stdarg.h>
#include <stdio.h>

AfcPath *afc_path_new(const AfcData *data, AfcWant want)
{
    size_t length = (size_t)data->n + (size_t)data->horizon;
    AfcPath *path = AFC_NEW(AfcPath, 1);
    path->want = want;
    path->value = afc_filled(NAN, length);
    path->spread = afc_filled(NAN, length);
    path->power = 1;
    path->freedom = INFINITY;
    /* Missing values at the end of the history lengthen the horizon that the model sees. */
    path->memory = AFC_NEW(double, afc_min((int)length, AFC_MAX_MEMORY));
    if (want == AFC_WANT_COMPONENTS) {
        path->seasonal = AFC_NEW(double, length);
        path->holiday = AFC_NEW(double, length);
        path->regressors = AFC_NEW(double, length);
    }
    return path;
}

AfcPath *afc_nested_path(const AfcPath *outer, const AfcData *data, AfcWant want)
{
    AfcPath *path = afc_path_new(data, want);
    path->is_trial = outer->is_trial;
    return path;
}

void afc_path_shift(AfcPath *path, int slots)
{
    double **arrays[] = {&path->value, &path->spread, &path->seasonal, &path->holiday,
                         &path->regressors};
    for (int i = 0; i < AFC_COUNT(arrays); i++)
        if (*arrays[i])
            *arrays[i] += slots;
}

void afc_path_title(AfcPath *path, const char *format, ...)
{
    /* Built aside, since a wrapper quotes the title that it replaces. */
    char title[sizeof path->title];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(title, sizeof title, format, arguments);
    va_end(arguments);
    memcpy(path->title, title, (size_t)afc_min(length + 1, sizeof title));
}

void afc_path_note(AfcPath *path, const char *format, ...)
{
    char clause[sizeof path->note];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(clause, sizeof clause, format, arguments);
    va_end(arguments);
    if (!strstr(path->note, clause))
        afc_append(path->note, sizeof path->note, "; ", clause);
}

double afc_path_quantile(const AfcPath *path, int t, double deviate)
{
    double centre = path->value[t], shift = deviate * path->spread[t];
    if (path->power == 1 || centre <= 0)
        return centre + shift;
    /* The inverse Box-Cox transform, written about the centre; the cap keeps it finite. */
    double relative = shift / centre;
    double growth =
        path->power == 0 ? relative : log1p(fmax(path->power * relative, -1)) / path->power;
    return centre * exp(fmin(growth, 50));
}
