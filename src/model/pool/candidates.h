/*
 * The simple forecasts that a pooled forecast mixes. Each is a level times a seasonal profile: the
 * profile comes from the series or from a group of its siblings, and the level is the series' mean
 * over a window, with that profile taken out.
 */
#ifndef AFC_POOL_CANDIDATES_H
#define AFC_POOL_CANDIDATES_H

#include "model/pool/history.h"

typedef enum AfcProfileSource : int {
    AFC_NO_SEASON,
    AFC_OWN_LAST_CYCLE,
    AFC_OWN_CYCLES, /* ratios to a moving average, over several cycles */
    AFC_SIBLINGS,   /* and one more for each further group */
} AfcProfileSource;

constexpr int AFC_MAX_PROFILES = AFC_SIBLINGS + AFC_MAX_GROUPS;

typedef enum AfcLevelWindow : int {
    AFC_LAST_VALUE,
    AFC_QUARTER_CYCLE,
    AFC_HALF_CYCLE,
    AFC_ONE_CYCLE,
    AFC_TWO_CYCLES,
    AFC_AS_IT_WAS, /* the profile itself: last cycle's values, or the siblings' load factor */
    AFC_LEVEL_WINDOWS,
} AfcLevelWindow;

typedef struct AfcProfile {
    double *next;                    /* the cycle after the origin; NaN where it is unknown */
    double mean;                     /* of that */
    double level[AFC_LEVEL_WINDOWS]; /* NaN where there is none */

    /* log(|y - level * profile| / y), summed over the last cycle and the last two; or else 0. */
    double misfit, long_misfit;
    double evidence; /* 0 to 1: how many values the misfit rests on */
    double gap;    /* the misfit as far as it has evidence, and the pool's usual one for the rest */
    double credit; /* up to 1: how far the misfit alone would have it believed */
    double siblings; /* their mean number in the last cycle */
} AfcProfile;

/* Logarithms of ratios, kept moderate, and 0 where they are unknown. */
typedef struct AfcGrowth {
    double recent;  /* the last quarter of a cycle, on a cycle before */
    double cycle;   /* the last cycle on the one before */
    double earlier; /* for each cycle, over the two before that */
} AfcGrowth;

/* All that is known at one origin. */
typedef struct AfcPoolOutlook {
    const AfcPooledHistory *history;
    int origin;  /* the first slot to forecast */
    int age;     /* steps since the series opened, up to a few cycles; 0 before it has */
    int silence; /* steps since its last known value */
    bool in_shock;
    double level; /* its usual value, or its siblings' load factor */
    double last;  /* its last known value over that */
    double size;  /* log of its level, or capacity, over the pool's usual one */
    double noise; /* the least misfit of any profile */
    AfcGrowth own, pool, keys;
    double over_siblings; /* log of its load factor over theirs */
    AfcGrowth capacity;
    double usual_capacity, last_capacity; /* NaN without any */
    int profiles;
    AfcProfile profile[AFC_MAX_PROFILES];
} AfcPoolOutlook;

/* Reads no value from the origin on. False if there is nothing to forecast from. */
bool afc_pool_outlook(const AfcPooledHistory *history, int origin, AfcPoolOutlook *outlook);

/* log(a / b) within plus or minus `most`; 0 unless one of them is positive and both are known. */
double afc_log_ratio(double a, double b, double most);

#endif
