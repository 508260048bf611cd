/* How much each term of the pickup counts at each lead, and how far the result then errs. */
#ifndef AFC_BOOKINGS_WEIGHTS_H
#define AFC_BOOKINGS_WEIGHTS_H

#include "kinds/wrappers/bookings/pickup.h"

#include "model/fields.h"

/* Weights are kept for the leads 1, 2, 4 and so on, and are linear in log(lead) between them. */
constexpr int AFC_KEPT_LEADS = 10;
static_assert(1 << (AFC_KEPT_LEADS - 1) == AFC_LONGEST_LEAD);

/* Groups book and cancel at once, so errors have the heavy tails of this Student's t. */
constexpr double AFC_PICKUP_FREEDOM = 6;

typedef struct AfcLeadWeights {
    AfcReals weights;    /* one for each term */
    double below, above; /* the spread of errors on each side, for a size of 1 */
    double departures;   /* how many they were learned from */
} AfcLeadWeights;

AFC_DECLARE_RECORD(afc_lead_weights_record, AfcLeadWeights);

typedef AFC_LIST_OF(AfcLeadWeights) AfcWeightsByLead;

AfcWeightsByLead afc_learn_weights(AfcCases cases, const AfcData *data);

/* `weights` needs room for AFC_TERMS. */
AfcLeadWeights afc_weights_at(const AfcWeightsByLead *by_lead, int lead, double *weights);

/* The share of an error that carries over to each later departure, for totals. */
double afc_error_carry_over(AfcCases cases, const AfcData *data, AfcWeightsByLead by_lead);

#endif
