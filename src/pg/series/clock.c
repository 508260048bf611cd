#include "pg/series/clock.h"

#include "miscadmin.h"
#include "utils/date.h"
#include "utils/datetime.h"
#include "utils/timestamp.h"

constexpr int64 SECONDS_FROM_1970_TO_2000 =
    (int64)(POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE) * SECS_PER_DAY;

int64 afc_time_of_datum(Oid type, Datum value)
{
    if (type != DATEOID)
        return DatumGetInt64(value);
    DateADT day = DatumGetDateADT(value);
    if (DATE_IS_NOBEGIN(day))
        return DT_NOBEGIN;
    if (day >= TIMESTAMP_END_JULIAN - POSTGRES_EPOCH_JDATE)
        return DT_NOEND;
    return day * USECS_PER_DAY;
}

Datum afc_time_datum(Oid type, int64 time)
{
    if (type != DATEOID)
        return Int64GetDatum(time);
    if (TIMESTAMP_NOT_FINITE(time))
        return DateADTGetDatum(time < 0 ? DATEVAL_NOBEGIN : DATEVAL_NOEND);
    return DateADTGetDatum((DateADT)afc_floor_div(time, USECS_PER_DAY));
}

bool afc_time_is_plausible(Oid type, int64 time)
{
    if (type == INT8OID)
        return time >= -(INT64CONST(1) << 53) && time <= INT64CONST(1) << 53;
    return time >= AFC_FIRST_DAY * USECS_PER_DAY && time < (AFC_LAST_DAY + 1) * USECS_PER_DAY;
}

int64 afc_wall_time(AfcClock *clock, int64 instant)
{
    if (!clock->zone)
        return instant;
    if (instant < clock->offset_from || instant >= clock->offset_until) {
        pg_time_t seconds = afc_floor_div(instant, USECS_PER_SEC) + SECONDS_FROM_1970_TO_2000;
        pg_time_t change;
        long before, after;
        int was_summer, is_summer;
        int changes = pg_next_dst_boundary(&seconds, &before, &was_summer, &change, &after,
                                           &is_summer, clock->zone);
        if (changes < 0)
            elog(ERROR, "could not find the time zone's offset");
        clock->offset = before * USECS_PER_SEC;
        clock->offset_from = instant;
        clock->offset_until =
            changes ? (change - SECONDS_FROM_1970_TO_2000) * USECS_PER_SEC : PG_INT64_MAX;
    }
    return instant + clock->offset;
}

int64 afc_instant(const AfcClock *clock, int64 wall)
{
    struct pg_tm parts;
    fsec_t fraction;
    if (!clock->zone || timestamp2tm(wall, nullptr, &parts, &fraction, nullptr, nullptr) != 0)
        return wall;
    return wall + DetermineTimeZoneOffset(&parts, clock->zone) * USECS_PER_SEC;
}

const char *afc_time_text(const AfcClock *clock, int64 time)
{
    if (clock->type == INT8OID)
        return psprintf(INT64_FORMAT, time);
    struct pg_tm parts;
    fsec_t fraction;
    int offset = 0;
    if (!IS_VALID_TIMESTAMP(time) || timestamp2tm(time, clock->zone ? &offset : nullptr, &parts,
                                                  &fraction, nullptr, clock->zone) != 0)
        return time < 0 ? "-infinity" : "infinity";
    char *text = palloc(MAXDATELEN + 1);
    if (clock->type == DATEOID)
        EncodeDateOnly(&parts, USE_ISO_DATES, text);
    else
        EncodeDateTime(&parts, fraction, clock->zone != nullptr, offset, nullptr, USE_ISO_DATES,
                       text);
    return text;
}
