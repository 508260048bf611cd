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
constexpr double EQUAL_SEASONS =
    10.0; /* values' worth of belief that all seasons are equally erratic */
constexpr int FEWEST_ERRORS = 4;

typedef struct Search {
    AfcData data;
    double unit;
    double *factor, *added; /* y = unit * factor * (y without the model's effects) + added */
    AfcSeasons seasons;
    int blind; /* up to this slot a model has yet to see the seasons */
    AfcOperating operating;
    AfcClean clean;
    AfcEventKind *events; /* by slot */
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
        if (plain.y[t] == 0 && path->zero[t] > 0)
            y[t] = 0;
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

/* A zero that is a habit of the series, such as a season off, rather than an event. */
static bool is_idle(const Search *search, int t)
{
    return search->data.y[t] == 0 && search->operating.chance[t] < 1 &&
           !search->operating.stopped[t];
}

/* Explains the history as auto() does, and brings it to its latest level without its events.
 * Returns whether it had any. */
static bool repair(Search *search, AfcData plain)
{
    int n = plain.n;
    double count = afc_count_size(&search->data, 1, AFC_NEARLY_WHOLE) / search->unit;
    search->operating = afc_read_operating(&plain, search->seasons, count > 0);
    double *flown = afc_copy(plain.y, (size_t)n);
    for (int t = 0; t < n; t++)
        if (flown[t] == 0 && search->operating.chance[t] < 1)
            flown[t] = NAN;
    plain.y = flown;
    const AfcClean *clean = &search->clean;
    search->clean = afc_clean(&plain, search->seasons, count, LEAST_NOISE);
    search->events = afc_name_events(clean, &search->operating);
    search->repaired = afc_copy(search->data.y, (size_t)n);
    bool found = false;
    for (int t = n - 1; t >= 0; t--) {
        found |= search->events[t] != AFC_NO_EVENT;
        /* Events that are less likely than not leave the history as it was. */
        if (!found)
            clean->lift[t] = 0;
        if (isnan(search->data.y[t]) || is_idle(search, t))
            continue;
        if (clean->events.trust[t] < 0.5) {
            double course = afc_moved(clean->scale, clean->filled[t], clean->recurring[t]);
            if (!isnan(clean->events.course[t]))
                course = afc_unscaled(clean->scale, clean->events.course[t] + clean->lift[t] +
                                                        clean->recurring[t]);
            search->repaired[t] = search->unit * search->factor[t] * course + search->added[t];
            clean->known[t] = NAN;
        } else if (clean->lift[t] != 0) {
            search->repaired[t] = moved(search, t, search->data.y[t], clean->lift[t]);
        }
    }
    return found;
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
    /* A value that is not 0 is judged among the others that aren't. */
    for (int t = 0; t < n; t++) {
        if (!isnan(path->centre[t]))
            path->value[t] = path->centre[t];
        path->centre[t] = NAN;
        path->zero[t] = path->skew[t] = 0;
    }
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
        double trust = count < 2 * EQUAL_SEASONS ? 0 : count / (count + EQUAL_SEASONS);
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
static const char **name_slots(const Search *search)
{
    const char **kinds = AFC_NEW(const char *, search->clean.n);
    for (int t = 0; t < search->clean.n; t++) {
        kinds[t] = afc_event_names[search->events[t]];
        if (!kinds[t] && t > search->blind && t < search->operating.closed_from &&
            !is_idle(search, t))
            kinds[t] = afc_event_names[AFC_SPIKE];
    }
    return kinds;
}

/* Each fit goes back to the level that stood before its slot. */
static void lower_to_own_level(const Search *search, AfcPath *path)
{
    const AfcClean *clean = &search->clean;
    for (int t = 0; t < clean->n; t++) {
        double lift = clean->lift[t > 0 && search->events[t] != AFC_NO_EVENT ? t - 1 : t];
        if (isnan(path->value[t]) && isnan(clean->known[t]))
            path->value[t] = search->repaired[t];
        if (lift == 0)
            continue;
        path->value[t] = moved(search, t, path->value[t], -lift);
        path->spread[t] *= afc_stretch(clean->scale, -lift);
    }
}

/* Even a small spike drags the next fits along, so each gets the model's fit. True if there is one.
 */
static bool repair_wild_values(Search *search, const double *errors, const AfcPath *path)
{
    bool found = false;
    for (int t = 1; t < search->clean.n && !search->operating.is_intermittent; t++)
        if ((search->events[t] == AFC_SPIKE ||
             (errors[t] > WILD_DEVIATIONS && !(errors[t - 1] > WILD_DEVIATIONS))) &&
            path->value[t] * search->repaired[t] > 0) {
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
    AFC_TRY(afc_require_observations("anomalies", afc_count_known(data->y, data->n), 1));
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
    if (repair(&search, plain))
        AFC_TRY(run_on_repaired(model, &search, expected));
    const double *errors = calibrate(&search, expected->path);
    if (repair_wild_values(&search, errors, expected->path)) {
        AFC_TRY(run_on_repaired(model, &search, expected));
        errors = calibrate(&search, expected->path);
    }

    anomalies->deviate = -afc_deviate(expected, (1 - level) / 2);
    /* Sparse counts are far from normal. */
    if (search.operating.is_intermittent)
        anomalies->deviate = fmax(anomalies->deviate, afc_quantile(errors, plain.n, level));
    anomalies->kinds = name_slots(&search);
    lower_to_own_level(&search, expected->path);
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
