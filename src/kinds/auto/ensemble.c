#include "kinds/auto/ensemble.h"

#include "numeric/stats/summary.h"

constexpr double ERROR_POWER =
    12.0; /* a member's weight falls with this power of its one-step error */
constexpr double FINE_ERROR_POWER = 4.0;
constexpr int FEWEST_JUDGED = 6;
constexpr int JUDGED_VALUES = 400;
constexpr double LEAST_SHARE = 0.02;

constexpr double YEARLY_LOG_FAVOUR = 0.01;
constexpr double CYCLE_FAVOUR = 3.0;
constexpr double YEAR_FAVOUR = 6.0;
constexpr double LAGS_FAVOUR = 6.0;
constexpr int LAGS_FROM_PERIOD = 13;

static void propose(AfcMembers *members, AfcMethod method, int cycle, double favour)
{
    AFC_APPEND(*members, (AfcMember){.method = (int)method, .weight = favour, .cycle = cycle});
}

/* Each method that the seasons allow, on both scales, with its weight before any data. */
static AfcMembers candidates(const AfcClean *clean, const AfcData *data, AfcSeasons seasons)
{
    AfcMembers members = {0, AFC_NEW(AfcMember, AFC_MOST_MEMBERS)};
    propose(&members, AFC_STRUCTURAL, 1, 1);
    if (seasons.period > afc_bank_period(seasons))
        propose(&members, AFC_BY_CYCLE, seasons.period, CYCLE_FAVOUR);
    if (seasons.long_period > seasons.period)
        propose(&members, AFC_BY_CYCLE, seasons.long_period, CYCLE_FAVOUR);
    if (clean->zeros.intermittent)
        return members;
    if (seasons.yearly)
        propose(&members, AFC_BY_YEAR, 1, YEAR_FAVOUR);
    if (seasons.period >= LAGS_FROM_PERIOD)
        propose(&members, AFC_BY_LAGS, 1, LAGS_FAVOUR);

    /* Over years, steady growth by a share seldom lasts. */
    double favour = afc_pace(data->step, seasons) == AFC_YEARLY_PACE ? YEARLY_LOG_FAVOUR : 1;
    AfcScale scale = afc_choose_scale(clean->known, data->n);
    for (int i = 0, linear = members.count; scale.logarithmic && i < linear; i++) {
        members.count++;
        AfcMember *twin = &members.at[members.count - 1];
        *twin = members.at[i];
        twin->scale = scale;
        twin->weight *= favour;
    }
    return members;
}

/* Mean absolute one-step errors, over the latest values that every member has a fit for. */
static void measure_errors(AfcMembers members, const AfcClean *clean, const AfcData *data,
                           int first, double *errors)
{
    AfcScope *scope = afc_scope_open();
    const double *fits[AFC_MOST_MEMBERS];
    for (int i = 0; i < members.count; i++)
        fits[i] = afc_member_run(&members.at[i], clean, data).mean;
    for (int t = data->n - 1, judged = 0; t >= first && judged < JUDGED_VALUES; t--) {
        bool is_shared = !isnan(clean->known[t]);
        for (int i = 0; i < members.count; i++)
            is_shared = is_shared && fits[i] && !isnan(fits[i][t]);
        for (int i = 0; is_shared && i < members.count; i++)
            errors[i] += fabs(clean->known[t] - fits[i][t]);
        judged += is_shared;
    }
    afc_scope_close(scope);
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
    for (int i = 0; i < tried.count; i++)
        if (afc_member_fit(&tried.at[i], clean, data, seasons))
            AFC_APPEND(members, tried.at[i]);

    double errors[AFC_MOST_MEMBERS] = {}, least, greatest;
    /* Every member is blind through the first cycle. */
    int first = afc_min(afc_bank_period(seasons) + 2, afc_max(data->n - FEWEST_JUDGED, 0));
    measure_errors(members, clean, data, first, errors);
    afc_range(errors, members.count, &least, &greatest);
    double power = afc_pace(data->step, seasons) == AFC_FINE_PACE ? FINE_ERROR_POWER : ERROR_POWER;
    for (int i = 0; i < members.count; i++)
        members.at[i].weight *= pow((least + 1e-9) / (errors[i] + 1e-9), power);
    share_out(members);

    AfcMembers kept = {1, members.at};
    for (int i = 1; i < members.count; i++)
        if (members.at[i].weight >= LEAST_SHARE)
            AFC_APPEND(kept, members.at[i]);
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
        proportional += member->scale.logarithmic && member->scale.offset == 0 ? member->weight : 0;
        for (int j = 0; j < lags; j++)
            blend.memory[j] += member->weight * each[i].memory[j];
    }
    afc_check_interrupts();
    for (int t = 0; t < length; t++)
        blend_slot(members, each, t, &blend);
    afc_scope_close(scope);
    *power = total > 0 ? 1 - proportional / total : 1;
    return blend;
}
