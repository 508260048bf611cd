/* Where the core's errors become PostgreSQL's. */
#ifndef AFC_RAISE_H
#define AFC_RAISE_H

#include "postgres.h"

#include "base/util.h"

[[noreturn]] void afc_raise(AfcStatus failure);

static inline void afc_raise_if(AfcStatus status)
{
    if (status)
        afc_raise(status);
}

/* The core cuts long messages by bytes; this drops a character that was cut in half. */
const char *afc_whole_characters(const char *text);

#endif
