/*
 * Each day's shape is compared with that of the same weekday in the weeks around it. The residuals
 * of days that are alike have a common part m, whose squared length is estimated by the mean
 * product of two different years' residuals. Their mean is shrunk to that length, so a storm,
 * which comes once, is not expected again.
 */
#include "kinds/wrappers/by_day/special.h"

#include "numeric/linalg/dense.h"
#include "numeric/stats/summary.h"
#include "time/day_keys.h"

constexpr int MOST_OCCURRENCES = 5;   /* the latest */
constexpr double LEAST_AGREEMENT = 3; /* standard errors of the mean product */
/* A holiday that was given and met once must depart by this many times an ordinary day's squares.
 */
constexpr double LEAST_LONE_SQUARES = 2;

typedef struct Residuals {
    const AfcDays *days;
    double *cells;
    bool *is_known; /* by day */
    double usual;   /* an ordinary day's sum of squares */
    double **special;
} Residuals;

static Residuals measure_residuals(const AfcDays *days)
{
    int n = days->known_end, width = days->per_day;
    Residuals found = {days, AFC_NEW(double, (size_t)n *(size_t)width), AFC_NEW(bool, n), 0,
                       AFC_NEW(double *, days->count)};
    double *squares = afc_filled(NAN, (size_t)n);
    for (int day = 0; day < n; day++) {
        afc_check_interrupts();
        const double *near[4];
        int count = 0;
        for (int other = day - 14; other <= day + 14; other += 7)
            if (other != day && other >= 0 && other < n && days->has_shape[other])
                near[count++] = afc_day_row(days, days->shape, other);
        found.is_known[day] = days->has_shape[day] && count >= 2;
        if (!found.is_known[day])
            continue;
        const double *own = afc_day_row(days, days->shape, day);
        double *residual = afc_day_row(days, found.cells, day);
        for (int slot = 0; slot < width; slot++) {
            /* The median of two to four values. */
            double sum = 0, least = INFINITY, greatest = -INFINITY;
            for (int i = 0; i < count; i++) {
                sum += near[i][slot];
                least = near[i][slot] < least ? near[i][slot] : least;
                greatest = near[i][slot] > greatest ? near[i][slot] : greatest;
            }
            double median = count > 2 ? (sum - least - greatest) / (count - 2) : sum / 2;
            residual[slot] = own[slot] - median;
        }
        squares[day] = afc_dot(residual, residual, width);
    }
    found.usual = afc_median(squares, n);
    return found;
}

/* The part that these days' residuals share, or nullptr if chance explains it. */
static double *common_part(const Residuals *found, const int *alike, int count, bool is_given,
                           double *sum)
{
    int width = found->days->per_day;
    double own_squares = 0;
    memset(sum, 0, (size_t)width * sizeof *sum);
    for (int i = 0; i < count; i++) {
        const double *residual = afc_day_row(found->days, found->cells, alike[i]);
        afc_axpy(1, residual, sum, width);
        own_squares += afc_dot(residual, residual, width);
    }
    double squares = afc_dot(sum, sum, width), shared = squares - LEAST_LONE_SQUARES * found->usual;
    if (count > 1) {
        double pairs = count * (count - 1) / 2.0;
        shared = (squares - own_squares) / (2 * pairs);
        /* Neighbouring slots err together, so a finer step than an hour adds little evidence. */
        double noise = fmax(own_squares / count - shared, found->usual);
        if (shared < LEAST_AGREEMENT * noise / sqrt(pairs * afc_min(width, 24)))
            return nullptr;
    }
    if (!(shared > 0) || (count == 1 && !is_given))
        return nullptr;
    double *common = AFC_NEW(double, width);
    afc_axpy(shared * count / squares, sum, common, width);
    return common;
}

static void add_special_shapes(Residuals *found, AfcDayKeys keys, bool is_given)
{
    const AfcDays *days = found->days;
    struct {
        int count, days[MOST_OCCURRENCES];
        double *common;
    } *alike = afc_alloc((size_t)keys.count, sizeof *alike);
    for (int day = days->known_end - 1; day >= 0; day--) {
        auto same = &alike[keys.of_day[day]];
        if (found->is_known[day] && !found->special[day] && same->count < MOST_OCCURRENCES)
            same->days[same->count++] = day;
    }
    double *scratch = AFC_NEW(double, days->per_day);
    for (int key = 1; key < keys.count; key++) {
        afc_check_interrupts();
        if (alike[key].count > 0)
            alike[key].common =
                common_part(found, alike[key].days, alike[key].count, is_given, scratch);
    }
    for (int day = 0; day < days->count; day++)
        if (!found->special[day])
            found->special[day] = alike[keys.of_day[day]].common;
}

double **afc_take_out_special_shapes(AfcDays *days, AfcHolidays holidays)
{
    /* A day takes its shape from the first of these that has one for it. */
    Residuals found = measure_residuals(days);
    add_special_shapes(&found, afc_keys_by_holiday(holidays, days->first_day, days->count), true);
    for (int feast = 0; feast < AFC_MOVING_FEASTS; feast++)
        add_special_shapes(&found, afc_keys_by_feast(feast, days->first_day, days->count), false);
    add_special_shapes(&found, afc_keys_by_date(days->first_day, days->count), false);
    for (int day = 0; day < days->known_end; day++)
        if (found.special[day] && days->has_shape[day])
            afc_axpy(-1, found.special[day], afc_day_row(days, days->shape, day), days->per_day);
    return found.special;
}
