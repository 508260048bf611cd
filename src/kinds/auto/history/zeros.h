/* What the zeros in a series mean. */
#ifndef AFC_HISTORY_ZEROS_H
#define AFC_HISTORY_ZEROS_H

#include "kinds/auto/history/seasons.h"

/* The slots before an opening: a first run of zeros longer than any later one. */
int afc_zeros_before_opening(const AfcData *data);

typedef struct AfcZeros {
    int closed_from;  /* the start of a last run of zeros too long for chance; else INT_MAX */
    bool *off_season; /* for each slot of the period, from slot 0; NULL if there is none */
    int period;
    const bool *paused; /* by slot of the history, when the season off is a long part of the year */
    bool intermittent;  /* zeros are common, and follow no season */
} AfcZeros;

AfcZeros afc_read_zeros(const AfcData *data, AfcSeasons seasons);

/* Whether slot t, of the history or after it, is zero because of a closure or a season off. */
static inline bool afc_is_idle(const AfcZeros *zeros, int t)
{
    return t >= zeros->closed_from || (zeros->off_season && zeros->off_season[t % zeros->period]);
}

#endif
