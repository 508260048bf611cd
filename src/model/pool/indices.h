/*
 * An index of each group's traffic. It is a chain: each step's link is the ratio of two weighted
 * sums, now and a step before, over the members that have both values. So a route that opens or
 * goes unreported doesn't move it. With a capacity it is the members' mean load factor. No value
 * affects an earlier slot.
 */
#ifndef AFC_POOL_INDICES_H
#define AFC_POOL_INDICES_H

#include "model/pool/history.h"

typedef struct AfcPoolMember {
    AfcData data;              /* within the slots of the pool, and with no horizon */
    int group[AFC_MAX_GROUPS]; /* numbered across all keys; -1 if it is alone. The first is 0 */
} AfcPoolMember;

typedef struct AfcLinkSum {
    double now, before;
    int count;
} AfcLinkSum;

/* Series of one step and the same regressors. */
typedef struct AfcPoolNetwork {
    int64_t start; /* the position of slot 0 */
    int n;

    /* In an order that neither the rows' order nor a later value changes among earlier ones. */
    const AfcPoolMember *const *members;
    int count;
    int groups_each, groups;

    /* From afc_sum_groups. */
    bool *is_reported;                /* by slot: some member has a value */
    const AfcMovingDays *moving_days; /* by slot */
    AfcLinkSum **sums;                /* by group and slot */
} AfcPoolNetwork;

void afc_sum_groups(AfcPoolNetwork *network);

/* A history of the first n slots, with only its indices, which leave the member out. */
AfcPooledHistory afc_indices_without(const AfcPoolNetwork *network, const AfcPoolMember *member,
                                     int n);

#endif
