/*
 * Field tables describe a struct, so that one walker can default, copy, validate, read and write
 * the options and fitted state of every model kind. A field's name is its member's name, its JSON
 * key and, for an option, its SQL argument.
 */
#ifndef AFC_FIELDS_H
#define AFC_FIELDS_H

#include "base/util.h"

#include <float.h>

typedef struct AfcModel AfcModel;
typedef struct AfcRecord AfcRecord;

typedef enum AfcFieldType : int {
    AFC_TYPE_FLAG,   /* int: 0 or 1 */
    AFC_TYPE_INT,    /* int */
    AFC_TYPE_CHOICE, /* int: an index into the choices */
    AFC_TYPE_DATE,   /* int: days since 2000-01-01 */
    AFC_TYPE_REAL,   /* double, finite */
    AFC_TYPE_TEXT,   /* const char * */
    AFC_TYPE_MODEL,  /* const AfcModel *: as given in options, fitted in state */
    AFC_TYPE_RECORD, /* a struct with its own table */
} AfcFieldType;

typedef AFC_LIST_OF(const AfcModel *) AfcModels;

typedef struct AfcField {
    const char *name;
    size_t offset;
    AfcFieldType type;
    double min, max;            /* of a number, both allowed */
    const char *const *choices; /* ends with NULL */
    const AfcRecord *record;

    bool optional; /* may be absent */
    bool has_default;
    double default_value;
    bool is_limit; /* max, or a list's max_count, is a stated limit: SQLSTATE 54000 */

    bool is_list;
    int min_count, max_count;
    bool holes;         /* the list's elements may be absent */
    bool is_for_spread; /* a long list in the state, which predicting a value never reads */
    bool is_packed;     /* a long list of ints or reals, stored as base64 (pg/stored/packed.h) */
} AfcField;

struct AfcRecord {
    size_t size;
    int count;
    const AfcField *fields;
};

#define AFC_RECORD_OF(type, table) {sizeof(type), AFC_COUNT(table), table}

/* A record that other tables nest. Its type goes with it, as <name>_type, for them to check. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and members */
#define AFC_DECLARE_RECORD(name, type)                                                             \
    typedef type name##_type;                                                                      \
    extern const AfcRecord name
#define AFC_DEFINE_RECORD(name, type, table)                                                       \
    typedef type name##_type;                                                                      \
    const AfcRecord name = AFC_RECORD_OF(type, table)
#define AFC_STATIC_RECORD(name, type, table)                                                       \
    typedef type name##_type;                                                                      \
    static const AfcRecord name = AFC_RECORD_OF(type, table)

/*
 * Table entries. What follows the fixed arguments is any of the modifiers below:
 *   AFC_INT(Options, period, 1, AFC_MAX_PERIOD, AFC_OPTIONAL, AFC_IS_LIMIT),
 *   AFC_REAL(State, ar, -DBL_MAX, DBL_MAX, AFC_LIST(0, 24)),
 * The member's own type says whether it is one value or a list. Any other type doesn't compile.
 */
#define AFC_MEMBER(owner, member) (((owner *)nullptr)->member)
#define AFC_ONE_OR_LIST(owner, member, one, list)                                                  \
    _Generic(AFC_MEMBER(owner, member), one: false, list: true)
#define AFC_FIELD(owner, member, field_type, listed, ...)                                          \
    {.name = #member,                                                                              \
     .offset = offsetof(owner, member),                                                            \
     .type = field_type,                                                                           \
     .is_list = listed,                                                                            \
     __VA_ARGS__}
#define AFC_WHOLE(owner, member, field_type, ...)                                                  \
    AFC_FIELD(owner, member, field_type, AFC_ONE_OR_LIST(owner, member, int, AfcInts), __VA_ARGS__)

#define AFC_FLAG(owner, member, ...) AFC_WHOLE(owner, member, AFC_TYPE_FLAG, .max = 1, __VA_ARGS__)
#define AFC_INT(owner, member, low, high, ...)                                                     \
    AFC_WHOLE(owner, member, AFC_TYPE_INT, .min = (low), .max = (high), __VA_ARGS__)
#define AFC_CHOICE(owner, member, names, ...)                                                      \
    AFC_WHOLE(owner, member, AFC_TYPE_CHOICE, .choices = (names), __VA_ARGS__)
#define AFC_DATE(owner, member, ...)                                                               \
    AFC_WHOLE(owner, member, AFC_TYPE_DATE, .min = AFC_FIRST_DAY, .max = AFC_LAST_DAY, __VA_ARGS__)
#define AFC_REAL(owner, member, low, high, ...)                                                    \
    AFC_FIELD(owner, member, AFC_TYPE_REAL, AFC_ONE_OR_LIST(owner, member, double, AfcReals),      \
              .min = (low), .max = (high), __VA_ARGS__)
#define AFC_ANY_REAL(owner, member, ...) AFC_REAL(owner, member, -DBL_MAX, DBL_MAX, __VA_ARGS__)
#define AFC_TEXT(owner, member, ...)                                                               \
    AFC_FIELD(owner, member, AFC_TYPE_TEXT,                                                        \
              AFC_ONE_OR_LIST(owner, member, const char *, AfcTexts), __VA_ARGS__)
#define AFC_MODEL(owner, member, ...)                                                              \
    AFC_FIELD(owner, member, AFC_TYPE_MODEL,                                                       \
              AFC_ONE_OR_LIST(owner, member, const AfcModel *, AfcModels), __VA_ARGS__)
#define AFC_RECORD(owner, member, table, ...)                                                      \
    AFC_FIELD(owner, member, AFC_TYPE_RECORD,                                                      \
              _Generic(AFC_MEMBER(owner, member), table##_type: false), .record = &table,          \
              __VA_ARGS__)
#define AFC_RECORDS(owner, member, table, ...)                                                     \
    AFC_FIELD(owner, member, AFC_TYPE_RECORD,                                                      \
              _Generic(AFC_MEMBER(owner, member).at, table##_type *: true), .record = &table,      \
              __VA_ARGS__)
/* NOLINTEND(bugprone-macro-parentheses) */

#define AFC_OPTIONAL .optional = true
#define AFC_DEFAULT(value) .has_default = true, .default_value = (value)
#define AFC_IS_LIMIT .is_limit = true
#define AFC_FOR_SPREAD .is_for_spread = true
#define AFC_LIST(fewest, most) .min_count = (fewest), .max_count = (most)
#define AFC_PACKED .is_packed = true
#define AFC_HOLES .holes = true

/* A field's values as a list: a single one is a list of 1 that lies in the struct. */
AfcList afc_field_values(const AfcField *field, const void *owner);
size_t afc_field_value_size(const AfcField *field);
void *afc_field_value(const AfcField *field, AfcList values, int index);
bool afc_value_is_absent(const AfcField *field, const void *value);
void afc_value_clear(const AfcField *field, void *value);

/* Gives every field its default, or makes it absent. */
void afc_record_reset(const AfcRecord *record, void *owner);

/* Replaces all that the fields point to with copies in the current scope. */
void afc_record_detach(const AfcRecord *record, void *owner);

AfcStatus afc_field_check_count(const AfcField *field, int count, const char *where);

/* Presence, ranges and counts; nested models are checked where they are read or fitted. */
AfcStatus afc_record_check(const AfcRecord *record, const void *owner, const char *where);

/* The index of `name` among the choices, or an error that lists them. */
AfcStatus afc_find_choice(const char *what, const char *const *choices, const char *name,
                          int *index);

/* For a kind's check: a list whose length follows from other fields. */
AfcStatus afc_expect_count(const char *name, int count, int64_t expected);

#endif
