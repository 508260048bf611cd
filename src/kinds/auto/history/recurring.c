/*
 * Each day is compared with the same weekday in the weeks around it. The differences are averaged
 * by holiday and by date, and each average is shrunk by its standard error (the positive-part
 * James-Stein rule), so that what happened only once is not expected again.
 */
#include "kinds/auto/history/recurring.h"

#include "model/holidays.h"
#include "numeric/stats/summary.h"

constexpr double YEAR_DISCOUNT = 0.85;
constexpr double HOLIDAY_DOUBT = 1.5; /* squared standard errors that an effect must exceed */
constexpr double DATE_DOUBT = 6.0;
constexpr int ROUNDS = 2;
constexpr int DAYS_TO_A_HOLIDAY = 32;
constexpr int MOST_HOLIDAYS = 16;
#define KEYS (MOST_HOLIDAYS * DAYS_TO_A_HOLIDAY)
constexpr int NO_KEY = 0;

typedef struct Days {
    int n, length;
    double *weight;
    double *departure; /* from the weeks around; NaN if unknown */
    double noise;
} Days;

static int year_of(const AfcData *data, int t)
{
    return afc_year_of_day((int)floor(afc_slot_day(data, t)));
}

static int *keys_by_date(const AfcData *data, int length)
{
    int *keys = AFC_NEW(int, length), first = (int)floor(afc_slot_day(data, 0));
    for (int t = 0, year, month = 0, day = 28; t < length; t++) {
        if (++day > 28)
            afc_date_of_day(first + t, &year, &month, &day);
        keys[t] = month * 32 + day;
    }
    return keys;
}

static int *keys_by_holiday(AfcCalendar calendar, const AfcData *data, int length)
{
    int *keys = AFC_NEW(int, length), first = (int)floor(afc_slot_day(data, 0)), name_count = 0;
    const char *names[MOST_HOLIDAYS];
    AfcHolidays holidays =
        afc_public_holidays(calendar, year_of(data, 0), year_of(data, length - 1) + 1);
    for (const AfcHoliday *holiday = holidays.at; holiday < holidays.at + holidays.count;
         holiday++) {
        int name = 0;
        while (name < name_count && strcmp(names[name], holiday->name) != 0)
            name++;
        if (name == MOST_HOLIDAYS)
            continue;
        names[name] = holiday->name;
        name_count = afc_max(name_count, name + 1);
        for (int offset = -holiday->before; offset <= holiday->after; offset++) {
            int t = holiday->day + offset - first;
            if (t >= 0 && t < length)
                keys[t] = name * DAYS_TO_A_HOLIDAY + 1 +
                          (int)afc_floor_mod(offset, DAYS_TO_A_HOLIDAY - 1);
        }
    }
    return keys;
}

/* Pairs of weeks on either side cancel a trend. */
static void measure_departures(Days *days, const double *z, const double *effect)
{
    for (int t = 0; t < days->n; t++) {
        double near[5];
        int count = 0;
        for (int lag = 7; lag <= 21; lag += 7) {
            double before = t >= lag ? z[t - lag] - effect[t - lag] : NAN;
            double after = t + lag < days->n ? z[t + lag] - effect[t + lag] : NAN;
            const double guesses[] = {(before + after) / 2, before, after};
            for (int i = 0; i < (lag == 7 || isnan(guesses[0]) ? 3 : 1); i++)
                if (!isnan(guesses[i]) && count < AFC_COUNT(near))
                    near[count++] = guesses[i];
        }
        days->departure[t] = z[t] - afc_small_median(near, count);
    }
    double *sizes = AFC_NEW(double, days->n);
    for (int t = 0; t < days->n; t++)
        sizes[t] = fabs(days->departure[t] - effect[t]);
    days->noise = afc_quantile(sizes, days->n, 0.68);
}

/* Adds the keys' effects, estimated from what `effect` leaves. Returns the squares explained. */
static double add_effects(const Days *days, const int *keys, double doubt, int fewest,
                          double *effect)
{
    struct {
        double weight, squared_weight, sum, squares;
        int count;
    } *cells = afc_alloc(KEYS, sizeof *cells);
    for (int t = 0; t < days->n; t++) {
        double left = days->departure[t] - effect[t], weight = days->weight[t];
        if (keys[t] == NO_KEY || isnan(left))
            continue;
        cells[keys[t]].weight += weight;
        cells[keys[t]].squared_weight += weight * weight;
        cells[keys[t]].sum += weight * left;
        cells[keys[t]].squares += weight * left * left;
        cells[keys[t]].count++;
    }
    double *by_key = AFC_NEW(double, KEYS), explained = 0;
    for (int key = 0; key < KEYS; key++) {
        if (cells[key].count < fewest)
            continue;
        double mean = cells[key].sum / cells[key].weight;
        double years = afc_square(cells[key].weight) / cells[key].squared_weight;
        double scatter = fmax(cells[key].squares / cells[key].weight - mean * mean, 0);
        double bar = doubt * (scatter + 2 * afc_square(days->noise) / years) / years + 1e-18;
        by_key[key] = mean * mean > bar ? mean - bar / mean : 0;
        explained += cells[key].weight * afc_square(by_key[key]);
    }
    for (int t = 0; t < days->length; t++)
        effect[t] += by_key[keys[t]];
    return explained;
}

double *afc_recurring_days(const double *z, const AfcData *data)
{
    int n = data->n, length = n + data->horizon;
    double *effect = AFC_NEW(double, length);
    AfcScope *scope = afc_scope_open();
    Days days = {n, length, AFC_NEW(double, n), AFC_NEW(double, n)};
    double daily_discount = pow(YEAR_DISCOUNT, 1 / AFC_DAYS_PER_YEAR);
    for (int t = n - 1; t >= 0; t--)
        days.weight[t] = t == n - 1 ? 1 : fmax(days.weight[t + 1] * daily_discount, 1e-6);
    measure_departures(&days, z, effect);

    const int *dates = keys_by_date(data, length), *holidays = nullptr;
    double most = 0;
    for (int calendar = 0; afc_calendar_names[calendar]; calendar++) {
        const int *keys = keys_by_holiday((AfcCalendar)calendar, data, length);
        double explained = add_effects(&days, keys, HOLIDAY_DOUBT, 1, AFC_NEW(double, length));
        if (explained > most * (1 + 1e-6)) {
            most = explained;
            holidays = keys;
        }
    }
    for (int round = 0; round < ROUNDS; round++) {
        if (round > 0)
            measure_departures(&days, z, effect);
        memset(effect, 0, (size_t)length * sizeof *effect);
        if (holidays)
            add_effects(&days, holidays, HOLIDAY_DOUBT, 1, effect);
        add_effects(&days, dates, DATE_DOUBT, 2, effect);
    }
    afc_scope_close(scope);
    return effect;
}
