#include "model/pool/pool.h"

constexpr int KEPT_CYCLES = 16;
constexpr double KEPT_YEARS_OF_FINE_STEPS = 4;
constexpr int MOST_SLOTS = 20000; /* over two years of hours */

/*
 * A number is three base-64 digits: a multiple of 1/4096 between -32 and 32, or 0 for NaN. A count
 * is one digit, on a scale of logarithms.
 */
static const char DIGITS[] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz+/";
constexpr int NUMBER_DIGITS = 3;
constexpr int SLOT_DIGITS = NUMBER_DIGITS + 1;
constexpr int NUMBER_CODES = 1 << (6 * NUMBER_DIGITS);
constexpr double CODES_PER_UNIT = 4096;
constexpr double CODES_PER_DOUBLING = 4;

/* A checkpoint's numbers: the usual misfits, and then the weights. */
constexpr int MISFITS = 1 + AFC_MAX_GROUPS;
constexpr int CHECKPOINT_DIGITS = (MISFITS + AFC_COEFFICIENTS) * NUMBER_DIGITS;

#define BY_DRIVER AFC_LIST(0, AFC_MAX_CHECKPOINTS *AFC_MAX_DRIVERS), AFC_OPTIONAL

static const AfcField fields[] = {
    AFC_INT(AfcPool, series, 1, INT_MAX),
    AFC_INT(AfcPool, unit, AFC_NUMBERS, AFC_MONTHS),
    AFC_REAL(AfcPool, step, 1, 0x1p62),
    AFC_REAL(AfcPool, start, -0x1p61, 0x1p61),
    AFC_INT(AfcPool, length, 1, MOST_SLOTS),
    AFC_INT(AfcPool, groups, 1, AFC_MAX_GROUPS),
    AFC_FLAG(AfcPool, per_capacity),
    AFC_TEXT(AfcPool, index),
    AFC_INT(AfcPool, first_checkpoint, 0, MOST_SLOTS),
    AFC_INT(AfcPool, checkpoints, 0, AFC_MAX_CHECKPOINTS),
    AFC_TEXT(AfcPool, weights),
    AFC_REAL(AfcPool, sizes, 0, DBL_MAX, AFC_LIST(0, AFC_MAX_CHECKPOINTS)),
    AFC_FLAG(AfcPool, logged, BY_DRIVER),
    AFC_REAL(AfcPool, effects, -AFC_MOST_EFFECT, AFC_MOST_EFFECT, BY_DRIVER),
    AFC_REAL(AfcPool, deviations, 0, AFC_MOST_EFFECT, BY_DRIVER),
};

AFC_DEFINE_RECORD(afc_pool_record, AfcPool, fields);

int afc_pool_length(AfcStep step)
{
    if (afc_mixes_candidates(step))
        return KEPT_CYCLES * afc_pool_cycle(step);
    return (int)fmin(KEPT_YEARS_OF_FINE_STEPS * AFC_DAYS_PER_YEAR / afc_step_days(step),
                     MOST_SLOTS);
}

static char *write_number(char *text, double number)
{
    double scaled = round(number * CODES_PER_UNIT) + NUMBER_CODES / 2.0;
    int code = isnan(number) ? 0 : (int)afc_clamp(scaled, 1, NUMBER_CODES - 1);
    for (int place = NUMBER_DIGITS - 1; place >= 0; place--)
        *text++ = DIGITS[code >> (6 * place) & 63];
    return text;
}

/* Any other character reads as the last digit. */
static int digit_value(char digit)
{
    if (digit >= '0' && digit <= '9')
        return digit - '0';
    if (digit >= 'A' && digit <= 'Z')
        return digit - 'A' + 10;
    if (digit >= 'a' && digit <= 'z')
        return digit - 'a' + 36;
    return digit == '+' ? 62 : 63;
}

static double read_number(const char *text)
{
    int code = 0;
    for (int place = 0; place < NUMBER_DIGITS; place++)
        code = code << 6 | digit_value(text[place]);
    return code == 0 ? NAN : (code - NUMBER_CODES / 2.0) / CODES_PER_UNIT;
}

static void pack_effects(AfcPool *pool, const AfcCheckpoints *checkpoints, int drivers)
{
    int count = checkpoints->count * drivers;
    pool->logged.at = AFC_NEW(int, count);
    pool->effects.at = AFC_NEW(double, count);
    pool->deviations.at = AFC_NEW(double, count);
    for (int c = 0; c < checkpoints->count; c++) {
        const AfcDriverEffects *effects = &checkpoints->at[c].effects;
        for (int j = 0; j < drivers; j++) {
            /* A deviation of 0 says that nothing was learned. */
            bool is_usable = fabs(effects->mean[j]) + effects->deviation[j] <= AFC_MOST_EFFECT;
            AFC_APPEND(pool->logged, effects->logged[j]);
            AFC_APPEND(pool->effects, is_usable ? effects->mean[j] : 0);
            AFC_APPEND(pool->deviations, is_usable ? effects->deviation[j] : 0);
        }
    }
}

AfcPool afc_pack_pool(const AfcPoolNetwork *network, const AfcCheckpoints *checkpoints)
{
    const AfcData *any = &network->members[0]->data;
    char *weights = AFC_NEW(char, checkpoints->count *CHECKPOINT_DIGITS + 1);
    AfcPool pool = {.series = network->count,
                    .unit = any->step.unit,
                    .step = (double)any->step.size,
                    .start = (double)network->start,
                    .length = network->n,
                    .groups = network->groups_each,
                    .per_capacity = afc_find_role(any, AFC_CAPACITY) >= 0,
                    .first_checkpoint = checkpoints->first,
                    .checkpoints = checkpoints->count,
                    .weights = weights};
    for (int c = 0; c < checkpoints->count && afc_mixes_candidates(any->step); c++) {
        for (int k = 0; k < MISFITS; k++)
            weights = write_number(weights, checkpoints->at[c].usual.misfit[k]);
        for (int k = 0; k < AFC_COEFFICIENTS; k++)
            weights = write_number(weights, checkpoints->at[c].weights.all[k]);
    }
    pool.sizes.at = AFC_NEW(double, checkpoints->count);
    for (int c = 0; c < checkpoints->count; c++) {
        double size = checkpoints->at[c].usual.size;
        AFC_APPEND(pool.sizes, isfinite(size) ? size : 0);
    }
    if (any->regressors > pool.per_capacity)
        pack_effects(&pool, checkpoints, any->regressors - pool.per_capacity);
    return pool;
}

const char *afc_pack_indices(const AfcPoolNetwork *network, const AfcPoolMember *member)
{
    AfcPooledHistory history = afc_indices_without(network, member, network->n);
    char *packed = AFC_NEW(char, history.groups *history.n *SLOT_DIGITS + 1), *text = packed;
    for (int g = 0; g < history.groups; g++) {
        for (int t = 0; t < history.n; t++) {
            text = write_number(text, log(history.index[g].level[t]));
            double code = round(CODES_PER_DOUBLING * log2(1 + history.index[g].siblings[t]));
            *text++ = DIGITS[(int)fmin(code, 63)];
        }
    }
    return packed;
}

static AfcStatus check_pool(const AfcPool *pool, const AfcData *data)
{
    if (pool->unit != (int)data->step.unit || pool->step != (double)data->step.size)
        return afc_hint(afc_fail(AFC_DATA, "the series has a step of %s, but was pooled at another",
                                 afc_step_name(data->step)),
                        "Call align() before pool().");
    int weighed = afc_mixes_candidates(data->step) ? pool->checkpoints : 0;
    int effects = pool->effects.count;
    if (strlen(pool->index) != (size_t)pool->groups * (size_t)pool->length * SLOT_DIGITS ||
        strlen(pool->weights) != (size_t)weighed * CHECKPOINT_DIGITS ||
        pool->logged.count != effects || pool->deviations.count != effects ||
        pool->sizes.count != pool->checkpoints)
        return afc_hint(afc_fail(AFC_DATA, "the pool in the series' meta is damaged"),
                        "Call pool() on the series again.");
    return AFC_OK;
}

static AfcGroupIndex unpack_index(const AfcPool *pool, int group, int n)
{
    double *levels = afc_filled(NAN, (size_t)n), *siblings = AFC_NEW(double, n);
    const char *text = pool->index + (size_t)group * (size_t)pool->length * SLOT_DIGITS;
    for (int t = 0; t < afc_min(n, pool->length); t++, text += SLOT_DIGITS) {
        levels[t] = exp(read_number(text));
        siblings[t] = round(exp2(digit_value(text[NUMBER_DIGITS]) / CODES_PER_DOUBLING) - 1);
    }
    return (AfcGroupIndex){levels, siblings};
}

/* Returns the text after them. */
static const char *read_known_numbers(const char *text, double *numbers, int count)
{
    for (int k = 0; k < count; k++, text += NUMBER_DIGITS) {
        double number = read_number(text);
        numbers[k] = isnan(number) ? 0 : number;
    }
    return text;
}

static void unpack_checkpoint(const AfcPool *pool, int c, AfcCheckpoint *learned)
{
    if (pool->weights[0]) {
        const char *text = pool->weights + (size_t)c * CHECKPOINT_DIGITS;
        text = read_known_numbers(text, learned->usual.misfit, MISFITS);
        read_known_numbers(text, learned->weights.all, AFC_COEFFICIENTS);
    }
    learned->usual.size = pool->sizes.at[c] > 0 ? pool->sizes.at[c] : NAN;
    int drivers = pool->effects.count / pool->checkpoints;
    learned->effects.count = afc_min(drivers, AFC_MAX_DRIVERS);
    for (int j = 0; j < learned->effects.count; j++) {
        learned->effects.logged[j] = pool->logged.at[c * drivers + j];
        learned->effects.mean[j] = pool->effects.at[c * drivers + j];
        learned->effects.deviation[j] = pool->deviations.at[c * drivers + j];
    }
}

AfcStatus afc_unpack_pool(const AfcData *data, AfcPoolAtOrigin *known)
{
    const AfcPool *pool = data->pool;
    AFC_TRY(check_pool(pool, data));
    int cycle = afc_pool_cycle(data->step);
    *known = (AfcPoolAtOrigin){.start = (int64_t)pool->start,
                               .learned.usual.size = NAN,
                               .learned.weights = *afc_starting_weights(
                                   pool->per_capacity, afc_main_period(data->step, 0) > 1)};
    int64_t origin = data->start + data->n - known->start;
    if (origin < 1 || origin > pool->length + cycle)
        return AFC_OK;
    int n = known->history.n = (int)origin;
    known->history.groups = pool->groups;
    for (int g = 0; g < pool->groups; g++)
        known->history.index[g] = unpack_index(pool, g, n);
    if (pool->checkpoints > 0 && n >= pool->first_checkpoint)
        unpack_checkpoint(pool,
                          afc_min((n - pool->first_checkpoint) / cycle, pool->checkpoints - 1),
                          &known->learned);
    return AFC_OK;
}
