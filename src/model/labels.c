/* A hash table with linear probing, which is never over half full. */
#include "model/labels.h"

#include "numeric/stats/random.h"

constexpr int FIRST_CAPACITY = 16;

/* Eight bytes at a time, through the random generator's mixing function. */
static uint32_t hash_of(const char *text, int length)
{
    uint64_t hash = (uint64_t)length, word = 0;
    for (int i = 0; i < length; i++) {
        word = word << 8 | (unsigned char)text[i];
        if (i % 8 == 7 || i + 1 == length)
            hash = afc_random_bits(&(AfcRandom){hash * 0x100000001b3U ^ word});
    }
    return (uint32_t)hash;
}

/* The slot that holds the text, or else the empty one where it belongs. */
static int *slot_of(const AfcDictionary *dictionary, struct AfcDictionaryEntry wanted)
{
    uint32_t mask = 2 * (uint32_t)dictionary->capacity - 1;
    for (uint32_t place = wanted.hash & mask;; place = (place + 1) & mask) {
        int *slot = &dictionary->slots[place];
        if (*slot == 0)
            return slot;
        const struct AfcDictionaryEntry *entry = &dictionary->entries[*slot - 1];
        if (entry->hash == wanted.hash && entry->length == wanted.length &&
            memcmp(entry->text, wanted.text, (size_t)wanted.length) == 0)
            return slot;
    }
}

static void grow(AfcDictionary *dictionary)
{
    const struct AfcDictionaryEntry *entries = dictionary->entries;
    dictionary->capacity = afc_max(FIRST_CAPACITY, 2 * dictionary->capacity);
    dictionary->entries = AFC_NEW(struct AfcDictionaryEntry, dictionary->capacity);
    dictionary->slots = AFC_NEW(int, 2 * dictionary->capacity);
    for (int i = 0; i < dictionary->count; i++) {
        afc_check_interrupts();
        dictionary->entries[i] = entries[i];
        *slot_of(dictionary, entries[i]) = i + 1;
    }
}

int afc_dictionary_add(AfcDictionary *dictionary, const char *text, int length)
{
    if (dictionary->count == dictionary->capacity)
        grow(dictionary);
    struct AfcDictionaryEntry entry = {text, length, hash_of(text, length)};
    int *slot = slot_of(dictionary, entry);
    if (*slot == 0) {
        dictionary->entries[dictionary->count] = entry;
        *slot = ++dictionary->count;
    }
    return *slot - 1;
}

int afc_dictionary_find(const AfcDictionary *dictionary, const char *text, int length)
{
    static_assert(AFC_NEW_LEVEL == -1, "an empty slot must stand for a new level");
    if (dictionary->count == 0)
        return AFC_NEW_LEVEL;
    return *slot_of(dictionary, (struct AfcDictionaryEntry){text, length, hash_of(text, length)}) -
           1;
}
