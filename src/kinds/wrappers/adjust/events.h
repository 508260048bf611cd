/* What an analyst knows: spans of days in which y is factor * y + amount. */
#ifndef AFC_ADJUST_EVENTS_H
#define AFC_ADJUST_EVENTS_H

#include "model/data.h"
#include "model/fields.h"

constexpr int AFC_MAX_KNOWN_EVENTS = 1000;

typedef struct AfcKnownEvent {
    const char *name;
    int since, through;    /* days since 2000-01-01, both included; no `through` means for good */
    double factor, amount; /* the amount is for each whole step */
} AfcKnownEvent;

typedef AFC_LIST_OF(AfcKnownEvent) AfcKnownEvents;

AFC_DECLARE_RECORD(afc_known_event_record, AfcKnownEvent);

AfcStatus afc_check_known_event(const AfcKnownEvent *event);

/* By slot, over the data's history and horizon: y is factor * (y without the events) + amount. */
typedef struct AfcEventEffects {
    double *factor, *amount;
} AfcEventEffects;

/*
 * On any one day the factors of the events multiply, and their amounts add. A slot takes the mean
 * of its days. The data has a calendar.
 */
AfcEventEffects afc_event_effects(AfcKnownEvents events, const AfcData *data);

/* Whether the event covers any part of the slots from `first` up to `end`. */
bool afc_event_touches(const AfcKnownEvent *event, const AfcData *data, int first, int end);

#endif
