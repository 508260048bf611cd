#include "model/curves.h"

/* How many of the curve's snapshots were taken more than `lead` days before its departure. */
static int count_before(const AfcCurve *curve, int lead)
{
    int low = 0, high = curve->snapshots.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (curve->snapshots.at[middle].lead > lead)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

double afc_on_hand(const AfcCurve *curve, int lead)
{
    int next = count_before(curve, lead);
    if (next == curve->snapshots.count)
        return NAN;
    AfcSnapshot after = curve->snapshots.at[next];
    /* Nothing is booked once the flight has left. */
    after.lead = afc_max(after.lead, 0);
    if (after.lead == lead)
        return after.on_hand;
    if (next == 0)
        return NAN;
    AfcSnapshot before = curve->snapshots.at[next - 1];
    double share = (double)(before.lead - lead) / (before.lead - after.lead);
    return before.on_hand + share * (after.on_hand - before.on_hand);
}

/* An earlier origin is the day of its last slot, or of that slot's departure if months label it. */
static int day_of_origin(const AfcData *data)
{
    const AfcCurves *curves = data->curves;
    int64_t end = data->start + data->n;
    if (end >= curves->history_end)
        return curves->today;
    int day = (int)afc_clamp(afc_slot_day(data, data->n - 1), AFC_FIRST_DAY, AFC_LAST_DAY);
    for (int i = 0; i < curves->departures.count && curves->departures.at[i].position < end; i++)
        day = afc_max(day, curves->departures.at[i].day);
    return afc_min(day, curves->today);
}

AfcCurves afc_curves_at_origin(const AfcData *data)
{
    const AfcCurves *all = data->curves;
    AfcCurves known = {.departures.at = AFC_NEW(AfcCurve, all->departures.count),
                       .history_end = data->start + data->n,
                       .today = day_of_origin(data)};
    for (int i = 0; i < all->departures.count; i++) {
        afc_check_interrupts();
        AfcCurve curve = all->departures.at[i];
        curve.snapshots.count = count_before(&curve, curve.day - known.today - 1);
        if (curve.snapshots.count > 0 && curve.position >= data->start)
            AFC_APPEND(known.departures, curve);
    }
    return known;
}

AfcData afc_finals_at_origin(const AfcData *data)
{
    if (!data->curves)
        return *data;
    AfcData known = *data;
    double *y = afc_copy(data->y, (size_t)data->n);
    int today = day_of_origin(data);
    for (int i = 0; i < data->curves->departures.count; i++) {
        const AfcCurve *curve = &data->curves->departures.at[i];
        int64_t slot = curve->position - data->start;
        if (slot >= 0 && slot < data->n && curve->day - afc_latest_snapshot(curve).lead > today)
            y[slot] = NAN;
    }
    known.y = y;
    return known;
}
