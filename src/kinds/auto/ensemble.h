/* The members of auto(), and their weighted mean over a cleaned history. */
#ifndef AFC_AUTO_ENSEMBLE_H
#define AFC_AUTO_ENSEMBLE_H

#include "kinds/auto/member.h"

typedef AFC_LIST_OF(AfcMember) AfcMembers;

constexpr int AFC_MOST_MEMBERS = 12;

/* The first member is a plain structural one on the original scale, which runs on any data. */
AfcMembers afc_ensemble_fit(const AfcClean *clean, const AfcData *data, AfcSeasons seasons);

/* In y's units. `power` is set to the Box-Cox power on which the errors are about symmetric. */
AfcPrediction afc_ensemble_run(AfcMembers members, const AfcClean *clean, const AfcData *data,
                               double *power);

#endif
