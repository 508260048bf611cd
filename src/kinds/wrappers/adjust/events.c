#include "kinds/wrappers/adjust/events.h"

#include "numeric/stats/summary.h"
#include "time/periods.h"

static const AfcField event_fields[] = {
    AFC_TEXT(AfcKnownEvent, name),
    AFC_DATE(AfcKnownEvent, since),
    AFC_DATE(AfcKnownEvent, through, AFC_OPTIONAL),
    AFC_ANY_REAL(AfcKnownEvent, factor, AFC_DEFAULT(1)),
    AFC_ANY_REAL(AfcKnownEvent, amount, AFC_DEFAULT(0)),
};

AFC_DEFINE_RECORD(afc_known_event_record, AfcKnownEvent, event_fields);

static const char *day_text(int days)
{
    int year, month, day;
    afc_date_of_day(days, &year, &month, &day);
    return afc_format("%04d-%02d-%02d", year, month, day);
}

AfcStatus afc_check_known_event(const AfcKnownEvent *event)
{
    if (event->factor < 0)
        return afc_hint(afc_fail(AFC_ARGUMENT, "the event \"%.100s\" has a negative factor, %g",
                                 event->name, event->factor),
                        "A factor multiplies: for 20%% less traffic, use factor => 0.8.");
    if (event->through != AFC_UNSET && event->through < event->since)
        return afc_hint(afc_fail(AFC_ARGUMENT,
                                 "the event \"%.100s\" has reversed dates: through %s is before "
                                 "since %s",
                                 event->name, day_text(event->through), day_text(event->since)),
                        "Give its first day, then its last. Leave through out if it lasts.");
    return AFC_OK;
}

static AfcSpan event_span(const AfcKnownEvent *event)
{
    return (AfcSpan){event->since, event->through == AFC_UNSET ? INFINITY : event->through + 1.0};
}

static AfcSpan slot_span(const AfcData *data, int t)
{
    return afc_position_span(data->step, data->start + t);
}

/* A stretch of time in which no event begins or ends. It begins where the one before it ends. */
typedef struct Stretch {
    double end;
    double factor, amount;
} Stretch;

/* From the beginning of time on; the last stretch never ends. */
static const Stretch *cut_into_stretches(AfcKnownEvents events)
{
    int count = 2 * events.count + 1;
    double *ends = afc_filled(INFINITY, (size_t)count);
    for (int i = 0; i < events.count; i++) {
        ends[i] = event_span(&events.at[i]).begin;
        ends[events.count + i] = event_span(&events.at[i]).end;
    }
    afc_sort(ends, count);
    Stretch *stretches = AFC_NEW(Stretch, count);
    for (int k = 0; k < count; k++) {
        afc_check_interrupts();
        stretches[k] = (Stretch){.end = ends[k], .factor = 1};
        for (int i = 0; i < events.count; i++) {
            AfcSpan span = event_span(&events.at[i]);
            if (span.begin < ends[k] && ends[k] <= span.end) {
                stretches[k].factor *= events.at[i].factor;
                stretches[k].amount += events.at[i].amount;
            }
        }
    }
    return stretches;
}

AfcEventEffects afc_event_effects(AfcKnownEvents events, const AfcData *data)
{
    assert(afc_has_calendar(data));
    int slots = data->n + data->horizon;
    AfcEventEffects effects = {AFC_NEW(double, slots), AFC_NEW(double, slots)};
    const Stretch *stretch = cut_into_stretches(events);
    for (int t = 0; t < slots; t++) {
        afc_check_interrupts();
        AfcSpan span = slot_span(data, t);
        double length = span.end - span.begin, from = span.begin, left = 1;
        for (; stretch->end < span.end - AFC_SLIVER || stretch->end <= from; stretch++) {
            if (stretch->end <= from + AFC_SLIVER)
                continue;
            double share = (stretch->end - from) / length;
            effects.factor[t] += share * stretch->factor;
            effects.amount[t] += share * stretch->amount;
            from = stretch->end;
            left = (span.end - from) / length;
        }
        effects.factor[t] += left * stretch->factor;
        effects.amount[t] += left * stretch->amount;
    }
    return effects;
}

bool afc_event_touches(const AfcKnownEvent *event, const AfcData *data, int first, int end)
{
    AfcSpan span = event_span(event);
    return first < end && span.begin < slot_span(data, end - 1).end - AFC_SLIVER &&
           span.end > slot_span(data, first).begin + AFC_SLIVER;
}
