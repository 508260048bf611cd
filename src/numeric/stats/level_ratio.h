/* The level-ratio test of grey system theory: whether a series suits GM(1,1). */
#ifndef AFC_LEVEL_RATIO_H
#define AFC_LEVEL_RATIO_H

typedef struct AfcLevelRatio {
    bool passed;                 /* all values are positive, and all ratios inside the band */
    double min_ratio, max_ratio; /* of y[t - 1] / y[t]; NaN when no pair has a finite one */
    double lower, upper;         /* exp(-2 / (n + 1)) and exp(2 / (n + 1)) */
    double shift;                /* the least constant to add for a pass; 0 if it passed */
} AfcLevelRatio;

/* Needs two known values. Across a gap, the ratio is the mean ratio per step. */
AfcLevelRatio afc_level_ratio_test(const double *y, int n);

#endif
