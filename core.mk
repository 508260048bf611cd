# The core's sources and flags, shared by the extension and by the C tests.

# Where this file lies, which differs from the working folder in an out-of-tree build.
TOP := $(dir $(lastword $(MAKEFILE_LIST)))
sources_in = $(sort $(patsubst $(TOP)%,%,$(shell find $(addprefix $(TOP)src/,$(1)) -name '*.c')))

CORE_SOURCES := $(call sources_in,base time numeric model kinds analysis)
KERNEL_SOURCES := $(filter %_kernel.c,$(CORE_SOURCES))

# Each kernel is compiled once for each vector width.
WIDTHS := $(if $(filter x86_64%,$(shell $(CC) -dumpmachine 2>/dev/null)),2 4 8,2)
WIDTH_FLAGS_4 = -mavx2
WIDTH_FLAGS_8 = -mavx512f -mavx512dq
CORE_OBJECTS := $(patsubst %.c,%.o,$(filter-out $(KERNEL_SOURCES),$(CORE_SOURCES))) \
	$(foreach width,$(WIDTHS),$(KERNEL_SOURCES:.c=.$(width).o))

# SANITIZE=1 builds with assertions, AddressSanitizer and UndefinedBehaviorSanitizer.
SANITIZERS = -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
OPTIMIZE ?= $(if $(SANITIZE),-O1 $(SANITIZERS),-O3 -DNDEBUG)

# Without contraction, every width and compiler gives the same bits.
CORE_FLAGS = -std=gnu23 $(OPTIMIZE) -ffp-contract=off -fno-math-errno -fno-trapping-math -I$(TOP)src \
	-Wall -Wextra -Werror=unused-result -Wno-unused-parameter -Wno-missing-field-initializers \
	-Wno-declaration-after-statement
CORE_LIBRARIES = -llapacke -lm

# Clang 22 is accepted for the fuzzer's sake.
COMPILER_IS_RECENT = printf '\#if __GNUC__ < 16 && __clang_major__ < 22\n\#error\n\#endif\n' | $(CC) -E - >/dev/null 2>&1

# $(call object_rules,prefix): builds objects under the prefix, and a kernel's at each width. They
# depend on a record of the compiler and its flags, which is rewritten only when those change.
define object_rule
$(1)%$(2).o: $(TOP)%.c $(1)flags
	@mkdir -p $$(@D)
	$$(CC) $$(CPPFLAGS) $$(CFLAGS) $(3) -MMD -MP -c -o $$@ $$<
endef
define flags_rule
$(1)flags: export FLAGS = $$(CC) $$(CPPFLAGS) $$(CFLAGS) $(foreach width,$(WIDTHS),$(WIDTH_FLAGS_$(width)))
$(1)flags: FORCE
	@$$(COMPILER_IS_RECENT) || { echo "aviafc needs GCC 16 or later, but $$(CC) is $$$$($$(CC) -dumpversion). See docs/install.md." >&2; exit 1; }
	@mkdir -p $$(@D)
	@flags="$$$$($$(CC) -dumpversion) $$$$FLAGS"; [ "$$$$flags" = "$$$$(cat $$@ 2>/dev/null)" ] || echo "$$$$flags" >$$@
.PHONY: FORCE
endef
object_rules = $(eval $(call flags_rule,$(1)))$(eval $(call object_rule,$(1)))$(foreach width,$(WIDTHS),\
	$(eval $(call object_rule,$(1),.$(width),-DAFC_LANES=$(width) $(WIDTH_FLAGS_$(width)))))
