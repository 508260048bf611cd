/* What auto()'s fit, run and description share. */
#ifndef AFC_AUTO_STATE_H
#define AFC_AUTO_STATE_H

#include "kinds/auto/effects.h"
#include "kinds/auto/ensemble.h"
#include "model/model.h"

typedef struct AfcAutoOptions {
    AfcHolidays holidays;
    int period;
} AfcAutoOptions;

typedef struct AfcAutoState {
    double unit; /* y is divided by it, and all else here is in those terms */
    AfcSeasons seasons;
    AfcEffects effects;
    AfcMembers members;
} AfcAutoState;

/* The latest slots that a forecast rests on: earlier ones have been forgotten anyway. */
int afc_auto_window(const AfcData *data, AfcSeasons seasons);

/* The data from slot `from` on, without the zeros before an opening, and in the state's unit. */
AfcData afc_auto_history(const AfcData *data, int from, double unit);

AfcStatus afc_auto_run(const AfcModel *model, const AfcData *data, AfcPath *path);

extern const AfcMigration afc_auto_from_format_1;

void afc_auto_title(const AfcModel *model, AfcPath *path);
void afc_auto_describe(const AfcModel *model, AfcReport *report);

#endif
