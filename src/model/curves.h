/* Booking curves: the count on hand for each departure, snapshot by snapshot. */
#ifndef AFC_CURVES_H
#define AFC_CURVES_H

#include "model/data.h"

constexpr int AFC_MAX_SNAPSHOTS = 10'000'000;

/* No departure is on sale for ten years, so an earlier snapshot has a mistyped year. */
constexpr int AFC_MAX_LEAD = 3660;

/* With monthly snapshots, the first one to show a flown departure comes this many days after it. */
constexpr int AFC_MAX_DAYS_LATE = 31;

typedef struct AfcSnapshot {
    int lead; /* days before the departure; negative if its final count was recorded later */
    double on_hand;
} AfcSnapshot;

typedef struct AfcCurve {
    int day;                            /* of the departure, since 2000-01-01 */
    int64_t position;                   /* of its slot */
    AFC_LIST_OF(AfcSnapshot) snapshots; /* at least one; earliest first, so the leads fall */
} AfcCurve;

struct AfcCurves {
    AFC_LIST_OF(AfcCurve) departures; /* earliest first, each with a position of its own */
    int64_t history_end;              /* the position after the whole series' history */
    int today;                        /* the last day whose snapshots that history may use */
};

/*
 * The curves as they stood at the end of the data's history, in the current scope. Models read
 * curves only through this, so no later snapshot reaches a backtest.
 */
AfcCurves afc_curves_at_origin(const AfcData *data);

/* The data without the final counts that were recorded only after the end of its history. */
AfcData afc_finals_at_origin(const AfcData *data);

static inline AfcSnapshot afc_latest_snapshot(const AfcCurve *curve)
{
    assert(curve->snapshots.count > 0);
    return curve->snapshots.at[curve->snapshots.count - 1];
}

/* The count at a lead, on a straight line between snapshots. NaN outside them. */
double afc_on_hand(const AfcCurve *curve, int lead);

#endif
