/* What the kinds with a list of members share. */
#ifndef AFC_MEMBERS_H
#define AFC_MEMBERS_H

#include "model/model.h"

/* A failure, with the member that it happened in. */
static inline AfcStatus afc_in_member(AfcStatus status, int index)
{
    return status ? afc_within(status, "member %d", index + 1) : AFC_OK;
}

/* A member goes by its kind, and by its place too if another has that kind. */
const char *afc_member_name(AfcModels members, int index);

/* For the check of a fitted model: whether this fitted member can be given its data. */
AfcStatus afc_check_fitted_member(const AfcModel *model, const AfcModel *member, bool takes_rows);

/* Says so if only some of the members are adjusted for known events. */
void afc_note_partial_events(AfcModels members, AfcPath *path);

#endif
