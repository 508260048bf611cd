# make && make install is plain PGXS. The tasks at the end install what they need themselves.

EXTENSION = aviafc
PG_CONFIG ?= pg_config

include $(dir $(firstword $(MAKEFILE_LIST)))core.mk

EXTVERSION := $(shell sed -n "s/^default_version = '\(.*\)'/\1/p" $(TOP)aviafc.control)
RELEASED = 0.1.0

OUT = build/extension/
MODULE_big = aviafc
OBJS = $(addprefix $(OUT),$(CORE_OBJECTS) $(patsubst %.c,%.o,$(call sources_in,pg)))
FRESH_SQL := $(OUT)aviafc--$(EXTVERSION).sql
UPDATE_SQL := $(OUT)aviafc--$(RELEASED)--$(EXTVERSION).sql
DATA_built = $(FRESH_SQL) $(UPDATE_SQL)
DATA := $(patsubst $(TOP)%,%,$(wildcard $(TOP)sql/aviafc--*.sql))
REGRESS := $(filter-out aviafc--%,$(basename $(notdir $(sort $(wildcard $(TOP)sql/*.sql)))))
REGRESS_OPTS = --load-extension=aviafc
EXTRA_CLEAN = build

PG_CPPFLAGS = -isystem $(includedir_server)
PG_CFLAGS = $(CORE_FLAGS) -fno-semantic-interposition
SHLIB_LINK = $(CORE_LIBRARIES) $(if $(filter linux,$(PORTNAME)),-Xlinker -Bsymbolic -z initfirst)

# A PostgreSQL that was itself built out of tree would point these at its own sources.
override srcdir = $(TOP)
override VPATH = $(TOP)

override with_llvm = no
PGXS := $(wildcard $(shell $(PG_CONFIG) --pgxs 2>/dev/null))
ifdef PGXS
include $(PGXS)
else
all install installcheck:
	$(error PostgreSQL's build files are missing. Run scripts/setup build, or set PG_CONFIG)
endif

$(call object_rules,$(OUT))

$(OUT)src/pg/runtime/module.o: private override CPPFLAGS += -DAFC_VERSION='"$(EXTVERSION)"'
$(OUT)src/pg/runtime/module.o: $(TOP)aviafc.control

# A folder's date changes when a part is removed. The update takes both folders' parts, by name.
INSTALL_PARTS := $(sort $(wildcard $(TOP)sql/install/*.sql))
UPDATE_PARTS := $(foreach name,$(sort $(notdir $(wildcard $(TOP)sql/install/*.sql $(TOP)sql/update/*.sql))),\
	$(wildcard $(TOP)sql/update/$(name) $(TOP)sql/install/$(name)))

$(FRESH_SQL): $(TOP)scripts/expand-sql.awk $(INSTALL_PARTS) $(TOP)sql/install
	@mkdir -p $(@D)
	awk -f $< $(INSTALL_PARTS) > $@

$(UPDATE_SQL): $(TOP)scripts/expand-sql.awk $(UPDATE_PARTS) $(TOP)sql/install $(TOP)sql/update
	@mkdir -p $(@D)
	awk -v update_to=$(EXTVERSION) -f $< $(UPDATE_PARTS) > $@

-include $(OBJS:.o=.d)

.PHONY: demo test lint docs reference bench dist deb
.DELETE_ON_ERROR:

# DATA is also PGXS's name for what it installs, so only a value from the command line is passed on.
BENCH_DATA = $(if $(filter command line,$(origin DATA)),--data '$(DATA)')

demo:
	@scripts/setup build
	@scripts/with-cluster psql -Xq -v ON_ERROR_STOP=1 -P pager=off -f examples/demo.sql

test:
	@scripts/setup build test
	@scripts/run-tests $(SUITES)

lint:
	@scripts/setup build test lint
	@scripts/lint

bench:
	@scripts/setup build bench
	@scripts/with-cluster scripts/with-peers python bench/run.py $(BENCH_DATA)

# Rewrites the results and the pictures that the docs show.
docs:
	@scripts/with-cluster scripts/check_docs.py --write

reference:
	@scripts/with-cluster psql -XAtq -f scripts/reference.sql -c 'TABLE reference' -o docs/reference.md

dist:
	@mkdir -p build
	git archive --prefix=aviafc-$(EXTVERSION)/ -o build/aviafc-$(EXTVERSION).zip HEAD

deb:
	@scripts/setup build deb
	@scripts/build-deb
