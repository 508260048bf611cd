/* Time zones by name. A series may have been stored on a server that had other zones. */
#ifndef AFC_ZONES_H
#define AFC_ZONES_H

#include "pg/runtime/raise.h"

#include "pgtime.h"

/* The zone of this name, or the one that it is a former name of; nullptr if the server has neither.
 */
pg_tz *afc_find_zone(const char *name);

#endif
