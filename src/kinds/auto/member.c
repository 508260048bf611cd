#include "kinds/auto/member.h"

#include "kinds/auto/course.h"
#include "kinds/auto/structural.h"
#include "numeric/stats/summary.h"

constexpr int DRAWS = 64;
constexpr int FINE_DRAWS = 32;
constexpr int REACHES_IN_CYCLE = 10; /* a course is judged by movements over this part of it */
constexpr double MERIT_POWER = 1.5;  /* of the variance that it removes, in the member's weight */
constexpr double MOST_MERIT = 12.0;
constexpr double COURSE_BOOST = 1.25; /* a regression understates a slow cycle beside fast noise */
constexpr int FEWEST_FITTED = 4;
constexpr double WIDEST_DEVIATION = 3.0; /* in logarithms */

const char *const afc_method_names[] = {"structural", "earlier cycles", "earlier years",
                                        "autoregression", nullptr};

static const AfcField member_fields[] = {
    AFC_CHOICE(AfcMember, method, afc_method_names),
    AFC_REAL(AfcMember, weight, 1e-30, 1),
    AFC_RECORD(AfcMember, scale, afc_scale_record),
    AFC_INT(AfcMember, cycle, 1, AFC_MAX_PERIOD),
    AFC_REAL(AfcMember, share, 0, 1),
    AFC_RECORDS(AfcMember, mixture, afc_mixture_record, AFC_LIST(1, 1), AFC_OPTIONAL),
    AFC_RECORDS(AfcMember, lagged, afc_lags_record, AFC_LIST(1, 1), AFC_OPTIONAL),
};

AFC_DEFINE_RECORD(afc_member_record, AfcMember, member_fields);

AfcStatus afc_member_check(const AfcMember *member)
{
    if (member->method != AFC_BY_LAGS)
        return afc_expect_count("mixture", member->mixture.count, 1);
    AFC_TRY(afc_expect_count("lagged", member->lagged.count, 1));
    return afc_expect_count("weights", member->lagged.at->weights.count,
                            member->lagged.at->lags.count);
}

int afc_filtered_period(AfcSeasons seasons)
{
    return seasons.period <= AFC_MAX_STRUCTURAL_PERIOD ? seasons.period : 1;
}

/* NULL for a method without one. */
static const double *course_of(const AfcMember *member, const AfcClean *clean, const AfcData *data)
{
    if (member->method == AFC_STRUCTURAL || member->method == AFC_BY_LAGS)
        return nullptr;
    const double *z = afc_scaled(member->scale, clean->filled, data->n);
    return member->method == AFC_BY_YEAR
               ? afc_year_course(z, clean->usual, data)
               : afc_cycle_course(z, data->n, data->horizon, member->cycle);
}

static AfcMixtureInput mixture_input(const AfcMember *member, const AfcClean *clean,
                                     const double *course, int n)
{
    double *z = afc_scaled(member->scale, clean->known, n);
    for (int t = 0; course && t < n; t++)
        z[t] -= member->share * course[t];
    return (AfcMixtureInput){z,
                             n,
                             clean->events.trust,
                             clean->events.shift,
                             member->scale.logarithmic,
                             clean->frequency,
                             clean->sparseness,
                             clean->events.recovery};
}

/* How much of the movement over a quarter of the cycle is more than that over one short period. */
static double slow_share(const double *z, int n, int period, int cycle)
{
    int reach = period * afc_max(1, cycle / (4 * period));
    double slow = 1e-18, fast = 0;
    for (int t = afc_max(reach, n - cycle); t < n; t++)
        if (!isnan(z[t] + z[t - reach] + z[t - period])) {
            slow += afc_square(z[t] - z[t - reach]);
            fast += afc_square(z[t] - z[t - period]);
        }
    return afc_clamp(COURSE_BOOST * (1 - fast / slow), 0, 1);
}

/*
 * One step ahead a smooth cycle hardly matters, so a course is judged by the movements over a part
 * of its cycle. Their regression gives the share of it to follow, which is small if it is mostly
 * noise, and how much that accounts for changes the member's weight.
 */
static void judge_course(AfcMember *member, const double *z, const double *course,
                         const AfcData *data, int period)
{
    int cycle = member->method == AFC_BY_YEAR ? afc_steps_in_year(data->step) : member->cycle;
    int reach = period * afc_max(1, cycle / (REACHES_IN_CYCLE * period));
    double of_z = 1e-18, products = 1e-18, of_course = 1e-18, count = 0;
    for (int t = afc_max(reach, data->n - 2 * cycle); t < data->n; t++) {
        double movement = z[t] - z[t - reach], foreseen = course[t] - course[t - reach];
        if (isnan(movement + foreseen))
            continue;
        of_z += movement * movement;
        products += movement * foreseen;
        of_course += foreseen * foreseen;
        count++;
    }
    double trust = count / (count + (member->method == AFC_BY_YEAR ? 3 : 1) * reach);
    double share = afc_clamp(COURSE_BOOST * products / of_course, 0, 1);
    double expected = member->method == AFC_BY_YEAR ? slow_share(z, data->n, period, cycle) : 1;
    member->share = share = trust * share + (1 - trust) * expected;
    double left = fmax(of_z - share * (2 * products - share * of_course), of_z / MOST_MERIT);
    member->weight *= pow(of_z / left, MERIT_POWER * trust);
}

/* Adds the course's share to values on the member's scale, and turns them into y's units. */
static void restore(const AfcMember *member, const double *course, double *values, int length)
{
    for (int t = 0; t < length; t++)
        values[t] =
            afc_unscaled(member->scale, values[t] + (course ? member->share * course[t] : 0));
}

AfcPrediction afc_member_fit(AfcMember *member, const AfcClean *clean, const AfcData *data,
                             AfcSeasons seasons)
{
    int n = data->n, period = afc_filtered_period(seasons);
    AfcPrediction fits = {};
    if (member->method == AFC_BY_LAGS) {
        member->lagged = (typeof(member->lagged)){1, AFC_NEW(AfcLags, 1)};
        if (afc_lags_fit(member->lagged.at, afc_scaled(member->scale, clean->filled, n),
                         clean->known, n, seasons))
            fits = afc_member_run(member, clean, data);
        fits.ahead = fits.mean;
        return fits;
    }
    const double *course = course_of(member, clean, data);
    if (course)
        judge_course(member, afc_scaled(member->scale, clean->usual, n), course, data, period);
    AfcMixtureInput input = mixture_input(member, clean, course, n);
    if (course && afc_count_known(input.z, n) < FEWEST_FITTED)
        return fits;
    member->mixture = (typeof(member->mixture)){1, AFC_NEW(AfcMixture, 1)};
    afc_mixture_fit(member->mixture.at, input, period,
                    clean->frequency == AFC_MORE_OFTEN ? FINE_DRAWS : DRAWS, &fits);
    restore(member, course, fits.mean, n);
    restore(member, course, fits.ahead, n);
    return fits;
}

AfcPrediction afc_member_run(const AfcMember *member, const AfcClean *clean, const AfcData *data)
{
    int n = data->n, length = n + data->horizon;
    AfcPrediction prediction = {};
    if (!afc_scale_suits(member->scale, clean->known, n))
        return prediction;
    const double *course = course_of(member, clean, data);
    if (member->method == AFC_BY_LAGS) {
        prediction = afc_lags_run(member->lagged.at, afc_scaled(member->scale, clean->filled, n), n,
                                  data->horizon);
    } else {
        AfcMixtureInput input = mixture_input(member, clean, course, n);
        if (afc_count_known(input.z, n) == 0)
            return prediction;
        prediction = afc_mixture_run(member->mixture.at, input, data->horizon);
    }
    double centre = course ? afc_mean(course, n) : 0;
    for (int t = 0; course && t < length; t++)
        prediction.seasonal[t] += member->share * (course[t] - centre);
    restore(member, course, prediction.mean, length);
    for (int t = 0; member->scale.logarithmic && t < length; t++) {
        double slope = prediction.mean[t] + member->scale.offset;
        prediction.deviation[t] = slope * fmin(prediction.deviation[t], WIDEST_DEVIATION);
        if (prediction.seasonal)
            prediction.seasonal[t] = -slope * expm1(fmin(-prediction.seasonal[t], 50));
    }
    return prediction;
}
