#include "model/weekdays.h"

#include "numeric/linalg/dense.h"
#include "numeric/stats/interpolate.h"
#include "numeric/stats/seasonal.h"
#include "numeric/stats/summary.h"
#include "time/fourier.h"

#include <float.h>

constexpr int FEWEST_WEEKS = 2;
constexpr int MOST_WEEKS = 12; /* earlier ones belong to another season's schedule */
constexpr int DAYS_PER_WEEK = 7;
constexpr double ROUNDING = 1e-24; /* as a variance, of values no larger than 1 */

/* Akaike's criterion keeps terms that explain over twice what they would by chance. */
static bool beats_chance(double signal, double chance_variance, int terms)
{
    return signal > 2 * terms * chance_variance + ROUNDING;
}

/* 0 unless the step divides a day. */
static int steps_in_week(AfcStep step)
{
    AfcCycles cycles = afc_cycles(step);
    bool has_both = cycles.count > 1 && cycles.at[0].kind == AFC_DAY_CYCLE &&
                    cycles.at[1].kind == AFC_WEEK_CYCLE;
    return has_both ? (int)cycles.at[1].period : 0;
}

AfcWeekdays afc_weekdays(const AfcData *data, const double *y)
{
    int week = steps_in_week(data->step), day = week / DAYS_PER_WEEK;
    if (week == 0 || data->n < FEWEST_WEEKS * week)
        return (AfcWeekdays){};
    int n = afc_min(data->n, MOST_WEEKS * week), first = data->n - n;
    int known = afc_count_known(y + first, n);
    if (known <= day)
        return (AfcWeekdays){};

    double *recent =
        known < n ? afc_interpolate(y + first, n, week) : afc_copy(y + first, (size_t)n);
    double unit = afc_magnitude(recent, n), noise;
    for (int t = 0; t < n; t++)
        recent[t] /= unit;
    const double *pattern = afc_seasonal_pattern(recent, n, week, false, &noise);
    const double *mean_day = afc_seasonal_means(pattern, week, day);

    AfcWeekdays found = {
        .period = week, .day = day, .effects = AFC_NEW(double, week), .weeks = (double)n / week};
    int phase = (int)afc_floor_mod(data->start + first, week);
    for (int i = 0; i < week; i++, phase = afc_next_phase(phase, week)) {
        double effect = pattern[i] - mean_day[i % day];
        found.signal += afc_square(effect) / week;
        found.effects[phase] = effect * unit;
    }
    found.chance_variance = noise / n;
    return beats_chance(found.signal, found.chance_variance, week - day) ? found : (AfcWeekdays){};
}

bool afc_weekdays_exceed_harmonics(const AfcWeekdays *weekdays, int order)
{
    int week = weekdays->period, columns = afc_fourier_count(week, order);
    if (week == 0)
        return false;
    double *effects = afc_copy(weekdays->effects, (size_t)week),
           unit = afc_magnitude(effects, week);
    for (int i = 0; i < week; i++)
        effects[i] /= unit;
    double *waves = AFC_NEW(double, (size_t)columns *(size_t)week), explained = 0;
    afc_fourier_terms(0, week, week, order, waves, (size_t)week);
    /* The waves are orthogonal, each with a sum of squares of week / 2. */
    for (int j = 0; j < columns; j++)
        explained += afc_square(afc_dot(waves + (ptrdiff_t)j * week, effects, week)) * 2 / week;
    double share_left = 1 - explained / afc_dot(effects, effects, week);
    return share_left > sqrt(DBL_EPSILON) &&
           beats_chance(share_left * weekdays->signal, weekdays->chance_variance,
                        week - weekdays->day - columns);
}

int afc_fitting_period(const AfcData *data, int chosen)
{
    int week = chosen > 0 ? 0 : afc_weekdays(data, data->y).period;
    return week > 0 ? week : afc_main_period(data->step, chosen);
}

void afc_note_short_of_weeks(const AfcTraining *training, AfcPath *path)
{
    if (training->length < FEWEST_WEEKS * steps_in_week(afc_training_step(training)))
        afc_path_note(path, "too short to tell the days of the week apart");
}
