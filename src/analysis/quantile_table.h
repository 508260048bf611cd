/*
 * A slot's quantile function, for a simulation that asks it thousands of times. The deviates are
 * cut into cells. Where the function is smooth, a parabola through a cell's ends and middle stands
 * for it. A cell with a jump or a corner, as at a mass of zeros or a bound, is computed exactly.
 */
#ifndef AFC_QUANTILE_TABLE_H
#define AFC_QUANTILE_TABLE_H

#include "analysis/forecast.h"

/* The cells are 1/8 wide, and cover the deviates from -4 to 4. */
constexpr int AFC_CELLS_PER_DEVIATE = 8;
constexpr int AFC_QUANTILE_CELLS = 64;

typedef enum AfcCellState : int { AFC_CELL_NEW, AFC_CELL_SMOOTH, AFC_CELL_ROUGH } AfcCellState;

/* At a share u of the way across, the quantile is left + u * (rise + (1 - u) * bulge). */
typedef struct AfcQuantileCell {
    AfcCellState state;
    double left, rise, bulge;
} AfcQuantileCell;

/* Set the forecast and the slot, and leave the cells zero: each is filled when it is first met. */
typedef struct AfcQuantileTable {
    const AfcForecast *forecast;
    int slot;
    AfcQuantileCell cells[AFC_QUANTILE_CELLS];
} AfcQuantileTable;

/* afc_forecast_at, to within about a hundredth of a standard deviation, and usually far closer. */
double afc_table_quantile(AfcQuantileTable *table, double deviate);

#endif
