/*
 * Any learner on rows with labels. This keeps the labels' texts, and turns each label into the
 * columns that suit the learner. A level that training never met gets the average of those it did.
 */
#include "kinds/registry.h"
#include "kinds/wrappers/labelled/effects.h"
#include "kinds/wrappers/reduced.h"
#include "model/learner.h"
#include "numeric/trees/trees.h"

/* A learner that works by distances or hidden units is swamped by more dummies than this. */
constexpr int MOST_DUMMIES_OF_CURVES = 24;
/* With fewer rows for each dummy, the levels' estimates would be mostly noise. */
constexpr int ROWS_FOR_A_DUMMY = 2;
/* The learner's x takes at most 400 MB. */
constexpr int MOST_CODED_CELLS = 2 * AFC_MAX_CELLS;

typedef struct Options {
    const AfcModel *learner;
} Options;

typedef AfcLabelled State;

static const char *const coding_names[] = {"category", "dummies", "effect", nullptr};

static const AfcField label_fields[] = {
    AFC_CHOICE(AfcLabel, coding, coding_names),
    AFC_TEXT(AfcLabel, levels, AFC_LIST(0, INT_MAX)),
    AFC_ANY_REAL(AfcLabel, values, AFC_LIST(0, INT_MAX), AFC_PACKED),
};

AFC_STATIC_RECORD(label_record, AfcLabel, label_fields);

static const AfcField option_fields[] = {
    AFC_MODEL(Options, learner),
};

static const AfcField state_fields[] = {
    AFC_RECORDS(State, labels, label_record, AFC_LIST(1, AFC_MAX_REGRESSORS)),
    AFC_MODEL(State, learner),
};

static AfcModel *wrap(const AfcModel *learner, const AfcData *data)
{
    if (!data->levels)
        return nullptr;
    AfcModel *model = afc_model_new(&afc_labelled_kind);
    ((Options *)model->options)->learner = afc_model_copy(learner);
    return model;
}

static const AfcLabelled *labelled(const AfcModel *model)
{
    return model->state;
}

static int number_count(const AfcModel *model)
{
    return model->training.regressors - ((const State *)model->state)->labels.count;
}

static int columns_of(const AfcLabel *label)
{
    return label->coding == AFC_AS_DUMMIES ? label->levels.count : 1;
}

/*
 * The first level's dummy comes last. Beside an intercept it is the one that a regression finds
 * redundant, and so it is the reference level, as in R.
 */
static int dummy_of(const AfcLabel *label, int level)
{
    return (level == 0 ? label->levels.count : level) - 1;
}

static AfcStatus check(const AfcModel *model)
{
    const State *state = model->state;
    if (!state)
        return AFC_OK;
    if (number_count(model) < 0)
        return afc_fail(AFC_ARGUMENT, "the model has more labels than regressors");
    int64_t columns = number_count(model);
    for (int k = 0; k < state->labels.count; k++) {
        const AfcLabel *label = &state->labels.at[k];
        AFC_TRY(afc_expect_count("values", label->values.count, label->levels.count));
        columns += columns_of(label);
    }
    return afc_expect_count("the learner's x", state->learner->training.regressors, columns);
}

/* The label with the most levels among those that are dummies, or nullptr. */
static AfcLabel *widest_label(const State *state)
{
    AfcLabel *widest = nullptr;
    for (int k = 0; k < state->labels.count; k++) {
        AfcLabel *label = &state->labels.at[k];
        if (label->coding == AFC_AS_DUMMIES && (!widest || columns_of(label) > columns_of(widest)))
            widest = label;
    }
    return widest;
}

/* Returns the learner's number of columns. */
static int choose_codings(const AfcModel *model, const AfcData *data)
{
    const AfcModel *learner = ((const Options *)model->options)->learner;
    State *state = model->state;
    bool takes_categories = learner->kind->flags & AFC_TAKES_ANY_X;
    int most_levels = afc_max(2, data->n / ROWS_FOR_A_DUMMY), columns = number_count(model);
    if (takes_categories)
        most_levels = AFC_MAX_CATEGORIES;
    else if (afc_has_flag(learner, AFC_LEVELS_OFF))
        most_levels = afc_min(most_levels, MOST_DUMMIES_OF_CURVES);
    for (int k = 0; k < state->labels.count; k++) {
        AfcLabel *label = &state->labels.at[k];
        label->levels = data->levels[number_count(model) + k];
        label->coding = takes_categories ? AFC_AS_CATEGORY : AFC_AS_DUMMIES;
        if (label->levels.count > afc_min(most_levels, AFC_MAX_REGRESSORS))
            label->coding = AFC_AS_EFFECT;
        columns += columns_of(label);
    }
    int most_columns = afc_min(AFC_MAX_REGRESSORS, MOST_CODED_CELLS / data->n);
    for (AfcLabel *widest; columns > most_columns && (widest = widest_label(state));) {
        columns -= columns_of(widest) - 1;
        widest->coding = AFC_AS_EFFECT;
    }
    return columns;
}

/* Fills the label's columns, which start at 0. An effect is left to be learned. */
static void fill_columns(AfcLabel *label, const double *indices, int n, double *columns)
{
    if (label->coding == AFC_AS_EFFECT)
        label->levels.count = 0;
    label->values = (AfcReals){label->levels.count, AFC_NEW(double, label->levels.count)};
    int known = 0;
    afc_check_interrupts();
    for (int i = 0; i < n; i++) {
        if (isnan(indices[i])) {
            if (columns_of(label) > 0)
                columns[i] = NAN;
        } else if (label->coding != AFC_AS_EFFECT) {
            int level = (int)indices[i];
            label->values.at[level]++;
            known++;
            if (label->coding == AFC_AS_CATEGORY)
                columns[i] = level;
            else
                columns[(size_t)dummy_of(label, level) * (size_t)n + (size_t)i] = 1;
        }
    }
    for (int level = 0; level < label->values.count; level++)
        label->values.at[level] /= known;
}

static double *residuals_of(const AfcModel *learner, const AfcData *coded)
{
    double *residuals = AFC_NEW(double, coded->n);
    afc_predict_slots(learner, coded, 0, coded->n, residuals);
    for (int i = 0; i < coded->n; i++)
        residuals[i] = coded->y[i] - residuals[i];
    return residuals;
}

/* Effects are what a first fit without them leaves. Returns whether any label has some. */
static bool learn_effects(const AfcModel *model, const AfcData *data, const AfcData *coded)
{
    State *state = model->state;
    double *residuals = nullptr;
    bool has_effects = false;
    for (int k = 0, j = number_count(model), column = j; k < state->labels.count; k++, j++) {
        AfcLabel *label = &state->labels.at[k];
        if (label->coding == AFC_AS_EFFECT && data->levels[j].count < data->n) {
            residuals = residuals ? residuals : residuals_of(state->learner, coded);
            afc_learn_effects(data->levels[j], afc_regressor(data, j), data->n, residuals, label,
                              (double *)afc_regressor(coded, column));
            has_effects |= label->levels.count > 0;
        }
        column += columns_of(label);
    }
    return has_effects;
}

static AfcStatus lacks_labels(void)
{
    return afc_hint(afc_fail(AFC_ARGUMENT, "a model that was trained with labels needs them again"),
                    "Use predict(model, x, labels), or train(y, x, labels, model).");
}

/* The nested model may be fitted again on another coding of the labels. */
static int refits(const AfcModel *model)
{
    return 2;
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    const Options *options = model->options;
    State *state = model->state;
    if (!data->levels)
        return lacks_labels();
    int numbers = afc_find_role(data, AFC_LABEL);
    assert(numbers >= 0 && !afc_is_series(data));
    state->labels.at = AFC_NEW(AfcLabel, data->regressors - numbers);
    state->labels.count = data->regressors - numbers;

    AfcData coded;
    double *x = afc_replace_regressors(data, choose_codings(model, data), &coded);
    AfcRole *roles = AFC_NEW(AfcRole, coded.regressors);
    size_t n = (size_t)data->n;
    for (int j = 0; j < numbers; j++)
        memcpy(x + j * n, afc_regressor(data, j), n * sizeof *x);
    for (int k = 0, column = numbers; k < state->labels.count; k++) {
        AfcLabel *label = &state->labels.at[k];
        fill_columns(label, afc_regressor(data, numbers + k), data->n, x + column * n);
        if (label->coding == AFC_AS_CATEGORY)
            roles[column] = AFC_LABEL;
        column += columns_of(label);
    }
    coded.roles = roles;
    AFC_TRY(afc_fit(options->learner, &coded, purpose, &state->learner));
    if (learn_effects(model, data, &coded))
        AFC_TRY(afc_fit(options->learner, &coded, purpose, &state->learner));
    return AFC_OK;
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    return lacks_labels();
}

static void code_label(const AfcLabel *label, double index, double *columns)
{
    int level = index >= 0 && index < label->levels.count ? (int)index : AFC_NEW_LEVEL;
    if (label->coding == AFC_AS_DUMMIES) {
        for (int k = 0; k < label->levels.count; k++)
            columns[dummy_of(label, k)] = level == AFC_NEW_LEVEL ? label->values.at[k] : k == level;
    } else if (label->coding == AFC_AS_CATEGORY || isnan(index)) {
        *columns = index;
    } else {
        *columns = level == AFC_NEW_LEVEL ? 0 : label->values.at[level];
    }
}

static double predict(const AfcModel *model, const double *x)
{
    const State *state = model->state;
    double coded[AFC_MAX_INPUTS];
    int numbers = number_count(model);
    memcpy(coded, x, (size_t)numbers * sizeof *x);
    for (int k = 0, column = numbers; k < state->labels.count; k++) {
        code_label(&state->labels.at[k], x[numbers + k], coded + column);
        column += columns_of(&state->labels.at[k]);
    }
    return afc_predict_row(state->learner, coded);
}

/* The learner reports as it would alone, with "carrier=UA" for the name of a dummy. */
static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    int numbers = number_count(model), columns = state->learner->training.regressors;
    const char **names = AFC_NEW(const char *, columns);
    for (int j = 0; j < numbers; j++)
        names[j] = report->names[j];
    for (int k = 0, column = numbers; k < state->labels.count; k++) {
        const AfcLabel *label = &state->labels.at[k];
        const char *name = report->names[numbers + k];
        if (strcmp(name, afc_format("x%d", numbers + k + 1)) == 0)
            name = afc_format("label%d", k + 1);
        afc_report_statistic(report, afc_format("levels.%s", name), label->levels.count);
        if (label->coding != AFC_AS_DUMMIES)
            names[column] = name;
        for (int level = 0; label->coding == AFC_AS_DUMMIES && level < label->levels.count; level++)
            names[column + dummy_of(label, level)] =
                afc_format("%s=%s", name, label->levels.at[level]);
        column += columns_of(label);
    }
    AfcReport own = {report->tail, report->part, names, columns};
    state->learner->kind->describe(state->learner, &own);
    report->tail = own.tail;
}

const AfcKind afc_labelled_kind = {
    .name = "labelled",
    .flags = AFC_TAKES_GAPS | AFC_TAKES_ROWS | AFC_TAKES_MISSING_X,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .wrap = wrap,
    .refits = refits,
    .fit = fit,
    .run = run,
    .predict = predict,
    .labelled = labelled,
    .describe = describe,
};
