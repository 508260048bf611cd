/*
 * Pickup is what a departure gains, net of cancellations, between a snapshot and the day. This
 * replays the curves day by day, and gives what was known about the pickup at each snapshot.
 *
 * The usual pickup sums the mean gain of each remaining day, over every departure that has passed
 * that lead, flown or not. That is the advanced additive pickup of Weatherford and Kimes, "A
 * comparison of forecasting methods for hotel revenue management". The other terms correct it.
 */
#ifndef AFC_BOOKINGS_PICKUP_H
#define AFC_BOOKINGS_PICKUP_H

#include "model/curves.h"

/* Snapshots taken longer than this before a departure tell too little, and are not used. */
constexpr int AFC_LONGEST_LEAD = 512;

/* Each is in y's units. The pickup is forecast by their weighted sum. */
typedef enum AfcTerm : int {
    AFC_USUAL_PICKUP,
    AFC_RECENT_PICKUP,  /* that of the last week's sales, less the usual */
    AFC_WEEKDAY_PICKUP, /* that of departures on this weekday, less the usual */
    AFC_PROPORTIONAL,   /* what it gains more if the pickup is in proportion to the count on hand */
    AFC_BEHIND_CURVE,   /* this weekday's recent count at this lead, less the count on hand */
    AFC_BEHIND_FINAL,   /* its recent final count, less the count on hand and its pickup */
    AFC_LATEST_SALES,   /* how far the last days' sales of nearby departures exceed the usual */
    AFC_EARLIER_SALES,  /* the same over the last weeks */
    AFC_LAST_YEAR,      /* how far the pickup exceeded its estimate around this date a year ago */
    AFC_HISTORY,        /* the nested model's forecast, less this weekday's recent final count */
    AFC_EVENTS,         /* the part of that forecast that holidays and regressors explain */
    AFC_KNOWN_EVENTS,   /* and the part that adjust() gave it */
    AFC_TERMS,
} AfcTerm;

/* The weights that a short history gets, and that a longer one is drawn toward. */
extern const double afc_prior_weights[AFC_TERMS];

/* One snapshot of one departure, and what the curves said on that day. */
typedef struct AfcCase {
    int slot; /* of the departure */
    int day;  /* of the departure */
    int lead; /* of the snapshot: 1 to AFC_LONGEST_LEAD */
    double on_hand;
    double recent_final; /* of departures on this weekday */
    double curve_noise;  /* the standard deviation of recent counts at this lead */
    double terms[AFC_TERMS];
} AfcCase;

typedef AFC_LIST_OF(AfcCase) AfcCases;

typedef struct AfcPickup {
    AfcCases flown;  /* some snapshots of each recent departure with a final count, by their day */
    AfcCases open;   /* the latest snapshot of each departure in the horizon, if it can be used */
    bool ever_falls; /* some count was lower than the one before */
} AfcPickup;

/* How many of the latest slots the weights are learned from. */
int afc_learning_window(const AfcData *data);

/* Gives open cases if the data has a horizon, else flown ones. AFC_HISTORY and later terms are 0.
 */
AfcPickup afc_replay_curves(const AfcData *data);

/* The share of a final count that is usually still to come. */
double afc_share_to_come(const AfcCase *snapshot);

/* Fills those terms from the nested model's forecast, and the two parts of it. */
void afc_add_history(AfcCase *snapshot, double forecast, double events, double known_events);

/* The variance of an error is taken to be in proportion to this size, as for counts. */
static inline double afc_case_size(const AfcCase *snapshot, double forecast)
{
    return fmax(forecast, 0) / 2 + snapshot->recent_final / 2;
}

static inline double afc_final_count(const AfcCase *snapshot, const double *weights)
{
    double count = snapshot->on_hand;
    for (int j = 0; j < AFC_TERMS; j++)
        count += weights[j] * snapshot->terms[j];
    return count;
}

#endif
