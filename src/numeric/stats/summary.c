#include "numeric/stats/summary.h"

#include "base/util.h"
#include "numeric/stats/random.h"

#include <float.h>

int afc_count_known(const double *values, int n)
{
    int known = 0;
    for (int i = 0; i < n; i++)
        known += !isnan(values[i]);
    return known;
}

int afc_first_known(const double *values, int n)
{
    int first = 0;
    while (first < n && isnan(values[first]))
        first++;
    return first;
}

int afc_known_end(const double *values, int n)
{
    while (n > 0 && isnan(values[n - 1]))
        n--;
    return n;
}

double afc_mean(const double *values, int n)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += isnan(values[i]) ? 0 : values[i];
    int known = afc_count_known(values, n);
    return known > 0 ? sum / known : NAN;
}

static double sum_of_squares(const double *values, int n, double centre)
{
    double sum = 0;
    for (int i = 0; i < n; i++)
        sum += isnan(values[i]) ? 0 : afc_square(values[i] - centre);
    return sum;
}

double afc_root_mean_square(const double *values, int n)
{
    int known = afc_count_known(values, n);
    return known > 0 ? sqrt(sum_of_squares(values, n, 0) / known) : NAN;
}

double afc_standard_deviation(const double *values, int n)
{
    int known = afc_count_known(values, n);
    return known > 1 ? sqrt(sum_of_squares(values, n, afc_mean(values, n)) / (known - 1)) : NAN;
}

void afc_range(const double *values, int n, double *least, double *greatest)
{
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < n; i++) {
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }
    *least = low <= high ? low : NAN;
    *greatest = low <= high ? high : NAN;
}

double afc_magnitude(const double *values, int n)
{
    double least, greatest;
    afc_range(values, n, &least, &greatest);
    return fmax(fmax(-least, greatest), DBL_MIN);
}

bool afc_all_finite(const double *values, size_t count)
{
    bool finite = true;
    for (size_t i = 0; i < count; i++)
        finite &= isfinite(values[i]) != 0;
    return finite;
}

double afc_slope(const double *values, int n)
{
    double mean = afc_mean(values, n), middle = 0, products = 0, squares = 0;
    for (int t = 0; t < n; t++)
        middle += isnan(values[t]) ? 0 : t;
    middle /= afc_count_known(values, n);
    for (int t = 0; t < n; t++) {
        if (!isnan(values[t])) {
            products += (t - middle) * (values[t] - mean);
            squares += afc_square(t - middle);
        }
    }
    return products / squares;
}

/*
 * Hoare's partition of [*left, *right] about a random pivot, so that no ordering is slow.
 * Afterwards values up to *right are at most the pivot, and those from *left are at least the
 * pivot.
 */
static void partition(double *values, int *left, int *right, AfcRandom *random)
{
    int i = *left, j = *right;
    double pivot = values[i + afc_random_below(random, j - i + 1)];
    if (j - i > 10000)
        afc_check_interrupts();
    while (i <= j) {
        while (values[i] < pivot)
            i++;
        while (values[j] > pivot)
            j--;
        if (i <= j) {
            double swapped = values[i];
            values[i++] = values[j];
            values[j--] = swapped;
        }
    }
    *left = i;
    *right = j;
}

double afc_quantile_in_place(double *values, int n, double probability)
{
    assert(n >= 1 && probability >= 0 && probability <= 1);
    double position = probability * (n - 1);
    int rank = (int)position;
    AfcRandom random = {};
    for (int low = 0, high = n - 1; low < high;) {
        int left = low, right = high;
        partition(values, &left, &right, &random);
        if (right < rank)
            low = left;
        if (rank < left)
            high = right;
    }
    if (position == rank)
        return values[rank];
    double next, greatest;
    afc_range(values + rank + 1, n - rank - 1, &next, &greatest);
    return values[rank] + (position - rank) * (next - values[rank]);
}

double afc_quantile(const double *values, int n, double probability)
{
    double small[256];
    AfcScope *scope = n > AFC_COUNT(small) ? afc_scope_open() : nullptr;
    double *known = scope ? AFC_NEW(double, n) : small;
    int count = 0;
    for (int i = 0; i < n; i++)
        if (!isnan(values[i]))
            known[count++] = values[i];
    double quantile = count > 0 ? afc_quantile_in_place(known, count, probability) : NAN;
    if (scope)
        afc_scope_close(scope);
    return quantile;
}

double afc_median(const double *values, int n)
{
    return afc_quantile(values, n, 0.5);
}

static void sort_range(double *values, int low, int high, AfcRandom *random)
{
    while (low < high) {
        int left = low, right = high;
        partition(values, &left, &right, random);
        /* Recursing into the smaller side bounds the depth by log n. */
        if (right - low < high - left) {
            sort_range(values, low, right, random);
            low = left;
        } else {
            sort_range(values, left, high, random);
            high = right;
        }
    }
}

void afc_sort(double *values, int n)
{
    sort_range(values, 0, n - 1, &(AfcRandom){});
}

double afc_small_median(double *values, int count)
{
    for (int i = 1; i < count; i++)
        for (int j = i; j > 0; j--) {
            double low = values[j] < values[j - 1] ? values[j] : values[j - 1];
            values[j] = values[j] < values[j - 1] ? values[j - 1] : values[j];
            values[j - 1] = low;
        }
    return count > 0 ? (values[(count - 1) / 2] + values[count / 2]) / 2 : NAN;
}

double afc_size_quantile(const double *values, int n, double probability)
{
    AfcScope *scope = afc_scope_open();
    double *sizes = AFC_NEW(double, n);
    int count = 0;
    for (int i = 0; i < n; i++)
        if (!isnan(values[i]))
            sizes[count++] = fabs(values[i]);
    double quantile = count > 0 ? afc_quantile_in_place(sizes, count, probability) : NAN;
    afc_scope_close(scope);
    return quantile;
}

double afc_robust_deviation(const double *errors, int n)
{
    constexpr double NORMAL_QUARTILE = 0.6745;
    return afc_size_quantile(errors, n, 0.5) / NORMAL_QUARTILE;
}
