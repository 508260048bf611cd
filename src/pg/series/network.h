/* What capacity() and pool() add to a series. */
#ifndef AFC_SERIES_NETWORK_H
#define AFC_SERIES_NETWORK_H

#include "pg/series/value.h"

#include "model/model.h"

/* Hands the capacity and the pool in meta to the data, if they suit it. */
AfcStatus afc_add_network(const AfcMeta *meta, AfcData *data);

/* For a series that is derived from this one, and is no longer its traffic. */
void afc_forget_network(AfcMeta *meta);

/* After a run: says so if the data has a pool that the model didn't use. */
void afc_note_unused_pool(const AfcData *data, AfcPath *path);

#endif
