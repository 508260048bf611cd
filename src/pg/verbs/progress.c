/*
 * Each process counts its own series, by function, from the start of the client's statement. So the
 * count runs on through the loops and inner queries of a procedure.
 */
#include "pg/verbs/progress.h"

#include "access/parallel.h"
#include "access/xact.h"
#include "utils/guc.h"
#include "utils/timestamp.h"

/* More than one statement calls. Any function after these is not reported. */
constexpr int MOST_FUNCTIONS = 16;

typedef struct Progress {
    Oid function;
    int64 series;
    TimestampTz reported;
} Progress;

static int interval_ms;

void afc_define_progress_setting(void)
{
    DefineCustomIntVariable("aviafc.progress_interval",
                            "The time between notices of how many series a statement has done.",
                            "0 turns the notices off.", &interval_ms, 0, 0, INT_MAX, PGC_USERSET,
                            GUC_UNIT_MS, nullptr, nullptr, nullptr);
}

static Progress *progress_of(Oid function, TimestampTz start)
{
    static TimestampTz statement;
    static Progress counts[MOST_FUNCTIONS];
    if (statement != start) {
        statement = start;
        memset(counts, 0, sizeof counts);
    }
    for (Progress *progress = counts; progress < counts + MOST_FUNCTIONS; progress++) {
        if (progress->function == InvalidOid)
            *progress = (Progress){.function = function, .reported = start};
        if (progress->function == function)
            return progress;
    }
    return nullptr;
}

void afc_count_series(FunctionCallInfo fcinfo)
{
    if (interval_ms == 0)
        return;
    TimestampTz start = GetCurrentStatementStartTimestamp(), now = GetCurrentTimestamp();
    Progress *progress = progress_of(fcinfo->flinfo->fn_oid, start);
    if (!progress)
        return;
    progress->series++;
    if (!TimestampDifferenceExceeds(progress->reported, now, interval_ms))
        return;
    progress->reported = now;
    const char *worker =
        IsParallelWorker() ? psprintf(" by worker %d", ParallelWorkerNumber + 1) : "";
    ereport(NOTICE,
            errmsg("%s: %lld series done%s after %.0f s", afc_site(fcinfo)->function,
                   (long long)progress->series, worker, (double)(now - start) / USECS_PER_SEC));
}
