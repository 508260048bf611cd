/* One way to forecast a cleaned history, on one scale. */
#ifndef AFC_AUTO_MEMBER_H
#define AFC_AUTO_MEMBER_H

#include "kinds/auto/lags.h"
#include "kinds/auto/history/clean.h"

typedef enum AfcMethod : int {
    AFC_STRUCTURAL, /* a mixture of structural models */
    AFC_BY_CYCLE,   /* the same, on the distance from the course of earlier long cycles */
    AFC_BY_YEAR,    /* or of earlier years */
    AFC_BY_LAGS,    /* an autoregression */
} AfcMethod;

extern const char *const afc_method_names[];

typedef struct AfcMember {
    int method; /* AfcMethod */
    double weight;
    AfcScale scale;
    int cycle;                       /* of AFC_BY_CYCLE */
    double share;                    /* of the earlier course that it follows */
    AFC_LIST_OF(AfcMixture) mixture; /* one, unless the method is AFC_BY_LAGS */
    AFC_LIST_OF(AfcLags) lagged;     /* one, if it is */
} AfcMember;

AFC_DECLARE_RECORD(afc_member_record, AfcMember);

AfcStatus afc_member_check(const AfcMember *member);

/* The season that a mixture keeps in its states. */
int afc_filtered_period(AfcSeasons seasons);

/*
 * Given its method, scale, cycle and weight, which may change. Returns its fits to the history, in
 * y's units; their mean is nullptr if the history is too short.
 */
AfcPrediction afc_member_fit(AfcMember *member, const AfcClean *clean, const AfcData *data,
                             AfcSeasons seasons);

/* In y's units. The mean is NaN where the member has nothing to go by; `seasonal` may be NULL. */
AfcPrediction afc_member_run(const AfcMember *member, const AfcClean *clean, const AfcData *data);

#endif
