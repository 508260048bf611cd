#include "kinds/wrappers/own_lags/reference.h"

#include "numeric/stats/interpolate.h"
#include "numeric/stats/seasonal.h"
#include "numeric/stats/summary.h"

/* The level starts at the mean of this many values. */
constexpr int STARTING_VALUES = 6;
/* Dividing by a smaller seasonal factor would turn noise into huge values. */
constexpr double LEAST_RATIO = 1e-3;
/* Errors whose logarithms are this close are equal, and the simpler reference stays. */
constexpr double TIE = 1e-6;
/* An error below this share of the values' size is rounding. */
constexpr double ROUNDING = 1e-9;

/* At 1 the first lag would be the level itself, and tell the learner nothing. */
static const double smoothings[] = {0.03, 0.1, 0.2, 0.3, 0.45, 0.6, 0.75, 0.9};

static const AfcField fields[] = {
    AFC_ANY_REAL(AfcReference, pattern, AFC_LIST(1, AFC_MAX_PERIOD)),
    AFC_FLAG(AfcReference, multiplicative),
    AFC_REAL(AfcReference, smoothing, 0, 1),
    AFC_ANY_REAL(AfcReference, drift),
    AFC_ANY_REAL(AfcReference, mean),
    AFC_REAL(AfcReference, deviation, 0, DBL_MAX),
};

AFC_DEFINE_RECORD(afc_reference_record, AfcReference, fields);

static bool can_divide(const AfcReference *reference)
{
    for (int phase = 0; reference->multiplicative && phase < reference->pattern.count; phase++)
        if (!(reference->pattern.at[phase] >= LEAST_RATIO))
            return false;
    return true;
}

AfcStatus afc_reference_check(const AfcReference *reference)
{
    return can_divide(reference)
               ? AFC_OK
               : afc_fail(AFC_ARGUMENT, "a multiplicative pattern must be at least %g",
                          LEAST_RATIO);
}

/* Leaves the gaps in `adjusted`, and the level unset. */
static AfcTrack adjust(const AfcReference *reference, const AfcData *data, int64_t offset)
{
    int slots = data->n + data->horizon + 1, period = reference->pattern.count;
    AfcTrack track = {AFC_NEW(double, slots), AFC_NEW(double, slots), AFC_NEW(double, slots)};
    afc_check_interrupts();
    for (int t = 0, phase = (int)afc_floor_mod(offset, period); t < slots; t++) {
        track.season[t] = reference->pattern.at[phase];
        phase = phase + 1 < period ? phase + 1 : 0;
    }
    for (int t = 0; t < data->n; t++)
        track.adjusted[t] =
            reference->multiplicative ? data->y[t] / track.season[t] : data->y[t] - track.season[t];
    return track;
}

static void smooth(const AfcReference *reference, int n, const AfcTrack *track)
{
    double start[STARTING_VALUES] = {};
    int count = afc_min(n, STARTING_VALUES);
    for (int t = 0; t < count; t++)
        start[t] = track->adjusted[t] - t * reference->drift;
    double level = reference->smoothing > 0 ? afc_mean(start, count) : reference->mean;
    afc_check_interrupts();
    for (int t = 0; t < n; t++) {
        track->level[t] = level;
        level = afc_next_level(reference, level,
                               isnan(track->adjusted[t]) ? level : track->adjusted[t]);
    }
    track->level[n] = level;
}

AfcTrack afc_track(const AfcReference *reference, const AfcData *data, int64_t offset)
{
    AfcTrack track = adjust(reference, data, offset);
    smooth(reference, data->n, &track);
    for (int t = 0; t < data->n; t++)
        if (isnan(track.adjusted[t]))
            track.adjusted[t] = track.level[t];
    return track;
}

/* The root mean square error of the level's forecasts `ahead` steps on, in y's units. */
static double level_error(const AfcReference *reference, const AfcTrack *track, int n, int ahead,
                          double *errors)
{
    smooth(reference, n, track);
    for (int t = ahead - 1; t < n; t++) {
        double expected = track->level[t + 1 - ahead] + (ahead - 1) * reference->drift;
        errors[t + 1 - ahead] =
            (track->adjusted[t] - expected) * (reference->multiplicative ? track->season[t] : 1);
    }
    return afc_root_mean_square(errors, n + 1 - ahead);
}

/* Chooses the level for the reference's pattern, and returns its one-step error. */
static double learn_level(const AfcData *data, AfcReference *reference)
{
    AfcScope *scope = afc_scope_open();
    int n = data->n;
    AfcTrack track = adjust(reference, data, 0);
    double *errors = AFC_NEW(double, n), least = INFINITY;
    reference->mean = afc_mean(track.adjusted, n);
    reference->deviation = afc_standard_deviation(track.adjusted, n);
    AfcReference trial = *reference, fixed = *reference;
    trial.drift = afc_slope(track.adjusted, n);
    for (int k = 0; k < AFC_COUNT(smoothings); k++) {
        trial.smoothing = smoothings[k];
        double error = level_error(&trial, &track, n, 1, errors);
        if (error < (1 - TIE) * least) {
            least = error;
            *reference = trial;
        }
    }
    /* The mean is kept if it does as well one step ahead, or clearly better several steps ahead. */
    double about_mean = level_error(&fixed, &track, n, 1, errors);
    double distant = level_error(reference, &track, n, afc_max(1, afc_min(n / 20, 12)), errors);
    if (about_mean <= (1 + 1.0 / n) * least || about_mean < 0.85 * distant)
        *reference = fixed;
    afc_scope_close(scope);
    return fmin(least, about_mean);
}

static int candidate_periods(const AfcData *data, int chosen, int periods[AFC_MAX_CYCLES])
{
    AfcCycles cycles = {.count = 1, .at[0].period = chosen};
    if (chosen == AFC_UNSET)
        cycles = afc_cycles(data->step);
    int kept = 0;
    for (int k = 0; k < cycles.count; k++) {
        int period = (int)lround(cycles.at[k].period);
        /* A longer pattern must hold the shortest, as 364 days hold the week. */
        if (kept > 0)
            period -= period % periods[0];
        if (period > 1 && 2 * period <= data->n)
            periods[kept++] = period;
    }
    return kept;
}

AfcReference afc_flat_reference(const AfcData *data, int period)
{
    int periods[AFC_MAX_CYCLES], count = candidate_periods(data, period, periods);
    int longest = count > 0 ? periods[count - 1] : 1;
    return (AfcReference){.pattern = {longest, AFC_NEW(double, longest)},
                          .mean = afc_mean(data->y, data->n),
                          .deviation = afc_standard_deviation(data->y, data->n)};
}

double afc_learn_reference(const AfcData *data, int period, AfcReference *reference)
{
    int periods[AFC_MAX_CYCLES], count = candidate_periods(data, period, periods);
    double least, greatest, known = afc_count_known(data->y, data->n);
    afc_range(data->y, data->n, &least, &greatest);
    double rounding = ROUNDING * fmax(fabs(least), fabs(greatest));

    *reference = (AfcReference){.pattern = {1, AFC_NEW(double, 1)}};
    double error = learn_level(data, reference), best_score = log(fmax(error, rounding));
    for (int k = 0; k < count; k++) {
        const double *whole = afc_interpolate(data->y, data->n, periods[k]);
        for (int ratios = 0; ratios <= (least > 0); ratios++) {
            AfcReference trial = {
                {periods[k], afc_seasonal_pattern(whole, data->n, periods[k], ratios, nullptr)},
                ratios};
            if (!can_divide(&trial))
                continue;
            /* Akaike's criterion, for each observation and halved. */
            double trial_error = learn_level(data, &trial);
            double score = log(fmax(trial_error, rounding)) + (periods[k] - 1) / (double)data->n +
                           ratios / known;
            if (score < best_score - TIE) {
                best_score = score;
                error = trial_error;
                *reference = trial;
            }
        }
    }
    return error > rounding ? error : 0;
}
