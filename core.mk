# The core's sources and flags, shared by the extension and by the C tests.

CORE_SOURCES := $(wildcard src/base/*.c src/numeric/*.c src/models/*.c src/models/*/*.c src/analysis/*.c)
KERNEL_SOURCES := $(wildcard src/numeric/kernels/*.c)

# Each kernel is compiled once for each vector width.
WIDTHS := $(if $(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null)),2 4 8,2)
WIDTH_FLAGS_4 = -mavx2
WIDTH_FLAGS_8 = -mavx512f -mavx512dq
CORE_OBJECTS := $(CORE_SOURCES:.c=.o) $(foreach width,$(WIDTHS),$(KERNEL_SOURCES:.c=.$(width).o))

# Without contraction, every width and compiler gives the same bits.
CORE_FLAGS = -std=gnu17 -O3 -ffp-contract=off -fno-math-errno -fno-trapping-math -Isrc -MMD -MP \
	-Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers \
	-Wno-declaration-after-statement
CORE_LIBRARIES = -llapacke -lm

# $(call kernel_rules,prefix): builds each kernel's objects under the prefix.
define kernel_rule
$(1)%.$(2).o: %.c
	@mkdir -p $$(@D)
	$$(CC) $$(CFLAGS) $$(CPPFLAGS) -DAFC_LANES=$(2) $$(WIDTH_FLAGS_$(2)) -c -o $$@ $$<
endef
kernel_rules = $(foreach width,$(WIDTHS),$(eval $(call kernel_rule,$(1),$(width))))
