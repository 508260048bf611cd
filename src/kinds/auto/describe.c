/* What a fitted auto() says of itself. */
#include "kinds/auto/calendar.h"
#include "kinds/auto/state.h"

constexpr double NAMED_WEIGHT = 0.1;
constexpr double NAMED_EFFECT = 1e-3; /* of y */

static bool uses_group(const AfcEffects *effects, AfcCalendarGroup group)
{
    for (int j = group.first; j < afc_min(group.first + group.count, effects->calendar.count); j++)
        if (fabs(effects->calendar.at[j]) > NAMED_EFFECT)
            return true;
    return false;
}

void afc_auto_title(const AfcModel *model, AfcPath *path)
{
    const AfcAutoState *state = model->state;
    char parts[200] = "", seasons[40] = "";
    for (int method = 0; afc_method_names[method]; method++) {
        double weight = 0;
        for (int i = 0; i < state->members.count; i++)
            weight += state->members.at[i].method == method ? state->members.at[i].weight : 0;
        if (weight >= NAMED_WEIGHT)
            afc_append(parts, sizeof parts, ", ", afc_method_names[method]);
    }
    for (int g = 0; g < AFC_CALENDAR_GROUPS; g++)
        if (uses_group(&state->effects, afc_calendar_groups[g]))
            afc_append(parts, sizeof parts, ", ", afc_calendar_groups[g].name);
    if (state->effects.holidays.count > 0)
        afc_append(parts, sizeof parts, ", ", "holidays");
    if (state->effects.regressors.count > 0)
        afc_append(parts, sizeof parts, ", ", "regressors");

    if (state->seasons.period > 1)
        afc_append(seasons, sizeof seasons, ",", afc_format("%d", state->seasons.period));
    if (state->seasons.long_period > state->seasons.period)
        afc_append(seasons, sizeof seasons, ",", afc_format("%d", state->seasons.long_period));
    afc_path_title(path, seasons[0] ? "Auto(%s)[%s]" : "Auto(%s)%s", parts, seasons);
}

/* Effect j of the regressors, the holidays and the calendar in turn. */
static void report_effect(AfcReport *report, const AfcAutoState *state, const char *name,
                          double value, int j)
{
    const AfcEffects *effects = &state->effects;
    double unit = effects->scale.logarithmic ? 1 : state->unit;
    double error = j < effects->errors.count ? effects->errors.at[j] : NAN;
    afc_report_term(report, name, unit * value, unit * error, INFINITY);
    if (j < effects->least.count && !isnan(effects->least.at[j]))
        afc_report_statistic(report, afc_format("%s in logarithms", name), 1);
    if (j < effects->closings.count && effects->closings.at[j] != AFC_NEVER_CLOSES)
        afc_report_statistic(
            report,
            afc_format("y is 0 where %s is %s", name,
                       effects->closings.at[j] == AFC_CLOSES_AT_ZERO ? "0" : "not"),
            1);
}

void afc_auto_describe(const AfcModel *model, AfcReport *report)
{
    const AfcAutoOptions *options = model->options;
    const AfcAutoState *state = model->state;
    const AfcEffects *effects = &state->effects;
    AfcStep step = afc_training_step(&model->training);
    AfcHolidayColumns holidays = afc_holiday_names(options->holidays, step);
    int regressors = effects->regressors.count, given = regressors + effects->holidays.count;
    for (int j = 0; j < afc_min(report->name_count, regressors); j++)
        report_effect(report, state, report->names[j], effects->regressors.at[j], j);
    for (int j = 0; j < afc_min(holidays.count, effects->holidays.count); j++)
        report_effect(report, state, holidays.names[j], effects->holidays.at[j], regressors + j);
    for (int j = 0; j < effects->calendar.count; j++)
        if (effects->calendar.at[j] != 0)
            report_effect(report, state, afc_calendar_terms[j], effects->calendar.at[j], given + j);

    afc_report_statistic(report, "period", state->seasons.period);
    afc_report_statistic(report, "long_period", state->seasons.long_period);
    afc_report_statistic(report, "effects_in_logarithms", effects->scale.logarithmic);
    for (const AfcMember *member = state->members.at;
         member < state->members.at + state->members.count; member++) {
        const char *cycle =
            member->method == AFC_BY_CYCLE ? afc_format(" of %d", member->cycle) : "";
        afc_report_statistic(report,
                             afc_format("weight of %s%s%s", afc_method_names[member->method], cycle,
                                        member->scale.logarithmic ? " in logarithms" : ""),
                             member->weight);
    }
}
