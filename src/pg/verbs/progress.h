/* Notices of how many series a long statement has done. */
#ifndef AFC_PROGRESS_H
#define AFC_PROGRESS_H

#include "pg/runtime/call.h"

/* Defines aviafc.progress_interval, as the library loads. */
void afc_define_progress_setting(void);

/* Counts a series that the function has finished, and sends a notice if one is due. */
void afc_count_series(FunctionCallInfo fcinfo);

#endif
