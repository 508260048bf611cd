/*
 * The events are found by the code that cleans a history for forecasting. The model then runs on
 * the repaired history, so that no event spoils the fits after it, and a value is an anomaly if it
 * lies outside the interval around its fit.
 */
#include "analysis/anomalies.h"

#include "kinds/auto/history/clean.h"
#include "numeric/stats/summary.h"

constexpr double WILD_DEVIATIONS = 4.0;
constexpr double LEAST_OWN_SPREAD = 0.7; /* of the spread that a model gives itself */
constexpr double LEAST_SPREAD = 1e-6;    /* of the series' size: below it lies rounding */
constexpr double SEASON_DOUBT =
    10.0; /* values' worth of belief that all seasons are equally erratic */
constexpr int FEWEST_ERRORS = 4;

typedef struct Search {
    AfcData data;
    double unit;
    double *factor, *added; /* y = unit * factor * (y without the model's effects) + added */
    AfcSeasons seasons;
    int blind; /* up to this slot a model has yet to see the seasons */
    AfcClean clean;
    double *repaired;
} Search;

/* What the model's holidays and regressors account for is no event. */
static AfcData without_effects(Search *search, const AfcPath *path)
{
    AfcData plain = afc_without_regressors(&search->data);
    double *y = AFC_NEW(double, plain.n);
    search->unit = afc_magnitude(plain.y, plain.n);
    search->factor = afc_filled(1, (size_t)plain.n);
    search->added = AFC_NEW(double, plain.n);
    /* About their mean, so that the rest stays at y's level. */
    double centre = afc_mean(path->regressors, plain.n);
    for (int t = 0; t < plain.n; t++) {
        double added = path->regressors[t] - centre, rest = path->value[t] - added;
        if (rest > 0 && rest - path->holiday[t] > 0)
            search->factor[t] = rest / (rest - path->holiday[t]);
        else
            added += path->holiday[t];
        search->added[t] = isfinite(added) ? added : 0;
        y[t] = (plain.y[t] - search->added[t]) / search->unit / search->factor[t];
    }
    plain.y = y;
    return plain;
}

/* A value of the repaired series at slot t, moved by `change` on the scale of the events. */
static double moved(const Search *search, int t, double value, double change)
{
    double size = search->unit * search->factor[t];
    return size * afc_moved(search->clean.scale, (value - search->added[t]) / size, change) +
           search->added[t];
}

static void repair(Search *search)
{
    const AfcClean *clean = &search->clean;
    search->repaired = afc_copy(search->data.y, (size_t)clean->n);
    for (int t = 0; t < clean->n; t++) {
        bool is_as_it_was = !isnan(clean->known[t]) && clean->lift[t] == 0;
        if (is_as_it_was || isnan(search->data.y[t]) ||
            (afc_is_idle(&clean->zeros, t) && t < clean->zeros.closed_from))
            continue;
        double plain = afc_moved(clean->scale, clean->filled[t], clean->recurring[t]);
        search->repaired[t] = search->unit * search->factor[t] * plain + search->added[t];
    }
}

/* The root mean square of the values that aren't wild. */
static double tame_deviation(const double *errors, int n, int stride, double *count)
{
    double deviation = INFINITY;
    for (int round = 0; round < 4; round++) {
        afc_check_interrupts();
        double squares = 0;
        *count = 0;
        for (int t = 0; t < n; t += stride)
            if (fabs(errors[t]) <= WILD_DEVIATIONS * deviation) {
                squares += afc_square(errors[t]);
                ++*count;
            }
        deviation = *count > 0 ? sqrt(squares / *count) : 0;
    }
    return deviation;
}

/* Turns the path's spread into that of the one-step errors. Returns them, in standard units. */
static double *calibrate(const Search *search, AfcPath *path)
{
    const AfcClean *clean = &search->clean;
    int n = clean->n, period = search->seasons.period;
    bool has_own = afc_count_known(path->spread, n) > 0;
    double usual = has_own ? afc_median(path->spread, n) : search->unit, count;
    double *errors = AFC_NEW(double, n), least = LEAST_SPREAD * search->unit;
    for (int t = 0; t < n; t++) {
        if (!has_own && path->value[t] > 0)
            path->spread[t] = usual * pow(path->value[t] / search->unit, 1 - path->power);
        path->spread[t] = fmax(isnan(path->spread[t]) ? usual : path->spread[t], least);
        errors[t] = isnan(clean->known[t]) || t <= search->blind
                        ? NAN
                        : (search->repaired[t] - path->value[t]) / path->spread[t];
    }
    double overall = tame_deviation(errors, n, 1, &count);
    path->freedom = fmax(count - 1, 1);
    if (count < FEWEST_ERRORS)
        overall = NAN;
    for (int phase = 0; phase < afc_min(period, n); phase++) {
        double own = tame_deviation(errors + phase, n - phase, period, &count);
        double trust = count < 2 * SEASON_DOUBT ? 0 : count / (count + SEASON_DOUBT);
        double factor = sqrt(trust * own * own + (1 - trust) * overall * overall);
        if (has_own && overall < LEAST_OWN_SPREAD)
            factor *= LEAST_OWN_SPREAD / fmax(overall, 1e-100);
        for (int t = phase; t < n; t += period) {
            double spread = factor * path->spread[t] < least ? least : factor * path->spread[t];
            errors[t] = fabs(errors[t]) * path->spread[t] / spread;
            path->spread[t] = spread;
        }
    }
    return errors;
}

/* What each slot is, should it lie outside its interval. */
static const char **name_slots(const AfcClean *clean, int blind)
{
    const char **kinds = AFC_NEW(const char *, clean->n);
    for (int t = 0; t < clean->n; t++)
        kinds[t] =
            afc_is_idle(&clean->zeros, t) || t <= blind ? nullptr : afc_event_names[AFC_SPIKE];
    for (const AfcEvent *event = clean->events.at; event < clean->events.at + clean->events.count;
         event++)
        for (int t = event->first; t < afc_max(event->end, event->first + 1); t++)
            kinds[t] = afc_event_names[event->kind];
    if (clean->zeros.closed_from < clean->n)
        kinds[clean->zeros.closed_from] = afc_event_names[AFC_SHIFT];
    return kinds;
}

/* Each fit goes back to the level that stood before its slot. */
static void lower_to_own_level(const Search *search, const char *const *kinds, AfcPath *path)
{
    const AfcClean *clean = &search->clean;
    for (int t = 0; t < clean->n; t++) {
        double lift = clean->lift[t > 0 && kinds[t] == afc_event_names[AFC_SHIFT] ? t - 1 : t];
        if (isnan(path->value[t]) && isnan(clean->known[t]))
            path->value[t] = search->repaired[t];
        if (lift == 0)
            continue;
        path->value[t] = moved(search, t, path->value[t], -lift);
        path->spread[t] *= afc_stretch(clean->scale, -lift);
    }
}

/* A spike too small for the cleaning still drags the next fits along. True if there is one. */
static bool repair_wild_values(Search *search, const double *errors, const AfcPath *path)
{
    bool found = false;
    for (int t = 1; t < search->clean.n && !search->clean.zeros.intermittent; t++)
        if (errors[t] > WILD_DEVIATIONS && !(errors[t - 1] > WILD_DEVIATIONS) &&
            !isnan(search->clean.known[t]) && path->value[t] * search->repaired[t] > 0) {
            search->repaired[t] = path->value[t];
            search->clean.known[t] = NAN;
            found = true;
        }
    return found;
}

static AfcStatus run_on_repaired(const AfcModel *model, const Search *search, AfcForecast *expected)
{
    AfcData repaired = search->data;
    repaired.y = search->repaired;
    return afc_forecast(model, &repaired, expected->bounds, AFC_WANT_FITS, expected);
}

AfcStatus afc_find_anomalies(const AfcModel *model, const AfcData *data, double level,
                             AfcBounds bounds, AfcAnomalies *anomalies)
{
    int opening = afc_zeros_before_opening(data);
    Search search = {.data = afc_slice(data, opening, data->n - opening, 0)};
    AfcForecast *expected = &anomalies->expected;
    AFC_TRY(afc_forecast(model, &search.data, bounds, AFC_WANT_COMPONENTS, expected));
    AfcData plain = without_effects(&search, expected->path);
    for (int t = 0; t < plain.n; t++)
        if (isinf(expected->path->value[t]) || (!isnan(search.data.y[t]) && !isfinite(plain.y[t])))
            return afc_hint(afc_fail(AFC_NUMERICAL, "the fit of %s is not finite at %s",
                                     expected->path->title, afc_label(&plain, t)),
                            "Look for extreme values, or fit again.");
    search.seasons = afc_choose_seasons(&plain, 0);
    search.blind = plain.n >= 2 * search.seasons.period ? search.seasons.period : 0;
    search.clean = afc_clean(&plain, search.seasons, AFC_CLEAN_ALL);
    repair(&search);
    if (search.clean.events.count > 0 || search.clean.zeros.closed_from < plain.n)
        AFC_TRY(run_on_repaired(model, &search, expected));
    const double *errors = calibrate(&search, expected->path);
    if (repair_wild_values(&search, errors, expected->path)) {
        AFC_TRY(run_on_repaired(model, &search, expected));
        errors = calibrate(&search, expected->path);
    }

    anomalies->deviate = -afc_deviate(expected, (1 - level) / 2);
    /* Sparse counts are far from normal. */
    if (search.clean.zeros.intermittent)
        anomalies->deviate = fmax(anomalies->deviate, afc_quantile(errors, plain.n, level));
    anomalies->kinds = name_slots(&search.clean, search.blind);
    lower_to_own_level(&search, anomalies->kinds, expected->path);
    for (int t = 0; t < plain.n; t++) {
        if (t % 4096 == 0)
            afc_check_interrupts();
        double y = search.data.y[t];
        if (!(y < afc_forecast_at(expected, t, -anomalies->deviate) ||
              y > afc_forecast_at(expected, t, anomalies->deviate)))
            anomalies->kinds[t] = nullptr;
    }
    return AFC_OK;
}
