/* The former name of mixture.h, until lags.h includes that. */
#include "kinds/auto/mixture.h"
