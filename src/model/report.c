#include "model/report.h"

#include "model/model.h"
#include "numeric/stats/criteria.h"
#include "numeric/stats/distributions.h"

static AfcReportRow *add_row(AfcReport *report, const char *name, double value)
{
    afc_check_interrupts();
    AfcReportRow *row = AFC_NEW(AfcReportRow, 1);
    *row = (AfcReportRow){.part = report->part,
                          .name = name,
                          .value = value,
                          .standard_error = NAN,
                          .statistic = NAN,
                          .p_value = NAN};
    *report->tail = row;
    report->tail = &row->next;
    return row;
}

void afc_report_term(AfcReport *report, const char *name, double estimate, double standard_error,
                     double freedom)
{
    AfcReportRow *row = add_row(report, name, estimate);
    row->is_term = true;
    row->standard_error = standard_error;
    if (standard_error > 0 && freedom > 0 && isfinite(estimate / standard_error)) {
        row->statistic = estimate / standard_error;
        row->p_value = afc_student_two_sided_p(row->statistic, freedom);
    }
}

void afc_report_statistic(AfcReport *report, const char *name, double value)
{
    add_row(report, name, value);
}

void afc_report_likelihood(AfcReport *report, double log_likelihood, int parameters, int n)
{
    add_row(report, "log_likelihood", log_likelihood);
    for (AfcCriterion criterion = 0; afc_criterion_names[criterion]; criterion++)
        add_row(report, afc_criterion_names[criterion],
                afc_criterion(criterion, log_likelihood, parameters, n));
}

/* Names for all of the model's regressors, from the first `count` given. */
static const char *const *complete_names(const AfcModel *fitted, const char *const *names,
                                         int count)
{
    const char **complete = AFC_NEW(const char *, fitted->training.regressors);
    for (int j = 0; j < fitted->training.regressors; j++)
        complete[j] = j < count && names[j] ? names[j] : afc_format("x%d", j + 1);
    return complete;
}

static void describe(AfcReport *report, const AfcModel *fitted)
{
    afc_report_statistic(report, "n", fitted->training.observations);
    fitted->kind->describe(fitted, report);
}

void afc_report_part(AfcReport *report, const char *part, const AfcModel *fitted,
                     const char *const *names)
{
    AfcReport nested = {
        .tail = report->tail,
        .part = report->part ? afc_format("%s.%s", report->part, part) : part,
        .names = names ? names : complete_names(fitted, report->names, report->name_count),
        .name_count = fitted->training.regressors,
    };
    describe(&nested, fitted);
    report->tail = nested.tail;
}

AfcReportRow *afc_describe(const AfcModel *fitted, const char *const *names)
{
    AfcReportRow *rows = nullptr;
    int count = fitted->training.regressors;
    AfcReport report = {.tail = &rows,
                        .names = complete_names(fitted, names, names ? count : 0),
                        .name_count = count};
    describe(&report, fitted);
    return rows;
}
