/* The options of afc_theta_kind, for models that nest it. */
#ifndef AFC_THETA_H
#define AFC_THETA_H

typedef struct AfcThetaOptions {
    int period;    /* follows from the step when absent */
    int dynamic;   /* the line is revised at each step; the default */
    int optimized; /* theta is estimated rather than 2; the default */
} AfcThetaOptions;

#endif
