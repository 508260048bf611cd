/*
 * A label with too many levels for a column each becomes one column: the level's mean residual,
 * drawn toward 0 the fewer rows it has. See Micci-Barreca, "A preprocessing scheme for
 * high-cardinality categorical attributes in classification and prediction problems".
 */
#ifndef AFC_LABEL_EFFECTS_H
#define AFC_LABEL_EFFECTS_H

#include "model/labels.h"

/*
 * Gives the label those levels that have an effect, which are none if the levels differ no more
 * than by chance. Fills the training column, and takes it from the residuals. NaN is skipped in
 * both `indices` and `residuals`.
 */
void afc_learn_effects(AfcTexts texts, const double *indices, int n, double *residuals,
                       AfcLabel *label, double *column);

#endif
