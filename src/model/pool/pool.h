/* What a series carries of its pool. Anyone can type one, so unpacking trusts nothing. */
#ifndef AFC_POOL_H
#define AFC_POOL_H

#include "model/fields.h"
#include "model/pool/learning.h"

/* Thousands of jsonb numbers would cost more than the forecast, so long arrays are packed text. */
struct AfcPool {
    int series; /* in the pool */
    int unit;   /* AfcStepUnit */
    double step, start;
    int length; /* slots */
    int groups;
    int per_capacity;  /* the indices are of load factors */
    const char *index; /* for each group and slot: the level's logarithm, and the siblings */

    int first_checkpoint, checkpoints;
    const char *weights; /* for each checkpoint, at steps that mix candidates */
    AfcReals sizes;      /* for each checkpoint; 0 if unknown */
    AfcInts logged;      /* these three, for each checkpoint and driver */
    AfcReals effects, deviations;

    /* Not stored. A model that borrows for the forecast that ends at `reach` sets `used`. */
    int64_t reach;
    bool *used;
};

typedef AFC_LIST_OF(AfcPool) AfcPools;

AFC_DECLARE_RECORD(afc_pool_record, AfcPool);

/* How many of its latest steps a pool keeps. */
int afc_pool_length(AfcStep step);

/* All that the members share. */
AfcPool afc_pack_pool(const AfcPoolNetwork *network, const AfcCheckpoints *checkpoints);

/* The rest, for one member. */
const char *afc_pack_indices(const AfcPoolNetwork *network, const AfcPoolMember *member);

/* What a pool knew at an origin. */
typedef struct AfcPoolAtOrigin {
    int64_t start;            /* the position of the history's slot 0 */
    AfcPooledHistory history; /* only its indices; none if the origin is outside the pool's slots */
    AfcCheckpoint learned;
} AfcPoolAtOrigin;

/* Unpacks the data's pool up to the data's last slot, and no further. */
AfcStatus afc_unpack_pool(const AfcData *data, AfcPoolAtOrigin *known);

#endif
