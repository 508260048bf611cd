#include "model/pool/pool.h"

static const AfcField fields[] = {AFC_INT(AfcPool, series, 0, INT_MAX)};

AFC_DEFINE_RECORD(afc_pool_record, AfcPool, fields);
