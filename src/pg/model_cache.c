/*
 * Decoded models, kept at the place of a call. They are found by their bytes, since an argument
 * that comes from a join or a subquery isn't marked as stable.
 */
#include "pg/stored.h"

#include "utils/memutils.h"

#define ENTRIES 8
/* Each entry may be large, so only small ones are kept beside others. */
#define SMALL_MODEL_BYTES ((size_t)1 << 20)

typedef struct Entry {
    MemoryContext memory;
    void *key;
    size_t size; /* 0 while the entry is empty */
    const AfcModel *model;
} Entry;

struct AfcModelCache {
    Entry entries[ENTRIES];
    int next;
};

static AfcModelCache *cache_of(FunctionCallInfo fcinfo)
{
    AfcSite *site = afc_site(fcinfo);
    if (!site->models)
        site->models = MemoryContextAllocZero(fcinfo->flinfo->fn_mcxt, sizeof(AfcModelCache));
    return site->models;
}

static const AfcModel *find(const AfcModelCache *cache, const void *key, size_t size)
{
    for (const Entry *entry = cache->entries; entry < cache->entries + ENTRIES; entry++)
        if (entry->size == size && memcmp(entry->key, key, size) == 0)
            return entry->model;
    return NULL;
}

static const AfcModel *remember(AfcModelCache *cache, const void *key, size_t size, Jsonb *stored)
{
    const AfcModel *model = afc_read_model(stored);
    Entry *entry = &cache->entries[cache->next];
    if (VARSIZE(stored) < SMALL_MODEL_BYTES)
        cache->next = (cache->next + 1) % ENTRIES;
    entry->size = 0;
    if (!entry->memory)
        entry->memory = AllocSetContextCreate(GetMemoryChunkContext(cache), "aviafc model",
                                              ALLOCSET_START_SMALL_SIZES);
    MemoryContextReset(entry->memory);
    MemoryContext caller = MemoryContextSwitchTo(entry->memory);
    entry->model = afc_model_copy(model);
    entry->key = memcpy(palloc(size), key, size);
    entry->size = size;
    MemoryContextSwitchTo(caller);
    return entry->model;
}

const AfcModel *afc_model_argument(FunctionCallInfo fcinfo, int index)
{
    /* A pointer to a value on disk identifies it, so the value needn't be fetched again. */
    struct varlena *key = (struct varlena *)PG_GETARG_POINTER(index);
    if (VARATT_IS_EXTERNAL(key) && !VARATT_IS_EXTERNAL_ONDISK(key))
        key = pg_detoast_datum(key);
    AfcModelCache *cache = cache_of(fcinfo);
    const AfcModel *model = find(cache, key, VARSIZE_ANY(key));
    return model ? model
                 : remember(cache, key, VARSIZE_ANY(key), DatumGetJsonbP(PointerGetDatum(key)));
}

const AfcModel *afc_fitted_argument(FunctionCallInfo fcinfo, int index)
{
    const AfcModel *model = afc_model_argument(fcinfo, index);
    if (!model->state)
        afc_raise(afc_hint(afc_fail(AFC_ARGUMENT, "the model is not fitted"),
                           "Pass the result of fit(), train() or ols_fit()."));
    return model;
}

const AfcModel *afc_model_of_arguments(FunctionCallInfo fcinfo, const char *kind,
                                       const char *const *others)
{
    Jsonb *stored = afc_arguments_json(fcinfo, kind, others);
    AfcModelCache *cache = cache_of(fcinfo);
    const AfcModel *model = find(cache, stored, VARSIZE(stored));
    return model ? model : remember(cache, stored, VARSIZE(stored), stored);
}
