#ifndef AFC_GREY_RELATION_H
#define AFC_GREY_RELATION_H

#include "model/data.h"

/* Deng's grade of each regressor against y, from 1/3 to 1. Rows are complete and in order. */
AfcStatus afc_grey_relation(const AfcData *rows, double *grades);

#endif
