#include "model/path.h"

#include "numeric/stats/distributions.h"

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
    path->zero = AFC_NEW(double, length);
    path->centre = afc_filled(NAN, length);
    path->skew = AFC_NEW(double, length);
    path->least = afc_filled(NAN, length);
    path->set_aside = AFC_NEW(bool, length);
    /* Missing values at the end of the history lengthen the horizon that the model sees. */
    path->memory = AFC_NEW(double, afc_min((int)length, AFC_MAX_MEMORY));
    if (want == AFC_WANT_COMPONENTS) {
        path->seasonal = AFC_NEW(double, length);
        path->calendar = AFC_NEW(double, length);
        path->holiday = AFC_NEW(double, length);
        path->adjustment = AFC_NEW(double, length);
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
    double **arrays[] = {&path->value,      &path->spread,   &path->zero,      &path->centre,
                         &path->skew,       &path->seasonal, &path->calendar,  &path->holiday,
                         &path->regressors, &path->least,    &path->adjustment};
    for (int i = 0; i < AFC_COUNT(arrays); i++)
        if (*arrays[i])
            *arrays[i] += slots;
    path->set_aside += slots;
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

void afc_path_copy_slot(AfcPath *path, const AfcPath *nested, int t)
{
    path->value[t] = nested->value[t];
    path->spread[t] = nested->spread[t];
    path->zero[t] = nested->zero[t];
    path->centre[t] = nested->centre[t];
    path->skew[t] = nested->skew[t];
    path->set_aside[t] = nested->set_aside[t];
}

void afc_path_move_slot(AfcPath *path, int t, double factor, double amount)
{
    path->value[t] = factor * path->value[t] + amount;
    path->centre[t] = factor * path->centre[t] + amount;
    path->spread[t] *= factor;
    /* The amount is expected whether or not there would have been traffic without it. */
    if (amount != 0 && path->zero[t] > 0.5) {
        path->zero[t] = 0;
        path->centre[t] = NAN;
    }
}

double afc_box_cox_quantile(double centre, double spread, double power, double deviate)
{
    double shift = deviate * spread;
    if (power == 1 || centre <= 0)
        return centre + shift;
    /* The inverse transform, written about the centre; the cap keeps it finite. */
    double relative = shift / centre;
    double growth = power == 0 ? relative : log1p(fmax(power * relative, -1)) / power;
    return centre * exp(fmin(growth, 50));
}

/*
 * A normal deviate with about the same tail as Student's t, and its inverse: Wallace, "Bounds on
 * normal approximations to Student's and the chi-square distributions". A simulation needs them
 * for every value, and the exact ones would cost a hundred times as much.
 */
static double normal_of_student(double deviate, double freedom)
{
    if (isinf(freedom))
        return deviate;
    double size = sqrt(freedom * log1p(afc_square(deviate) / freedom));
    return copysign(size * (8 * freedom + 1) / (8 * freedom + 3), deviate);
}

static double student_of_normal(double deviate, double freedom)
{
    if (isinf(freedom))
        return deviate;
    double size = deviate * (8 * freedom + 3) / (8 * freedom + 1);
    return copysign(sqrt(freedom * expm1(afc_square(size) / freedom)), deviate);
}

double afc_path_quantile(const AfcPath *path, int t, double deviate)
{
    if (isnan(path->value[t]))
        return NAN;
    double zero = path->zero ? path->zero[t] : 0, least = -INFINITY;
    if (zero > 0) {
        /* The tail above the quantile is the same share of y's other values, less the zeros. */
        double freedom = fmax(path->freedom, 1);
        double above = afc_normal_cdf(-normal_of_student(deviate, freedom)) / (1 - zero);
        if (!(above < 1))
            return 0;
        deviate = student_of_normal(-afc_normal_quantile(fmax(above, 1e-15)), freedom);
        least = path->is_count ? 1 : 0;
    }
    double centre = path->centre && !isnan(path->centre[t]) ? path->centre[t] : path->value[t];
    double skew = path->skew ? path->skew[t] : 0;
    double spread = path->spread[t] * (deviate > 0 ? 1 + skew : 1 - skew);
    double quantile = afc_box_cox_quantile(centre, spread, path->power, deviate);
    if (quantile < least)
        return least;
    return path->is_count ? round(quantile) : quantile;
}
