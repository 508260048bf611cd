#include "pg/runtime/cells.h"

#include "libpq/pqformat.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/memutils.h"

constexpr int FIRST_CAPACITY = 96;
constexpr size_t COPIED_AT_ONCE = (size_t)4 << 20;

AfcCells *afc_cells_state(FunctionCallInfo fcinfo)
{
    if (!PG_ARGISNULL(0))
        return (AfcCells *)PG_GETARG_POINTER(0);
    MemoryContext group = afc_group_memory(fcinfo);
    AfcCells *cells = MemoryContextAllocZero(group, sizeof *cells);
    cells->capacity = FIRST_CAPACITY;
    cells->at = MemoryContextAlloc(group, FIRST_CAPACITY * sizeof(AfcCell));
    return cells;
}

static AfcCell *grow(AfcCells *cells, int64 rows, int64 count, int64 values)
{
    if (cells->values + values > AFC_MAX_CELLS)
        afc_raise(afc_hint(
            afc_fail(AFC_LIMIT, "a group holds more than %d values of y and x", AFC_MAX_CELLS),
            "Use fewer rows or regressors, or check for a missing GROUP BY key."));
    if (cells->count + count > cells->capacity) {
        int64 capacity = Max(cells->capacity * 2, cells->count + count);
        cells->at = repalloc_huge(cells->at, (size_t)capacity * sizeof(AfcCell));
        cells->capacity = capacity;
    }
    cells->rows += rows;
    cells->values += values;
    cells->count += count;
    return cells->at + cells->count - count;
}

AfcCell *afc_cells_add_row(AfcCells *cells, int count, int values)
{
    return grow(cells, 1, count, values);
}

void afc_cells_set_tag(AfcCells *cells, Datum tag)
{
    if (cells->tag) {
        const struct varlena *given = PG_DETOAST_DATUM_PACKED(tag);
        size_t size = VARSIZE_ANY_EXHDR(given);
        if (size != VARSIZE(cells->tag) - VARHDRSZ ||
            memcmp(VARDATA_ANY(given), VARDATA(cells->tag), size) != 0)
            afc_raise(afc_hint(
                afc_fail(AFC_ARGUMENT, "the rows of a group have different models or methods"),
                "Give every row the same one, or add it to GROUP BY."));
        return;
    }
    MemoryContext caller = MemoryContextSwitchTo(GetMemoryChunkContext(cells));
    cells->tag = DatumGetJsonbPCopy(tag);
    MemoryContextSwitchTo(caller);
}

static void copy_cells(void *to, const void *from, int64 count)
{
    size_t bytes = (size_t)count * sizeof(AfcCell);
    for (size_t done = 0; done < bytes; done += COPIED_AT_ONCE) {
        CHECK_FOR_INTERRUPTS();
        memcpy((char *)to + done, (const char *)from + done, Min(bytes - done, COPIED_AT_ONCE));
    }
}

PG_FUNCTION_INFO_V1(afc_cells_combine);
Datum afc_cells_combine(PG_FUNCTION_ARGS)
{
    if (PG_ARGISNULL(0) && PG_ARGISNULL(1))
        PG_RETURN_NULL();
    AfcCells *cells = afc_cells_state(fcinfo);
    if (!PG_ARGISNULL(1)) {
        const AfcCells *more = (AfcCells *)PG_GETARG_POINTER(1);
        copy_cells(grow(cells, more->rows, more->count, more->values), more->at, more->count);
        if (more->tag)
            afc_cells_set_tag(cells, PointerGetDatum(more->tag));
    }
    PG_RETURN_POINTER(cells);
}

/*
 * Cells go in the machine's byte order: only this server's own workers read them. The tag goes as
 * text, since nothing can check the bytes of a jsonb.
 */
PG_FUNCTION_INFO_V1(afc_cells_serialize);
Datum afc_cells_serialize(PG_FUNCTION_ARGS)
{
    const AfcCells *cells = (AfcCells *)PG_GETARG_POINTER(0);
    StringInfoData message;
    pq_begintypsend(&message);
    pq_sendint32(&message, (uint32)cells->rows);
    pq_sendint32(&message, (uint32)cells->values);
    pq_sendint32(&message, (uint32)cells->count);
    int bytes = (int)(cells->count * sizeof(AfcCell));
    enlargeStringInfo(&message, bytes);
    copy_cells(message.data + message.len, cells->at, cells->count);
    message.len += bytes;
    pq_sendbyte(&message, cells->tag != nullptr);
    if (cells->tag)
        JsonbToCString(&message, &cells->tag->root, (int)VARSIZE(cells->tag));
    PG_RETURN_BYTEA_P(pq_endtypsend(&message));
}

PG_FUNCTION_INFO_V1(afc_cells_deserialize);
Datum afc_cells_deserialize(PG_FUNCTION_ARGS)
{
    bytea *bytes = PG_GETARG_BYTEA_PP(0);
    StringInfoData message = {.data = VARDATA_ANY(bytes), .len = (int)VARSIZE_ANY_EXHDR(bytes)};
    AfcCells *cells = palloc0(sizeof *cells);
    cells->rows = pq_getmsgint(&message, 4);
    cells->values = pq_getmsgint(&message, 4);
    cells->count = cells->capacity = pq_getmsgint(&message, 4);
    afc_require_valid_state(cells->rows > 0 && cells->rows <= cells->count &&
                            cells->values <= cells->count &&
                            cells->count <= message.len / (int)sizeof(AfcCell));
    cells->at = AFC_NEW(AfcCell, cells->count);
    copy_cells(cells->at, pq_getmsgbytes(&message, (int)(cells->count * sizeof(AfcCell))),
               cells->count);
    if (pq_getmsgbyte(&message)) {
        char *json = pnstrdup(message.data + message.cursor, (Size)(message.len - message.cursor));
        pg_verifymbstr(json, (int)strlen(json), false);
        cells->tag = DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(json)));
    }
    PG_RETURN_POINTER(cells);
}
