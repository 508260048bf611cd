#include "kinds/wrappers/combine/mix.h"

#include "numeric/stats/summary.h"

static void add_member(const AfcPath *member, double weight, int t, AfcPath *path)
{
    path->value[t] += weight * member->value[t];
    if (path->want != AFC_WANT_COMPONENTS)
        return;
    path->seasonal[t] += weight * member->seasonal[t];
    path->holiday[t] += weight * member->holiday[t];
    path->regressors[t] += weight * member->regressors[t];
}

/* The components are those of the middle member, or the mean of the middle two. */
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
    path->value[t] = 0;
    add_member(members[order[(count - 1) / 2]], 0.5, t, path);
    add_member(members[order[count / 2]], 0.5, t, path);
    if (afc_count_known(spreads, count) == count)
        path->spread[t] = afc_quantile_in_place(spreads, count, 0.5);
}

/* Averaging the spreads averages the quantiles: members' errors are taken to move together. */
static void take_mean(const AfcPath *const *members, const double *weights, int count, int t,
                      AfcPath *path)
{
    path->value[t] = path->spread[t] = 0;
    for (int i = 0; i < count; i++) {
        add_member(members[i], weights[i], t, path);
        path->spread[t] += weights[i] * members[i]->spread[t];
    }
}

void afc_mix_paths(const AfcPath *const *members, const double *weights, int count,
                   const AfcData *data, AfcPath *path)
{
    for (int t = path->want ? 0 : data->n; t < data->n + data->horizon; t++) {
        if (t % 64 == 0)
            afc_check_interrupts();
        if (weights)
            take_mean(members, weights, count, t, path);
        else
            take_median(members, count, t, path);
    }
    double curvature = 0, tails = 0;
    for (int i = 0; i < count; i++) {
        const AfcPath *member = members[i];
        double weight = weights ? weights[i] : 1.0 / count;
        curvature += weight * (1 - member->power);
        tails += weight / member->freedom;
        for (int lag = 0; lag < afc_memory_length(data) && member->memory[0] > 0; lag++)
            path->memory[lag] += weight * member->memory[lag] / member->memory[0];
    }
    path->power = 1 - curvature;
    path->freedom = tails > 0 ? 1 / tails : INFINITY;
    path->has_seasonal = true;
}
