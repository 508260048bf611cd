/*
 * What a network teaches as a whole. It is learned afresh at checkpoints a cycle apart, each from
 * the values before it, and a forecast takes the last checkpoint that is not after its origin.
 */
#ifndef AFC_POOL_LEARNING_H
#define AFC_POOL_LEARNING_H

#include "model/pool/indices.h"
#include "model/pool/mixture.h"

constexpr int AFC_MAX_CHECKPOINTS = 8; /* that a series carries */

typedef struct AfcCheckpoint {
    AfcWeights weights;
    AfcUsual usual;
    AfcDriverEffects effects; /* their mean, and how much they vary between series */
} AfcCheckpoint;

typedef struct AfcCheckpoints {
    int first; /* the slot of the first */
    int count;
    AfcCheckpoint at[AFC_MAX_CHECKPOINTS];
} AfcCheckpoints;

/* At finer steps, holidays and the time of year matter, which the candidates know nothing of. */
static inline bool afc_mixes_candidates(AfcStep step)
{
    return afc_step_class(step) >= AFC_WEEKLY;
}

/* The network's groups are summed. */
const AfcCheckpoints *afc_learn(const AfcPoolNetwork *network);

#endif
