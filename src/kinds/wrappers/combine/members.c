#include "kinds/wrappers/combine/members.h"

const char *afc_member_name(AfcModels members, int index)
{
    const AfcKind *kind = members.at[index]->kind;
    for (int i = 0; i < members.count; i++)
        if (i != index && members.at[i]->kind == kind)
            return afc_format("%s_%d", kind->name, index + 1);
    return kind->name;
}

AfcStatus afc_check_fitted_member(const AfcModel *model, const AfcModel *member, bool takes_rows)
{
    /* On a series, each run checks the regressors. */
    if (!takes_rows)
        return AFC_OK;
    if (member->training.regressors > 0)
        AFC_TRY(afc_expect_count("a member's x", member->training.regressors,
                                 model->training.regressors));
    return afc_require_rows(member);
}

void afc_note_partial_events(AfcModels members, AfcPath *path)
{
    int adjusted = 0;
    for (int i = 0; i < members.count; i++)
        adjusted += afc_has_flag(members.at[i], AFC_NEEDS_OWN_UNITS);
    if (adjusted > 0 && adjusted < members.count)
        afc_path_note(path,
                      "only some members know the events: put adjust() around the whole model");
}
