/* Departures from a series' usual course, as auto() and anomalies() both find them. */
#ifndef AFC_HISTORY_EVENTS_H
#define AFC_HISTORY_EVENTS_H

#include "kinds/auto/history/scale.h"
#include "kinds/auto/history/seasons.h"
#include "model/fields.h"

typedef enum AfcEventKind : int {
    AFC_SPIKE, /* one value */
    AFC_SHIFT, /* a lasting change of level */
    AFC_SHOCK, /* a span away from the usual level */
} AfcEventKind;

extern const char *const afc_event_names[];

typedef struct AfcEvent {
    AfcEventKind kind;
    int first, end; /* the slots set aside are [first, end); there may be none in a shift */
    double size;    /* the greatest departure, on the scale */
    double lasting; /* how far the level from `end` on lies from the old course */
    double doubt;   /* from 1 if it has only just ended, if at all, to 0 once the level has held */
    int window;     /* the steps that a level must hold for: about a year */
} AfcEvent;

typedef AFC_LIST_OF(AfcEvent) AfcEvents;

void afc_add_event(AfcEvents *events, AfcEvent event);

/*
 * Adds the shifts and shocks of z, in order. Afterwards z runs on at its first level: what lasts of
 * each event is taken out of the values after it, and its span holds the course that it broke.
 */
void afc_find_breaks(double *z, const AfcData *data, AfcSeasons seasons, bool logarithmic,
                     AfcEvents *events);

/* Adds the spikes of z, in order, and replaces them with what was expected. y marks the gaps. */
void afc_find_spikes(double *z, const AfcData *data, AfcSeasons seasons, bool logarithmic,
                     double smallest, AfcEvents *events);

#endif
