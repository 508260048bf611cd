/*
 * A series as its user counts it. Step i is the i-th time of the series, and lies in a slot of the
 * data that the model saw. The two differ only where the clocks change: the hour repeated in autumn
 * is two steps in one slot, and the hour skipped in spring is a slot with no step.
 */
#ifndef AFC_STEPS_H
#define AFC_STEPS_H

typedef struct AfcSteps {
    int history;     /* the steps that the model saw */
    int count;       /* with those that it forecast */
    const double *y; /* by step, as far as the series goes; NaN is missing */
    const int *slot; /* by step */
} AfcSteps;

#endif
