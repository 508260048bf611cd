/* The public calendars as holiday[]. */
#include "pg/runtime/result.h"

#include "utils/date.h"
#include "utils/lsyscache.h"
#include "utils/typcache.h"

#include "model/holidays.h"

PG_FUNCTION_INFO_V1(afc_holidays);
Datum afc_holidays(PG_FUNCTION_ARGS)
{
    AfcCalendar calendar = afc_choice_argument(fcinfo, "calendar", afc_calendar_names);
    AfcHolidays holidays = afc_public_holidays(calendar, INT_MIN, INT_MAX);
    Oid type = get_element_type(get_func_rettype(fcinfo->flinfo->fn_oid));
    TupleDesc columns = lookup_rowtype_tupdesc_copy(type, -1);
    ArrayBuildState *array = initArrayResult(type, CurrentMemoryContext, false);
    for (int i = 0; i < holidays.count; i++) {
        const AfcHoliday *holiday = &holidays.at[i];
        AfcRow row = {};
        afc_row_text(&row, holiday->name);
        afc_row_datum(&row, DateADTGetDatum(holiday->day));
        afc_row_datum(&row, Int32GetDatum(holiday->before));
        afc_row_datum(&row, Int32GetDatum(holiday->after));
        afc_row_text(&row, holiday->calendar);
        accumArrayResult(array, HeapTupleGetDatum(heap_form_tuple(columns, row.values, row.nulls)),
                         false, type, CurrentMemoryContext);
    }
    return makeArrayResult(array, CurrentMemoryContext);
}
