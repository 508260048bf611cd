/* The nested model's side of the blend: its forecasts of the final counts, made without curves. */
#ifndef AFC_BOOKINGS_HISTORY_H
#define AFC_BOOKINGS_HISTORY_H

#include "kinds/wrappers/bookings/pickup.h"

#include "model/model.h"

/* afc_add_past_forecasts fits the model at most this often. */
constexpr int AFC_PAST_FITS = 4;

static inline AfcData afc_without_curves(const AfcData *data)
{
    AfcData plain = *data;
    plain.curves = nullptr;
    return plain;
}

/* Gives each case the forecast of its departure from a path with components, if there is one. */
void afc_add_forecasts(AfcCases cases, const AfcData *data, const AfcPath *path);

/*
 * The same for flown departures, each from a forecast that was made by the day of its snapshot.
 * The cases come in order of that day. Returns those that are late enough to have had one.
 */
AfcCases afc_add_past_forecasts(AfcCases cases, const AfcData *data, const AfcModel *model);

#endif
