/*
 * Byte changes mostly break the syntax of JSON and composites, so most of ours change a number, or
 * take a whole value from another input.
 */
#include "base/util.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerCustomCrossOver(const uint8_t *host, size_t host_size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *bytes, size_t room, unsigned seed);

static const char *const edges[] = {
    "0",     "1",      "-1",         "2",           "3",          "7",     "12",
    "24",    "365",    "500",        "2000",        "100000",     "0.5",   "2000000",
    "1e308", "-1e308", "1e-308",     "1e154",       "1e18",       "-1e18", "null",
    "NaN",   "[]",     "2147483647", "-2147483647", "1073741824", "1e-9",  "9007199254740992"};

typedef struct Span {
    size_t begin, end;
} Span;

/* Returns the new size. Without room, nothing changes. */
static size_t replace(uint8_t *bytes, size_t size, size_t room, Span old, const void *new,
                      size_t length)
{
    size_t kept = size - (old.end - old.begin);
    if (kept + length > room)
        return size;
    memmove(bytes + old.begin + length, bytes + old.end, size - old.end);
    memcpy(bytes + old.begin, new, length);
    return kept + length;
}

static bool is_numeric(uint8_t byte)
{
    return isdigit(byte) || byte == '.';
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed)
{
    size_t begin = size > 0 ? (size_t)rand_r(&seed) % size : 0;
    /* Going on to a colon favours named fields over the elements of long arrays. */
    for (bool named = rand_r(&seed) % 2; named && begin < size && bytes[begin] != ':';)
        begin++;
    while (begin < size && !isdigit(bytes[begin]))
        begin++;
    if (begin == size || memchr(bytes, 0, size) || rand_r(&seed) % 4 == 0)
        return LLVMFuzzerMutate(bytes, size, room);
    size_t end = begin;
    while (begin > 0 && is_numeric(bytes[begin - 1]))
        begin--;
    while (end < size && is_numeric(bytes[end]))
        end++;

    char old[32] = "", new[80] = "";
    memcpy(old, bytes + begin, end - begin < sizeof old ? end - begin : sizeof old - 1);
    int choice = rand_r(&seed) % 8;
    if (choice == 0)
        snprintf(new, sizeof new, "%s,%s", old, old);
    else if (choice == 1)
        end += end < size;
    else if (choice < 4)
        snprintf(new, sizeof new, "%.17g", strtod(old, nullptr) + (choice == 2 ? 1 : -1));
    else
        snprintf(new, sizeof new, "%s", edges[rand_r(&seed) % AFC_COUNT(edges)]);
    return replace(bytes, size, room, (Span){begin, end}, new, strlen(new));
}

/* From a random occurrence of the mark to the end of its JSON value; empty if there is none. */
static Span find_value(const uint8_t *bytes, size_t size, const void *mark, size_t length,
                       unsigned *seed)
{
    Span span = {size, size};
    for (size_t at = 0, found = 0; at + length <= size; at++)
        if (memcmp(bytes + at, mark, length) == 0 && (size_t)rand_r(seed) % ++found == 0)
            span = (Span){at, at};
    for (int depth = 0; span.end < size; span.end++) {
        uint8_t byte = bytes[span.end];
        depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
        if (depth < 0 || (depth == 0 && byte == ','))
            break;
    }
    return span;
}

/* Puts one of the donor's models in place of one of the host's, or its value of the same key. */
size_t LLVMFuzzerCustomCrossOver(const uint8_t *host, size_t host_size, const uint8_t *donor,
                                 size_t donor_size, uint8_t *bytes, size_t room, unsigned seed)
{
    const void *mark = "{\"kind\"";
    size_t length = strlen(mark), colon = find_value(host, host_size, "\":", 2, &seed).begin;
    if (colon == 0 || colon == host_size || host_size > room)
        return 0;
    if (rand_r(&seed) % 4 > 0) {
        size_t quote = colon - 1;
        while (quote > 0 && host[quote] != '"')
            quote--;
        mark = host + quote;
        length = colon + 2 - quote;
    }
    Span old = find_value(host, host_size, mark, length, &seed);
    Span new = find_value(donor, donor_size, mark, length, &seed);
    memcpy(bytes, host, host_size);
    if (new.end > new.begin)
        return replace(bytes, host_size, room, old, donor + new.begin, new.end - new.begin);
    /* The donor lacks the key, so it goes, with its comma. */
    old.end += old.end < host_size && host[old.end] == ',';
    return replace(bytes, host_size, room, old, "", 0);
}
