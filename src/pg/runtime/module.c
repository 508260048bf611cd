/* Loading the library. */
#include "postgres.h"

#include "fmgr.h"
#include "utils/guc.h"

#include "numeric/simd/vector.h"
#include "pg/verbs/progress.h"
#include "pg/runtime/threads.h"

#ifdef PG_MODULE_MAGIC_EXT
PG_MODULE_MAGIC_EXT(.name = "aviafc", .version = AFC_VERSION);
#else
PG_MODULE_MAGIC;
#endif

static_assert(sizeof(Datum) == 8, "times and doubles are passed by value");

PGDLLEXPORT void _PG_init(void);

static int vector_width = AFC_MAX_LANES;

static void assign_vector_width(int width, void *extra)
{
    afc_choose_lanes(width);
}

void _PG_init(void)
{
    afc_restore_thread_settings();
    static const struct config_enum_entry widths[] = {{"2", 2}, {"4", 4}, {"8", 8}, {nullptr}};
    DefineCustomEnumVariable("aviafc.vector_width", "The widest vectors to use, in doubles.",
                             "The CPU may allow fewer. Every width gives the same results.",
                             &vector_width, AFC_MAX_LANES, widths, PGC_USERSET, 0, nullptr,
                             assign_vector_width, nullptr);
    afc_define_progress_setting();
    MarkGUCPrefixReserved("aviafc");
}
