/*
 * Decoded models, kept at the place of a call. They are found by their bytes, since an argument
 * that comes from a join or a subquery isn't marked as stable.
 */
#include "pg/stored/model_cache.h"

#include "utils/memutils.h"

#include "model/learner.h"

/* A join may bring a different model with each row, so thousands of small ones are kept. */
constexpr int BUCKET_BITS = 10;
constexpr int LONGEST_CHAIN = 8;
constexpr size_t MOST_BYTES = (size_t)16 << 20;
constexpr int SAMPLES = 8;

typedef struct Span {
    size_t start, end;
} Span;

typedef struct Entry {
    struct Entry *next;
    const AfcModel *model;
    uint64 hash;
    size_t size;
    AfcPredictor predictor; /* only for predict(), and without a model if that can't use it */
    Span unread; /* bytes of the key that may differ, since the call has no use for them */
    char key[];
} Entry;

struct AfcModelCache {
    MemoryContext memory;
    Entry *buckets[1 << BUCKET_BITS];
};

static AfcModelCache *cache_of(FunctionCallInfo fcinfo)
{
    AfcSite *site = afc_site(fcinfo);
    if (!site->models) {
        MemoryContext query = fcinfo->flinfo->fn_mcxt;
        AfcModelCache *cache = MemoryContextAllocZero(query, sizeof *cache);
        cache->memory = AllocSetContextCreate(query, "aviafc models", ALLOCSET_START_SMALL_SIZES);
        site->models = cache;
    }
    return site->models;
}

/* Of words spread over the key: hashing it all would cost more than a prediction. */
static uint64 sample_hash(const char *key, size_t size)
{
    uint64 hash = size, word;
    for (size_t i = 1; size >= sizeof word && i <= SAMPLES; i++) {
        memcpy(&word, key + (size - sizeof word) * i / SAMPLES, sizeof word);
        hash = (hash << 7 | hash >> 57) ^ word;
    }
    return (hash ^ (hash >> 32)) * UINT64CONST(0x9e3779b97f4a7c15);
}

static Entry **bucket_of(AfcModelCache *cache, uint64 hash)
{
    return &cache->buckets[hash >> (64 - BUCKET_BITS)];
}

/* Comparing these bytes for each row would cost more than the prediction. */
static Span unread_by_predict(const AfcModel *model, const struct varlena *key)
{
    const AfcRecord *record = &model->kind->state;
    for (int i = 0; i < record->count && model->state && !VARATT_IS_EXTENDED(key); i++) {
        if (!record->fields[i].is_for_spread)
            continue;
        const char *name = record->fields[i].name;
        JsonbValue state, list;
        getKeyJsonValueFromContainer(&((Jsonb *)key)->root, "state", strlen("state"), &state);
        getKeyJsonValueFromContainer(state.val.binary.data, name, (int)strlen(name), &list);
        size_t start = (size_t)((const char *)list.val.binary.data - (const char *)key);
        return (Span){start, start + (size_t)list.val.binary.len};
    }
    return (Span){};
}

static bool matches(const Entry *entry, const char *key)
{
    Span unread = entry->unread;
    return memcmp(entry->key, key, unread.start) == 0 &&
           memcmp(entry->key + unread.end, key + unread.end, entry->size - unread.end) == 0;
}

static AfcPredictor predictor_of(const AfcModel *model)
{
    if (!model->state || !afc_takes_rows(model))
        return (AfcPredictor){};
    const AfcLabelled *labelled = afc_labels_of(model);
    int labels = labelled ? labelled->labels.count : 0;
    AfcDictionary *dictionaries = AFC_NEW(AfcDictionary, labels);
    for (int k = 0; k < labels; k++) {
        AfcTexts levels = labelled->labels.at[k].levels;
        for (int i = 0; i < levels.count; i++)
            if (afc_dictionary_add(&dictionaries[k], levels.at[i], (int)strlen(levels.at[i])) != i)
                afc_raise(afc_fail(AFC_ARGUMENT, "label %d of the model has a level twice", k + 1));
    }
    return (AfcPredictor){model, afc_takes_missing_x(model), labels, dictionaries};
}

static const Entry *remember(AfcModelCache *cache, const struct varlena *key, uint64 hash,
                             bool only_predicts)
{
    const AfcModel *model = afc_read_model(DatumGetJsonbP(PointerGetDatum(key)));
    if (MemoryContextMemAllocated(cache->memory, false) > MOST_BYTES) {
        memset(cache->buckets, 0, sizeof cache->buckets);
        MemoryContextReset(cache->memory);
    }
    MemoryContext caller = MemoryContextSwitchTo(cache->memory);
    Entry *entry = palloc(sizeof *entry + VARSIZE_ANY(key)), **bucket = bucket_of(cache, hash);
    *entry = (Entry){*bucket, afc_model_copy(model), hash, VARSIZE_ANY(key)};
    if (only_predicts) {
        entry->predictor = predictor_of(entry->model);
        entry->unread = unread_by_predict(model, key);
    }
    memcpy(entry->key, key, entry->size);
    *bucket = entry;
    MemoryContextSwitchTo(caller);
    return entry;
}

static const Entry *decoded(FunctionCallInfo fcinfo, const struct varlena *key, bool only_predicts)
{
    AfcModelCache *cache = cache_of(fcinfo);
    size_t size = VARSIZE_ANY(key);
    uint64 hash = sample_hash((const char *)key, size);
    const Entry *entry = *bucket_of(cache, hash);
    for (int tried = 0; entry && tried < LONGEST_CHAIN; tried++, entry = entry->next)
        if (entry->hash == hash && entry->size == size && matches(entry, (const char *)key))
            return entry;
    return remember(cache, key, hash, only_predicts);
}

static const Entry *argument_entry(FunctionCallInfo fcinfo, int index, bool only_predicts)
{
    /* A pointer to a value on disk identifies it, so the value needn't be fetched again. */
    struct varlena *key = (struct varlena *)PG_GETARG_POINTER(index);
    if (VARATT_IS_EXTERNAL(key) && !VARATT_IS_EXTERNAL_ONDISK(key))
        key = pg_detoast_datum(key);
    return decoded(fcinfo, key, only_predicts);
}

const AfcModel *afc_model_argument(FunctionCallInfo fcinfo, int index)
{
    return argument_entry(fcinfo, index, false)->model;
}

const AfcModel *afc_fitted_argument(FunctionCallInfo fcinfo, int index)
{
    const AfcModel *model = afc_model_argument(fcinfo, index);
    if (!model->state)
        afc_raise(afc_hint(afc_fail(AFC_ARGUMENT, "the model is not fitted"),
                           "Pass the result of fit(), train() or ols_fit()."));
    return model;
}

const AfcPredictor *afc_predictor(FunctionCallInfo fcinfo, int index)
{
    const Entry *entry = argument_entry(fcinfo, index, true);
    if (!entry->predictor.model)
        afc_raise(afc_require_rows(afc_fitted_argument(fcinfo, index)));
    return &entry->predictor;
}

const AfcModel *afc_model_of_arguments(FunctionCallInfo fcinfo, const char *kind,
                                       const char *const *others)
{
    return decoded(fcinfo, (struct varlena *)afc_arguments_json(fcinfo, kind, others), false)
        ->model;
}
