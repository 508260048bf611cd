# The core's tests, which need no server. From the top folder: make -f test/core/Makefile
#   ONLY=name     runs test/core/test_name.c alone
#   SANITIZE=1    builds with AddressSanitizer and UndefinedBehaviorSanitizer

include core.mk

OUT = build/core$(if $(SANITIZE),-sanitized)/
CFLAGS = $(CORE_FLAGS) -g -Itest/core $(COPT)

TESTS = $(patsubst %.c,$(OUT)%,$(wildcard test/core/test_$(or $(ONLY),*).c))
SUPPORT = $(patsubst %.c,%.o,$(filter-out test/core/test_%,$(wildcard test/core/*.c)))
OBJECTS = $(addprefix $(OUT),$(CORE_OBJECTS) $(SUPPORT))

run: $(TESTS)
	@set -e; for test in $^; do $$test; done

programs: $(TESTS)
	@echo $^

$(TESTS): %: %.o $(OBJECTS)
	$(CC) $(CFLAGS) -o $@ $^ -lcmocka $(CORE_LIBRARIES)

$(call object_rules,$(OUT))

-include $(OBJECTS:.o=.d) $(TESTS:=.d)
