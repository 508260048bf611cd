/* Tells the reader what was more likely than not an event. */
#include "kinds/auto/history/clean.h"

#include "numeric/stats/summary.h"

constexpr int EVENTS_NAMED = 3;

const char *const afc_event_names[] = {nullptr, "spike", "shift", "shock"};

AfcEventKind *afc_name_events(const AfcClean *clean, const AfcOperating *operating)
{
    const AfcExplanation *events = &clean->events;
    AfcEventKind *kinds = AFC_NEW(AfcEventKind, clean->n);
    for (int t = 0, before = -1; t < afc_min(clean->n, operating->closed_from); t++) {
        if (isnan(events->course[t]) && !operating->stopped[t])
            continue;
        bool was_off = before >= 0 && (kinds[before] == AFC_SPIKE || kinds[before] == AFC_SHOCK);
        if (events->trust[t] < 0.5 || (clean->in_long_shock[t] && t < clean->n - 1)) {
            kinds[t] = was_off ? AFC_SHOCK : AFC_SPIKE;
            if (was_off)
                kinds[before] = AFC_SHOCK;
        } else if (events->shift[t] > 0.5) {
            kinds[t] = was_off && kinds[before] == AFC_SHOCK ? AFC_NO_EVENT : AFC_SHIFT;
        }
        before = t;
    }
    if (operating->closed_from < clean->n)
        kinds[operating->closed_from] = AFC_SHIFT;
    return kinds;
}

static void note_event(const AfcClean *clean, AfcEventKind kind, int first, int last,
                       const AfcData *data, AfcPath *path)
{
    const AfcExplanation *events = &clean->events;
    const char *label = afc_label(data, first);
    bool is_last = last == clean->n - 1;
    if (kind == AFC_SHOCK)
        afc_path_note(path, "shock from %s to %s set aside%s", label, afc_label(data, last),
                      is_last ? ", and it has not ended" : "");
    else if (kind == AFC_SHIFT && clean->scale.logarithmic && clean->scale.offset == 0)
        afc_path_note(path, "level shift of %+.0f%% at %s followed",
                      100 * expm1(events->jump[first]), label);
    else if (kind == AFC_SHIFT)
        afc_path_note(path, "level shift at %s followed", label);
    else if (is_last && path->unfinished.probability > 0.5)
        afc_path_note(path, "the last period, %s, looks unfinished and was set aside", label);
    else if (is_last)
        afc_path_note(path, "the last value, at %s, may be a spike or a new level", label);
    else
        afc_path_note(path, "spike at %s set aside", label);
}

static bool begins_event(const AfcEventKind *kinds, int t)
{
    return kinds[t] != AFC_SHOCK || t == 0 || kinds[t - 1] != AFC_SHOCK;
}

/* The latest few of each kind by name, and a count of the rest. */
void afc_note_events(const AfcClean *clean, const AfcOperating *operating, const AfcData *data,
                     AfcPath *path)
{
    if (operating->closed_from < data->n) {
        bool resumes = afc_magnitude(operating->share + data->n, data->horizon) > AFC_NEGLIGIBLE;
        afc_path_note(path, "zero since %s: %s", afc_label(data, operating->closed_from),
                      resumes ? "it may resume" : "taken as closed");
        return;
    }
    if (operating->is_seasonal)
        afc_path_note(path, "seasons that are always zero stay zero");
    if (operating->is_intermittent)
        afc_path_note(path, "intermittent series: the forecast is the mean rate");
    const AfcEventKind *kinds = afc_name_events(clean, operating);
    for (AfcEventKind kind = AFC_SHOCK; kind > AFC_NO_EVENT; kind--) {
        int left = 0;
        for (int t = 0; t < clean->n; t++)
            left += kinds[t] == kind && begins_event(kinds, t);
        if (left > EVENTS_NAMED)
            afc_path_note(path, "%d early %s%s %s", left - EVENTS_NAMED, afc_event_names[kind],
                          left - EVENTS_NAMED > 1 ? "s" : "",
                          kind == AFC_SHIFT ? "followed" : "set aside");
        for (int t = 0; t < clean->n; t++) {
            if (kinds[t] != kind || !begins_event(kinds, t) || left-- > EVENTS_NAMED)
                continue;
            int last = t;
            while (last + 1 < clean->n && !begins_event(kinds, last + 1))
                last++;
            note_event(clean, kind, t, last, data, path);
        }
    }
}
