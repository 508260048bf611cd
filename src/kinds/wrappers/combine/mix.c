#include "kinds/wrappers/combine/mix.h"

#include "numeric/stats/distributions.h"
#include "numeric/stats/summary.h"

/* The members that make up a slot, with weights that sum to 1. */
typedef struct Blend {
    const AfcPath *const *members;
    const double *weights;
    int count;
} Blend;

static void blend_values(Blend blend, int t, AfcPath *path)
{
    double set_aside = 0;
    path->value[t] = 0;
    for (int i = 0; i < blend.count; i++) {
        const AfcPath *member = blend.members[i];
        double weight = blend.weights[i];
        path->value[t] += weight * member->value[t];
        set_aside += weight * member->set_aside[t];
        if (path->want != AFC_WANT_COMPONENTS)
            continue;
        path->seasonal[t] += weight * member->seasonal[t];
        path->calendar[t] += weight * member->calendar[t];
        path->holiday[t] += weight * member->holiday[t];
        path->regressors[t] += weight * member->regressors[t];
        path->adjustment[t] += weight * member->adjustment[t];
    }
    path->set_aside[t] = set_aside > 0.5;
}

/* Among counts, a member that knows no whole numbers gives 0 wherever it would round to that. */
static double chance_of_zero(const AfcPath *member, int t, bool is_count)
{
    double zero = member->zero[t];
    if (!is_count || member->is_count || !(member->spread[t] > 0) || isnan(member->value[t]))
        return zero;
    double below_half = afc_normal_cdf((0.5 - member->value[t]) / member->spread[t]);
    return zero + (1 - zero) * below_half;
}

/*
 * The chance of a zero is the members' mean. The rest of the distribution averages their quantiles,
 * each as far as it expects any traffic: their errors are taken to move together.
 */
static void blend_distributions(Blend blend, int t, AfcPath *path)
{
    bool is_count = false;
    for (int i = 0; i < blend.count; i++)
        is_count |= blend.members[i]->is_count;
    double zero = 0;
    for (int i = 0; i < blend.count; i++)
        zero += blend.weights[i] * chance_of_zero(blend.members[i], t, is_count);
    double centre = 0, spread = 0, lean = 0;
    bool has_centre = zero > 0;
    for (int i = 0; i < blend.count; i++) {
        const AfcPath *member = blend.members[i];
        double weight = blend.weights[i];
        if (zero < 1)
            weight *= (1 - chance_of_zero(member, t, is_count)) / (1 - zero);
        has_centre |= !isnan(member->centre[t]);
        centre += weight * (isnan(member->centre[t]) ? member->value[t] : member->centre[t]);
        spread += weight * member->spread[t];
        lean += weight * member->spread[t] * member->skew[t];
    }
    path->zero[t] = fmin(zero, 1);
    path->centre[t] = has_centre ? centre : NAN;
    path->spread[t] = spread;
    path->skew[t] = spread > 0 ? lean / spread : 0;
}

/* The middle member, or the mean of the middle two, with the median of all the spreads. */
static void take_median(const AfcPath *const *members, int count, int t, AfcPath *path)
{
    int order[AFC_MAX_MEMBERS] = {};
    double spreads[AFC_MAX_MEMBERS];
    for (int i = 0; i < count; i++) {
        double value = members[i]->value[t];
        if (isnan(value))
            return;
        int at = i;
        for (; at > 0 && members[order[at - 1]]->value[t] > value; at--)
            order[at] = order[at - 1];
        order[at] = i;
        spreads[i] = members[i]->spread[t];
    }
    const AfcPath *middle[] = {members[order[(count - 1) / 2]], members[order[count / 2]]};
    Blend blend = {middle, (const double[]){0.5, 0.5}, 2};
    blend_values(blend, t, path);
    blend_distributions(blend, t, path);
    bool has_spreads = afc_count_known(spreads, count) == count;
    path->spread[t] = has_spreads ? afc_quantile_in_place(spreads, count, 0.5) : NAN;
}

/* What holds for the whole path. */
static void blend_errors(const AfcPath *const *members, const double *weights, int count,
                         const AfcData *data, AfcPath *path)
{
    double curvature = 0, tails = 0;
    for (int i = 0; i < count; i++) {
        const AfcPath *member = members[i];
        double weight = weights ? weights[i] : 1.0 / count;
        curvature += weight * (1 - member->power);
        tails += weight / member->freedom;
        for (int lag = 0; lag < afc_memory_length(data) && member->memory[0] > 0; lag++)
            path->memory[lag] += weight * member->memory[lag] / member->memory[0];
        /* These are facts about the data that most kinds never look for: silence is no vote. */
        path->is_count |= member->is_count;
        if (member->unfinished.probability > path->unfinished.probability)
            path->unfinished = member->unfinished;
    }
    path->power = 1 - curvature;
    path->freedom = tails > 0 ? 1 / tails : INFINITY;
}

void afc_mix_paths(const AfcPath *const *members, const double *weights, int count,
                   const AfcData *data, AfcPath *path)
{
    assert(count > 0 && count <= AFC_MAX_MEMBERS);
    for (int t = path->want ? 0 : data->n; t < data->n + data->horizon; t++) {
        if (t % 64 == 0)
            afc_check_interrupts();
        if (weights) {
            blend_values((Blend){members, weights, count}, t, path);
            blend_distributions((Blend){members, weights, count}, t, path);
        } else {
            take_median(members, count, t, path);
        }
    }
    blend_errors(members, weights, count, data, path);
    path->has_seasonal = true;
}
