#include "pg/runtime/threads.h"

#include "base/util.h"

#include <stdlib.h>

static struct {
    const char *name;
    char *former;
} settings[] = {{"OPENBLAS_NUM_THREADS"}, {"OMP_NUM_THREADS"}, {"BLIS_NUM_THREADS"}};

/*
 * OpenBLAS reads its setting and starts its threads as it is loaded, before _PG_init. The linker's
 * "-z initfirst" runs this earlier still.
 */
[[gnu::constructor]] static void ask_for_one_thread(void)
{
    for (int i = 0; i < AFC_COUNT(settings); i++) {
        const char *former = getenv(settings[i].name);
        settings[i].former = former ? strdup(former) : nullptr;
        setenv(settings[i].name, "1", true);
    }
}

void afc_restore_thread_settings(void)
{
    for (int i = 0; i < AFC_COUNT(settings); i++) {
        if (settings[i].former)
            setenv(settings[i].name, settings[i].former, true);
        else
            unsetenv(settings[i].name);
    }
}
