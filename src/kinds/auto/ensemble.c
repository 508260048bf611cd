#include "kinds/auto/ensemble.h"

#include "numeric/stats/summary.h"

constexpr double FEWEST_JUDGED = 6; /* values, below which the errors count for less */
constexpr int JUDGED_VALUES = 400;
constexpr double LEAST_SHARE =
    0.02;                          /* is taken off each weight, which drops the lightest members */
constexpr double CYCLE_ODDS = 3.0; /* of a member against the structural one, before any data */
constexpr double YEAR_ODDS = 6.0;
constexpr double LAGS_ODDS = 6.0;

static void propose(AfcMembers *members, AfcMethod method, int cycle, double odds)
{
    AFC_APPEND(*members, (AfcMember){.method = (int)method, .weight = odds, .cycle = cycle});
}

/* Each method that the seasons allow, on both scales, with its weight before any data. */
static AfcMembers candidates(const AfcClean *clean, const AfcData *data, AfcSeasons seasons)
{
    AfcMembers members = {0, AFC_NEW(AfcMember, AFC_MOST_MEMBERS)};
    propose(&members, AFC_STRUCTURAL, 1, 1);
    if (seasons.period > afc_filtered_period(seasons))
        propose(&members, AFC_BY_CYCLE, seasons.period, CYCLE_ODDS);
    if (seasons.long_period > seasons.period)
        propose(&members, AFC_BY_CYCLE, seasons.long_period, CYCLE_ODDS);
    if (seasons.yearly)
        propose(&members, AFC_BY_YEAR, 1, YEAR_ODDS);
    if (seasons.period > 12)
        propose(&members, AFC_BY_LAGS, 1, LAGS_ODDS);

    AfcScale scale = afc_choose_scale(clean->known, data->n);
    scale.offset = LOGARITHM_OFFSET * afc_mean(clean->known, data->n);
    for (int i = 0, linear = members.count; scale.logarithmic && i < linear; i++) {
        members.count++;
        AfcMember *twin = &members.at[members.count - 1];
        *twin = members.at[i];
        twin->scale = scale;
        twin->weight *= exp(LOGARITHM_ODDS[clean->frequency] + SPARSE_ODDS * clean->sparseness);
    }
    return members;
}

/*
 * Absolute errors, one step and several steps ahead, over the latest values after the first cycle
 * that every member has fits for. Returns the count of those values.
 */
static double measure_errors(const AfcPrediction *fits, int count, const AfcClean *clean,
                             int period, double *errors)
{
    double judged = 0;
    for (int t = clean->n - 1; t > period + 1 && judged < JUDGED_VALUES; t--) {
        double any = clean->known[t], trust = clean->events.trust[t];
        for (int i = 0; i < count; i++)
            any += fits[i].mean[t] + fits[i].ahead[t];
        if (isnan(any))
            continue;
        for (int i = 0; i < count; i++)
            errors[i] += trust * ((1 - HORIZON_SHARE) * fabs(clean->known[t] - fits[i].mean[t]) +
                                  HORIZON_SHARE * fabs(clean->known[t] - fits[i].ahead[t]));
        judged += trust;
    }
    return judged;
}

static void share_out(AfcMembers members)
{
    double total = 0;
    for (int i = 0; i < members.count; i++)
        total += members.at[i].weight;
    for (int i = 0; i < members.count; i++)
        members.at[i].weight = fmax(members.at[i].weight / total, 1e-30);
}

AfcMembers afc_ensemble_fit(const AfcClean *clean, const AfcData *data, AfcSeasons seasons)
{
    AfcMembers tried = candidates(clean, data, seasons), members = {0, tried.at};
    AfcPrediction fits[AFC_MOST_MEMBERS];
    for (int i = 0; i < tried.count; i++) {
        fits[members.count] = afc_member_fit(&tried.at[i], clean, data, seasons);
        if (fits[members.count].mean)
            AFC_APPEND(members, tried.at[i]);
    }

    double errors[AFC_MOST_MEMBERS] = {}, least, greatest;
    double judged =
        measure_errors(fits, members.count, clean, afc_filtered_period(seasons), errors);
    afc_range(errors, members.count, &least, &greatest);
    double power = MEMBER_POWER[clean->frequency] * judged / (judged + FEWEST_JUDGED);
    for (int i = 0; i < members.count; i++)
        members.at[i].weight *= pow((least + 1e-9) / (errors[i] + 1e-9), power);
    share_out(members);

    AfcMembers kept = {0, members.at};
    for (int i = 0; i < members.count; i++) {
        members.at[i].weight = fmax(members.at[i].weight - LEAST_SHARE, 1e-30);
        if (i == 0 || members.at[i].weight > 1e-30)
            AFC_APPEND(kept, members.at[i]);
    }
    share_out(kept);
    return kept;
}

/* The members that have a value share slot t. Their disagreement adds to the spread. */
static void blend_slot(AfcMembers members, const AfcPrediction *each, int t, AfcPrediction *blend)
{
    double total = 0, sum = 0, variance = 0, seasonal_total = 0, seasonal = 0;
    for (int i = 0; i < members.count; i++) {
        if (!each[i].mean || isnan(each[i].mean[t]))
            continue;
        double weight = members.at[i].weight;
        total += weight;
        sum += weight * each[i].mean[t];
        if (each[i].seasonal) {
            seasonal_total += weight;
            seasonal += weight * each[i].seasonal[t];
        }
    }
    blend->mean[t] = total > 0 ? sum / total : NAN;
    for (int i = 0; i < members.count; i++)
        if (each[i].mean && !isnan(each[i].mean[t]))
            variance += members.at[i].weight * (afc_square(each[i].deviation[t]) +
                                                afc_square(each[i].mean[t] - blend->mean[t]));
    blend->deviation[t] = total > 0 ? sqrt(variance / total) : NAN;
    blend->seasonal[t] = seasonal_total > 0 ? seasonal / seasonal_total : 0;
}

AfcPrediction afc_ensemble_run(AfcMembers members, const AfcClean *clean, const AfcData *data,
                               double *power)
{
    int length = data->n + data->horizon, lags = afc_memory_length(data);
    AfcPrediction each[AFC_MOST_MEMBERS];
    AfcPrediction blend = {AFC_NEW(double, length), AFC_NEW(double, length),
                           AFC_NEW(double, length), AFC_NEW(double, lags)};
    AfcScope *scope = afc_scope_open();
    double total = 0, proportional = 0;
    for (int i = 0; i < members.count; i++) {
        const AfcMember *member = &members.at[i];
        each[i] = afc_member_run(member, clean, data);
        if (!each[i].mean)
            continue;
        total += member->weight;
        proportional += member->scale.logarithmic ? member->weight : 0;
        for (int j = 0; j < lags; j++)
            blend.memory[j] += member->weight * each[i].memory[j];
    }
    afc_check_interrupts();
    for (int t = 0; t < length; t++)
        blend_slot(members, each, t, &blend);
    afc_scope_close(scope);
    *power = total > 0 ? 1 - PROPORTIONAL * proportional / total : 1;
    return blend;
}
