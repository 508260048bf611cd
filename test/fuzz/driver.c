/*
 * libFuzzer inside a backend, since what we parse is made of PostgreSQL's own values. Each input
 * is $1 of some queries. An ordinary error is a right answer; a crash, an internal error, a result
 * of false and a query that can't be cancelled are findings.
 */
#include "postgres.h"

#include <sys/time.h>

#include "access/xact.h"
#include "catalog/pg_type.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/memutils.h"
#include "utils/timeout.h"

constexpr int MOST_STRINGS = 32;
constexpr int CANCEL_AFTER_MS = 300;
constexpr int HUNG_AFTER_SECONDS = 10;

int LLVMFuzzerRunDriver(int *count, char ***arguments, int (*test)(const uint8_t *, size_t));

static SPIPlanPtr plans[MOST_STRINGS];
static int plan_count;

static void report(const char *finding)
{
    write_stderr("finding: %s\n", finding);
    abort();
}

static void report_hang(int signal)
{
    report("the query could not be cancelled");
}

static void execute(SPIPlanPtr plan, Datum input)
{
    enable_timeout_after(STATEMENT_TIMEOUT, CANCEL_AFTER_MS);
    SPI_connect();
    SPI_execute_plan(plan, &input, nullptr, true, 0);
    for (uint64 i = 0; i < SPI_processed; i++) {
        const char *sane = SPI_getvalue(SPI_tuptable->vals[i], SPI_tuptable->tupdesc, 1);
        if (sane && strcmp(sane, "f") == 0)
            report("a result breaks its promise");
    }
    SPI_finish();
}

/* Returns the SQLSTATE. */
static int attempt(SPIPlanPtr plan, Datum input)
{
    MemoryContext memory = CurrentMemoryContext;
    ResourceOwner owner = CurrentResourceOwner;
    volatile int code = ERRCODE_SUCCESSFUL_COMPLETION;
    setitimer(ITIMER_VIRTUAL, &(struct itimerval){.it_value.tv_sec = HUNG_AFTER_SECONDS}, nullptr);
    BeginInternalSubTransaction(nullptr);
    PG_TRY();
    {
        execute(plan, input);
    }
    PG_CATCH();
    {
        MemoryContextSwitchTo(memory);
        const ErrorData *error = CopyErrorData();
        FlushErrorState();
        code = error->sqlerrcode;
        if (code == ERRCODE_INTERNAL_ERROR && !strstr(error->message, "aggregate state"))
            report(error->message);
    }
    PG_END_TRY();
    disable_timeout(STATEMENT_TIMEOUT, false);
    QueryCancelPending = false;
    RollbackAndReleaseCurrentSubTransaction();
    MemoryContextSwitchTo(memory);
    CurrentResourceOwner = owner;
    return code;
}

static int test_input(const uint8_t *bytes, size_t size)
{
    MemoryContextReset(CurrentMemoryContext);
    Datum input = PointerGetDatum(cstring_to_text_with_len((const char *)bytes, (int)size));
    for (int i = 0; i < plan_count; i++) {
        int code = attempt(plans[i], input);
        if (code == ERRCODE_INVALID_TEXT_REPRESENTATION ||
            code == ERRCODE_CHARACTER_NOT_IN_REPERTOIRE || code == ERRCODE_QUERY_CANCELED)
            break;
    }
    return 0;
}

static int read_strings(ArrayType *array, char **strings)
{
    Datum *elements;
    int count;
    deconstruct_array(array, TEXTOID, -1, false, TYPALIGN_INT, &elements, nullptr, &count);
    if (count == 0 || count >= MOST_STRINGS)
        elog(ERROR, "there are %d queries or arguments", count);
    for (int i = 0; i < count; i++)
        strings[i] = TextDatumGetCString(elements[i]);
    return count;
}

/* fuzz(queries text[], libfuzzer_arguments text[]): a finding ends the process. */
PG_FUNCTION_INFO_V1(afc_fuzz);
Datum afc_fuzz(PG_FUNCTION_ARGS)
{
    char *queries[MOST_STRINGS], *strings[MOST_STRINGS] = {}, **arguments = strings;
    Oid input_type = BYTEAOID;
    SPI_connect();
    plan_count = read_strings(PG_GETARG_ARRAYTYPE_P(0), queries);
    for (int i = 0; i < plan_count; i++)
        plans[i] = SPI_prepare_cursor(queries[i], 1, &input_type, CURSOR_OPT_GENERIC_PLAN);
    int count = read_strings(PG_GETARG_ARRAYTYPE_P(1), arguments);
    ExitOnAnyError = false; /* it was on so that a fault in the queries fails the run */
    pqsignal(SIGVTALRM, report_hang);
    MemoryContextSwitchTo(AllocSetContextCreate(TopMemoryContext, "input", ALLOCSET_DEFAULT_SIZES));
    PG_RETURN_INT32(LLVMFuzzerRunDriver(&count, &arguments, test_input));
}

/* The transition (state, bytes, deserialize, combine): takes the bytes as a worker's state. */
PG_FUNCTION_INFO_V1(afc_fuzz_receive);
Datum afc_fuzz_receive(PG_FUNCTION_ARGS)
{
    FmgrInfo function;
    LOCAL_FCINFO(call, 2);
    InitFunctionCallInfoData(*call, &function, 2, InvalidOid, fcinfo->context, nullptr);
    fmgr_info(PG_GETARG_OID(2), &function);
    call->args[0] = fcinfo->args[1];
    call->args[1] = (NullableDatum){};
    call->args[1].value = FunctionCallInvoke(call);
    fmgr_info(PG_GETARG_OID(3), &function);
    call->args[0] = fcinfo->args[0];
    Datum state = FunctionCallInvoke(call);
    fcinfo->isnull = call->isnull;
    return state;
}
