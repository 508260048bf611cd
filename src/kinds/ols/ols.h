#ifndef AFC_OLS_H
#define AFC_OLS_H

#include "model/model.h"
#include "numeric/linalg/qr.h"

/* The fitted ols model of rows that were streamed, in the current scope. */
AfcStatus afc_ols_of_rows(AfcQr *qr, const AfcModel **fitted);

#endif
