/* Byte changes mostly break the syntax of JSON and composites, so most of ours change a number. */
#include "base/util.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed);

static const char *const edges[] = {
    "0",     "1",      "-1",         "2",           "3",          "7",     "12",
    "24",    "365",    "500",        "2000",        "100000",     "0.5",   "2000000",
    "1e308", "-1e308", "1e-308",     "1e154",       "1e18",       "-1e18", "null",
    "NaN",   "[]",     "2147483647", "-2147483647", "1073741824", "1e-9",  "9007199254740992"};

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
        snprintf(new, sizeof new, "%.17g", strtod(old, NULL) + (choice == 2 ? 1 : -1));
    else
        snprintf(new, sizeof new, "%s", edges[rand_r(&seed) % AFC_COUNT(edges)]);
    size_t length = strlen(new);
    if (size - (end - begin) + length > room)
        return size;
    memmove(bytes + begin + length, bytes + end, size - end);
    memcpy(bytes + begin, new, length); /* NOLINT(bugprone-not-null-terminated-result) */
    return size - (end - begin) + length;
}
