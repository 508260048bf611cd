#include "model/pool/indices.h"

/* A value counts for at most this many times its series' level, so one slip can't swamp a group. */
constexpr double MOST_OVER_LEVEL = 6;

/* This share of its level is added to each value, which keeps a link finite out of season. */
constexpr double FLOOR = 0.02;

constexpr double MOST_INDEX = 1e12; /* and its inverse is the least */

static int first_slot(const AfcPoolNetwork *network, const AfcPoolMember *member)
{
    return (int)(member->data.start - network->start);
}

static const double *capacity_of(const AfcData *data)
{
    int column = afc_find_role(data, AFC_CAPACITY);
    return column < 0 ? nullptr : afc_regressor(data, column);
}

/* Larger series are steadier, and weigh more: by the root of their size, so that none dominates. */
static void weigh_load_factors(const AfcData *data, int steps, AfcLinkSum *terms)
{
    const double *capacity = capacity_of(data);
    for (int t = 0; t < steps; t++) {
        double load = afc_pooled_value(data, capacity, t);
        if (!isnan(load))
            terms[t] = (AfcLinkSum){load * sqrt(capacity[t]), sqrt(capacity[t]), 1};
    }
}

/* The mean of the known values among the last `steps` before t. */
static double level_before(const double *y, int t, int steps)
{
    double sum = 0;
    int known = 0;
    for (int back = 1; back <= steps; back++) {
        if (!isnan(y[t - back])) {
            sum += y[t - back] / steps;
            known++;
        }
    }
    return sum * ((double)steps / known);
}

/* Weights change once a cycle: ones that followed each value would make the chain drift. */
static void weigh_traffic(const AfcPoolNetwork *network, const AfcPoolMember *member, int steps,
                          AfcLinkSum *terms)
{
    const double *y = member->data.y;
    int cycle = afc_pool_cycle(member->data.step), first = first_slot(network, member);
    int opened = -1, joins = 0, place = (int)afc_floor_mod(member->data.start, cycle);
    double level = NAN, weight = 0;
    for (int t = 0; t < steps && !(y[t] < 0); t++, place = place + 1 == cycle ? 0 : place + 1) {
        if (opened >= 0 && t >= joins && (t == joins || place == 0)) {
            level = level_before(y, t, afc_min(cycle, t - opened));
            weight = 1 / sqrt(level);
            opened = level > 0 ? opened : -1;
        }
        if (opened < 0 && y[t] > 0) {
            /* A new series ramps up for a while; one that is as old as the pool is not new. */
            opened = t;
            joins = t + (first + t == 0 ? 1 : afc_max(cycle / 3, 2));
        }
        if (opened < 0 || t < joins)
            continue;
        bool skips_a_gap = t >= 2 && !network->is_reported[first + t - 1];
        double before = y[skips_a_gap ? t - 2 : t - 1], most = MOST_OVER_LEVEL * level;
        if (!isnan(y[t] + before))
            terms[t] = (AfcLinkSum){weight * (fmin(y[t], most) + FLOOR * level),
                                    weight * (fmin(before, most) + FLOOR * level), 1};
    }
}

/* What the member adds to its groups' sums in each of the first n slots. */
static const AfcLinkSum *terms_of(const AfcPoolNetwork *network, const AfcPoolMember *member, int n)
{
    AfcLinkSum *terms = AFC_NEW(AfcLinkSum, n);
    int first = first_slot(network, member), steps = afc_min(member->data.n, n - first);
    if (steps <= 0)
        return terms;
    if (capacity_of(&member->data))
        weigh_load_factors(&member->data, steps, terms + first);
    else
        weigh_traffic(network, member, steps, terms + first);
    return terms;
}

void afc_sum_groups(AfcPoolNetwork *network)
{
    network->moving_days =
        afc_moving_days(network->members[0]->data.step, network->start, network->n);
    network->is_reported = AFC_NEW(bool, network->n);
    for (int i = 0; i < network->count; i++) {
        const AfcPoolMember *member = network->members[i];
        assert(first_slot(network, member) >= 0 &&
               first_slot(network, member) + member->data.n <= network->n);
        afc_check_interrupts();
        for (int t = 0; t < member->data.n; t++)
            network->is_reported[first_slot(network, member) + t] |= !isnan(member->data.y[t]);
    }
    network->sums = AFC_NEW(AfcLinkSum *, network->groups);
    for (int group = 0; group < network->groups; group++)
        network->sums[group] = AFC_NEW(AfcLinkSum, network->n);
    for (int i = 0; i < network->count; i++) {
        const AfcPoolMember *member = network->members[i];
        AfcScope *scope = afc_scope_open();
        const AfcLinkSum *terms = terms_of(network, member, network->n);
        for (int g = 0; g < network->groups_each; g++) {
            for (int t = 0; t < network->n && member->group[g] >= 0; t++) {
                AfcLinkSum *sum = &network->sums[member->group[g]][t];
                sum->now += terms[t].now;
                sum->before += terms[t].before;
                sum->count += terms[t].count;
            }
        }
        afc_scope_close(scope);
    }
}

static AfcGroupIndex index_without(const AfcLinkSum *sums, const AfcLinkSum *own, int n,
                                   bool is_chain)
{
    double *levels = afc_filled(NAN, (size_t)n), *siblings = AFC_NEW(double, n);
    double level = 1;
    for (int t = 0; sums && t < n; t++) {
        int others = sums[t].count - own[t].count;
        double ratio = (sums[t].now - own[t].now) / (sums[t].before - own[t].before);
        if (others == 0 || !(ratio > 0))
            continue;
        /* The chain's first link starts from the slot before it. */
        if (is_chain && t == 1) {
            levels[0] = 1;
            siblings[0] = others;
        }
        level = afc_clamp(is_chain ? level * ratio : ratio, 1 / MOST_INDEX, MOST_INDEX);
        levels[t] = level;
        siblings[t] = others;
    }
    return (AfcGroupIndex){levels, siblings};
}

AfcPooledHistory afc_indices_without(const AfcPoolNetwork *network, const AfcPoolMember *member,
                                     int n)
{
    assert(n <= network->n);
    AfcPooledHistory history = {.n = n, .groups = network->groups_each};
    const AfcLinkSum *own = terms_of(network, member, n);
    for (int g = 0; g < history.groups; g++) {
        const AfcLinkSum *sums = member->group[g] < 0 ? nullptr : network->sums[member->group[g]];
        history.index[g] = index_without(sums, own, n, !capacity_of(&member->data));
    }
    return history;
}
