EXTENSION = aviafc
EXTVERSION = 0.1.0
PG_CONFIG ?= pg_config

include core.mk

MODULE_big = aviafc
OBJS = $(CORE_OBJECTS) $(patsubst %.c,%.o,$(wildcard src/pg/*.c src/pg/*/*.c))
DATA_built = sql/aviafc--$(EXTVERSION).sql
REGRESS = $(filter-out aviafc--%,$(basename $(notdir $(sort $(wildcard sql/*.sql)))))
REGRESS_OPTS = --load-extension=aviafc
EXTRA_CLEAN = $(OBJS:.o=.d) build

PG_CFLAGS = $(CORE_FLAGS) -fvisibility=hidden '-DPGDLLEXPORT=__attribute__((visibility("default")))'
SHLIB_LINK = $(CORE_LIBRARIES)

override with_llvm = no
include $(shell $(PG_CONFIG) --pgxs)

$(call kernel_rules,)

$(DATA_built): scripts/expand-sql.awk $(sort $(wildcard sql/install/*.sql))
	awk -f $^ > $@

-include $(OBJS:.o=.d)
