/* What the fitted parts say of themselves. */
#include "kinds/prophet/parts.h"

static void add_term(AfcReport *report, const char *name, double estimate)
{
    afc_report_term(report, name, estimate, NAN, INFINITY);
}

static void describe_trend(const AfcProphet *prophet, AfcReport *report)
{
    const AfcProphetParts *parts = prophet->parts;
    const double *changes = parts->parameters.at + parts->parameters.count - parts->knots.count;
    AfcGrowth growth = afc_prophet_growth(prophet->options);
    double unit = growth == AFC_LOGISTIC_GROWTH ? 1 : parts->scale;
    add_term(report, "offset", unit * parts->parameters.at[AFC_CURVE_OFFSET]);
    if (growth != AFC_FLAT_GROWTH)
        add_term(report, "rate",
                 unit * parts->parameters.at[AFC_CURVE_RATE] / afc_prophet_span(prophet));
    int used = 0;
    for (int j = 0; j < parts->knots.count; j++) {
        if (changes[j] == 0)
            continue;
        used++;
        add_term(report,
                 afc_format("rate change at step %.9g",
                            parts->knots.at[j] * afc_prophet_span(prophet) + 1),
                 unit * changes[j] / afc_prophet_span(prophet));
    }
    afc_report_statistic(report, "changepoints", parts->knots.count);
    afc_report_statistic(report, "changepoints_used", used);
}

void afc_prophet_describe(const AfcProphet *prophet, const char *const *regressor_names,
                          AfcReport *report)
{
    const AfcProphetParts *parts = prophet->parts;
    describe_trend(prophet, report);
    const double *beta = parts->parameters.at + AFC_CURVE_BETA;
    double unit = prophet->options->seasonality_mode ? 1 : parts->scale;
    for (int s = 0; s < parts->seasons.count; s++) {
        AfcProphetSeason season = parts->seasons.at[s];
        for (int j = 0; j < afc_prophet_fourier_count(season); j++)
            add_term(report,
                     afc_format("%s%d[%.5g]", j % 2 ? "sin" : "cos", j / 2 + 1, season.period),
                     unit * *beta++);
    }
    AfcStep step = afc_training_step(prophet->training);
    AfcHolidayColumns holidays = afc_holiday_names(prophet->options->holidays, step);
    for (int j = 0; j < afc_min(holidays.count, parts->holiday_columns); j++)
        add_term(report, holidays.names[j], beta[j] == 0 ? NAN : unit * beta[j]);
    beta += parts->holiday_columns;
    for (int j = 0; j < parts->x_scales.count; j++)
        add_term(report, regressor_names[j],
                 parts->x_scales.at[j] > 0 ? unit * beta[j] / parts->x_scales.at[j] : NAN);
    afc_report_statistic(report, "log_posterior", parts->log_posterior);
}
