/* The former names. */
#include "kinds/auto/course.h"

#define afc_cycle_guide afc_cycle_course
#define afc_year_guide afc_year_course
