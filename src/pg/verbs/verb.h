/* The frame of every function on a series: its shared arguments, and what a bad series costs. */
#ifndef AFC_VERB_H
#define AFC_VERB_H

#include "pg/runtime/result.h"
#include "pg/series/series.h"
#include "pg/stored/stored.h"

#include "analysis/forecast.h"

/* Arguments are found by name: s, horizon, model, level, bounds and on_error, where they exist. */
typedef struct AfcVerb {
    FunctionCallInfo fcinfo;
    AfcSeries series;
    int horizon;
    const AfcModel *model;
    bool model_is_null; /* as from an outer join: the default stands in, with a note */
    double level;
    AfcBounds bounds;
    bool notes_errors;
    AfcRow row;   /* for a verb that returns rows */
    Datum result; /* for one that returns a varlena value; 0 is NULL */
} AfcVerb;

/* Reads and checks the shared arguments, apart from the series. Read a verb's own ones next. */
AfcVerb afc_verb_arguments(FunctionCallInfo fcinfo);

/* For a verb to which a horizon of 0 makes no sense. */
void afc_require_horizon(const AfcVerb *verb);

/*
 * Lays out the series and calls the body in a scope of its own; returns the function's result.
 * A NULL series gives no rows, or NULL. Under on_error => 'note' a data failure gives NULL, or one
 * row that has only ts, step and note. `extra` is handed to the body.
 */
typedef AfcStatus (*AfcVerbBody)(AfcVerb *verb, const void *extra);
Datum afc_run_verb(AfcVerb *verb, AfcVerbBody body, const void *extra);

/* The verb's model and bounds on the first `history` steps. The series' note joins the path's. */
AfcStatus afc_verb_forecast(AfcVerb *verb, int history, int horizon, AfcWant want,
                            AfcForecast *forecast);

/* Adds the time of a step to the row. */
void afc_row_time(AfcVerb *verb, int step);

/* Text that many rows repeat, converted once. */
NullableDatum afc_shared_text(const char *text);
void afc_row_shared(AfcRow *row, NullableDatum text);

/* Adds the path's note, given as afc_shared_text, with whatever applies to slot t alone. */
void afc_row_note(AfcRow *row, const AfcForecast *forecast, int t, NullableDatum note);

/* Adds forecast, lower and upper. */
void afc_row_interval(AfcRow *row, const AfcForecast *forecast, int t, double deviate);

/* The deviate of the upper end of the verb's interval. */
double afc_verb_deviate(const AfcVerb *verb, const AfcForecast *forecast);

#endif
