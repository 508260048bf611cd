/* Gradient-boosted trees as a model. numeric/trees grows them; this chooses how, from the data. */
#include "kinds/registry.h"
#include "kinds/wrappers/reduced.h"
#include "model/calendar_inputs.h"
#include "model/holdout.h"
#include "model/learner.h"
#include "numeric/stats/summary.h"
#include "numeric/trees/boosting.h"

/* docs/performance/boost.md names the problems on which the following were chosen. */

/* By default the trees' rates add up to this: 120 trees at the usual rate. */
constexpr double TOTAL_RATE = 12;
/* Training stops after trees whose rates add up to this have gained nothing. */
constexpr double PATIENT_RATE = 2;
constexpr int USUAL_DEPTH = 8;
constexpr double SHRINKAGE_ROWS = 10;

/* A setting that grows with the data: one for each `rows` rows, within bounds. */
typedef struct Growing {
    int rows, least, most;
} Growing;

constexpr Growing LEAVES = {25, 8, 31};
constexpr Growing THRESHOLDS = {2000, 3, 8};
constexpr Growing LEAF_ROWS = {500, 3, 20};
constexpr Growing BINS = {5, 32, 255};
constexpr Growing HELD_OUT = {7, 0, 10000};

/* With fewer rows, none are held out, and each may have a leaf. */
constexpr int FEW_ROWS = 20;
/* A series' errors come from this many blocks of time, or from the last alone if it is this long.
 */
constexpr int ERROR_FOLDS = 5;
constexpr int LONG_BLOCK = 500;
/* Rows times inputs and leaves times trees: tens of minutes of work. */
constexpr double MOST_WORK = 2e12;

typedef struct Options {
    int trees, leaves;
    double rate;
    int loss, seed;
} Options;

typedef struct State {
    AfcTrees trees;
    AfcInts calendar;    /* the cycles whose inputs follow the regressors */
    AfcReals importance; /* each input's share of the gains */
    double held_out_loss;
    double sigma; /* on a series: the held-out errors, in units of own_spread */
} State;

static const char *const loss_names[] = {"squared", "absolute", "poisson", "logistic", nullptr};

static const AfcField option_fields[] = {
    AFC_INT(Options, trees, 1, AFC_MAX_TREES, AFC_OPTIONAL, AFC_IS_LIMIT),
    AFC_INT(Options, leaves, 2, AFC_MAX_LEAVES, AFC_OPTIONAL, AFC_IS_LIMIT),
    AFC_REAL(Options, rate, 1e-6, 1, AFC_DEFAULT(0.1)),
    AFC_CHOICE(Options, loss, loss_names, AFC_DEFAULT(AFC_TREE_SQUARED)),
    AFC_INT(Options, seed, -INT_MAX, INT_MAX, AFC_DEFAULT(1)),
};

static const AfcField trees_fields[] = {
    AFC_CHOICE(AfcTrees, loss, loss_names),
    AFC_ANY_REAL(AfcTrees, base),
    AFC_FLAG(AfcTrees, is_category, AFC_LIST(0, AFC_MAX_INPUTS)),
    AFC_INT(AfcTrees, sizes, 0, AFC_MAX_CATEGORIES, AFC_LIST(0, AFC_MAX_INPUTS)),
    AFC_ANY_REAL(AfcTrees, cuts, AFC_LIST(0, INT_MAX), AFC_PACKED),
    AFC_INT(AfcTrees, roots, 0, AFC_MAX_NODES, AFC_LIST(0, AFC_MAX_TREES), AFC_PACKED),
    AFC_INT(AfcTrees, links, 0, INT_MAX, AFC_LIST(0, AFC_MAX_NODES), AFC_PACKED),
    AFC_INT(AfcTrees, places, 0, INT_MAX, AFC_LIST(0, AFC_MAX_NODES), AFC_PACKED),
    AFC_INT(AfcTrees, bits, 0, UINT16_MAX, AFC_LIST(0, INT_MAX), AFC_PACKED),
    AFC_ANY_REAL(AfcTrees, leaves, AFC_LIST(0, AFC_MAX_NODES), AFC_PACKED),
};

AFC_STATIC_RECORD(trees_record, AfcTrees, trees_fields);

static const AfcField state_fields[] = {
    AFC_RECORD(State, trees, trees_record),
    AFC_CHOICE(State, calendar, afc_calendar_input_names, AFC_LIST(0, AFC_MAX_CYCLES)),
    AFC_REAL(State, importance, 0, 1, AFC_LIST(0, AFC_MAX_INPUTS)),
    AFC_REAL(State, held_out_loss, -DBL_MAX, DBL_MAX, AFC_OPTIONAL),
    AFC_REAL(State, sigma, 0, DBL_MAX, AFC_OPTIONAL),
};

static AfcStatus check(const AfcModel *model)
{
    const State *state = model->state;
    if (!state)
        return AFC_OK;
    int inputs = model->training.regressors + state->calendar.count;
    AFC_TRY(afc_expect_count("importance", state->importance.count, inputs));
    return afc_trees_check(&state->trees, inputs);
}

static bool needs_time(const AfcModel *model)
{
    return model->state && ((const State *)model->state)->calendar.count > 0;
}

static bool bounds_y(const AfcModel *model)
{
    AfcTreeLoss loss = ((const Options *)model->options)->loss;
    return loss == AFC_TREE_POISSON || loss == AFC_TREE_LOGISTIC;
}

static AfcData with_calendar(const AfcData *data, AfcInts cycles)
{
    if (cycles.count == 0)
        return *data;
    AfcData widened;
    double *x = afc_add_regressors(data, cycles.count, &widened);
    for (int k = 0; k < cycles.count; k++) {
        afc_check_interrupts();
        for (int t = 0; t < widened.x_stride; t++)
            *x++ = afc_calendar_input(data, cycles.at[k], t);
    }
    return widened;
}

static AfcData known_rows(const AfcData *data, int known)
{
    if (known == data->n)
        return *data;
    int *slots = AFC_NEW(int, known), count = 0;
    for (int t = 0; t < data->n; t++)
        if (!isnan(data->y[t]))
            slots[count++] = t;
    return afc_take_rows(data, slots, count);
}

static int grown(Growing setting, int rows)
{
    return afc_min(afc_max(rows / setting.rows, setting.least), setting.most);
}

static AfcBoosting settings_for(const Options *options, int rows, bool in_time)
{
    AfcBoosting settings = {.loss = options->loss,
                            .trees = options->trees,
                            .leaves = options->leaves,
                            .rate = options->rate,
                            .leaf_rows = rows < FEW_ROWS ? 1 : grown(LEAF_ROWS, rows),
                            .bins = grown(BINS, rows),
                            .shrinkage = SHRINKAGE_ROWS,
                            .held_out = rows < FEW_ROWS ? 0 : grown(HELD_OUT, rows),
                            .patience = (int)ceil(PATIENT_RATE / options->rate),
                            .seed = (uint64_t)options->seed,
                            .thresholds = grown(THRESHOLDS, rows),
                            .spreads_held_out = !in_time};
    if (options->trees == AFC_UNSET)
        settings.trees = (int)fmin(round(TOTAL_RATE / options->rate), AFC_MAX_TREES);
    if (options->leaves == AFC_UNSET)
        settings.leaves = grown(LEAVES, rows);
    /* Twice the levels of a balanced tree: deeper leaves gain little, and slow each prediction. */
    settings.depth = afc_max(USUAL_DEPTH, 2 * (int)log2(settings.leaves));
    return settings;
}

static AfcBoosted boost_rows(const AfcData *rows, const AfcBoosting *settings)
{
    bool *is_category = AFC_NEW(bool, rows->regressors);
    for (int j = 0; j < rows->regressors; j++)
        is_category[j] = afc_role(rows, j) == AFC_LABEL;
    AfcTreeExamples examples = {rows->n,        rows->regressors, rows->x,
                                rows->x_stride, is_category,      rows->y};
    return afc_boost(&examples, settings);
}

/* How the standard deviation of y goes with its mean. */
static double own_spread(AfcTreeLoss loss, double mean)
{
    if (loss == AFC_TREE_POISSON)
        return sqrt(mean);
    return loss == AFC_TREE_LOGISTIC ? sqrt(mean * (1 - mean)) : 1;
}

static double predict_slot(const AfcTrees *trees, const AfcData *data, int t)
{
    double x[AFC_MAX_INPUTS];
    afc_check_interrupts();
    for (int j = 0; j < data->regressors; j++)
        x[j] = afc_regressor(data, j)[t];
    return afc_trees_predict(trees, x);
}

/* The errors on blocks of time that the trees were not grown on, in units of own_spread. */
static double held_out_spread(const AfcData *rows, AfcBoosting settings)
{
    int n = rows->n, folds = afc_min(ERROR_FOLDS, n), *slots = AFC_NEW(int, n), tested = 0;
    const int *fold = afc_assign_folds(n, folds, true);
    double *errors = AFC_NEW(double, n), *spreads = AFC_NEW(double, n);
    settings.held_out = 0;
    for (int held = folds - 1; held >= 0 && tested < LONG_BLOCK && n > 1; held--) {
        AfcScope *scope = afc_scope_open();
        int count = 0;
        for (int i = 0; i < n; i++)
            if (fold[i] != held)
                slots[count++] = i;
        AfcData others = afc_take_rows(rows, slots, count);
        AfcTrees trees = boost_rows(&others, &settings).trees;
        for (int i = 0; i < n; i++) {
            if (fold[i] != held)
                continue;
            double value = predict_slot(&trees, rows, i);
            errors[tested] = rows->y[i] - value;
            spreads[tested++] = own_spread(settings.loss, value);
        }
        afc_scope_close(scope);
    }
    return afc_root_mean_square(errors, tested) /
           fmax(afc_root_mean_square(spreads, tested), DBL_MIN);
}

static AfcStatus check_rows(const AfcData *rows, const AfcBoosting *settings)
{
    if (settings->loss == AFC_TREE_POISSON)
        AFC_TRY(afc_require_y_within("boost with Poisson loss", rows, INFINITY));
    if (settings->loss == AFC_TREE_LOGISTIC)
        AFC_TRY(afc_require_y_within("boost with logistic loss", rows, 1));
    double work = (double)rows->n * (rows->regressors + settings->leaves) * settings->trees;
    if (work <= MOST_WORK)
        return AFC_OK;
    return afc_hint(
        afc_fail(AFC_DATA_LIMIT,
                 "boost's rows * (inputs + leaves) * trees are %.3g, past the limit of %g", work,
                 MOST_WORK),
        "Use fewer trees or leaves, or a higher rate.");
}

static AfcStatus fit(AfcModel *model, const AfcData *data, AfcPurpose purpose)
{
    State *state = model->state;
    state->calendar = afc_calendar_cycles(data);
    if (data->regressors + state->calendar.count > AFC_MAX_INPUTS)
        state->calendar.count = 0;
    AfcData widened = with_calendar(data, state->calendar);
    AfcData rows = known_rows(&widened, model->training.observations);
    AfcBoosting settings = settings_for(model->options, rows.n, afc_is_series(data));
    AFC_TRY(check_rows(&rows, &settings));
    AfcBoosted boosted = boost_rows(&rows, &settings);
    state->trees = boosted.trees;
    state->held_out_loss = boosted.held_out_loss;
    state->importance = (AfcReals){rows.regressors, boosted.gains};
    double total = DBL_MIN;
    for (int j = 0; j < rows.regressors; j++)
        total += boosted.gains[j];
    for (int j = 0; j < rows.regressors; j++)
        boosted.gains[j] /= total;
    settings.trees = boosted.trees.roots.count;
    if (afc_is_series(data))
        state->sigma = held_out_spread(&rows, settings);
    return AFC_OK;
}

static double predict(const AfcModel *model, const double *x)
{
    assert(!needs_time(model));
    return afc_trees_predict(&((const State *)model->state)->trees, x);
}

/* What the calendar explains is what a value has beyond that with the calendar's inputs missing. */
static void split_value(const State *state, const AfcData *widened, int t, AfcPath *path)
{
    double x[AFC_MAX_INPUTS];
    for (int j = 0; j < widened->regressors; j++)
        x[j] = j < widened->regressors - state->calendar.count ? afc_regressor(widened, j)[t] : NAN;
    double without_calendar = afc_trees_predict(&state->trees, x);
    path->seasonal[t] = path->value[t] - without_calendar;
    path->regressors[t] = without_calendar - afc_score_to_y(state->trees.loss, state->trees.base);
}

static AfcStatus run(const AfcModel *model, const AfcData *data, AfcPath *path)
{
    const State *state = model->state;
    AfcData widened = with_calendar(data, state->calendar);
    for (int t = path->want & AFC_WANT_FITS ? 0 : data->n; t < data->n + data->horizon; t++) {
        if (t >= data->n && afc_missing_regressor(data, t) >= 0)
            continue;
        path->value[t] = predict_slot(&state->trees, &widened, t);
        if (t >= data->n)
            path->spread[t] = state->sigma * own_spread(state->trees.loss, path->value[t]);
        if (path->want == AFC_WANT_COMPONENTS)
            split_value(state, &widened, t, path);
    }
    if (data->horizon > 0)
        path->memory[0] = 1;
    path->has_seasonal = true;
    afc_finish_level_learner(model, data, path);
    if (bounds_y(model))
        afc_spread_if_binary(data, path);
    afc_path_title(path, "Boost(%d tree%s)", state->trees.roots.count,
                   state->trees.roots.count == 1 ? "" : "s");
    return AFC_OK;
}

static void describe(const AfcModel *model, AfcReport *report)
{
    const State *state = model->state;
    for (int j = 0, regressors = model->training.regressors; j < state->importance.count; j++) {
        const char *name = j < regressors
                               ? report->names[j]
                               : afc_calendar_input_names[state->calendar.at[j - regressors]];
        afc_report_term(report, name, state->importance.at[j], NAN, NAN);
    }
    afc_report_statistic(report, "trees", state->trees.roots.count);
    afc_report_statistic(report, "leaves", state->trees.leaves.count);
    afc_report_statistic(report, "held_out_loss", state->held_out_loss);
    afc_report_statistic(report, "sigma", state->sigma);
}

const AfcKind afc_boost_kind = {
    .name = "boost",
    .flags = AFC_USES_REGRESSORS | AFC_TAKES_GAPS | AFC_TAKES_ROWS | AFC_NEEDS_REGRESSORS |
             AFC_TAKES_MISSING_X | AFC_LEVELS_OFF | AFC_TAKES_ANY_X,
    .options = AFC_RECORD_OF(Options, option_fields),
    .state = AFC_RECORD_OF(State, state_fields),
    .check = check,
    .fit = fit,
    .run = run,
    .needs_time = needs_time,
    .predict = predict,
    .bounds_y = bounds_y,
    .describe = describe,
};
