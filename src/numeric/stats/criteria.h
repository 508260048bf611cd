/* Information criteria; smaller is better. */
#ifndef AFC_CRITERIA_H
#define AFC_CRITERIA_H

typedef enum AfcCriterion : int { AFC_AIC, AFC_AICC, AFC_BIC } AfcCriterion;

extern const char *const afc_criterion_names[];

/* The count of parameters includes the variance. AICc is infinite without a spare observation. */
double afc_criterion(AfcCriterion criterion, double log_likelihood, int parameters, int n);

#endif
