#include "pg/verbs/steps.h"

AfcSteps afc_verb_steps(AfcVerb *verb, const AfcForecast *forecast)
{
    AfcSeries *series = &verb->series;
    int count = series->history + verb->horizon;
    int *slot = AFC_NEW(int, count);
    for (int step = 0; step < count; step++) {
        afc_check_interrupts();
        slot[step] = afc_series_slot(series, &forecast->data, step);
    }
    return (AfcSteps){.history = series->history, .count = count, .y = series->y, .slot = slot};
}

void afc_row_parts(AfcRow *row, AfcComponents parts)
{
    afc_row_real(row, parts.trend);
    afc_row_real(row, parts.seasonal);
    afc_row_real(row, parts.holiday);
    afc_row_real(row, parts.regressors);
}
