/* Errors are returned, never thrown. NULL means success. */
#ifndef AFC_ERROR_H
#define AFC_ERROR_H

#include <stdbool.h>

typedef enum AfcErrorClass {
    AFC_ARGUMENT,   /* the call or the model is wrong whatever the data: always raised */
    AFC_LIMIT,      /* the call is past a stated limit whatever the data: always raised */
    AFC_DATA,       /* this series or these rows can't serve: on_error decides */
    AFC_DATA_LIMIT, /* this series is past a stated limit: on_error decides */
    AFC_NUMERICAL,  /* the arithmetic failed on this data: on_error decides */
} AfcErrorClass;

typedef struct AfcError {
    AfcErrorClass class;
    char message[512]; /* lower case, no full stop; quotes the bad value */
    char hint[512];    /* a full sentence, or empty */
} AfcError;

/* Points at static storage: it outlives every scope, and the next failure overwrites it. */
typedef const AfcError *AfcStatus;

#define AFC_OK ((AfcStatus)0)
#define AFC_CHECKED __attribute__((warn_unused_result))
#define AFC_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

AFC_CHECKED AFC_PRINTF(2) __attribute__((returns_nonnull)) AfcStatus
    afc_fail(AfcErrorClass class, const char *format, ...);

/* Adds the hint: return afc_hint(afc_fail(AFC_DATA, "..."), "Do this instead."); */
AFC_CHECKED AFC_PRINTF(2) __attribute__((returns_nonnull)) AfcStatus
    afc_hint(AfcStatus failure, const char *format, ...);

/* Says where it happened: the message becomes "<place>: <message>". */
AFC_CHECKED AFC_PRINTF(2) __attribute__((returns_nonnull)) AfcStatus
    afc_within(AfcStatus failure, const char *format, ...);

/* Whether other data might succeed, so that on_error => 'note' may catch it. */
static inline bool afc_is_data_failure(AfcStatus failure)
{
    return failure->class != AFC_ARGUMENT && failure->class != AFC_LIMIT;
}

#define AFC_TRY(call)                                                                              \
    do {                                                                                           \
        AfcStatus tried_ = (call);                                                                 \
        if (tried_)                                                                                \
            return tried_;                                                                         \
    } while (0)

#endif
