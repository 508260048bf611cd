/* anomalies(): a row for each value that lies outside the interval around its fit. */
#include "pg/verbs/verb.h"

#include "analysis/anomalies.h"

static AfcStatus emit_anomalies(AfcVerb *verb, const void *unused)
{
    AfcData data;
    AfcAnomalies found;
    AFC_TRY(afc_series_data(&verb->series, verb->series.history, 0, &data));
    AFC_TRY(afc_find_anomalies(verb->model, &data, verb->level, verb->bounds, &found));
    const AfcData *searched = &found.expected.data;
    NullableDatum note = afc_shared_text(verb->series.note);
    for (int step = 0; step < verb->series.history; step++) {
        int t = afc_step_slot(&verb->series.timeline, step) - (data.n - searched->n);
        if (t < 0 || !found.kinds[t] || isnan(verb->series.y[step]))
            continue;
        afc_row_time(verb, step);
        afc_row_real(&verb->row, verb->series.y[step]);
        afc_row_interval(&verb->row, &found.expected, t, found.deviate);
        afc_row_text(&verb->row, found.kinds[t]);
        afc_row_shared(&verb->row, note);
        afc_emit_row(verb->fcinfo, &verb->row);
    }
    return AFC_OK;
}

PG_FUNCTION_INFO_V1(afc_anomalies);
Datum afc_anomalies(PG_FUNCTION_ARGS)
{
    AfcVerb verb = afc_verb_arguments(fcinfo);
    return afc_run_verb(&verb, emit_anomalies, nullptr);
}
