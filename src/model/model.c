/* Models as values: making, copying and checking them. */
#include "model/model.h"

static const char *const unit_names[] = {"rows", "numbers", "microseconds", "months", nullptr};

static const AfcField training_fields[] = {
    AFC_CHOICE(AfcTraining, unit, unit_names),
    AFC_REAL(AfcTraining, step, 0, 0x1p63),
    AFC_REAL(AfcTraining, start, -0x1p61, 0x1p61),
    AFC_INT(AfcTraining, length, 0, INT_MAX),
    AFC_INT(AfcTraining, observations, 0, INT_MAX),
    AFC_INT(AfcTraining, regressors, 0, AFC_MAX_INPUTS),
};

AFC_DEFINE_RECORD(afc_training_record, AfcTraining, training_fields);

static void *new_record(const AfcRecord *record)
{
    void *owner = AFC_NEW(char, record->size);
    afc_record_reset(record, owner);
    return owner;
}

AfcModel *afc_model_new(const AfcKind *kind)
{
    AfcModel *model = AFC_NEW(AfcModel, 1);
    model->kind = kind;
    model->options = new_record(&kind->options);
    return model;
}

void afc_model_begin_fit(AfcModel *model, AfcTraining training)
{
    model->state = new_record(&model->kind->state);
    model->training = training;
}

static void *copy_record(const AfcRecord *record, const void *owner)
{
    void *copy = memcpy(AFC_NEW(char, record->size), owner, record->size);
    afc_record_detach(record, copy);
    return copy;
}

AfcModel *afc_model_copy(const AfcModel *model)
{
    AfcModel *copy = AFC_NEW(AfcModel, 1);
    *copy = *model;
    copy->options = copy_record(&model->kind->options, model->options);
    if (model->state)
        copy->state = copy_record(&model->kind->state, model->state);
    return copy;
}

/* Calls `visit` on each model that the record holds, also inside its own records. */
static void visit_nested(const AfcRecord *record, const void *owner,
                         void (*visit)(const AfcModel *, void *), void *result)
{
    for (int i = 0; i < record->count; i++) {
        const AfcField *field = &record->fields[i];
        if (field->type != AFC_TYPE_MODEL && field->type != AFC_TYPE_RECORD)
            continue;
        AfcList values = afc_field_values(field, owner);
        for (int k = 0; k < values.count; k++) {
            void *value = afc_field_value(field, values, k);
            if (field->type == AFC_TYPE_RECORD)
                visit_nested(field->record, value, visit, result);
            else if (!afc_value_is_absent(field, value))
                visit(*(const AfcModel **)value, result);
        }
    }
}

static void visit_options(const AfcModel *model, void (*visit)(const AfcModel *, void *),
                          void *result)
{
    visit_nested(&model->kind->options, model->options, visit, result);
}

static void find_unfitted(const AfcModel *model, void *found)
{
    *(bool *)found |= model->state == nullptr;
}

AfcStatus afc_model_check(const AfcModel *model)
{
    const AfcKind *kind = model->kind;
    AFC_TRY(afc_record_check(&kind->options, model->options, kind->name));
    if (model->state) {
        AFC_TRY(afc_record_check(&afc_training_record, &model->training, kind->name));
        bool is_empty = model->training.length == 0 || model->training.observations == 0;
        if (is_empty && !(kind->flags & AFC_TAKES_ANY_DATA))
            return afc_fail(AFC_ARGUMENT, "%s: it cannot have been fitted to no data", kind->name);
        AFC_TRY(afc_record_check(&kind->state, model->state, kind->name));
        bool unfitted = false;
        visit_nested(&kind->state, model->state, find_unfitted, &unfitted);
        if (unfitted)
            return afc_fail(AFC_ARGUMENT, "%s: a part of the fitted state is not fitted",
                            kind->name);
    }
    return kind->check ? kind->check(model) : AFC_OK;
}

typedef struct Size {
    int depth, nodes;
    double fits;
} Size;

static void add_size(const AfcModel *model, void *total)
{
    Size nested = {}, *size = total;
    visit_options(model, add_size, &nested);
    size->depth = afc_max(size->depth, nested.depth + 1);
    size->nodes += nested.nodes + 1;
    size->fits += fmax(1, nested.fits * (model->kind->refits ? model->kind->refits(model) : 1));
}

AfcStatus afc_model_check_size(const AfcModel *model, int times)
{
    Size size = {};
    add_size(model, &size);
    if (size.depth > AFC_MAX_MODEL_DEPTH)
        return afc_fail(AFC_LIMIT, "models are nested %d deep, past the limit of %d", size.depth,
                        AFC_MAX_MODEL_DEPTH);
    if (size.nodes > AFC_MAX_MODEL_NODES)
        return afc_fail(AFC_LIMIT, "the model has %d parts, past the limit of %d", size.nodes,
                        AFC_MAX_MODEL_NODES);
    if (size.fits * times > AFC_MAX_FITS)
        return afc_hint(afc_fail(AFC_LIMIT, "the call needs %.0f fits, past the limit of %d",
                                 size.fits * times, AFC_MAX_FITS),
                        "Use fewer origins, or fewer combinations inside combinations.");
    return AFC_OK;
}

AfcStatus afc_prepare_refit(const AfcModel **model, int times)
{
    AfcModel *options = AFC_NEW(AfcModel, 1);
    *options = (AfcModel){.kind = (*model)->kind, .options = (*model)->options};
    *model = options;
    return afc_model_check_size(options, times);
}

AfcStatus afc_model_check_work(const AfcModel *model, int times, int length)
{
    if (length <= AFC_MAX_FITTED_STEPS / AFC_MAX_FITS)
        return AFC_OK;
    Size size = {};
    add_size(model, &size);
    if (size.fits * times * length <= AFC_MAX_FITTED_STEPS)
        return AFC_OK;
    return afc_hint(afc_fail(AFC_DATA_LIMIT,
                             "the call needs %.0f fits of %d values, past the limit of %d in all",
                             size.fits * times, length, AFC_MAX_FITTED_STEPS),
                    "Use fewer origins or members, or a shorter history.");
}

typedef struct FlagSearch {
    AfcKindFlag flag;
    bool found;
} FlagSearch;

static void find_flag(const AfcModel *model, void *result)
{
    FlagSearch *search = result;
    search->found |= (model->kind->flags & search->flag) != 0;
    visit_options(model, find_flag, search);
}

bool afc_has_flag(const AfcModel *model, AfcKindFlag flag)
{
    FlagSearch search = {flag, false};
    find_flag(model, &search);
    return search.found;
}

static void find_use_of_regressors(const AfcModel *model, void *found)
{
    *(bool *)found |= afc_uses_regressors(model);
}

bool afc_uses_regressors(const AfcModel *model)
{
    bool found = model->kind->flags & AFC_USES_REGRESSORS;
    if (!found && !(model->kind->flags & AFC_MAKES_REGRESSORS))
        visit_options(model, find_use_of_regressors, &found);
    return found;
}

static void find_need_of_time(const AfcModel *model, void *found)
{
    *(bool *)found |= !afc_takes_rows(model);
}

bool afc_takes_rows(const AfcModel *model)
{
    const AfcKind *kind = model->kind;
    bool needs_time =
        !(kind->flags & AFC_TAKES_ROWS) || (kind->needs_time && kind->needs_time(model));
    if (!needs_time)
        visit_options(model, find_need_of_time, &needs_time);
    /* A learner in the options may have been fitted on its own lags. */
    if (!needs_time && model->state)
        visit_nested(&kind->state, model->state, find_need_of_time, &needs_time);
    return !needs_time;
}

AfcStatus afc_require_rows(const AfcModel *model)
{
    if (afc_takes_rows(model))
        return AFC_OK;
    return afc_hint(
        afc_fail(AFC_ARGUMENT, "%s needs a series here, not plain rows", model->kind->name),
        "Use fit() and forecast() on series(ts, y, x), or a learner such as ols() or svr().");
}

AfcStatus afc_require_observations(const char *what, int known, int needed)
{
    if (known >= needed)
        return AFC_OK;
    return afc_hint(
        afc_fail(AFC_DATA, "%s needs at least %d observations, but has %d", what, needed, known),
        "Use a simpler model or more data; auto() answers for any series.");
}
