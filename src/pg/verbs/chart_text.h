/* Text for a chart, from the database's encoding. */
#ifndef AFC_CHART_TEXT_H
#define AFC_CHART_TEXT_H

#include "analysis/chart/figure.h"

/* Breaks it into lines of this many Latin letters, cuts what won't fit, and escapes it for XML. */
AfcWrappedText afc_wrap_text(const char *text, int columns);

#endif
