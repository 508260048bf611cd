# The core's sources and flags, shared by the extension and by the C tests.

CORE_SOURCES := $(wildcard src/base/*.c src/numeric/*.c src/models/*.c src/models/*/*.c src/analysis/*.c)
KERNEL_SOURCES := $(wildcard src/numeric/kernels/*.c)

# Each kernel is compiled once for each vector width.
WIDTHS := $(if $(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null)),2 4 8,2)
WIDTH_FLAGS_4 = -mavx2
WIDTH_FLAGS_8 = -mavx512f -mavx512dq
CORE_OBJECTS := $(CORE_SOURCES:.c=.o) $(foreach width,$(WIDTHS),$(KERNEL_SOURCES:.c=.$(width).o))

# SANITIZE=1 builds with AddressSanitizer and UndefinedBehaviorSanitizer.
SANITIZERS = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
OPTIMIZE ?= $(if $(SANITIZE),-O1 $(SANITIZERS),-O3)

# Without contraction, every width and compiler gives the same bits.
CORE_FLAGS = -std=gnu17 $(OPTIMIZE) -ffp-contract=off -fno-math-errno -fno-trapping-math -Isrc \
	-Wall -Wextra -Wno-unused-parameter -Wno-missing-field-initializers \
	-Wno-declaration-after-statement
CORE_LIBRARIES = -llapacke -lm

# $(call object_rules,prefix): builds objects under the prefix, and a kernel's at each width.
define object_rule
$(1)%$(2).o: %.c
	@mkdir -p $$(@D)
	$$(CC) $$(CPPFLAGS) $$(CFLAGS) $(3) -MMD -MP -c -o $$@ $$<
endef
object_rules = $(eval $(call object_rule,$(1)))$(foreach width,$(WIDTHS),\
	$(eval $(call object_rule,$(1),.$(width),-DAFC_LANES=$(width) $(WIDTH_FLAGS_$(width)))))
