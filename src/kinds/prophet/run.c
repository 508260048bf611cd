/* Applies the fitted parts to a series. */
#include "kinds/prophet/parts.h"

#include "model/weekdays.h"

/*
 * The trend's error at d past the end has two sources.
 * - The rate goes on changing, at K knots a unit of time, by Laplace steps whose scale b is the
 *   mean size of those fitted. That gives the line a variance of K 2 b^2 d^3 / 3.
 * - The persistent part v of the errors' variance is taken for a random walk. About lines fitted
 *   to pieces of length m it has v = q m / 15; the walk then adds q d, and the last piece's slope
 *   6 q d^2 / (5 m).
 */
static void fill_trend_spread(const AfcProphetParts *parts, const AfcCurve *curve, int from,
                              const AfcCurveFit *fit, double *spread)
{
    double total = 0, pieces = 1;
    for (int j = afc_curve_changes_at(curve); j < afc_curve_size(curve); j++) {
        total += fabs(parts->parameters.at[j]);
        pieces += parts->parameters.at[j] != 0;
    }
    double diffusion = 2 * total * total / afc_max(curve->knot_count, 1) / 3;
    double persistent = fmax(parts->persistence, 0) * afc_square(parts->sigma);
    for (int t = from; t < curve->slots; t++) {
        double past = fmax(afc_curve_time(curve, t) - 1, 0), lengths = past * pieces;
        double by_line = afc_curve_derivative(curve, fit->trend[t], fit->effect[t]);
        spread[t] = parts->scale * sqrt(by_line * by_line * diffusion * past * past * past +
                                        persistent * lengths * (15 + 18 * lengths));
    }
}

static void fill_components(const AfcProphetParts *parts, const AfcCurve *curve,
                            const double *trend, AfcPath *path)
{
    int holidays_at = afc_prophet_season_columns(parts);
    int edges[] = {0, holidays_at, holidays_at + parts->holiday_columns, curve->columns};
    double *components[] = {path->seasonal, path->holiday, path->regressors};
    for (int c = 0; c < AFC_COUNT(components); c++) {
        afc_curve_effect(curve, parts->parameters.at, edges[c], edges[c + 1], components[c]);
        for (int t = 0; t < curve->slots && edges[c] < edges[c + 1]; t++)
            components[c][t] *= parts->scale * (curve->multiplicative ? trend[t] : 1);
    }
}

static void label_path(const AfcProphet *prophet, const AfcData *data, AfcPath *path)
{
    const AfcProphetOptions *options = prophet->options;
    afc_path_title(path, "%s", afc_growth_names[afc_prophet_growth(options)]);
    int used = 0;
    for (int s = 0; s < prophet->parts->seasons.count; s++) {
        AfcProphetSeason season = prophet->parts->seasons.at[s];
        if (season.by_date && 2 * season.order >= season.period)
            afc_path_note(path, "a yearly_order of %d fits noise at this step: leave it out",
                          season.order);
        if (season.order == 0)
            afc_path_note(path, "too little history for a season of %.5g steps", season.period);
        else if (used++ == 0)
            afc_path_title(path, "%s, %s %.5g", path->title,
                           afc_seasonality_mode_names[options->seasonality_mode], season.period);
        else
            afc_path_title(path, "%s + %.5g", path->title, season.period);
    }
    if (options->weekly_order == AFC_UNSET && isnan(options->period))
        afc_note_short_of_weeks(prophet->training, path);
    for (int t = 0; t < data->n && !isnan(options->cap); t++)
        if (data->y[t] > options->cap || data->y[t] < afc_prophet_floor(options)) {
            afc_path_note(path, "the value at %s lies outside the floor and cap",
                          afc_label(data, t));
            break;
        }
}

static bool is_unseen(const AfcProphetParts *parts, const AfcData *data, int t)
{
    for (int s = 0; s < parts->seasons.count; s++) {
        AfcProphetSeason season = parts->seasons.at[s];
        for (int i = 0; i < season.unseen.count; i++)
            if (season.unseen.at[i] == afc_prophet_stretch(season, data, t))
                return true;
    }
    return false;
}

void afc_prophet_finish_spread(const AfcProphet *prophet, const AfcData *data, AfcPath *path)
{
    afc_apply_allowance(prophet->parts->allowance, prophet->training, data, path);
    double variation = NAN;
    for (int t = data->n; t < data->n + data->horizon; t++) {
        afc_check_interrupts();
        if (!is_unseen(prophet->parts, data, t))
            continue;
        if (isnan(variation))
            variation = afc_unseen_season_spread(data->y, data->n, path);
        path->spread[t] = hypot(path->spread[t], variation);
    }
}

AfcStatus afc_prophet_run(const AfcProphet *prophet, const AfcData *data, AfcPath *path)
{
    const AfcProphetParts *parts = prophet->parts;
    AfcCurve curve;
    AFC_TRY(afc_prophet_curve(prophet, data, &curve));
    AFC_TRY(afc_expect_count("parameters", parts->parameters.count, afc_curve_size(&curve)));
    AfcCurveFit fit = {.trend = AFC_NEW(double, curve.slots),
                       .effect = AFC_NEW(double, curve.slots)};
    afc_curve_trend(&curve, parts->parameters.at, fit.trend);
    afc_curve_effect(&curve, parts->parameters.at, 0, curve.columns, fit.effect);
    double least = afc_prophet_floor(prophet->options);
    for (int t = 0; t < curve.slots; t++)
        path->value[t] =
            least + parts->scale * afc_curve_value(&curve, fit.trend[t], fit.effect[t]);
    for (int j = 0; j < data->regressors; j++) {
        const double *x = afc_regressor(data, j);
        afc_check_interrupts();
        for (int t = 0; t < curve.slots; t++)
            path->value[t] = isnan(x[t]) ? NAN : path->value[t];
    }
    fill_trend_spread(parts, &curve, data->n, &fit, path->spread);
    if (path->want == AFC_WANT_COMPONENTS)
        fill_components(parts, &curve, fit.trend, path);
    path->has_seasonal = true;
    path->freedom = parts->freedom;
    label_path(prophet, data, path);
    return AFC_OK;
}
