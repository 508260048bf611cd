/* What a series carries of its pool. Anyone can type one, so reading it trusts nothing. */
#ifndef AFC_POOL_H
#define AFC_POOL_H

#include "model/data.h"
#include "model/fields.h"

struct AfcPool {
    int series; /* how many taught */
    bool *used; /* not stored: a model that borrows sets it, so that a verb can tell */
};

typedef AFC_LIST_OF(AfcPool) AfcPools;

AFC_DECLARE_RECORD(afc_pool_record, AfcPool);

#endif
