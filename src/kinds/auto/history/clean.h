/* The history that is worth learning from. */
#ifndef AFC_HISTORY_CLEAN_H
#define AFC_HISTORY_CLEAN_H

#include "kinds/auto/history/events.h"
#include "kinds/auto/history/zeros.h"
#include "model/path.h"

typedef enum AfcCleaning : int {
    AFC_CLEAN_ZEROS, /* only closures and seasons off */
    AFC_CLEAN_GROSS, /* also shifts, shocks and the wildest spikes */
    AFC_CLEAN_ALL,
} AfcCleaning;

typedef struct AfcClean {
    int n;
    double greatest; /* of the values as given */
    AfcZeros zeros;
    AfcScale scale; /* of the events, the lifts and the recurring days */
    AfcEvents events;
    double *filled;    /* at the latest level, without gaps, events or recurring days */
    double *known;     /* the same, but NaN wherever a value is missing or was set aside */
    double *lift;      /* what each slot was raised by to reach the latest level */
    bool *restarts;    /* by slot: the level was lifted just before it, by an estimate */
    double *recurring; /* over the horizon too: the effect of days that stand out every year */
} AfcClean;

/* The data's last value need not be known, but one must be; so is one of the result's. */
AfcClean afc_clean(const AfcData *data, AfcSeasons seasons, AfcCleaning depth);

static inline double afc_lift(const AfcClean *clean, int t)
{
    return t < clean->n ? clean->lift[t] : 0;
}

/* A forecast of the cleaned series, allowing for a last event that may yet be undone. */
typedef struct AfcOutlook {
    double value;
    double unrest; /* a standard deviation, to add to the forecast's own */
} AfcOutlook;

AfcOutlook afc_outlook(const AfcClean *clean, int t, double value);

void afc_note_cleaning(const AfcClean *clean, const AfcData *data, AfcPath *path);

#endif
