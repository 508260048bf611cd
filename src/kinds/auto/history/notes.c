/* Tells the reader what was set aside. */
#include "kinds/auto/history/clean.h"

constexpr int EVENTS_NAMED = 3;

static void note_event(const AfcClean *clean, const AfcEvent *event, const AfcData *data,
                       AfcPath *path)
{
    const char *first = afc_label(data, event->first);
    if (event->kind == AFC_SHOCK && event->first == 0)
        afc_path_note(path, "a shock or shift near the start: values up to %s set aside",
                      afc_label(data, event->end - 1));
    else if (event->kind == AFC_SHOCK)
        afc_path_note(path, "shock from %s to %s set aside%s", first,
                      afc_label(data, event->end - 1),
                      event->doubt > 0 ? ", and the level has not recovered" : "");
    else if (event->kind == AFC_SHIFT && clean->scale.logarithmic)
        afc_path_note(path, "level shift of %+.0f%% at %s followed", 100 * expm1(event->lasting),
                      first);
    else if (event->kind == AFC_SHIFT)
        afc_path_note(path, "level shift at %s followed", first);
    else if (event->end == data->n && event->size < 0)
        afc_path_note(path, "the last period, %s, looks unfinished and was set aside", first);
    else
        afc_path_note(path, "spike at %s set aside", first);
}

/* The latest few of each kind by name, and a count of the rest. */
static void note_events(const AfcClean *clean, AfcEventKind kind, const AfcData *data,
                        AfcPath *path)
{

    int left = 0;
    for (int i = 0; i < clean->events.count; i++)
        left += clean->events.at[i].kind == kind;
    if (left > EVENTS_NAMED)
        afc_path_note(path, "%d early %s%s %s", left - EVENTS_NAMED, afc_event_names[kind],
                      left - EVENTS_NAMED > 1 ? "s" : "",
                      kind == AFC_SHIFT ? "followed" : "set aside");
    for (int i = 0; i < clean->events.count; i++)
        if (clean->events.at[i].kind == kind && left-- <= EVENTS_NAMED)
            note_event(clean, &clean->events.at[i], data, path);
}

void afc_note_cleaning(const AfcClean *clean, const AfcData *data, AfcPath *path)
{
    if (clean->zeros.closed_from < data->n) {
        afc_path_note(path, "zero since %s: taken as closed",
                      afc_label(data, clean->zeros.closed_from));
        return;
    }
    if (clean->zeros.off_season)
        afc_path_note(path, "seasons that are always zero stay zero");
    if (clean->zeros.intermittent)
        afc_path_note(path, "intermittent series: the forecast is the mean rate");
    note_events(clean, AFC_SHOCK, data, path);
    note_events(clean, AFC_SHIFT, data, path);
    note_events(clean, AFC_SPIKE, data, path);
}
