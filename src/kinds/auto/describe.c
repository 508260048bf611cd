/* What a fitted auto() says of itself. */
#include "kinds/auto/calendar.h"
#include "kinds/auto/state.h"

constexpr double NAMED_WEIGHT = 0.1;

static bool uses_group(const AfcEffects *effects, AfcCalendarGroup group)
{
    for (int j = group.first; j < afc_min(group.first + group.count, effects->calendar.count); j++)
        if (effects->calendar.at[j] != 0)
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

static void report_terms(AfcReport *report, const char *const *names, int count, AfcReals values,
                         double unit)
{
    for (int j = 0; j < afc_min(count, values.count); j++)
        afc_report_term(report, names[j], unit * values.at[j], NAN, 0);
}

void afc_auto_describe(const AfcModel *model, AfcReport *report)
{
    const AfcAutoOptions *options = model->options;
    const AfcAutoState *state = model->state;
    const AfcEffects *effects = &state->effects;
    double unit = effects->scale.logarithmic ? 1 : state->unit;
    AfcStep step = afc_training_step(&model->training);
    AfcHolidayColumns holidays = afc_holiday_names(options->holidays, step);
    report_terms(report, report->names, report->name_count, effects->regressors, unit);
    report_terms(report, holidays.names, holidays.count, effects->holidays, unit);
    for (int j = 0; j < effects->calendar.count; j++)
        if (effects->calendar.at[j] != 0)
            afc_report_term(report, afc_calendar_terms[j], unit * effects->calendar.at[j], NAN, 0);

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
