#include "model/pool/moving_days.h"

#include "time/feasts.h"

/* The days on which people travel for a feast, counted from it. */
static const struct {
    AfcFeast feast;
    int from, until;
} TRAVEL[AFC_MOVING_FEASTS] = {
    {AFC_EASTER_SUNDAY, -9, 8},
    {AFC_LUNAR_NEW_YEAR, -5, 20},
    {AFC_DIWALI, -5, 10},
};

const AfcMovingDays *afc_moving_days(AfcStep step, int64_t first, int count)
{
    AfcMovingDays *periods = AFC_NEW(AfcMovingDays, count);
    if (afc_step_class(step) != AFC_WEEKLY && afc_step_class(step) != AFC_MONTHLY)
        return periods;
    double *begins = AFC_NEW(double, count + 1);
    for (int t = 0; t <= count; t++)
        begins[t] = afc_position_day(step, first + t);
    for (int t = 0; t < count; t++)
        periods[t].log_days = log(fmax(begins[t + 1] - begins[t], 1));
    for (int f = 0; f < AFC_MOVING_FEASTS; f++) {
        afc_check_interrupts();
        AfcInts days = afc_feast_days(TRAVEL[f].feast, afc_year_within_range(begins[0]),
                                      afc_year_within_range(begins[count]));
        for (int i = 0, t = 0; i < days.count; i++) {
            double from = days.at[i] + TRAVEL[f].from, until = days.at[i] + TRAVEL[f].until;
            while (t < count && begins[t + 1] <= from)
                t++;
            for (int in = t; in < count && begins[in] < until; in++)
                periods[in].feasts[f] =
                    (fmin(until, begins[in + 1]) - fmax(from, begins[in])) / (until - from);
        }
    }
    return periods;
}
