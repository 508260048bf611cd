/* What a fitted model says of itself: the rows of coefficients() and fit_statistics(). */
#ifndef AFC_REPORT_H
#define AFC_REPORT_H

#include "model/fields.h"

/* NaN stands for NULL. */
typedef struct AfcReportRow {
    struct AfcReportRow *next;
    const char *part; /* the place in a nested model; NULL at the top */
    const char *name;
    bool is_term; /* a coefficient rather than a statistic */
    double value, standard_error, statistic, p_value;
} AfcReportRow;

typedef struct AfcReport {
    AfcReportRow **tail;
    const char *part;
    const char *const *names; /* one for each of the model's regressors */
    int name_count;
} AfcReport;

/* `names` may be NULL, which gives x1, x2 and so on; so does a NULL among them. */
AfcReportRow *afc_describe(const AfcModel *fitted, const char *const *names);

/* A standard error that isn't NaN adds a t test, or a z test at infinite freedom. */
void afc_report_term(AfcReport *report, const char *name, double estimate, double standard_error,
                     double freedom);
void afc_report_statistic(AfcReport *report, const char *name, double value);

/* log_likelihood, aic, aicc and bic; the count of parameters includes the variance. */
void afc_report_likelihood(AfcReport *report, double log_likelihood, int parameters, int n);

/* Describes a nested model, whose regressors have these names; NULL hands on the parent's. */
void afc_report_part(AfcReport *report, const char *part, const AfcModel *fitted,
                     const char *const *names);

#endif
