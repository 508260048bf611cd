/*
 * Long lists of ints or reals as base64 of their little-endian bytes. As JSON numbers they would
 * take three times the room, and longer to write and read than a small model takes to fit.
 */
#ifndef AFC_PACKED_H
#define AFC_PACKED_H

#include "pg/stored/stored.h"

JsonbValue afc_pack_list(const AfcField *field, AfcList values);

/* Raises unless the text is base64 of whole values. The field's table checks the values. */
AfcList afc_unpack_list(const AfcField *field, const JsonbValue *text, const char *where);

#endif
