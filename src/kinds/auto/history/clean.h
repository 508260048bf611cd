/* The history that is worth learning from: at its latest level, with a trust in each value. */
#ifndef AFC_HISTORY_CLEAN_H
#define AFC_HISTORY_CLEAN_H

#include "kinds/auto/history/events.h"
#include "kinds/auto/history/operating.h"
#include "kinds/auto/history/scale.h"
#include "model/path.h"

typedef struct AfcClean {
    int n;
    AfcFrequency frequency;
    AfcScale scale; /* of the events, the lifts and the recurring days */
    AfcExplanation events;
    double sparseness; /* of small counts, the root of the share that is 0 or missing; else 0 */
    double *known;  /* at the latest level, without recurring days; NaN where there is no trust */
    double *usual;  /* the same, but NaN too in a shock that takes months of short steps */
    double *filled; /* the same without gaps, and with the course in place of each event */
    const bool *in_long_shock;
    double *lift;      /* what each slot was raised by to reach the latest level */
    double *recurring; /* over the horizon too: the effect of days that stand out every year */
} AfcClean;

/* The value of y that stands for 1, if y is small counts of it, each within a share; else 0. */
double afc_count_size(const AfcData *data, double unit, double tolerance);

/*
 * The data's last value need not be known, but one must be; so is one of the result's. See
 * AfcEventInput for the last two arguments.
 */
AfcClean afc_clean(const AfcData *data, AfcSeasons seasons, double count, double least_noise);

static inline double afc_lift(const AfcClean *clean, int t)
{
    return t < clean->n ? clean->lift[t] : 0;
}

typedef enum AfcEventKind : int {
    AFC_NO_EVENT,
    AFC_SPIKE, /* one value */
    AFC_SHIFT, /* the start of a lasting change of level */
    AFC_SHOCK, /* a span away from the usual level, or a suspension */
} AfcEventKind;

extern const char *const afc_event_names[];

/* By slot, the likelier explanation. `note` and anomalies() both report this one. */
AfcEventKind *afc_name_events(const AfcClean *clean, const AfcOperating *operating);

void afc_note_events(const AfcClean *clean, const AfcOperating *operating, const AfcData *data,
                     AfcPath *path);

#endif
