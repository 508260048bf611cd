#ifndef AFC_OLS_H
#define AFC_OLS_H

#include "models/model.h"
#include "numeric/qr.h"

/* The fitted ols model of rows that were streamed, in the current scope. */
AFC_CHECKED AfcStatus afc_ols_of_rows(AfcQr *qr, const AfcModel **fitted);

#endif
