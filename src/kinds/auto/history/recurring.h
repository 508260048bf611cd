/* Days and weeks that stand out time after time. */
#include "model/recurring/recurring.h"
