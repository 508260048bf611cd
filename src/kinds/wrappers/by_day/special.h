/* Days whose shape is their own: holidays, feasts, and dates such as Christmas Eve. */
#ifndef AFC_BY_DAY_SPECIAL_H
#define AFC_BY_DAY_SPECIAL_H

#include "kinds/wrappers/by_day/days.h"
#include "time/calendars.h"

/*
 * Takes what such days add to the usual shape out of days->shape. Returns it by day, over the
 * horizon too: a row, or nullptr for an ordinary day.
 */
double **afc_take_out_special_shapes(AfcDays *days, AfcHolidays holidays);

#endif
