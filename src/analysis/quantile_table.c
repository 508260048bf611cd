#include "analysis/quantile_table.h"

/* A cell is smooth if its middle lies within this share of its rise from the chord. */
constexpr double MOST_SAG = 0.02;

constexpr double HALF_CELLS = AFC_QUANTILE_CELLS / 2.0;

static double exact_at(const AfcQuantileTable *table, double place)
{
    double deviate = (place - HALF_CELLS) / AFC_CELLS_PER_DEVIATE;
    return afc_forecast_at(table->forecast, table->slot, deviate);
}

static AfcQuantileCell measure_cell(const AfcQuantileTable *table, int index)
{
    double left = exact_at(table, index), rise = exact_at(table, index + 1) - left;
    if (rise == 0)
        return (AfcQuantileCell){AFC_CELL_SMOOTH, left};
    /* Whole numbers rise by jumps alone. */
    if (table->forecast->path->is_count || !isfinite(rise))
        return (AfcQuantileCell){AFC_CELL_ROUGH};
    double sag = exact_at(table, index + 0.5) - left - rise / 2;
    AfcCellState state = fabs(sag) <= MOST_SAG * rise ? AFC_CELL_SMOOTH : AFC_CELL_ROUGH;
    return (AfcQuantileCell){state, left, rise, 4 * sag};
}

double afc_table_quantile(AfcQuantileTable *table, double deviate)
{
    double place = deviate * AFC_CELLS_PER_DEVIATE + HALF_CELLS;
    if (place >= 0 && place < AFC_QUANTILE_CELLS) {
        int index = (int)place;
        AfcQuantileCell *cell = &table->cells[index];
        if (cell->state == AFC_CELL_NEW)
            *cell = measure_cell(table, index);
        double across = place - index;
        if (cell->state == AFC_CELL_SMOOTH)
            return cell->left + across * (cell->rise + (1 - across) * cell->bulge);
    }
    return afc_forecast_at(table->forecast, table->slot, deviate);
}
