#include "kinds/auto/member.h"

#include "kinds/auto/guide.h"
#include "kinds/auto/structural.h"
#include "numeric/stats/summary.h"

constexpr int DRAWS = 160;
constexpr int FINE_DRAWS = 48;
constexpr int FITTED_VALUES = 600;
constexpr int REACHES_IN_CYCLE = 10;
constexpr double MERIT_POWER = 1.5;
constexpr double MOST_MERIT = 12.0;
constexpr double GUIDE_BOOST =
    1.25; /* the regression understates a slow cycle beside a fast noise */
constexpr double MOST_LEAP = 2.0;
constexpr int FEWEST_GUIDED = 4;
constexpr double WIDEST_DEVIATION = 3.0; /* in logarithms */

const char *const afc_method_names[] = {"structural", "earlier cycles", "earlier years",
                                        "autoregression", nullptr};

static const AfcField member_fields[] = {
    AFC_CHOICE(AfcMember, method, afc_method_names),
    AFC_REAL(AfcMember, weight, 1e-30, 1),
    AFC_RECORD(AfcMember, scale, afc_scale_record),
    AFC_INT(AfcMember, cycle, 1, AFC_MAX_PERIOD),
    AFC_REAL(AfcMember, share, 0, 1),
    AFC_RECORDS(AfcMember, bank, afc_bank_record, AFC_LIST(1, 1), AFC_OPTIONAL),
    AFC_RECORDS(AfcMember, lagged, afc_lags_record, AFC_LIST(1, 1), AFC_OPTIONAL),
};

AFC_DEFINE_RECORD(afc_member_record, AfcMember, member_fields);

AfcStatus afc_member_check(const AfcMember *member)
{
    if (member->method != AFC_BY_LAGS)
        return afc_expect_count("bank", member->bank.count, 1);
    AFC_TRY(afc_expect_count("lagged", member->lagged.count, 1));
    return afc_expect_count("weights", member->lagged.at->weights.count,
                            member->lagged.at->lags.count);
}

AfcPace afc_pace(AfcStep step, AfcSeasons seasons)
{
    double days = afc_step_days(step);
    if (days < 28 || seasons.period > 12)
        return AFC_FINE_PACE;
    if (days < 60 || seasons.period > 6)
        return AFC_MONTHLY_PACE;
    return days < 200 || seasons.period > 1 ? AFC_QUARTERLY_PACE : AFC_YEARLY_PACE;
}

int afc_bank_period(AfcSeasons seasons)
{
    return seasons.period <= AFC_MAX_STRUCTURAL_PERIOD ? seasons.period : 1;
}

/* NULL for a method without one. */
static const double *guide_of(const AfcMember *member, const AfcClean *clean, const AfcData *data)
{
    if (member->method == AFC_STRUCTURAL)
        return nullptr;
    const double *z = afc_scaled(member->scale, clean->filled, data->n);
    return member->method == AFC_BY_YEAR
               ? afc_year_guide(z, clean->known, data)
               : afc_cycle_guide(z, data->n, data->horizon, member->cycle);
}

static AfcBankInput bank_input(const AfcMember *member, const AfcClean *clean, const double *guide,
                               int n)
{
    double *z = afc_scaled(member->scale, clean->known, n);
    for (int t = 0; guide && t < n; t++)
        z[t] -= member->share * guide[t];
    return (AfcBankInput){z, n, clean->restarts};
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
    return afc_clamp(GUIDE_BOOST * (1 - fast / slow), 0, 1);
}

/*
 * One step ahead a smooth cycle hardly matters, so a guide is judged by the movements over a part
 * of its cycle. Their regression gives the share of it to follow, which is small if it is mostly
 * noise, and how much that accounts for changes the member's weight.
 */
static void judge_guide(AfcMember *member, const double *z, const double *guide,
                        const AfcData *data, int period)
{
    int cycle = member->method == AFC_BY_YEAR ? afc_steps_in_year(data->step) : member->cycle;
    int reach = period * afc_max(1, cycle / (REACHES_IN_CYCLE * period));
    double of_z = 1e-18, products = 1e-18, of_guide = 1e-18, count = 0;
    for (int t = afc_max(reach, data->n - 2 * cycle); t < data->n; t++) {
        double movement = z[t] - z[t - reach], foreseen = guide[t] - guide[t - reach];
        if (isnan(movement + foreseen))
            continue;
        of_z += movement * movement;
        products += movement * foreseen;
        of_guide += foreseen * foreseen;
        count++;
    }
    double trust = count / (count + (member->method == AFC_BY_YEAR ? 3 : 1) * reach);
    double share = afc_clamp(GUIDE_BOOST * products / of_guide, 0, 1);
    double expected = member->method == AFC_BY_YEAR ? slow_share(z, data->n, period, cycle) : 1;
    member->share = share = trust * share + (1 - trust) * expected;
    double left = fmax(of_z - share * (2 * products - share * of_guide), of_z / MOST_MERIT);
    member->weight *= pow(of_z / left, MERIT_POWER * trust);
}

bool afc_member_fit(AfcMember *member, const AfcClean *clean, const AfcData *data,
                    AfcSeasons seasons)
{
    int n = data->n;
    if (member->method == AFC_BY_LAGS) {
        member->lagged.at = AFC_NEW(AfcLags, member->lagged.count = 1);
        return afc_lags_fit(member->lagged.at, afc_scaled(member->scale, clean->filled, n),
                            clean->known, n, seasons);
    }
    const double *guide = guide_of(member, clean, data);
    if (guide)
        judge_guide(member, afc_scaled(member->scale, clean->known, n), guide, data,
                    afc_bank_period(seasons));
    AfcBankInput input = bank_input(member, clean, guide, n);
    if (guide && afc_count_known(input.z, n) < FEWEST_GUIDED)
        return false;

    AfcPace pace = afc_pace(data->step, seasons);
    member->bank.at = AFC_NEW(AfcBank, member->bank.count = 1);
    afc_bank_fit(member->bank.at, afc_latest_values(input, FITTED_VALUES), afc_bank_period(seasons),
                 clean->zeros.intermittent ? AFC_TRENDLESS : pace,
                 pace == AFC_FINE_PACE ? FINE_DRAWS : DRAWS);
    return true;
}

static AfcPrediction run_on_scale(const AfcMember *member, const AfcClean *clean,
                                  const AfcData *data)
{
    int n = data->n, length = n + data->horizon;
    if (member->method == AFC_BY_LAGS)
        return afc_lags_run(member->lagged.at, afc_scaled(member->scale, clean->filled, n), n,
                            data->horizon);
    const double *guide = guide_of(member, clean, data);
    AfcBankInput input = bank_input(member, clean, guide, n);
    if (afc_count_known(input.z, n) == 0)
        return (AfcPrediction){};
    AfcPrediction prediction = afc_bank_run(member->bank.at, input, data->horizon);
    double centre = guide ? afc_mean(guide, n) : 0;
    for (int t = 0; guide && t < length; t++) {
        prediction.mean[t] += member->share * guide[t];
        prediction.seasonal[t] += member->share * (guide[t] - centre);
    }
    return prediction;
}

AfcPrediction afc_member_run(const AfcMember *member, const AfcClean *clean, const AfcData *data)
{
    AfcScale scale = member->scale;
    if (!afc_scale_suits(scale, clean->known, data->n))
        return (AfcPrediction){};
    AfcPrediction prediction = run_on_scale(member, clean, data);
    double least, greatest;
    afc_range(clean->known, data->n, &least, &greatest);
    for (int t = 0; prediction.mean && scale.logarithmic && t < data->n + data->horizon; t++) {
        /* No growth stays exponential, least of all one read from a few values. */
        double ahead = afc_max(t - data->n + 2, 1),
               most = MOST_LEAP * greatest * ahead * sqrt(ahead);
        prediction.mean[t] =
            afc_clamp(afc_unscaled(scale, prediction.mean[t]), -scale.offset, most);
        double slope = prediction.mean[t] + scale.offset;
        prediction.deviation[t] = slope * fmin(prediction.deviation[t], WIDEST_DEVIATION);
        if (prediction.seasonal)
            prediction.seasonal[t] = -slope * expm1(fmin(-prediction.seasonal[t], 50));
    }
    return prediction;
}
