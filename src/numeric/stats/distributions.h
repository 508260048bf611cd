/* Distribution functions. Degrees of freedom may be fractional or infinite. */
#ifndef AFC_DISTRIBUTIONS_H
#define AFC_DISTRIBUTIONS_H

double afc_normal_cdf(double z);
double afc_normal_quantile(double probability);
double afc_student_quantile(double probability, double freedom);

/* P(|T| > |t|), P(F > f) and P(X > x), accurate far into the tail. */
double afc_student_two_sided_p(double t, double freedom);
double afc_fisher_upper_p(double f, double numerator_freedom, double denominator_freedom);
double afc_chi_square_upper_p(double x, double freedom);

#endif
